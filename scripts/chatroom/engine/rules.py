"""The tally, the stop rules, and who moved. Only votes count here, never a model's account of them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from chatroom.engine.catalog import phrase
from chatroom.engine.parse import turn_ids
from chatroom.engine.records import Config
from chatroom.engine.state import Round, State, Turn
from chatroom.engine.votes import NEW

CONSENSUS_CONFIDENCE = 8


@dataclass
class Tally:
    outcome: str
    option: str | None = None  # the option with more than half of the seats
    votes: int = 0


def count(votes: list[tuple[str, float]], seats: int) -> Tally:
    """The outcome of these options and confidences. A seat without a vote agrees with nothing."""
    counts = Counter(option for option, _ in votes if option != NEW)
    option, most = counts.most_common(1)[0] if counts else (None, 0)
    if most * 2 <= seats:
        return Tally("deadlock")
    if most < seats:
        return Tally("majority", option, most)
    firm = all(confidence >= CONSENSUS_CONFIDENCE for _, confidence in votes)
    return Tally("consensus" if firm else "agreement", option, most)


def tally(played: Round, config: Config) -> Tally:
    if config.mode.outcome:
        return Tally(config.mode.outcome)
    # A filed vote is only the moderator's reading, so it carries no confidence.
    votes = [(turn.option, 0 if turn.filed else turn.confidence or 0) for turn in played.usable if turn.option]
    return count(votes, config.agents)


def _held_still(before: Round, after: Round, seats: int) -> bool:
    return len(before.usable) == len(after.usable) == seats and all(
        old.option == new.option != NEW
        and not (old.filed or new.filed)
        and round(abs((old.confidence or 0) - (new.confidence or 0)), 6) < 1
        for old, new in zip(before.usable, after.usable, strict=True)
    )


def _judge_said(played: Round, label: str, word: str) -> bool:
    return bool(played.judgement and re.match(rf"\W*{phrase(word)}", played.judgement.text(label), re.I))


def stop_reason(rounds: list[Round], config: Config) -> str | None:
    if len(rounds) >= config.min_rounds:
        if tally(rounds[-1], config).outcome == "consensus":
            return "converged"
        if len(rounds) >= 3 and all(_held_still(*pair, config.agents) for pair in pairwise(rounds[-3:])):
            return "stable"
        if len(rounds) >= 2 and all(_judge_said(each, "ANYTHING NEW", "say_no") for each in rounds[-2:]):
            return "nothing_new"
        if len(rounds) >= 2 and _judge_said(rounds[-1], "ALL ANSWERED", "say_yes"):
            return "synthesis_ready"
    return "max_rounds" if len(rounds) >= config.rounds else None


def cited_turn(turn: Turn, label: str, turns: dict[str, Turn]) -> Turn | None:
    """The first turn that this field cites and that the seat could really have heard from someone else."""
    for cited in map(turns.get, turn_ids(turn.answer.text(label))):
        if (
            cited
            and not cited.excluded
            and cited.seat != turn.seat
            and (cited.round, cited.step) < (turn.round, turn.step)
        ):
            return cited
    return None


@dataclass
class Switch:
    before: Turn
    after: Turn
    persuaded_by: Turn | None


def switches(state: State) -> list[Switch]:
    turns = state.turns
    last: dict[str, Turn] = {}
    found = []
    for turn in (turn for each in state.played for turn in each.usable):
        before = last.get(turn.seat.letter)
        if before and before.option != turn.option:
            cause = cited_turn(turn, "PERSUADED BY", turns) or cited_turn(turn, "CONCESSION", turns)
            found.append(Switch(before, turn, cause))
        last[turn.seat.letter] = turn
    return found


def verdict(state: State) -> str | None:
    """What a reopened debate made of the earlier decision."""
    parent = state.config.parent
    if not parent or not state.played:
        return None
    result = tally(state.played[-1], state.config)
    if result.outcome == "deadlock":
        return "undecided"
    if result.option != parent.option:
        return "reversed" if parent.option else "amended"
    backers = [turn for turn in state.played[-1].usable if turn.option == result.option]
    return "amended" if 2 * sum(bool(turn.answer.text("AMENDMENT")) for turn in backers) >= len(backers) else "stands"
