"""The line numbers of a context file: the ones that seats see, and that citations are checked against."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from chatroom.engine.context import ContextFile, Excerpt

_HUNK = re.compile(r"(@@+) -(\d{1,9})[-\d, ]* \+(\d{1,9})")
_NEXT_HEADER = re.compile(r"diff |Index: |--- .*\n\+\+\+ .*\n@@")


class _Line(NamedTuple):
    text: str
    new: int | None = None  # its number in the file as it now is
    old: int | None = None  # the number that it had, if a diff removes it
    marks: int = 0  # how many characters the diff put before it


def numbered(file: ContextFile) -> Iterator[tuple[int | None, str]]:
    """A diff carries the numbers of the new file, so its headers and removed lines have none."""
    for line in _lines(file):
        yield line.new, line.text


def shown(file: ContextFile) -> str:
    rows = []
    for line in _lines(file):
        if line.new and line.text:
            rows.append(f"{line.new}|{line.text}")
        elif line.old:
            rows.append(f"old {line.old}|{line.text}")
        else:
            rows.append(line.text)
    return "\n".join(rows)


def citable(file: ContextFile) -> dict[int, str]:
    """The lines of the file as it now is, without a diff's marks."""
    return {line.new: line.text[line.marks :] for line in _lines(file) if line.new}


def removed(file: ContextFile) -> dict[int, str]:
    """The lines that a diff removes, by their old numbers and without its marks."""
    return {line.old: line.text[line.marks :] for line in _lines(file) if line.old}


def _lines(file: ContextFile) -> Iterator[_Line]:
    texts = file.text.split("\n")
    if file.diff:
        return _diff_lines(texts)
    return (_Line(text, number) for number, text in enumerate(texts, 1))


def _diff_lines(texts: list[str]) -> Iterator[_Line]:
    old = new = 0
    columns = 0  # of marks: none in a header, and in a hunk one for each parent
    for index, text in enumerate(texts):
        if _NEXT_HEADER.match("\n".join(texts[index : index + 3])):  # a log can change one file many times
            columns = 0
        marks = text[:columns]
        if hunk := _HUNK.match(text):
            columns, old, new = len(hunk[1]) - 1, int(hunk[2]), int(hunk[3])
            yield _Line(text)
        elif not columns or text.startswith(("\\", "@@")):
            yield _Line(text)
        elif marks.startswith("-"):
            yield _Line(text, old=old, marks=columns)
            old += 1
        elif "-" in marks:  # only a merge's other parent had it
            yield _Line(text)
        else:
            yield _Line(text, new=new, marks=columns)
            new += 1
            if not marks.startswith("+"):
                old += 1


def merged(excerpts: Iterable[Excerpt], already_shown: Iterable[Excerpt] = ()) -> dict[str, str]:
    """By path, the numbered lines of these excerpts that are new, with a mark at each gap."""
    seen = {(excerpt.path, *line) for excerpt in already_shown for line in excerpt.lines.items()}
    files: dict[str, dict[int, str]] = {}
    for excerpt in excerpts:
        for number, text in excerpt.lines.items():
            if (excerpt.path, number, text) not in seen:
                known = files.setdefault(excerpt.path, {})
                known[number] = max(text, known.get(number, ""), key=len)  # a search may have cut the line
    return {path: _with_gaps(known) for path, known in files.items()}


def _with_gaps(known: dict[int, str]) -> str:
    rows: list[str] = []
    for number in sorted(known):
        if rows and number - 1 not in known:
            rows.append("…")
        rows.append(f"{number}|{known[number]}" if known[number] else "")
    return "\n".join(rows)
