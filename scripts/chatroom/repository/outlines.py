"""A file's entry in the map: its length, and the definitions that matter most."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from chatroom.documents import Unreadable
from chatroom.repository.contents import contents, masked, text_of
from chatroom.repository.definitions import Definition, can_parse, definitions
from chatroom.repository.listing import Listing

_LARGEST_FILE = 500_000
_MOST_BYTES = 5_000_000


@dataclass
class Outline:
    lines: int
    definitions: list[Definition]


def outlines(listing: Listing, paths: Iterable[str]) -> dict[str, Outline]:
    """Of those that are source files, until enough has been parsed."""
    wanted = []
    size = 0
    for path in paths:
        if can_parse(path) and listing.files[path] <= _LARGEST_FILE and size < _MOST_BYTES:
            wanted.append(path)
            size += listing.files[path]
    found = {}
    for path, content in contents(listing, wanted):
        try:
            text = masked(text_of(content, path), path)
        except Unreadable:
            continue
        found[path] = Outline(text.count("\n") + 1, definitions(text, path))
    return found


def summary(outline: Outline, most: int, weight_of: Callable[[str], float]) -> str:
    """Such as `Queue:10 {push:14 pop:31} drain:60 +4`."""

    def priority(definition: Definition) -> float:
        private = definition.name.startswith(("_", "#"))
        return 1.5 * weight_of(definition.name) + math.log(definition.length) - private

    chosen = sorted(sorted(outline.definitions, key=priority, reverse=True)[:most])
    lines = {definition.name: definition.line for definition in outline.definitions if not definition.owner}
    members: dict[str, list[str]] = {}
    for definition in chosen:
        group = members.setdefault(definition.owner or definition.name, [])
        if definition.owner:
            group.append(f"{definition.name}:{definition.line}")
    words = []
    for name, group in members.items():
        words.append(f"{name}:{lines[name]}" if name in lines else name)
        if group:
            words.append("{" + " ".join(group) + "}")
    shown = len(members.keys() & lines.keys()) + sum(len(group) for group in members.values())
    if rest := len(outline.definitions) - shown:
        words.append(f"+{rest}")
    return " ".join(words)
