"""The derived files of a persona debate, and what memory keeps of any finished one."""

from collections.abc import Iterator
from statistics import mean

from msgspec import Struct

from chatroom.engine import rules, scoring
from chatroom.engine.records import Document, Hit, Passage
from chatroom.engine.stored import Stored
from chatroom.store import as_json
from chatroom.views.report import Report


class Point(Struct):
    round: int
    option: str | None
    confidence: float  # from 0 to 1


class Trajectory(Stored):
    trajectory: list[Point]


class Concessions(Stored):
    concessions: list[scoring.Concession]


class Research(Stored):
    source: str
    query: str
    results: dict[str, Hit]
    error: str


class Scores(Stored):
    round: int
    scores: list[scoring.Score]


class ScoreSummary(Stored):
    weights: dict[str, float]
    mean_total: dict[str, float]


def persona_files(report: Report) -> Iterator[tuple[str, bytes]]:
    state = report.state
    for seat in state.seats:
        home = seat.group
        turns = [turn for turn in report.evidence.turns.values() if turn.seat == seat]
        points = [Point(turn.round, turn.option, round(turn.confidence / 10, 3)) for turn in turns if turn.confidence]
        yield f"{home}/confidence.json", as_json(Trajectory(points))
        yield (
            f"{home}/concessions.json",
            as_json(Concessions([each for each in report.concessions if each.agent == seat.name])),
        )
        for turn in turns:
            yield f"{home}/arguments/round_{turn.round:03}.txt", turn.answer.reply.text.encode()
        for lookup in (lookup for lookup in state.lookups if lookup.task.seat == seat):
            task = lookup.task
            record = Research(task.source, task.query, {each.id: each.hit for each in lookup.findings}, lookup.error)
            kind = "colleague_consults" if task.source == "ask" else "research"
            yield f"{home}/{kind}/round_{task.round:03}_{task.key.split('.')[2]}.json", as_json(record)
    totals: dict[str, list[float]] = {}
    for played in state.played:
        scores = scoring.scores(played, report.evidence)
        yield f"scoring/round_{played.number:03}.json", as_json(Scores(played.number, scores))
        for score in scores:
            totals.setdefault(score.agent, []).append(score.total)
    means = {agent: round(mean(values), 2) for agent, values in totals.items()}
    yield "scoring/summary.json", as_json(ScoreSummary(dict(scoring.WEIGHTS), means))


def memory(report: Report) -> Document:
    """Only published words: the conclusion, and each persona's arguments that another seat accepted."""
    assert report.synthesis
    debate_id, turns = report.config.id, report.evidence.turns
    passages = [
        Passage(debate_id, f"{report.outcome} {report.synthesis.text('RECOMMENDATION', 'CONCLUSION', 'SUMMARY')}")
    ]
    accepted = (
        rules.cited_turn(turn, label, turns) for turn in turns.values() for label in ("CONCESSION", "STRONGEST POINT")
    )
    for turn in {turn.id: turn for turn in accepted if turn and turn.seat.persona}.values():
        passages.append(Passage(f"{debate_id} {turn.id}", report.said(turn, "ARGUMENTS", "POSITION"), turn.seat.group))
    return Document(report.config.question[:300], passages)
