"""Checks what a sentence says about the votes against the votes themselves."""

import re
from collections import Counter
from collections.abc import Iterator

from chatroom.engine import rules
from chatroom.engine.catalog import phrase
from chatroom.engine.parse import turn_ids
from chatroom.engine.state import State
from chatroom.engine.votes import lettered, named_option

LONGEST_CHECKED = 5000


def _asserted(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """The matches that are not negated earlier in their own clause."""
    for found in re.finditer(pattern, text[:LONGEST_CHECKED], re.I):
        clause = re.split(r"[,;:.，。]", text[max(found.start() - 40, 0) : found.start()])[-1]
        if not re.search(phrase("negation"), clause, re.I):
            yield found


def _option_by_letter() -> str:
    return rf"(?i:{phrase('option')})\s*([A-Z])\b"


def _claimed(pattern: str, text: str, state: State) -> Iterator[tuple[str | None, bool]]:
    """For each claim, the option that it goes on to name, and whether it is about choosing.

    "All agree on Postgres" is about choosing. "All agree that Postgres copes today" is not.
    """
    for found in _asserted(pattern, text):
        rest = found.string[found.end() : found.end() + 300]
        rest = re.sub(rf"^(?:[\s:\"“]|{phrase('towards')})*", "", rest, flags=re.I)
        letter = re.match(_option_by_letter(), rest)
        named = (letter[1], rest[letter.end() :]) if letter else named_option(rest, lettered(state.options))
        option, rest = named or (None, rest)
        ends = r"\s*(?:$|[.,;!\[(。，”\"])" + (rf"|\s*{phrase('endorsed')}" if option else "")
        yield option, bool(re.match(ends, rest, re.I))


def contradicted(text: str, state: State) -> bool:
    """Whether the text says that the seats voted in a way that they did not."""
    about_opening = re.match(phrase("at_first"), text, re.I)
    result = rules.tally(state.played[0 if about_opening else -1], state.config)
    if result.outcome == "examined":
        return False
    split = result.votes < state.config.agents
    for option, choosing in _claimed(phrase("everyone"), text, state):
        if choosing and (split or option not in (None, result.option)):
            return True
    if split and any(_asserted(phrase("unanimity"), text)):
        return True
    for option, choosing in _claimed(phrase("majority"), text, state):
        if choosing and (not result.option or option not in (None, result.option)):
            return True
    counts = [
        [*sorted(Counter(turn.option for turn in each.usable).values(), reverse=True), 0][:2] for each in state.played
    ]
    for found in _asserted(rf"{phrase('vote')}(\d\d?) ?[-–:] ?(\d\d?)\b", text):
        if sorted(map(int, found.groups()), reverse=True) not in counts:
            return True
    for seat in state.seats:
        held = {None, *(turn.option for turn in state.turns.values() if turn.seat == seat)}
        choices = _claimed(rf"\b{re.escape(seat.name)} ?{phrase('chose')}", text, state)
        if not seat.assigned and any(option not in held for option, _ in choices):
            return True
    return False


def unsupported(text: str, state: State) -> bool:
    """Whether the text says that seats who split all share some point, without citing each of them for it."""
    result = rules.tally(state.played[-1], state.config)
    cited = {each[-1] for each in turn_ids(text)}
    split = result.votes < state.config.agents
    return split and len(cited) < state.config.agents and any(_asserted(phrase("everyone"), text))


def strays(recommendation: str, state: State) -> bool:
    """Whether a recommendation names options by letter, but none that a seat ended on."""
    named = set(re.findall(_option_by_letter(), recommendation))
    return bool(named) and named.isdisjoint(turn.option for turn in state.played[-1].usable)
