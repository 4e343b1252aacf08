"""Applies the moderator's replies: who sits where, and where unlisted votes belong."""

import re
from string import ascii_uppercase

from msgspec.structs import replace

from chatroom.engine.catalog import Field, form, phrase
from chatroom.engine.models import Model
from chatroom.engine.parse import TURN_ID, Answer, turn_ids
from chatroom.engine.records import Config, Seat
from chatroom.engine.state import Turn
from chatroom.engine.votes import NEW, read_option

LONGEST_OPTION = 200


def framing_fields(config: Config) -> tuple[Field, ...]:
    """What the moderator has to decide before round 1. Nothing, if the user settled seats and options."""
    needs_options = not config.options and not config.mode.outcome
    if config.models[0].weak:  # it cannot judge a domain, a cast or vagueness
        return tuple(each for each in form("frame").fields if needs_options and each.label == "OPTIONS")
    if not (needs_options or config.candidates):
        return ()
    wanted = {
        "OPTIONS": needs_options,
        "DOMAIN": bool(config.candidates) and config.mode.style == "chatroom",
        "CAST": bool(config.candidates) and config.mode.style == "argue",
        "LANGUAGE": not config.language,
    }
    return tuple(each for each in form("frame").fields if wanted.get(each.label, True))


def framed_options(frame: Answer) -> list[str]:
    items = frame.items("OPTIONS")
    if len(items) == 1:
        separators = (r"\s*[;|；、]\s*| / ", r",? or |,\s+")
        items = next((parts for each in separators if len(parts := re.split(each, items[0][:2000])) > 1), items)
    options: list[str] = []
    for item in items:
        _letter_for(re.sub(r"^\(?[A-Z][.):]\s+", "", item), options)
    return options


def _letter_for(name: str, options: list[str]) -> str | None:
    """The letter of the option with this name, which is added if it is new and a letter is left."""
    name = re.sub(r"^[\"'“(\[](.*)[\"'”)\]]$", r"\1", name.lstrip(" :：-–—").rstrip(" .,;"))[:LONGEST_OPTION]
    known = [option.casefold() for option in options]
    if name.casefold() in known:
        return ascii_uppercase[known.index(name.casefold())]
    if not name or len(options) == len(ascii_uppercase):
        return None
    options.append(name)
    return ascii_uppercase[len(options) - 1]


def seating(config: Config, frame: Answer | None) -> list[Seat]:
    picks = re.findall(r"\w+", f"{frame.text('DOMAIN')} {frame.text('CAST')}".lower()) if frame else []
    ranked = sorted(config.candidates, key=lambda seat: picks.index(seat.group) if seat.group in picks else len(picks))
    seats = [*config.seats, *ranked][: config.agents]
    open_parts = [part.name for part in config.mode.parts if all(seat.part != part.name for seat in seats)]
    assigned = {part.name for part in config.mode.parts if part.assigned}
    placed = []
    for letter, seat in zip(ascii_uppercase, seats, strict=False):
        part = seat.part or (open_parts.pop(0) if open_parts else "")
        name = seat.name or f"Agent {letter}"
        placed.append(replace(seat, letter=letter, name=name, part=part, assigned=part in assigned))
    return placed


def model_of(seat: Seat, config: Config) -> Model:
    return config.models[ascii_uppercase.index(seat.letter) % len(config.models)]


def speakers(config: Config, step: int, seats: list[Seat]) -> list[Seat]:
    parts = config.mode.steps[step].parts
    named = {part for each in config.mode.steps for part in each.parts}
    return [seat for seat in seats if (seat.part in parts if parts else seat.part not in named)]


def file_turns(filing: Answer, turns: list[Turn], options: list[str]) -> None:
    """Moves each turn to the option that the moderator read it as, adding new options to the list."""
    unfiled = {turn.id: turn for turn in turns}
    text = re.sub(r"[*`]", "", "\n".join(filing.fields.get("FILINGS", [])))
    pieces = re.split(r"((?:\[?[rR]\d\d?\.[A-Ta-t]\]?(?:, | and )?){1,20}) {0,3}(?:[=:：→]|->)", text)
    for subject, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        # A remark after the name would make two filings of one proposal look different.
        reading = rest.strip()[:1000].partition("\n")[0]
        reading = re.sub(rf"(?<!NEW) [—–-] .*| ?\([^()]*(?:{TURN_ID.pattern}|same)[^()]*\)", "", reading).rstrip(" ,;")
        for turn in filter(None, (unfiled.pop(turn_id, None) for turn_id in turn_ids(subject))):
            letter = read_option(reading, tuple(options))
            if re.match(phrase("off_topic"), reading, re.I):
                turn.option, turn.excluded = None, "off topic"
                continue
            if letter == NEW:
                letter = _letter_for(re.sub(rf"^\W?{phrase('new')}", "", reading, flags=re.I), options)
            if letter:
                turn.option, turn.filed = letter, True
