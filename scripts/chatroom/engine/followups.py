"""Questions about a finished debate, and documents written from it. They change no vote."""

from chatroom.engine import findings, rules
from chatroom.engine.asking import Asker
from chatroom.engine.state import Block, Task

USUAL_TOKENS = 600


def follow_up(asker: Asker) -> None:
    """Only the newest can be due, so that one which was given up is not paid for along with the next."""
    state = asker.state
    for number, followup in enumerate(state.debate.followups, 1):
        task = _task(asker, number)
        is_newest = number == len(state.debate.followups)
        if (is_newest or task.key in state.debate.replies) and (answer := asker.once(task)):
            state.followups.append((followup, answer))


def key_of(number: int) -> str:
    return f"followup{number}"


def _task(asker: Asker, number: int) -> Task:
    state = asker.state
    followup = state.debate.followups[number - 1]
    values = {"state": state, "tally": rules.tally(state), "findings": findings.findings(state)}
    return asker.task(
        key_of(number),
        "followup",
        seat=next((seat for seat in state.seats if seat.letter == followup.seat), None),
        model=followup.model,
        usual_tokens=USUAL_TOKENS,
        answered_by="moderator",
        shared=(*state.played[-1].shared, Block("answer.j2", ("answer",), values)),
        values={"followup": followup, "earlier_followups": list(state.followups)},
    )
