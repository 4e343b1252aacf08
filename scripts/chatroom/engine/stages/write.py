"""The answer is written from the last finished round."""

from chatroom.engine import rules
from chatroom.engine.asking import Asker
from chatroom.engine.mode import Write
from chatroom.engine.ranking import ranking


def write(asker: Asker, stage: Write) -> bool:
    state = asker.state
    last = state.played[-1]
    tally = rules.tally(state, last)
    expected = {}
    if tally.option and "ranked" not in state.config.conditions:
        expected["FOR"] = tally.option
    if tally.outcome in ("majority", "deadlock"):
        expected["UNANIMOUS"] = "no"
    task = asker.task(
        f"r{last.number}.synthesis",
        "synthesis",
        stage.form,
        round=last.number,
        answered_by="moderator",
        shared=last.shared,
        read_again=state.config.mode.is_judged or any(turn.filed for turn in last.turns),
        subjects=tuple(last.turns),
        values={"tally": tally, "ranking": ranking(state)},
        expected=expected,
        is_closing=True,
    )
    if "UNANIMOUS" not in expected:
        task.form = tuple(field for field in task.form if field.label != "UNANIMOUS")
    while answer := asker.answer(task):
        if not answer.problem:
            state.synthesis = answer
            return True
        if not asker.told_to_retry(task.key, f"the synthesis was unusable ({answer.problem})", is_closing=True):
            break
    return False
