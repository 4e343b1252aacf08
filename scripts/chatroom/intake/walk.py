"""Finds the files of a folder or glob, and says why each of the others is left out."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from chatroom.documents import read_text
from chatroom.masking import is_secret

_TOOL_FOLDERS = {".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", "venv", ".tox", ".terraform"}

Rules = list[tuple[str, GitIgnoreSpec]]  # each with the folder that it applies under, outermost first


def _rules_in(folder: Path) -> Rules:
    files = [path for path in (folder / ".git/info/exclude", folder / ".gitignore") if os.path.isfile(path)]
    return [(os.path.join(folder, ""), GitIgnoreSpec.from_lines(_patterns(path))) for path in files]


def _patterns(path: Path) -> Iterator[str]:
    """Git passes over a line that is no pattern, such as `bin\\`."""
    for line in read_text(path).split("\n"):
        with suppress(ValueError, re.error):
            GitIgnoreSpec.from_lines([line])
            yield line


def _inherited_rules(folder: Path) -> Rules:
    rules: Rules = []
    for parent in () if (folder / ".git").exists() else folder.parents:
        rules = _rules_in(parent) + rules
        if (parent / ".git").exists():
            # A folder that the user names is wanted, even if git ignores it.
            return [] if _ignored(f"{folder}/", rules) else rules
    return []


def _ignored(path: str, rules: Rules) -> bool:
    verdicts = (spec.check_file(path[len(base) :]).include for base, spec in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def walk(root: Path, depth: float = float("inf")) -> Iterator[tuple[str, str]]:
    """Paths relative to `root`, each with the reason to skip it, or "". A skipped folder ends in a slash."""
    root = root.resolve()
    prefix = len(os.path.join(root, ""))

    def visit(folder: Path, rules: Rules, depth: float) -> Iterator[tuple[str, str]]:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            yield f"{folder}/"[prefix:], "unreadable"
            return
        rules = rules + _rules_in(folder)
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = entry.path + "/" * is_folder
            if is_secret(path[prefix:]):
                yield path[prefix:], "secret"
            elif entry.name in _TOOL_FOLDERS or _ignored(path, rules):
                yield path[prefix:], "ignored"
            elif entry.is_symlink():
                # A link that stays inside adds nothing: its target is read, or skipped, under its own name.
                inside = Path(os.path.realpath(entry.path)).is_relative_to(root)
                yield path[prefix:], "link" if inside else "link that leads outside"
            elif not is_folder:
                yield path[prefix:], "" if entry.is_file() else "not a regular file"
            elif depth > 1:
                yield from visit(Path(entry.path), rules, depth - 1)

    yield from visit(root, _inherited_rules(root), depth)
