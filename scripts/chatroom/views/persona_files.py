"""The derived files of a persona debate: each persona's arguments and research, and the scores."""

from collections.abc import Iterator
from statistics import mean

from msgspec import Struct

from chatroom.engine import scoring
from chatroom.engine.records import Hit, Seat
from chatroom.engine.stored import Stored
from chatroom.files import as_json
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
    """Each file's path in the debate's folder, and its content."""
    for seat in report.state.seats:
        if seat.persona:
            for name, content in _files_of(seat, report):
                yield f"{seat.group}/{name}", content
    if report.config.mode.is_judged:
        yield from _score_files(report)


def _files_of(seat: Seat, report: Report) -> Iterator[tuple[str, bytes]]:
    turns = [turn for turn in report.evidence.turns.values() if turn.seat == seat]
    points = [Point(turn.round, turn.option, round(turn.confidence / 10, 3)) for turn in turns if turn.confidence]
    yield "confidence.json", as_json(Trajectory(points))
    conceded = [each for each in report.concessions if each.agent == seat.name]
    yield "concessions.json", as_json(Concessions(conceded))
    for turn in turns:
        yield f"arguments/round_{turn.round:03}.txt", turn.answer.raw.encode()
    for lookup in report.state.lookups:
        if lookup.seat != seat:
            continue
        task = lookup.task
        record = Research(task.source, task.query, {each.id: each.hit for each in lookup.results}, lookup.error)
        folder = "colleague_consults" if task.source == "ask" else "research"
        yield f"{folder}/round_{task.round:03}_{task.key.rpartition('.')[2]}.json", as_json(record)


def _score_files(report: Report) -> Iterator[tuple[str, bytes]]:
    totals: dict[str, list[float]] = {}
    for played in report.state.played:
        scores = scoring.scores(played, report.evidence)
        yield f"scoring/round_{played.number:03}.json", as_json(Scores(played.number, scores))
        for score in scores:
            totals.setdefault(score.agent, []).append(score.total)
    means = {agent: round(mean(values), 2) for agent, values in totals.items()}
    yield "scoring/summary.json", as_json(ScoreSummary(dict(scoring.WEIGHTS), means))
