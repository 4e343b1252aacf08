"""The folder tree, opened furthest where most of the project is."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from chatroom.repository.kinds import importance

_MOST_CHILDREN = 30
_SMALL_SHARE = 0.03  # of the project; a smaller folder stays closed
_ROW_BYTES = 20  # apart from the name and its indent


@dataclass
class Branch:
    name: str
    depth: int = -1
    files: int = 0
    size: int = 0
    weight: float = 0
    children: dict[str, "Branch"] = field(default_factory=dict)
    shown: list["Branch"] = field(default_factory=list)
    stands_for: int = 0  # how many folders this row sums up, if it is not one folder


def overview(sizes: Mapping[str, int], room: int) -> list[Branch]:
    """The rows of the tree from top to bottom, in about `room` bytes."""
    root = _tree(sizes)
    least_weight = _SMALL_SHARE * sum(child.weight for child in root.children.values())
    least_size = 3 * _SMALL_SHARE * sum(sizes.values())
    waiting = [(0.0, 0, root)]
    opened = 0
    while waiting:
        _, _, branch = heapq.heappop(waiting)
        most = _MOST_CHILDREN
        if branch is root:
            most = max(1, room // (4 * _ROW_BYTES))
        rows = _largest_children(branch, most)
        cost = sum(len(row.name.encode()) + row.depth + _ROW_BYTES for row in rows)
        if cost > room:
            continue
        room -= cost
        branch.shown = rows
        for row in rows:
            opened += 1
            # Opening a folder is worth its weight, and costs a row for each child.
            if row.children and (row.weight > least_weight or row.size > least_size):
                worth = row.weight / min(len(row.children), _MOST_CHILDREN) ** 0.5
                heapq.heappush(waiting, (-worth, opened, row))
    return list(_rows(root))


def _tree(sizes: Mapping[str, int]) -> Branch:
    root = Branch("")
    for path, size in sizes.items():
        weight = min(size, 100_000) * importance(path) ** 2
        branch = root
        for name in path.split("/")[:-1]:
            if name not in branch.children:
                branch.children[name] = Branch(name)
            branch = branch.children[name]
            branch.files += 1
            branch.size += size
            branch.weight += weight
    return root


def _largest_children(parent: Branch, most: int) -> list[Branch]:
    children = sorted(parent.children.values(), key=lambda child: -child.size)
    rows = [_without_empty_steps(child) for child in sorted(children[:most], key=lambda child: child.name)]
    if rest := children[most:]:
        files = sum(child.files for child in rest)
        size = sum(child.size for child in rest)
        rows.append(Branch("", files=files, size=size, stands_for=len(rest)))
    for row in rows:
        row.depth = parent.depth + 1
    return rows


def _without_empty_steps(branch: Branch) -> Branch:
    """A chain such as `src/main/java` is one row."""
    while len(branch.children) == 1:
        (child,) = branch.children.values()
        if child.files < branch.files:
            break
        child.name = f"{branch.name}/{child.name}"
        branch = child
    return branch


def _rows(branch: Branch) -> Iterator[Branch]:
    for child in branch.shown:
        yield child
        yield from _rows(child)
