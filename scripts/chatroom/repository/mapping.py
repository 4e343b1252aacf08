"""The map that seats get in place of a folder too large to send."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from chatroom import extras
from chatroom.engine.context import MappedFolder
from chatroom.engine.templates import render
from chatroom.repository.definitions import can_parse
from chatroom.repository.kinds import is_document
from chatroom.repository.listing import Listing, list_folder
from chatroom.repository.outlines import Outline, outlines, summary
from chatroom.repository.overview import overview
from chatroom.repository.ranking import Ranking

MOST_TOKENS = 12_000
BYTES_PER_TOKEN = 3
_FEWEST_BYTES_PER_TOKEN = 2.5  # a map is dense with paths and numbers
_TREE_SHARE = 0.18
_ENTRIES_SHARE = 0.7  # of what the tree leaves
_TYPICAL_ENTRY_BYTES = 200
_MOST_NAMES_IN_A_FOLDER = 25


@dataclass
class Entry:
    path: str
    lines: int = 0
    definitions: str = ""


def map_folder(
    root: Path | str,
    name: str,
    question: str,
    exclude: Sequence[str] = (),
    revision: str = "",
    near: Sequence[str] = (),
    most_tokens: int = MOST_TOKENS,
    leave_out: Sequence[str] = (),
) -> MappedFolder:
    """`near` holds the paths of a change under review, relative to the root."""
    return map_listing(list_folder(root, exclude, leave_out, revision), name, question, near, most_tokens)


def map_listing(
    listing: Listing, name: str, question: str, near: Sequence[str] = (), most_tokens: int = MOST_TOKENS
) -> MappedFolder:
    room = int(most_tokens * _FEWEST_BYTES_PER_TOKEN)
    most_entries = room // _TYPICAL_ENTRY_BYTES + 1
    lacks_parsers = any(map(can_parse, listing.files)) and not extras.available("map")

    def outline(paths: Sequence[str]) -> dict[str, Outline]:
        if lacks_parsers:
            return {}
        return outlines(listing, [path for path in paths if path in listing.files][:most_entries])

    parsed = outline(near)
    changed = {path: parsed[path].definitions if path in parsed else [] for path in near}
    ranking = Ranking(listing, question, changed)
    candidates = ranking.best_first()[:most_entries]
    parsed |= outline([path for path in candidates if path not in parsed])
    for path, each in parsed.items():
        ranking.credit(path, each.definitions)

    folder = MappedFolder(
        name=name,
        root=str(listing.root),
        map="",
        files=len(ranking.sizes),
        tokens=_tokens(ranking.sizes),
        revision=listing.commit,
        exclude=listing.exclude,
        leave_out=listing.leave_out,
    )
    left_out = Counter(listing.skipped.values()) + Counter(binary=len(ranking.binary))
    facts = {"folder": folder, "left_out": sorted(left_out.items()), "lacks_parsers": lacks_parsers}
    folder.map = _fitted(facts, ranking, parsed, folder.prefix, room)
    return folder


def _tokens(sizes: dict[str, int]) -> int:
    total = 0
    for path, size in sizes.items():
        # Most of a PDF or an office file is not text.
        total += size // 10 if is_document(path) else size
    return total // BYTES_PER_TOKEN


def _fitted(facts: dict[str, object], ranking: Ranking, parsed: dict[str, Outline], prefix: str, room: int) -> str:
    """The sections are filled by an estimate of their size, and again with less room if the text comes out too long."""
    paths = ranking.best_first()
    tree = overview(ranking.sizes, int(room * _TREE_SHARE))
    frame = render("map.j2", **facts, tree=tree, entries=[], names={}, unnamed=len(paths))
    spare = room - len(frame.encode())
    while spare > 0:
        entries = _entries(paths, ranking, parsed, prefix, int(spare * _ENTRIES_SHARE))
        names = _names(paths[len(entries) :], prefix, spare - sum(map(_size, entries)))
        unnamed = len(paths) - len(entries) - sum(map(len, names.values()))
        text = render("map.j2", **facts, tree=tree, entries=entries, names=names, unnamed=unnamed)
        excess = len(text.encode()) - room
        if excess <= 0:
            return text
        spare -= excess + 50
    return frame.encode()[:room].decode(errors="ignore")


def _entries(paths: list[str], ranking: Ranking, parsed: dict[str, Outline], prefix: str, room: int) -> list[Entry]:
    entries = []
    for rank, path in enumerate(paths[: room // (_TYPICAL_ENTRY_BYTES // 2)]):
        entry = Entry(prefix + path)
        if path in parsed:
            most = max(6, 30 // (1 + rank // 3))
            entry = Entry(prefix + path, parsed[path].lines, summary(parsed[path], most, ranking.weight_of))
        room -= _size(entry)
        if room < 0:
            break
        entries.append(entry)
    return entries


def _size(entry: Entry) -> int:
    line_count = 15 if entry.lines else 1
    return len((entry.path + entry.definitions).encode()) + line_count


def _names(paths: list[str], prefix: str, room: int) -> dict[str, list[str]]:
    """The next best files, by folder."""
    names: dict[str, list[str]] = {}
    crowded = sum(len(posixpath.basename(path)) + 2 for path in paths) > room
    for path in paths:
        head, slash, name = (prefix + path).rpartition("/")
        folder = head + slash or "./"
        if crowded and len(names.get(folder, ())) == _MOST_NAMES_IN_A_FOLDER:
            continue
        room -= len(name.encode()) + 2
        if folder not in names:
            room -= len(folder.encode()) + 1
        if room < 0:
            break
        names.setdefault(folder, []).append(name)
    return names
