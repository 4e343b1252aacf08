"""`chat.json`: a whole debate as data. It is also what `debate()` returns."""

from msgspec import Struct

from chatroom.engine import rules, scoring
from chatroom.engine.citations import Evidence
from chatroom.engine.moderator import model_of
from chatroom.engine.state import State, Turn
from chatroom.engine.stored import Stored
from chatroom.engine.synthesis import Item, checked
from chatroom.engine.votes import lettered


class Agent(Struct):
    name: str
    role: str = ""
    framing: str = ""
    model: str = ""
    part: str = ""


class Entry(Struct):
    agent: str
    role: str = ""
    response: str = ""
    id: str = ""
    option: str | None = None
    confidence: float | None = None
    excluded: str | None = None
    filed: bool = False
    bridges: list[str] = []


class ChatRound(Struct):
    round: int
    entries: list[Entry]
    complete: bool = True


class Chat(Stored):
    problem: str
    context: str
    agents: list[Agent]
    rounds: list[ChatRound]
    final_output: str | None
    id: str
    created: str
    mode: str
    done: bool
    options: dict[str, str]
    outcome: str | None
    option: str | None  # the one with more than half of the seats
    stop_reason: str | None
    cost_usd: float | None
    recommendation: str | None
    synthesis: dict[str, list[Item]]
    parent: str | None
    verdict: str | None


class Summary(Stored):
    """One line of `list`, kept small so that a thousand debates list quickly."""

    id: str
    created: str
    question: str
    outcome: str | None
    stop_reason: str | None
    cost_usd: float | None
    done: bool
    replies: int


def _entry(turn: Turn) -> Entry:
    seat, text = turn.seat, turn.answer.reply.text
    return Entry(
        seat.name,
        seat.role,
        text,
        turn.id,
        turn.option,
        turn.confidence,
        turn.excluded,
        turn.filed,
        scoring.bridges(turn),
    )


def summary(state: State) -> Summary:
    config, debate = state.config, state.debate
    outcome = rules.tally(state.played[-1], config).outcome if state.played and state.stop_reason else None
    question = config.question[:300]
    return Summary(
        config.id, config.created, question, outcome, state.stop_reason, debate.cost, state.done, len(debate.replies)
    )


def chat(state: State) -> Chat:
    config, synthesis = state.config, checked(state, Evidence(state))
    outcome = summary(state).outcome
    return Chat(
        problem=config.question,
        context="\n\n".join(f"# {file.name}\n{file.text}" for file in state.debate.context.files),
        agents=[
            Agent(seat.name, seat.role, seat.framing, model_of(seat, config).name, seat.part) for seat in state.seats
        ],
        rounds=[
            ChatRound(each.number, [*map(_entry, each.turns)], each.complete) for each in state.rounds if each.turns
        ],
        final_output="\n\n".join(f"{label}: {synthesis.text(label)}" for label in synthesis.parts)
        if synthesis
        else None,
        id=config.id,
        created=config.created,
        mode=config.mode.name,
        done=state.done,
        options=lettered(state.options),
        outcome=outcome,
        option=rules.tally(state.played[-1], config).option if outcome else None,
        stop_reason=state.stop_reason,
        cost_usd=state.debate.cost,
        recommendation=synthesis.text("RECOMMENDATION", "CONCLUSION") if synthesis else None,
        synthesis=synthesis.parts if synthesis else {},
        parent=config.parent.id if config.parent else None,
        verdict=rules.verdict(state),
    )
