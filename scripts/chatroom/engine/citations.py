"""Checks source ids, quotations, `path:line` and papers against what is stored."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from chatroom.engine import lines
from chatroom.engine.catalog import CJK
from chatroom.engine.parse import turn_ids
from chatroom.engine.state import Finding, State, Turn

MOST_CHECKED = 200  # per text; each check scans the evidence, so the rest count as unverified

_WORD = re.compile(rf"[{CJK}]|(?:(?<![\w-])-)?\d+(?:[.,]\d+)*|[^\W\d_{CJK}]+|[<>=≤≥≈%$€£]|!(?==)")
_QUOTE = re.compile(
    r'"([^"]{1,2000})"|[“„]([^“”„]{1,2000})[”“]|«([^«»]{1,2000})»|[「『]([^「」『』]{1,2000})[」』]'
    r"|(?<![\w'’])['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)){1,600}+)['’](?!\w)"
)
_SOURCE_GROUP = re.compile(r"[\[(【]\s?(S\d{1,5}(?:[,;，、]\s?S\d{1,5}){0,20})\s?[\])】]")
_LINE = re.compile(r"(?<=\w):L?(\d{1,8})(?:[-–]L?(\d{1,8}))?(?!\d)")
_OUTSIDE = re.compile(
    r"""https?://[^\s<>"')\]，。]{4,300}|(?<![\d.])10\.\d{4,9}/[^\s"')\]]{1,100}|(?<=ar[xX]iv[: ])\s?\d{4}\.\d{4,5}"""
    r"|\b[A-Z][\w-]{1,30}(?= et al\b| \((?:19|20)\d\d\))"
)


@dataclass(frozen=True)
class Citation:
    kind: str  # source, quotation, line, reference or turn
    text: str
    verified: bool


def searchable(text: str) -> list[str]:
    """The words and numbers of a text, without case, wrapping, quote marks or markup."""
    text = re.sub(r"(?m)^[ \t]{0,16}(?:>[ >]{0,8}|-(?=\S))", "", unicodedata.normalize("NFKC", text).casefold())
    text = text.replace("\xad", "").replace("&lt;", "<")
    # A hyphen at a line's end may or may not belong to the word.
    readings = dict.fromkeys((text, text.replace("-\n", "")))
    return [f" {' '.join(_WORD.findall(reading))} " for reading in readings]


def quotations(text: str, fewest_words: int) -> Iterator[str]:
    for found in _QUOTE.finditer(text):
        quote = found[found.lastindex or 0]
        words = _WORD.findall(quote)
        length = sum(0.5 if re.match(f"[{CJK}]", word) else 1 for word in words)
        if length >= (max(fewest_words, 3) if found.lastindex == 5 else fewest_words):
            yield quote


def contains(readings: list[str], quote: str) -> bool:
    """Whether searchable text holds the quotation. An ellipsis in it may skip ahead."""
    pieces = [searchable(piece)[0] for piece in re.split(r"\.{3,}|…", " ".join(quote.split()))]

    def holds(reading: str) -> bool:
        position = 0
        for words in filter(str.strip, pieces):
            position = reading.find(words, position)
            if position < 0:
                return False
            position += len(words) - 1
        return True

    return any(map(str.strip, pieces)) and any(map(holds, readings))


