"""Concessions, Socratic answers and scores: what code draws from the turns of a persona debate."""

import re
from dataclasses import dataclass

from chatroom.engine.catalog import data, phrase
from chatroom.engine.citations import Evidence, contains, quotations
from chatroom.engine.parse import TURN_ID, turn_ids
from chatroom.engine.rules import cited_turn
from chatroom.engine.state import Round, State, Turn

WEIGHTS = {"evidence": 2, "novelty": 1.5, "concession": 2, "coherence": 1, "rebuttal": 1, "calibration": 0.5}


@dataclass
class Concession:
    round: int
    agent: str
    turn: str
    to: str
    what: str
    why: str


def concession(turn: Turn, turns: dict[str, Turn]) -> Concession | None:
    """A concession counts only if it names a real earlier turn of another seat, and says what is conceded."""
    text = turn.answer.text("CONCESSION")
    cited = cited_turn(turn, "CONCESSION", turns)
    if not cited:
        return None
    statement = re.sub(rf"^\[?{TURN_ID.pattern}\]?[\s:,-]*", "", text)
    what, *why = re.split(phrase("because"), statement, maxsplit=1, flags=re.I)
    if not why:
        what, *why = re.split(r"(?<=\w\w)[.;:] | [—–] |[。；]", statement, maxsplit=1)
    if not (what or why):
        return None
    return Concession(turn.round, turn.seat.name, turn.id, cited.id, what.strip(" ,;，"), "".join(why).strip(" ,:"))


def concessions(state: State) -> list[Concession]:
    turns = state.turns
    return [found for turn in turns.values() if not turn.excluded and (found := concession(turn, turns))]


def bridges(turn: Turn) -> list[str]:
    known = {name.lower(): name for name in data("bridges")}
    tags = re.findall(r"[a-z]+", turn.answer.text("BRIDGES").lower())
    return list(dict.fromkeys(known[tag] for tag in tags if tag in known))[:3]


@dataclass
class Probe:
    turn: str
    question: str
    answer: str
    mark: str  # quoted, inferred, not_covered, unverified or unanswered


def probes(state: State, evidence: Evidence) -> list[Probe]:
    """Each Socratic question with its answer. "Quoted" stands only if the words are in the context."""
    found = []
    for played in state.played:
        questions = [question for turn in played.usable for question in turn.answer.items("QUESTIONS")]
        for turn in (turn for turn in played.usable if "ANSWERS" in turn.answer.fields):
            answers = turn.answer.items("ANSWERS")
            for index, question in enumerate(questions):
                mark, answer = _marked(answers[index], evidence) if index < len(answers) else ("unanswered", "")
                found.append(Probe(turn.id, question, answer, mark))
    return found


def _marked(answer: str, evidence: Evidence) -> tuple[str, str]:
    for mark in ("not_covered", "inferred", "quoted"):
        if found := re.match(rf"\W*{phrase(mark)}[\s\]):：.,—–-]*", answer[:100], re.I):
            answer = answer[found.end() :]
            if mark == "quoted":
                quotes = list(quotations(answer, 1))[:20] or [answer]
                real = all(contains(evidence.searchable_context, each) for each in quotes)
                return "quoted" if real else "unverified", answer
            return mark, answer
    return "unverified", answer


@dataclass
class Score:
    agent: str
    turn: str
    ratings: dict[str, float]
    total: float


def scores(played: Round, evidence: Evidence) -> list[Score]:
    rated = _ratings("\n".join(played.judgement.fields.get("SCORES", []))) if played.judgement else {}
    found = []
    for turn in played.usable:
        ratings = {"concession": 0.0, "rebuttal": 0.0} | rated.get(turn.id, {})  # a judge may call these N/A
        if set(ratings) != set(WEIGHTS):
            continue
        cited = [each.verified for each in evidence.of_turn(turn) if each.kind != "turn"]
        ratings["evidence"] = round(ratings["evidence"] * (sum(cited) / len(cited) if cited else 1), 2)
        conceded = concession(turn, evidence.turns)
        ratings["concession"] = max(ratings["concession"], 1) if conceded and conceded.why else 0
        if (turn.round, turn.step) == (1, 0):
            del ratings["concession"], ratings["rebuttal"]  # there was nothing to answer yet
        total = sum(WEIGHTS[name] * value for name, value in ratings.items()) / sum(WEIGHTS[name] for name in ratings)
        found.append(Score(turn.seat.name, turn.id, ratings, round(total, 2)))
    return found


def _ratings(text: str) -> dict[str, dict[str, float]]:
    rated: dict[str, dict[str, float]] = {}
    current: dict[str, float] = {}
    for line in text.split("\n"):
        if ids := turn_ids(line[:40]):
            current = rated.setdefault(ids[0], {})
        for name, value in re.findall(rf"({'|'.join(WEIGHTS)})[a-z *:=]{{0,14}}(\d{{1,3}}(?:\.\d)?)", line.lower()):
            if float(value) <= 10:
                current.setdefault(name, float(value))
    return rated
