"""Reads an option or a confidence in any usual format. Whatever needs interpreting is None, and is asked again."""

import re
import unicodedata
from dataclasses import dataclass

from chatroom.engine.catalog import CJK, keyword
from chatroom.engine.rules import TURN_ID, turn_ids
from chatroom.engine.state import NEW, OFF_TOPIC, lettered

LONGEST_VOTE = 1000

_NUMBER = r"\d{1,3}(?:[.,]\d{1,3})?|\.\d"
_ARROW = r"→|-+>|=>|⇒"
_SEPARATORS = " .,:;()[]!。、—–-="
_END_OF_WORD = rf"(?![^\W{CJK}]|[+#'’])"
_END_OF_VOTE = r"\s*(?:$|[.,:;()\[\]!。—–]|-\s)"


@dataclass
class Vote:
    letter: str
    rider: str = ""  # the rest of its line


def first_line(text: str) -> str:
    """Without emphasis, quotation marks or a bullet."""
    line = next((line for line in text.splitlines() if line.strip()), "")[:LONGEST_VOTE]
    bare = re.sub(r"[*_`\"“”«»]", "", unicodedata.normalize("NFKC", line))
    return " ".join(bare.split()).removeprefix("- ")


def read_confidence(text: str) -> float | None:
    line = re.split(_ARROW, first_line(text))[-1].strip() if _is_chain_of_scores(text) else first_line(text)
    scores = list(re.finditer(_score(), line))
    if not scores or re.search(_ARROW, line):
        return None
    score, later = scores[0], scores[1:]
    before, after = line[: score.start()], line[score.end() :]
    opens_line = not before.strip("~≈([ ")
    if score["scale"]:
        is_plain = not any(each["scale"] for each in later) and (opens_line or (score["top"] == "10" and not later))
    else:
        # A bare number among words or other numbers may be a count or a turn id.
        is_plain = opens_line and not later and bool(re.match(rf"分?{_END_OF_VOTE}", after))
    return _out_of_ten(score) if is_plain else None


def _score() -> str:
    scale = rf"\s*(?:%|(?:/|{keyword('out_of')})\s*(?P<top>\d+))"
    return rf"(?P<low>{_NUMBER})(?:\s*[-–—~]\s*(?P<high>{_NUMBER}))?(?P<scale>{scale})?"


def _is_chain_of_scores(text: str) -> bool:
    """As in "6/10 → 9/10", where the last one stands."""
    *earlier, _ = re.split(_ARROW, first_line(text))
    return bool(earlier) and all(re.fullmatch(_score(), each.strip()) for each in earlier)


def _out_of_ten(score: re.Match[str]) -> float | None:
    """A range takes its low end."""
    value = float(score["low"].replace(",", "."))
    if score["high"]:
        width = float(score["high"].replace(",", ".")) - value
        if not 0 < width <= (20 if value > 10 else 3):
            return None
    if score["scale"]:
        top = int(score["top"] or 100)
        if top not in (5, 10, 100):
            return None
        value *= 10 / top
    elif value < 1:
        value *= 10
    return round(value, 2) if 1 <= value <= 10 else None


def read_option(text: str, listed: tuple[str, ...]) -> Vote | None:
    options = lettered(listed)
    line = first_line(text)
    vote = _by_name(line, options) or _unlisted(line, options) or _by_letter(line, options)
    if not vote:
        return None
    others = {letter: name for letter, name in options.items() if letter != vote.letter}
    if _mentions_any(vote.rider, others):
        return None
    vote.rider = vote.rider.lstrip(_SEPARATORS)
    if vote.rider.count(")") > vote.rider.count("("):
        vote.rider = vote.rider.replace(")", "", 1)
    return vote


def _by_name(line: str, options: dict[str, str]) -> Vote | None:
    """The option whose whole name opens the line."""
    for letter, name in sorted(options.items(), key=lambda option: -len(option[1])):
        name = first_line(name).rstrip(".")
        found = re.match(rf"[\[(']?{re.escape(name)}'?(?={_END_OF_VOTE})", line, re.I)
        if name and found:
            return Vote(letter, re.sub(rf"^\s*\({letter}\)", "", line[found.end() :]))
    return None


def _unlisted(line: str, options: dict[str, str]) -> Vote | None:
    found = re.match(rf"\W?{keyword('new')}{_END_OF_WORD}", line)
    if not found:
        return None
    listed = _by_name(line[found.end() :].lstrip(_SEPARATORS), options)
    if listed and not listed.rider.strip(_SEPARATORS):
        return Vote(listed.letter)  # it is no longer new
    return Vote(NEW)


def _by_letter(line: str, options: dict[str, str]) -> Vote | None:
    found = re.match(rf"(?:{keyword('option')}\s*)?[(\[]?([A-Za-z]){_END_OF_WORD}", line)
    if not found or found[1].upper() not in options:
        return None
    letter, rest = found[1].upper(), line[found.end() :]
    named = _by_name(rest.lstrip(_SEPARATORS), options)
    if named:
        return named if named.letter == letter else None
    return Vote(letter, rest) if re.match(_END_OF_VOTE, rest) else None


def _mentions_any(text: str, options: dict[str, str]) -> bool:
    for letter, name in options.items():
        if re.search(rf"(?<![^\W{CJK}])(?:{letter}|(?i:{re.escape(name)})){_END_OF_WORD}", text):
            return True
    return False


def read_choice(text: str, choices: tuple[str, ...]) -> str:
    """The fixed word that opens the text, unless another of them follows it."""
    words = re.findall("[a-z]+", first_line(text).lower())
    return words[0] if words and set(words) & set(choices) == {words[0]} else ""


def split_names(line: str) -> list[str]:
    """Options that were listed on one line."""
    for separator in (r"\s*[;|；、]\s*| / ", r",\s+"):
        names = re.split(separator, line[:2000])
        if len(names) > 1:
            return names
    return [line]


def tidy_name(name: str) -> str:
    """An option's name on one line, without a letter, emphasis or brackets around it."""
    name = " ".join(name.replace("**", "").split()).lstrip(" :：-–—").rstrip(" .,;")
    name = re.sub(rf"^(?:\(?[A-Z][.):]|{keyword('option')} \w ?[.):–-])\s+", "", name)
    return re.sub(r"^[\"'“(\[](.*)[\"'”)\]]$", r"\1", name)


def read_filings(text: str, options: tuple[str, ...]) -> dict[str, str]:
    """By turn id, the name of the option that it is filed under, or that it is off topic."""
    subjects = r"((?:\[?[rR]\d\d?\.[A-Ta-t]\]?(?:, | and )?){1,20}) {0,3}(?:[=:：→]|->)"
    _, *pieces = re.split(subjects, re.sub(r"[*`]", "", text))
    filings: dict[str, str] = {}
    for subject, rest in zip(pieces[::2], pieces[1::2], strict=True):
        if filed_under := _filed_under(first_line(rest), options):
            for turn_id in turn_ids(subject):
                filings.setdefault(turn_id, filed_under)
    return filings


def _filed_under(line: str, options: tuple[str, ...]) -> str | None:
    if re.match(keyword("off_topic"), line):
        return OFF_TOPIC
    vote = read_option(line.rstrip(" ,;"), options)
    if not vote:
        return None
    if vote.letter != NEW:
        return lettered(options)[vote.letter]
    # A remark after the name would make two filings of one proposal look different.
    name = re.sub(rf"^\W?{keyword('new')}[ :—–-]*", "", line)
    return tidy_name(re.sub(rf" [—–-] .*| ?\([^()]*{TURN_ID.pattern}[^()]*\)", "", name))
