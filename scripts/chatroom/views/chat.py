"""`chat.json`: a whole debate as data. It is also what `debate()` returns."""

from msgspec import Struct

from chatroom.engine import rules, scoring
from chatroom.engine.citations import Evidence
from chatroom.engine.ranking import Ranked, ranking
from chatroom.engine.records import Finding, Seat
from chatroom.engine.state import State, Turn, lettered
from chatroom.engine.stored import Stored
from chatroom.views.review import worded_findings

_CHECKED_BY_CODE = ("FOR", "UNANIMOUS")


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
    condition: str = ""
    model: str = ""


class ChatRound(Struct):
    round: int
    entries: list[Entry]
    complete: bool = True


class Item(Struct):
    text: str
    verified: bool  # whatever it cites checks out


class Exchange(Struct):
    kind: str
    question: str
    answer: str
    seat: str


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
    departs_from_vote: bool
    synthesis: dict[str, list[Item]]
    parent: str | None
    verdict: str | None
    findings: list[Finding]
    ranking: list[Ranked]
    remarks: list[str]
    followups: list[Exchange]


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
    decision: str | None = None  # the leading option
    parent: str | None = None
    verdict: str | None = None
    superseded_by: str | None = None  # known only to `list`, which sees the later debates


def _final_tally(state: State) -> rules.Tally | None:
    return rules.tally(state) if state.played and state.stop_reason else None


def summary(state: State) -> Summary:
    config, tally = state.config, _final_tally(state)
    return Summary(
        id=config.id,
        created=config.created,
        question=config.question[:300],
        outcome=tally.outcome if tally else None,
        stop_reason=state.stop_reason,
        cost_usd=state.debate.cost,
        done=state.done,
        replies=len(state.debate.replies),
        decision=lettered(state.options).get(tally.option or "") if tally else None,
        parent=config.parent.id if config.parent else None,
        verdict=rules.verdict(state),
    )


def chat(state: State) -> Chat:
    config, tally, synthesis = state.config, _final_tally(state), state.synthesis
    parts = _synthesis_parts(state)
    labelled = [f"{label}: {synthesis.text(label)}" for label in parts if synthesis]
    return Chat(
        problem=config.question,
        context="\n\n".join(f"# {file.name}\n{file.text}" for file in state.debate.context.files),
        agents=[_agent(state, seat) for seat in state.seats],
        rounds=[
            ChatRound(each.number, [*map(_entry, each.turns)], each.complete) for each in state.rounds if each.turns
        ],
        final_output="\n\n".join(labelled) or None,
        id=config.id,
        created=config.created,
        mode=config.mode.name,
        done=state.done,
        options=lettered(state.options),
        outcome=tally.outcome if tally else None,
        option=tally.option if tally else None,
        stop_reason=state.stop_reason,
        cost_usd=state.debate.cost,
        recommendation=synthesis.text("RECOMMENDATION", "CONCLUSION") if synthesis else None,
        departs_from_vote=synthesis is not None and "FOR" in synthesis.reading.disputed,
        synthesis=parts,
        parent=config.parent.id if config.parent else None,
        verdict=rules.verdict(state),
        findings=worded_findings(state),
        ranking=ranking(state),
        remarks=[remark.text for remark in state.debate.remarks],
        followups=[Exchange(asked.kind, asked.question, answer.raw, asked.seat) for asked, answer in state.followups],
    )


def _agent(state: State, seat: Seat) -> Agent:
    return Agent(seat.name, seat.role, seat.framing, ", ".join(state.models_heard_from(seat)), seat.part)


def _entry(turn: Turn) -> Entry:
    return Entry(
        agent=turn.seat.name,
        role=turn.seat.role,
        response=turn.answer.raw,
        id=turn.id,
        option=turn.option,
        confidence=turn.confidence,
        excluded=turn.excluded,
        filed=turn.filed,
        bridges=scoring.bridges(turn),
        condition=turn.condition,
        model=turn.answer.reply.model,
    )


def _synthesis_parts(state: State) -> dict[str, list[Item]]:
    evidence = Evidence(state)
    fields = state.synthesis.reading.fields if state.synthesis else {}
    parts = {}
    for label, items in fields.items():
        if items and label not in _CHECKED_BY_CODE:
            parts[label] = [Item(text, not any(each.flaw for each in evidence.check(text))) for text in items]
    return parts
