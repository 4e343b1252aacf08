"""Finds `path:line` in a text, and the lines that it points to among those that seats were shown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from chatroom.engine import lines
from chatroom.engine.state import State

_LINE_NUMBERS = re.compile(r"(?<=\w):(old )?L?(\d{1,8})(?:[-–]L?(\d{1,8}))?(?!\d)")
# Without a file of that name, only such an ending tells a path from a host and its port.
_SOURCE_FILE = re.compile(
    r"(?<![\w./:-])[a-z_./][\w./-]*\.(?:py|[jt]sx?|go|rs|java|kt|cs?|cpp|h|rb|php|sql|md|txt|ya?ml|json|toml)$"
)
NEIGHBOURS = 3  # a quotation may run on from the line that it cites


@dataclass
class Place:
    path: str
    first: int
    last: int
    lines: dict[int, str] = field(default_factory=dict)  # empty if it was never shown
    with_neighbours: list[str] = field(default_factory=list)
    excerpt: dict[int, str] = field(default_factory=dict)  # for a reader: its lines, and those on either side
    was_removed: bool = False
    start: int = 0  # of the citation, in the text that makes it
    end: int = 0

    @property
    def name(self) -> str:
        side = "old " if self.was_removed else ""
        if self.first == self.last:
            return f"{self.path}:{side}{self.first}"
        return f"{self.path}:{side}{self.first}-{self.last}"


class Places:
    def __init__(self, state: State) -> None:
        self.state = state

    @cached_property
    def looked_up(self) -> dict[str, dict[int, str]]:
        """By path, the lines that look-ups returned."""
        files: dict[str, dict[int, str]] = {}
        for lookup in self.state.lookups:
            for excerpt in lookup.excerpts:
                files.setdefault(excerpt.path, {}).update(excerpt.lines)
        return files

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        """Each file's name, under itself and under every shorter tail of it."""
        paths: dict[str, list[str]] = {}
        for path in dict.fromkeys([*(file.name for file in self.state.debate.context.files), *self.looked_up]):
            folders = path.split("/")
            paths.setdefault(path, []).insert(0, path)
            for start in range(1, len(folders)):
                paths.setdefault("/".join(folders[start:]), []).append(path)
        return paths

    def cited_in(self, text: str) -> Iterator[Place]:
        for found in _LINE_NUMBERS.finditer(text):
            path = self._path_ending(text[max(found.start() - 200, 0) : found.start()].replace("\\", "/"))
            if path:
                place = self.find(path, int(found[2]), int(found[3] or found[2]), was_removed=bool(found[1]))
                place.start, place.end = found.start() - len(path), found.end()
                yield place

    def _path_ending(self, text: str) -> str:
        """The file name that the text ends with: a known one, or else anything that looks like one."""
        for start in re.finditer(r"^|[^A-Za-z0-9_./-]|(?<![\w.])\./", text):
            if text[start.end() :] in self._paths:
                return text[start.end() :]
        unknown = _SOURCE_FILE.search(text)
        return unknown[0] if unknown and (self._paths or self.state.debate.context.folders) else ""

    def find(self, path: str, first: int, last: int, was_removed: bool = False) -> Place:
        for whole_path in self._paths.get(path, []):
            current, removed = self._shown(whole_path)
            for shown in (removed,) if was_removed else (current, removed):
                if first <= last and first in shown and last in shown:
                    cited = _between(shown, first, last)
                    quotable = _between(shown, first - 1, last + NEIGHBOURS)
                    excerpt = _between(shown, first - NEIGHBOURS, last + NEIGHBOURS)
                    return Place(whole_path, first, last, cited, list(quotable.values()), excerpt, was_removed)
        return Place(path, first, last)

    def _shown(self, path: str) -> tuple[dict[int, str], dict[int, str]]:
        """A file's lines, and those that a diff removes from it."""
        debate = self.state.debate
        if ("lines", path) not in debate.memo:
            current: dict[int, str] = {}
            removed: dict[int, str] = {}
            for file in debate.context.files:
                if file.name == path:
                    current |= lines.citable(file)
                    removed |= lines.removed(file)
            debate.memo["lines", path] = current, removed
        current, removed = debate.memo["lines", path]
        return self.looked_up.get(path, {}) | current, removed


def _between(shown: dict[int, str], first: int, last: int) -> dict[int, str]:
    return {number: shown[number] for number in range(first, last + 1) if number in shown}