class Evidence:
    """Everything that a debate has stored, ready to be searched."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.turns = state.turns
        self.findings = {finding.id: finding for finding in state.findings}
        self._prepared: dict[str, list[str]] = {}
        self._checked: dict[str, list[Citation]] = {}

    def _searchable(self, text: str) -> list[str]:
        if text not in self._prepared:
            self._prepared[text] = searchable(text)
        return self._prepared[text]

    @cached_property
    def context(self) -> str:
        return "\n|\n".join(file.text for file in self.state.debate.context.files)

    @property
    def searchable_context(self) -> list[str]:
        return self._searchable(self.context)

    @cached_property
    def _question(self) -> str:
        config = self.state.config
        earlier = [config.parent.conclusion, *config.parent.facts, *config.parent.dissent] if config.parent else []
        return "\n".join([config.question, self.state.clarification, *self.state.options, *earlier])

    @cached_property
    def _published(self) -> dict[str, Turn]:
        """The turn in which each finding's owner first cited it. Until then nobody else can know it."""
        first: dict[str, Turn] = {}
        for turn in self.turns.values():
            for source in source_ids(turn.answer.spoken):
                found = self.findings.get(source)
                if found and found.seat == turn.seat and found.round <= turn.round and not turn.excluded:
                    first.setdefault(source, turn)
        return first

    @property
    def cited_findings(self) -> list[Finding]:
        return [finding for source, finding in self.findings.items() if source in self._published]

    def of_turn(self, turn: Turn) -> list[Citation]:
        if turn.id not in self._checked:
            # A wrapped quotation stays whole: only a bullet, a label or a blank line starts a new item.
            items = re.split(r"\n(?=[ \t]{0,8}(?:[-*•\n]|\d{1,2}[.)]|[A-Z ]{4,30}:))", turn.answer.spoken)
            self._checked[turn.id] = self.check(items, turn)
        return self._checked[turn.id]

    def check(self, items: Iterable[str], speaker: Turn | None = None) -> list[Citation]:
        """The citations in a seat's turn or, with no speaker, in the synthesis."""

        def heard(turn: Turn) -> bool:
            if not speaker:
                return not turn.excluded and self.state.rounds[turn.round - 1].complete
            return not turn.excluded and (turn.round, turn.step) < (speaker.round, speaker.step)

        turns = {turn.id: turn.answer.spoken for turn in self.turns.values() if heard(turn)}
        findings = {
            source: "\n".join((found.hit.title, found.hit.address, found.hit.text))
            for source, found in self.findings.items()
            if (speaker and found.seat == speaker.seat and found.round <= speaker.round)
            or (source in self._published and heard(self._published[source]))
        }
        every = (found for item in items for found in self._in_item(item, turns, findings, 4 if speaker else 1))
        checked = list(islice(every, MOST_CHECKED + 1))
        if len(checked) > MOST_CHECKED:
            checked[-1] = Citation("reference", "…", False)
        return list(dict.fromkeys(checked))

    def _in_item(self, item: str, turns: dict[str, str], findings: dict[str, str], fewest: int) -> Iterator[Citation]:
        named: list[str] = []  # what the item itself points to; its quotations must be there
        for kind, ids, known in (("turn", turn_ids(item), turns), ("source", source_ids(item), findings)):
            for each in ids:
                yield Citation(kind, each, each in known)
                named.append(known.get(each, ""))
        for found in _LINE.finditer(item):
            if path := self._path_ending(item[max(found.start() - 150, 0) : found.start()].replace("\\", "/")):
                passage = self._passage(path, int(found[1]), int(found[2] or found[1]))
                yield Citation("line", path + found[0], bool(passage))
                named.append(passage)
        retrieved = [self.context, self._question, *findings.values()]
        for quote in quotations(item, fewest):
            places = [*named, self._question] if named else [*retrieved, *turns.values()]
            # A seat often answers a turn by quoting the context.
            places += [self.context] if fewest > 1 and turn_ids(item) else []
            yield Citation("quotation", quote, any(contains(self._searchable(place), quote) for place in places))
        for found in _OUTSIDE.finditer(item):
            reference = found[0].strip().rstrip(".,;:/")
            yield Citation("reference", reference, any(reference in place for place in retrieved))

    @cached_property
    def _files(self) -> dict[str, list[int]]:
        """Each file under its full name and every shorter tail of it."""
        index: dict[str, list[int]] = {}
        for number, file in enumerate(self.state.debate.context.files):
            parts = file.name.split("/")
            for name in ("/".join(parts[start:]) for start in range(len(parts))):
                index.setdefault(name, []).append(number)
        return index

    def _path_ending(self, text: str) -> str:
        """The file name that the text ends with: a known one, or else anything that looks like one."""
        starts = (found.end() for found in re.finditer(r"^|[^A-Za-z0-9_./-]|(?<![\w.])\./", text))
        if known := next((text[start:] for start in starts if text[start:] in self._files), ""):
            return known
        path = re.split(r"[^A-Za-z0-9_./:-]", text)[-1]
        not_a_file = re.search(r"\.(?:com|org|net|io|dev|local|internal)$|^[A-Z]\w+\.js$|://", path) or turn_ids(path)
        return path if re.search(r"\w\.[A-Za-z]\w{0,5}$", path) and not not_a_file else ""

    def _passage(self, path: str, first: int, last: int) -> str:
        """The cited lines and their neighbours. Empty if they do not exist."""
        for number in self._files.get(path, []):
            memo = self.state.debate.memo
            if ("lines", number) not in memo:
                rows = list(lines.numbered(self.state.debate.context.files[number]))
                memo["lines", number] = rows, {line: index for index, (line, _) in enumerate(rows)}
            rows, at = memo["lines", number]
            if first <= last and first in at and last in at:
                return "\n".join(text for _, text in rows[max(at[first] - 2, 0) : at[last] + 4]) + "\n"
        return ""


def source_ids(text: str) -> list[str]:
    """Ids in brackets. "(S3)" alone is left out, since it is usually Amazon's."""
    groups = (found for found in _SOURCE_GROUP.finditer(text) if found[0] != "(S3)")
    return list(dict.fromkeys(source for found in groups for source in re.findall(r"S\d+", found[1])))
