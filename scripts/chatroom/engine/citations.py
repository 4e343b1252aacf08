"""Checks what a text cites against what is stored. A check changes no text; it only says what does not hold."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from chatroom.engine.catalog import CJK
from chatroom.engine.places import Places
from chatroom.engine.rules import TURN_ID, turn_ids
from chatroom.engine.state import Result, State, Turn

MOST_CHECKED = 200  # citations in one text
FEWEST_QUOTED_WORDS = 3  # shorter ones are usually names, or scare quotes

_WORD = re.compile(rf"[{CJK}]|(?:(?<![\w-])-)?\d+(?:[.,]\d+)*|[^\W\d_{CJK}]+|[<>=≤≥≈%$€£]|!(?==)")
_QUOTATION = re.compile(r'"[^"]{1,2000}"|[“„][^“”„]{1,2000}[”“]|«[^«»]{1,2000}»|[「『][^「」『』]{1,2000}[」』]')
_ELLIPSIS = re.compile(r"\[?(?:\.{3,}|…)\]?")
_SOURCE_GROUP = re.compile(r"[\[【]\s?S\d{1,5}(?:[,;，、]\s?S\d{1,5}){0,20}\s?[\]】]")
_FENCED_CODE = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)", re.M | re.S)
_CODE_SPAN = re.compile(r"(`+)(?!`)[^\n]{1,500}?(?<!`)\1(?!`)")
_JOINTS = " \t\n.,;:()[]`—–-。，（）"


@dataclass(frozen=True)
class Citation:
    kind: str  # turn, source, line or quotation
    text: str
    flaw: str = ""  # a key of the languages' words; empty if it checks out
    start: int = 0
    end: int = 0
    cited: str = ""  # the words that it points to


def searchable(text: str) -> list[str]:
    """The words and numbers of a text, without case, wrapping, quote marks or markup."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("\xad", "").replace("&lt;", "<")
    text = re.sub(r"(?m)^[ \t]{0,16}(?:>[ >]{0,8}|-(?=\S))", "", text)
    # A hyphen at a line's end may or may not belong to the word.
    readings = dict.fromkeys((text, text.replace("-\n", "")))
    return [f" {' '.join(_WORD.findall(reading))} " for reading in readings]


def quotations(text: str) -> list[str]:
    return [found[0][1:-1] for found in _QUOTATION.finditer(text)]


def quotation_flaw(readings: list[str], quotation: str) -> str:
    """Empty if the searchable text holds exactly these words. A gap in the middle could hide a "not"."""
    pieces = [searchable(piece)[0] for piece in _ELLIPSIS.split(" ".join(quotation.split()))]
    pieces = [piece for piece in pieces if piece.strip()]
    if not pieces or not all(any(piece in reading for reading in readings) for piece in pieces):
        return "misquoted"
    return "shortened" if len(pieces) > 1 else ""


def source_ids(text: str) -> list[str]:
    return [source for group in _SOURCE_GROUP.findall(text) for source in re.findall(r"S\d+", group)]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: "`" * len(found[0]), text)


