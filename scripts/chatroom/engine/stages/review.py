"""The stages of a review. Each round examines one part of the change."""

from chatroom.engine import findings, rules
from chatroom.engine.asking import Asker
from chatroom.engine.mode import Check, TakePart
from chatroom.engine.stages.look_up import FIRST_WAVES, look_up_in_waves
from chatroom.engine.state import CHECKER, Block


def take_part(asker: Asker, stage: TakePart) -> bool:
    state = asker.state
    number = len(state.rounds)
    values = {"number": number, "earlier": findings.earlier_in(state, number)}
    state.shared = [Block("change.j2", ("part", number), values, is_material=True)]
    return True


def check(asker: Asker, stage: Check) -> bool:
    state = asker.state
    current = state.rounds[-1]
    raised = findings.raised_in(state, current)
    if not raised or not rules.has_quorum(state, current):
        return True
    values: dict[str, object] = {"raised": raised}
    if not look_up_in_waves(asker, [CHECKER], FIRST_WAVES, is_shared=True, values=values):
        return False
    key = f"r{current.number}.check"
    task = asker.task(key, "check", stage.form, CHECKER, speaker=CHECKER.letter, values=values, read_again=False)
    current.check = asker.answer(task)
    return current.check is not None
