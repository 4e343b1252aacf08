"""Reads an OPTION or a CONFIDENCE as models really write them. Anything ambiguous is None."""

import re
import unicodedata
from string import ascii_uppercase

from chatroom.engine.catalog import CJK, phrase

NEW = "NEW"
LONGEST_VOTE = 400

_NUMBER = r"\d+(?:[.,]\d+)?"
_ARROW = r"(?:→|-+>|=>|⇒)"
_DASH = r"\s*(?:-|–|—|~|to|or|a|o|到|至)\s*"


def lettered(options: tuple[str, ...] | list[str]) -> dict[str, str]:
    return dict(zip(ascii_uppercase, options, strict=False))


def _first_line(text: str) -> str:
    line = next((line for line in text.splitlines() if line.strip()), "")[:LONGEST_VOTE]
    return " ".join(re.sub(r"[*_`\"“”«»]", "", unicodedata.normalize("NFKC", line)).split()).removeprefix("- ")


def read_confidence(text: str) -> float | None:
    line = _first_line(text).lower()
    scale = rf"\s*(?:%|(?:/|{phrase('out_of')})\s*\d+)"
    # "6 → 9" and "up from 6 to 9" mean 9. In "6, down from 8" the first number stands.
    line = re.sub(rf"^(?:{_NUMBER}(?:{scale})?(?: ?\([^)]*\))?\s*{_ARROW}\s*)+", "", line)
    line = re.sub(rf"^[^\d,;]{{0,20}}?{phrase('from')}\s*{_NUMBER}(?:{scale})?{_DASH}(?=\d)", "", line)
    span = rf"(?P<low>{_NUMBER})(?:(?! - \d+ [a-z]){_DASH}(?P<high>{_NUMBER}))?"
    found = re.match(rf"(?P<lead>\D{{0,30}}?){span}(?P<scale>{scale})?(?P<rest>.*)", line)
    if not found:
        return None
    lead, rest = found["lead"], found["rest"]
    if re.search(rf"{phrase('negation')}|{phrase('because')}|{phrase('from')}|-$|[<>]|[,;] *\w", lead):
        return None
    goes_on = "|".join(map(phrase, ("because", "with", "after_score")))
    alone = not re.match(r"\s*[^\W分]", rest) or re.match(rf"\s*(?:{goes_on})", rest)
    # A bare number among words is more likely a count or a turn id than a vote.
    if not found["scale"] and not (alone and re.fullmatch(rf"(?:{phrase('about')}|\w+ ?[(:,-]|\W)*", lead)):
        return None
    value = float(found["low"].replace(",", "."))
    if lead.endswith("."):
        value = float("." + found["low"]) if found["low"].isdigit() else 0
    if found["high"] and not 0 < float(found["high"].replace(",", ".")) - value <= (20 if value > 10 else 3):
        return None
    if found["scale"]:
        top = 100 if "%" in found["scale"] else int(re.findall(r"\d+", found["scale"])[0])
        value = value * 10 / top if top in (5, 10, 100) else 0
    elif 0 < value < 1:
        value *= 10
    return round(value, 2) if 1 <= value <= 10 else None


def named_option(line: str, options: dict[str, str]) -> tuple[str, str] | None:
    """The option whose whole name opens the line, and what follows it."""
    for letter, name in sorted(options.items(), key=lambda option: -len(option[1])):
        name = _first_line(name).rstrip(".")
        if name and (found := re.match(rf"{re.escape(name)}(?![^\W{CJK}]|[+#])", line, re.I)):
            return letter, line[found.end() :]
    return None


def read_option(text: str, listed: tuple[str, ...]) -> str | None:
    options = lettered(listed)
    line = _first_line(text)
    # In "A → B" and "A before, now B" the later vote stands.
    later = re.split(rf"{_ARROW}|{phrase('now')}", line, flags=re.I)[-1].strip()
    return (later != line and _one_option(later, options)) or _one_option(line, options)


def _one_option(line: str, options: dict[str, str]) -> str | None:
    line = re.sub(rf"^{phrase('choose')}\s*", "", line, flags=re.I)
    ends = rf"\s*(?:$|[.,:;()\[\]!。—–]|-\s|{phrase('because')}|{phrase('with')})"
    joins = " .,:()[]-—–="
    named = named_option(line, options)
    if named and len(options[named[0]]) > 1 and re.match(ends, named[1], re.I):
        choice, rest = named
    elif new := re.match(rf"\W?{phrase('new')}(.*)", line, re.I):
        named = named_option(new[1].lstrip(joins), options)
        if named and not named[1].strip(joins):
            return named[0]  # it is no longer new
        return None if re.match(rf"\s*{phrase('or')}", new[1]) else NEW
    elif found := re.match(rf"(?:{phrase('option')}\s*)?[(\[]?([a-z])(?![a-z0-9'’])", line, re.I):
        choice, rest = found[1].upper(), line[found.end() :]
        named = named_option(rest.lstrip(joins), options)
        if named and named[0] != choice:
            return None
        if named:
            rest = named[1]
        elif not re.match(ends, rest, re.I):
            return None
    else:
        return None
    second = re.match(rf"[\s,.()]*(?:{phrase('or')}|[/+&,])\s*(?:{phrase('option')}\s*)?(.*)", rest, re.I)
    if second and (re.match(r"[B-HJ-Z]\b|[A-Za-z]\W*$", second[1]) or named_option(second[1], options)):
        return None
    return choice if choice in options else None