class Evidence:
    """Everything that a debate has stored, ready to be searched."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.turns = state.turns
        self.results = {result.id: result for result in state.results}
        self.places = Places(state)
        self._searchable: dict[str, list[str]] = {}
        self._of_turn: dict[str, list[Citation]] = {}

    def searchable(self, text: str) -> list[str]:
        if text not in self._searchable:
            self._searchable[text] = searchable(text)
        return self._searchable[text]

    @cached_property
    def context(self) -> str:
        files = [file.text for file in self.state.debate.context.files]
        files += ["\n".join(lines.values()) for lines in self.places.looked_up.values()]
        return "\n|\n".join([*files, self.state.config.question])

    @cached_property
    def _published(self) -> dict[str, Turn]:
        """The turn in which each result's owner first cited it. Until then nobody else can know it."""
        first: dict[str, Turn] = {}
        for turn in self.turns.values():
            for source in source_ids(turn.answer.spoken):
                result = self.results.get(source)
                if result and result.seat == turn.seat and result.round <= turn.round and turn.is_heard:
                    first.setdefault(source, turn)
        return first

    @property
    def cited_results(self) -> list[Result]:
        return [result for source, result in self.results.items() if source in self._published]

    def of_turn(self, turn: Turn) -> list[Citation]:
        if turn.id not in self._of_turn:
            self._of_turn[turn.id] = self.check(turn.answer.spoken, turn)
        return self._of_turn[turn.id]

    def check(self, text: str, speaker: Turn | None = None) -> list[Citation]:
        """The citations in a seat's turn or, with no speaker, in the synthesis."""
        prose = _blanked(_FENCED_CODE, text)
        references = list(islice(self._references(prose, speaker), MOST_CHECKED))
        references.sort(key=lambda reference: reference.start)
        quoted = []
        for found in islice(_QUOTATION.finditer(_blanked(_CODE_SPAN, prose)), MOST_CHECKED):
            quoted += self._quotation(prose, found, references)
        return references + quoted

    def _is_heard(self, turn: Turn | None, speaker: Turn | None) -> bool:
        if not turn or not turn.is_heard:
            return False
        if speaker:
            return turn.came_before(speaker)
        return self.state.rounds[turn.round - 1].complete

    def _references(self, prose: str, speaker: Turn | None) -> Iterator[Citation]:
        outside_code = _blanked(_CODE_SPAN, prose)
        for found in TURN_ID.finditer(outside_code):
            (turn_id,) = turn_ids(found[0])
            if self._is_heard(self.turns.get(turn_id), speaker):
                yield Citation("turn", turn_id, "", *found.span(), self.turns[turn_id].answer.spoken)
            else:
                yield Citation("turn", turn_id, "no_such_turn", *found.span())
        for found in _SOURCE_GROUP.finditer(outside_code):
            for source in source_ids(found[0]):
                cited = self._source_text(source, speaker)
                yield Citation("source", source, "" if cited else "no_such_source", *found.span(), cited)
        for place in self.places.cited_in(prose):
            flaw = "" if place.lines else "no_such_line"
            yield Citation("line", place.name, flaw, place.start, place.end, "\n".join(place.with_neighbours))

    def _source_text(self, source: str, speaker: Turn | None) -> str:
        result = self.results.get(source)
        if not result:
            return ""
        is_own = speaker and result.seat == speaker.seat and result.round <= speaker.round
        if is_own or self._is_heard(self._published.get(source), speaker):
            return f"{result.hit.title}\n{result.hit.text}"
        return ""

    def _quotation(self, prose: str, found: re.Match[str], references: list[Citation]) -> list[Citation]:
        """Checked only if it is credited to something, and then against exactly that."""
        words = prose[found.start() + 1 : found.end() - 1]
        if len(_WORD.findall(words)) < FEWEST_QUOTED_WORDS and not _ELLIPSIS.search(words):
            return []
        credited = _introducing(prose, found.start(), references) or _following(prose, found.end(), references)
        flaws = [quotation_flaw(self.searchable(each.cited), words) for each in credited if not each.flaw]
        if not flaws:
            return []
        return [Citation("quotation", words, max(flaws), *found.span())]


def _introducing(prose: str, position: int, references: list[Citation]) -> list[Citation]:
    """The reference in `[r1.A] says "…"` or `[r1.A]: "…"`."""
    earlier = [reference for reference in references if reference.end <= position]
    if earlier and re.fullmatch(r"[\])`]?(?: \w{1,15})?[:,]? ?", prose[earlier[-1].end : position][:30]):
        return earlier[-1:]
    return []


def _following(prose: str, position: int, references: list[Citation]) -> list[Citation]:
    """The references that stand in brackets right after a quotation."""
    found: list[Citation] = []
    for reference in references:
        if reference.end <= position:
            continue
        gap = prose[position : reference.start]
        if len(gap) > 8 or gap.strip(_JOINTS) or "\n" in gap:
            break
        if not found and not set(prose[position : reference.start + 1]) & set("[(【（"):
            break
        found.append(reference)
        position = reference.end
    return found
