"""Concessions and scores: what code draws from the turns of a persona debate."""

import re
from dataclasses import dataclass

from chatroom.engine.catalog import data, keyword
from chatroom.engine.citations import Evidence
from chatroom.engine.rules import TURN_ID, cited_turn, turn_ids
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
    cited = cited_turn(turn, "CONCESSION", turns)
    statement = re.sub(rf"^\[?{TURN_ID.pattern}\]?[\s:,-]*", "", turn.answer.text("CONCESSION"))
    if not cited or not statement:
        return None
    # The form asks for "what, because why".
    what, *why = re.split(keyword("because"), statement, maxsplit=1)
    return Concession(turn.round, turn.seat.name, turn.id, cited.id, what.strip(" ,;，"), "".join(why).strip(" ,:"))


def concessions(state: State) -> list[Concession]:
    turns = state.turns
    return [found for turn in turns.values() if not turn.excluded and (found := concession(turn, turns))]


def bridges(turn: Turn) -> list[str]:
    known = {name.lower(): name for name in data("bridges")}
    tags = re.findall(r"[a-z]+", turn.answer.text("BRIDGES").lower())
    return list(dict.fromkeys(known[tag] for tag in tags if tag in known))[:3]


@dataclass
class Score:
    agent: str
    turn: str
    ratings: dict[str, float]
    total: float


def scores(played: Round, evidence: Evidence) -> list[Score]:
    rated = _ratings(played.judgement.text("SCORES")) if played.judgement else {}
    found = []
    for turn in played.usable:
        ratings = {"concession": 0.0, "rebuttal": 0.0} | rated.get(turn.id, {})  # a judge may call these N/A
        if set(ratings) == set(WEIGHTS):
            found.append(_score(turn, ratings, evidence))
    return found


def _score(turn: Turn, ratings: dict[str, float], evidence: Evidence) -> Score:
    citations = [each for each in evidence.of_turn(turn) if each.kind != "turn"]
    if citations:
        sound = [each for each in citations if not each.flaw]
        ratings["evidence"] = round(ratings["evidence"] * len(sound) / len(citations), 2)
    conceded = concession(turn, evidence.turns)
    ratings["concession"] = max(ratings["concession"], 1) if conceded and conceded.why else 0
    if (turn.round, turn.step) == (1, 0):
        del ratings["concession"], ratings["rebuttal"]  # there was nothing to answer yet
    weighted = sum(WEIGHTS[name] * value for name, value in ratings.items())
    return Score(turn.seat.name, turn.id, ratings, round(weighted / sum(WEIGHTS[name] for name in ratings), 2))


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
