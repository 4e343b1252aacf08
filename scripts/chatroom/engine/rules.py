"""The tally, the stop rules, and who moved. Only votes count here, never a model's account of them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from chatroom.engine import findings
from chatroom.engine.mode import StopRule
from chatroom.engine.state import NEW, Round, State, Turn

CONSENSUS_CONFIDENCE = 8
TURN_ID = re.compile(r"(?<![A-Za-z0-9])[rR](\d{1,2})\.([A-Ta-t])(?![A-Za-z0-9])")


@dataclass
class Tally:
    outcome: str
    option: str | None = None  # the option with more than half of the seats
    votes: int = 0


def count(votes: list[tuple[str, float]], seats: int) -> Tally:
    """The outcome of these options and confidences. A seat without a vote agrees with nothing."""
    counts = Counter(option for option, _ in votes if option != NEW)
    if not counts or max(counts.values()) * 2 <= seats:
        return Tally("deadlock")
    option, most = counts.most_common(1)[0]
    if most < seats:
        return Tally("majority", option, most)
    if all(confidence >= CONSENSUS_CONFIDENCE for _, confidence in votes):
        return Tally("consensus", option, most)
    return Tally("agreement", option, most)


def _count_votes(state: State, played: Round) -> Tally:
    votes: list[tuple[str, float]] = []
    for turn in played.usable:
        if turn.option:
            # A filed vote is only the moderator's reading, so it carries no confidence.
            votes.append((turn.option, 0 if turn.filed else turn.confidence or 0))
    return count(votes, state.config.agents)


_DECIDERS: dict[str, Callable[[State, Round], Tally]] = {
    "votes": _count_votes,
    "gaps": lambda state, played: Tally("examined"),
    "findings": lambda state, played: Tally(findings.verdict(state)),
}


def tally(state: State, played: Round | None = None) -> Tally:
    """The outcome after this round, by default the last finished one."""
    return _DECIDERS[state.config.mode.decided_by](state, played or state.played[-1])


def has_quorum(state: State, played: Round) -> bool:
    return len(played.usable) >= min(state.config.mode.quorum, state.config.agents)


def _converged(state: State) -> bool:
    return tally(state).outcome == "consensus"


def _settled(state: State) -> bool:
    """Every seat, having heard the others, itself names the same option."""
    if len(state.rounds) < 2 or any(turn.filed for turn in state.rounds[-1].turns):
        return False
    return tally(state).outcome == "agreement"


def _stable(state: State) -> bool:
    last_three = state.rounds[-3:]
    if len(last_three) < 3 or any(len(each.usable) < state.config.agents for each in last_three):
        return False
    for before, after in pairwise(last_three):
        if not all(map(_held_still, before.usable, after.usable)):
            return False
    return True


def _held_still(old: Turn, new: Turn) -> bool:
    if old.filed or new.filed or old.option != new.option or new.option == NEW:
        return False
    movement = abs((old.confidence or 0) - (new.confidence or 0))
    return round(movement, 6) < 1


def _judged(played: Round, label: str) -> str | None:
    return played.judgement.choice(label) if played.judgement else None


def _nothing_new(state: State) -> bool:
    return [_judged(each, "ANYTHING NEW") for each in state.rounds[-2:]] == ["no", "no"]


def _synthesis_ready(state: State) -> bool:
    return len(state.rounds) >= 2 and _judged(state.rounds[-1], "ALL ANSWERED") == "yes"


_STOP_RULES: dict[StopRule, Callable[[State], bool]] = {
    "converged": _converged,
    "settled": _settled,
    "stable": _stable,
    "nothing_new": _nothing_new,
    "synthesis_ready": _synthesis_ready,
}


def stop_reason(state: State) -> str | None:
    """Why the debate ends after the round just played, if it does."""
    config = state.config
    if any(remark.round > len(state.rounds) for remark in state.debate.remarks):
        return None  # the seats have yet to hear the user
    if len(state.rounds) >= config.min_rounds:
        for name in config.mode.stop:
            if _STOP_RULES[name](state):
                return name
    if len(state.rounds) >= config.rounds:
        return "max_rounds"
    return None


def judge_could_stop(state: State) -> bool:
    """Whether a judgement is still awaited that could end the debate after the round just played."""
    if not state.config.mode.is_judged or len(state.rounds) < max(2, state.config.min_rounds):
        return False
    return any(each.judgement is None for each in state.rounds)


def turn_ids(text: str) -> list[str]:
    ids = [f"r{int(number)}.{letter.upper()}" for number, letter in TURN_ID.findall(text)]
    return list(dict.fromkeys(ids))


def cited_turn(turn: Turn, label: str, turns: dict[str, Turn]) -> Turn | None:
    """The first turn that this field cites and that the seat could really have heard from someone else."""
    for turn_id in turn_ids(turn.answer.text(label)):
        cited = turns.get(turn_id)
        if cited and cited.is_heard and cited.seat != turn.seat and cited.came_before(turn):
            return cited
    return None


@dataclass
class Switch:
    before: Turn
    after: Turn
    persuaded_by: Turn | None


def switches(state: State) -> list[Switch]:
    turns = state.turns
    latest: dict[str, Turn] = {}
    found = []
    for played in state.played:
        for turn in played.usable:
            before = latest.get(turn.seat.letter)
            if before and before.option != turn.option:
                cause = cited_turn(turn, "PERSUADED BY", turns) or cited_turn(turn, "CONCESSION", turns)
                found.append(Switch(before, turn, cause))
            latest[turn.seat.letter] = turn
    return found


def verdict(state: State) -> str | None:
    """What a reopened debate made of the earlier decision."""
    parent = state.config.parent
    if not parent or not state.played or state.config.review:
        return None
    result = tally(state)
    if result.outcome == "deadlock":
        return "undecided"
    if result.option != parent.option:
        return "reversed" if parent.option else "amended"
    backers = [turn for turn in state.played[-1].usable if turn.option == result.option]
    amending = [turn for turn in backers if turn.answer.text("AMENDMENT")]
    return "amended" if 2 * len(amending) >= len(backers) else "stands"
