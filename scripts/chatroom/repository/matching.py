"""Finds the lines that hold some text. Only masked text is ever matched or counted."""

import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from chatroom.documents import Unreadable
from chatroom.repository.contents import contents, is_plain, masked, text_of
from chatroom.repository.kinds import importance, is_document
from chatroom.repository.listing import Listing

LARGEST_FILE = 2_000_000
# Masking is the slow step, so a common word is not followed into every file.
_MOST_FILES = 100
_MOST_CHARACTERS = 1_500_000

_KEYWORDS = "def|class|function|func|fn|type|interface|struct|enum|trait|const|let|var|define|module|table"
_BEFORE_A_DEFINITION = re.compile(
    rf"(?:\b(?:{_KEYWORDS})[ *]+|^func \([^)]*\) |^\s*(?:public|private|protected|static|async) [^=(]*)$", re.IGNORECASE
)
_OPENS_A_DEFINITION = re.compile(rf"(?:{_KEYWORDS}) ")


@dataclass
class FileMatch:
    path: str  # with its folder's name
    importance: float
    lines: list[str]
    hits: list[int]  # line numbers, the best first
    defines: bool


@dataclass
class Matches:
    files: list[FileMatch] = field(default_factory=list)
    enough: bool = False  # stopped early, with plenty found
    out_of_time: bool = False


class Needle:
    def __init__(self, text: str, exact_case: bool) -> None:
        self.exact_case = exact_case
        self.text = self.folded(text)

    def folded(self, text: str) -> str:
        return text if self.exact_case else text.lower()

    def is_in(self, text: str) -> bool:
        return self.text in self.folded(text)

    def merit(self, line: str) -> int:
        """Of a line that holds the text: 3 if it defines it, 2 if it uses it, 1 or 0 for a comment, import or part."""
        start = self.folded(line).find(self.text)
        before, after = line[max(0, start - 200) : start], line[start + len(self.text) :][:2]
        whole_word = not (_joins(before[-1:], self.text[0]) or _joins(self.text[-1], after[:1]))
        if line.lstrip().startswith(("//", "# ", "/*", "* ", "import ", "from ")):
            return int(whole_word)
        if not whole_word:
            return 1
        assigned = not before and after in (" =", ": ")
        if assigned or _BEFORE_A_DEFINITION.search(before) or _OPENS_A_DEFINITION.match(self.text):
            return 3
        return 2


def find(listings: dict[str, Listing], needle: Needle, deadline: float) -> Matches:
    """The work is on a thread of its own, because one slow document cannot be interrupted."""
    matches = Matches()
    failures: list[Exception] = []

    def work() -> None:
        try:
            _collect(listings, needle, deadline, matches)
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(max(0, deadline - time.monotonic()) + 1)
    if failures:
        raise failures[0]
    return Matches(list(matches.files), matches.enough, matches.out_of_time or thread.is_alive())


def _collect(listings: dict[str, Listing], needle: Needle, deadline: float, matches: Matches) -> None:
    # Sifting leaves a fifth of the time for the files that it has found.
    sifting_ends = deadline - (deadline - time.monotonic()) / 5
    candidates = []
    for prefix, listing in listings.items():
        paths, finished = _sift(listing, needle, sifting_ends)
        candidates.append((prefix, listing, paths))
        matches.out_of_time |= not finished
    for prefix, listing, paths in candidates:
        files = characters = 0
        for path, content in contents(listing, paths):
            if time.monotonic() > deadline:
                matches.out_of_time = True
                return
            if match := _match(prefix, path, content, needle):
                matches.files.append(match)
                files += 1
                characters += sum(map(len, match.lines))
            if files == _MOST_FILES or characters > _MOST_CHARACTERS:
                matches.enough = True
                break


def _sift(listing: Listing, needle: Needle, deadline: float) -> tuple[list[str], bool]:
    """The files whose raw bytes may hold the text, the most promising first, and whether all were looked at."""
    paths = [path for path, size in listing.files.items() if size <= LARGEST_FILE]
    paths.sort(key=importance, reverse=True)
    # Bytes cannot be compared beyond ASCII, where case and encoding change them.
    piece = max(re.findall(r"[\x00-\x7f]*", needle.text), key=len).encode()
    promise = {}
    finished = True
    for path, content in contents(listing, paths):
        if time.monotonic() > deadline:
            finished = False
            break
        folded = content if needle.exact_case else content.lower()
        if not is_plain(content, path):
            promise[path] = -1.0 - is_document(path)
        elif piece in folded and (needle.text.isascii() or not content.isascii()):
            promise[path] = importance(path) + _seems_to_define(folded, piece)
    return sorted(promise, key=lambda path: -promise[path]), finished


def _seems_to_define(content: bytes, piece: bytes) -> bool:
    start = -1
    for _ in range(8):
        start = content.find(piece, start + 1)
        if start < 0:
            break
        before = content[max(0, start - 80) : start].rpartition(b"\n")[2]
        if _BEFORE_A_DEFINITION.search(before.decode(errors="replace")):
            return True
    return False


def _match(prefix: str, path: str, content: bytes, needle: Needle) -> FileMatch | None:
    with suppress(Unreadable):
        text = text_of(content, path)
        lines = masked(text, path).split("\n") if needle.is_in(text) else []
        merits = {}
        for number, line in enumerate(lines, 1):
            if needle.is_in(line):
                merits[number] = needle.merit(line)
        if merits:
            hits = sorted(merits, key=lambda number: -merits[number])
            return FileMatch(prefix + path, importance(path), lines, hits, defines=merits[hits[0]] == 3)
    return None


def _joins(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word."""
    return bool(re.fullmatch(r"\w\w", left + right, re.ASCII))
