"""Answers `search`: the best matching lines, spread over files, in a few kilobytes."""

import time
from collections.abc import Iterator

from chatroom.engine.context import Excerpt
from chatroom.repository.found import Found, note, shortened
from chatroom.repository.kinds import importance
from chatroom.repository.listing import Listing
from chatroom.repository.matching import LARGEST_FILE, FileMatch, Needle, find

MOST_BYTES = 4_000
SECONDS = 8.0
_NOTE_BYTES = 900  # half for file names, and half for the sentences
_LONGEST_LINE = 200
_LINE_NUMBER_BYTES = 6
_MOST_FILES = 14
_FILES_WITH_SURROUNDINGS = 4
_QUOTES = ("``", '""', "''", "“”")


def search_in(listings: dict[str, Listing], query: str) -> Found:
    """`listings` are keyed by what their paths start with."""
    deadline = time.monotonic() + SECONDS
    text = query
    if query[0] + query[-1] in _QUOTES and query[1:-1].strip():
        text = query[1:-1]
    needle = Needle(text, exact_case=text != text.lower())
    matches = find(listings, needle, deadline)
    case_ignored = needle.exact_case and not matches.files and not matches.out_of_time
    if case_ignored:
        needle = Needle(text, exact_case=False)
        matches = find(listings, needle, deadline)

    files = sorted(matches.files, key=_promise)
    excerpts = _excerpts(files[:_MOST_FILES], needle)
    shown = {excerpt.path: excerpt.lines for excerpt in excerpts}
    unseen = cut = 0
    for file in files:
        lines = shown.get(file.path, {})
        unseen += len(set(file.hits).difference(lines))
        cut += sum(line != file.lines[number - 1] for number, line in lines.items())
    named = _named(listings, text)
    other_files = [file.path for file in files if file.path not in shown]
    some_named = _first(named, _NOTE_BYTES // 2)
    remark = note(
        "search",
        text=shortened(text, 80),
        matches=matches,
        case_ignored=case_ignored,
        unseen=unseen,
        cut=cut,
        other_files=len(other_files),
        some_other_files=_first(other_files, _NOTE_BYTES // 2 - len("".join(some_named))),
        named=len(named),
        some_named=some_named,
        too_large=sum(size > LARGEST_FILE for listing in listings.values() for size in listing.files.values()),
    )
    return Found(excerpts, remark)


def _promise(file: FileMatch) -> tuple[float, int, str]:
    return -file.importance - 0.4 * file.defines, -len(file.hits), file.path


def _excerpts(files: list[FileMatch], needle: Needle) -> list[Excerpt]:
    chosen: dict[str, dict[int, str]] = {}
    room = MOST_BYTES - _NOTE_BYTES
    for file, number in _wanted_lines(files):
        if not 1 <= number <= len(file.lines) or number in chosen.get(file.path, ()):
            continue
        line = file.lines[number - 1]
        line = shortened(line, _LONGEST_LINE, around=needle.folded(line).find(needle.text))
        room -= len(line.encode()) + _LINE_NUMBER_BYTES
        if file.path not in chosen:
            room -= len(file.path.encode())
        if room < 0:
            break
        chosen.setdefault(file.path, {})[number] = line
    return [Excerpt(path, dict(sorted(lines.items()))) for path, lines in chosen.items()]


def _wanted_lines(files: list[FileMatch]) -> Iterator[tuple[FileMatch, int]]:
    """Each file's best hit, with its surroundings in the best files. Then each file's next hit, and so on."""
    for rank, file in enumerate(files):
        best = file.hits[0]
        yield file, best
        if rank < _FILES_WITH_SURROUNDINGS:
            for step in (1, -1, 2):
                yield file, best + step
    for index in range(1, max((len(file.hits) for file in files), default=0)):
        for file in files:
            if index < len(file.hits):
                yield file, file.hits[index]


def _named(listings: dict[str, Listing], text: str) -> list[str]:
    """Files whose paths hold the text, first those that have it in their own name."""
    text = text.lower().lstrip("*")
    ranked = []
    for prefix, listing in listings.items():
        for path in listing.files if text else ():
            if text in path.lower() or ("/" in text and text in (prefix + path).lower()):
                in_name = text in path.rpartition("/")[2].lower()
                ranked.append((not in_name, -importance(path), len(path), prefix + path))
    return [entry[-1] for entry in sorted(ranked)]


def _first(paths: list[str], room: int) -> list[str]:
    first = []
    for path in paths:
        room -= len(path.encode()) + 2
        if room < 0:
            break
        first.append(path)
    return first
