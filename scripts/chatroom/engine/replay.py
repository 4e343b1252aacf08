"""The engine: a pure function from a debate's records to its state and the tasks due now.

It plays the frozen mode from the start each time, taking each reply from the store. A missing reply is a due task.
"""

from chatroom.engine import rules, stages
from chatroom.engine.asking import Asker, Supplier
from chatroom.engine.followups import follow_up
from chatroom.engine.mode import Stage
from chatroom.engine.state import Block, Debate, Round, State


def replay(debate: Debate, supplier: Supplier | None = None) -> State:
    config = debate.config
    state = State(debate, list(config.options), config.language or config.guessed_language)
    state.shared.append(Block("brief.j2", ("brief",), is_material=True))
    asker = Asker(state, supplier)

    rounds_are_over = _play(asker, config.mode.before) and _play_rounds(asker)
    open_tasks, stuck = list(state.due), state.stuck
    # Played even in mid-debate, to pick up an answer that was written early.
    is_closed = bool(state.played) and _play(asker, config.mode.after)
    state.done = rounds_are_over and is_closed and not state.due

    if not rounds_are_over and debate.halt not in ("closing", "budget"):
        state.due, state.stuck = open_tasks, stuck
    if state.done:
        follow_up(asker)
    elif debate.halt:
        state.stop_reason = "budget" if debate.halt == "budget" else "stopped"
        state.due = [task for task in state.due if task.is_closing and debate.halt != "stopped"]
    return state


def _play(asker: Asker, listed: list[Stage]) -> bool:
    """False as soon as a stage has to wait for a reply."""
    return all(stages.play(asker, stage) for stage in listed)


def _play_rounds(asker: Asker) -> bool:
    state = asker.state
    while not state.stop_reason:
        current = Round(len(state.rounds) + 1)
        state.rounds.append(current)
        for index, remark in enumerate(state.debate.remarks):
            if remark.round == current.number:
                state.shared.append(Block("remark.j2", ("remark", index), {"remark": remark}))
        if not _play_round(asker, current):
            return False
        current.complete = True
        current.shared = tuple(state.shared)
        state.stop_reason = rules.stop_reason(state)
        if not state.stop_reason and rules.judge_could_stop(state):
            return False
    return True


def _play_round(asker: Asker, current: Round) -> bool:
    """A round with too few usable turns is played again, for the seats that have none."""
    state = asker.state
    shared, lookups = list(state.shared), list(state.lookups)
    while _play(asker, state.config.mode.each_round):
        if rules.has_quorum(state, current):
            return True
        reasons = "; ".join(f"{turn.seat.name}: {turn.excluded}" for turn in current.turns if turn.excluded)
        if not asker.told_to_retry(f"r{current.number}", f"too few usable replies ({reasons})"):
            break
        state.shared, state.lookups = list(shared), list(lookups)
    return False
