"""Asks git which files of a folder it tracks, or would if they were added."""

import os
import tempfile
from pathlib import Path

from chatroom.repository import git
from chatroom.repository.kinds import TOOL_FOLDERS

_SECONDS = 30
_PLACEHOLDERS = {".gitignore", ".gitkeep", ".keep"}


def trackable(folder: Path, depth: int | None = None) -> list[str]:
    """Paths relative to the folder. A submodule or a nested repository is one path, and deleted files are there too."""
    top = git.top_level(folder)
    if top is None or _is_ignored(folder, top):
        return _outside_a_repository(folder, depth)
    paths = _ls_files(folder, depth, levels_down=len(folder.relative_to(top).parts))
    # A rule such as `logs/*` ignores the folder in all but name.
    if folder != top and depth is None and _PLACEHOLDERS.issuperset(paths):
        return _outside_a_repository(folder, depth)
    return paths


def _is_ignored(folder: Path, top: Path) -> bool:
    if folder == top:
        return False
    path = b"./" + os.fsencode(folder.relative_to(top))
    return bool(git.run(top, "check-ignore", "--no-index", "-z", "--stdin", stdin=path + b"\0", ok=(0, 1)))


def _outside_a_repository(folder: Path, depth: int | None) -> list[str]:
    """An empty repository kept elsewhere lets git apply the folder's own rules, and leaves the folder untouched."""
    with tempfile.TemporaryDirectory() as git_dir:
        git.run(git_dir, "init", "--quiet", "--bare", "--template=")
        return _ls_files(folder, depth, git_dir=git_dir)


def _ls_files(folder: Path, depth: int | None, levels_down: int = 0, git_dir: str = "") -> list[str]:
    options = ["-z", "--cached", "--others", "--exclude-standard"]
    for name in TOOL_FOLDERS:
        options.append(f"--exclude={name}/")
    if depth is not None:
        options.append("--exclude=/" + "*/" * (levels_down + depth))
    output = git.run(folder, "ls-files", *options, git_dir=git_dir, seconds=_SECONDS)
    # A file in conflict is printed once for each side.
    paths = {path.removesuffix("/") for path in git.fields(output)}
    return sorted(paths - {"."})
