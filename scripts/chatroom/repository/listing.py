"""The files of a folder that may be read, and why each of the others may not."""

import os
import re
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from chatroom.errors import BadInput
from chatroom.masking import is_secret
from chatroom.repository import git
from chatroom.repository.encrypted import encrypted_in_git
from chatroom.repository.kinds import TOOL_FOLDERS, is_binary, is_generated
from chatroom.repository.tracked import trackable

MOST_FILES = 200_000


@dataclass
class Listing:
    """Paths are relative to the root. That of a skipped folder ends in a slash."""

    root: Path
    exclude: list[str]
    leave_out: list[str]
    commit: str = ""  # empty for the files on disk
    files: dict[str, int] = field(default_factory=dict)  # the size in bytes
    skipped: dict[str, str] = field(default_factory=dict)  # the reason
    blobs: dict[str, str] = field(default_factory=dict)  # git's id for each file, if a commit was listed


def list_folder(
    root: Path | str,
    exclude: Sequence[str] = (),
    leave_out: Sequence[str] = (),
    revision: str = "",
    depth: int | None = None,
) -> Listing:
    """The folder on disk, or in a commit. Paths under `leave_out` are not even among the skipped."""
    lister = _Lister(Path(root).resolve(), exclude, leave_out)
    if revision:
        lister.add_commit(revision)
    else:
        lister.add_working_tree("", depth)
    listing = lister.listing
    listing.files = dict(sorted(listing.files.items()))
    listing.skipped = dict(sorted(listing.skipped.items()))
    return listing


def glob_matcher(globs: Sequence[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(globs)
    except (ValueError, re.error) as error:
        raise BadInput(f"Not a usable glob: {error}.") from error


def is_left_out(real_path: str, leave_out: Sequence[str]) -> bool:
    return any(f"{real_path}/".startswith(os.path.join(path, "")) for path in leave_out)


class _Lister:
    def __init__(self, root: Path, exclude: Sequence[str], leave_out: Sequence[str]) -> None:
        self.base = os.path.join(root, "")
        self.excluded = glob_matcher(exclude)
        self.leave_out = [os.path.realpath(path) for path in leave_out]
        self.listing = Listing(root, list(exclude), self.leave_out)
        self.encrypted: set[str] = set()
        self.seen = 0

    def add_commit(self, revision: str) -> None:
        commit = self.listing.commit = git.commit_id(self.base, revision)
        entries = git.fields(git.run(self.base, "ls-tree", "-r", "-z", "--long", commit))
        self._count(len(entries))
        for entry in entries:
            details, _, path = entry.partition("\t")
            mode, kind, blob, size = details.split()
            if tools := _tool_folder(path):
                self._skip(tools, "ignored")
            elif kind != "blob":
                self._skip(path + "/", "submodule")
            elif stat.S_ISLNK(int(mode, 8)):
                self._skip(path, "link")
            elif not size.isdigit():
                self._skip(path, "unreadable")
            else:
                self._add_file(path, int(size))
                self.listing.blobs[path] = blob

    def add_working_tree(self, prefix: str, depth: int | None) -> None:
        """The root, or the repository nested at `prefix`."""
        paths = trackable(Path(self.base + prefix), depth)
        self._count(len(paths))
        self.encrypted.update(prefix + path for path in encrypted_in_git(Path(self.base + prefix), paths))
        entered: set[str] = set()

        @cache
        def enter(folder: str) -> bool:
            if folder != prefix and not (enter(_parent(folder)) and self._may_enter(folder)):
                return False
            entered.add(folder)
            return True

        enter(prefix)
        for path in paths:
            levels = path.count("/") + 1
            if (depth is None or levels <= depth) and enter(_parent(prefix + path)):
                self._add_entry(prefix + path, depth and depth - levels)
        offered = {prefix + path for path in paths}
        for folder in entered:
            self._note_the_rest(folder, offered, entered)

    def _may_enter(self, folder: str) -> bool:
        path = self.base + folder
        if os.path.islink(path[:-1]):
            self._skip(folder[:-1], "link")
        elif _tool_folder(folder) or os.path.exists(path + "pyvenv.cfg"):
            self._skip(folder, "ignored")
        else:
            return not is_left_out(path, self.leave_out)
        return False

    def _add_entry(self, path: str, depth_left: int | None) -> None:
        try:
            status = os.lstat(self.base + path)
        except (FileNotFoundError, NotADirectoryError):
            return  # deleted, or outside a sparse checkout
        except OSError:
            self._skip(path, "unreadable")
            return
        if stat.S_ISREG(status.st_mode):
            self._add_file(path, status.st_size)
        elif stat.S_ISLNK(status.st_mode):
            self._skip(path, "link")
        elif not stat.S_ISDIR(status.st_mode):
            self._skip(path, "not a regular file")
        elif depth_left != 0 and os.path.exists(f"{self.base}{path}/.git") and self._may_enter(path + "/"):
            self._add_repository(path + "/", depth_left)

    def _add_repository(self, folder: str, depth: int | None) -> None:
        if self.excluded.match_file(folder):
            self._skip(folder, "excluded")
            return
        try:
            self.add_working_tree(folder, depth)
        except git.GitFailed:
            self._skip(folder, "unreadable")

    def _add_file(self, path: str, size: int) -> None:
        if reason := self._reason_against(path):
            self._skip(path, reason)
        elif not is_left_out(self.base + path, self.leave_out):
            self.listing.files[path] = size

    def _reason_against(self, path: str) -> str:
        if self._is_secret(path):
            return "secret"
        if self.excluded.match_file(path):
            return "excluded"
        if is_generated(path):
            return "generated"
        if is_binary(path):
            return "binary"
        if printable(path) != path:
            return "unreadable name"
        return ""

    def _note_the_rest(self, folder: str, offered: set[str], entered: set[str]) -> None:
        """Git is silent on what it passes over, but the user should hear of it."""
        try:
            entries = list(os.scandir(self.base + folder))
        except OSError:
            return
        for entry in entries:
            path = folder + entry.name
            if entry.name == ".git" or path in offered or path + "/" in entered:
                continue
            if entry.is_symlink():
                self._skip(path, "link")
            elif entry.is_file():
                self._skip(path, "secret" if self._is_secret(path) else "ignored")
            elif not entry.is_dir():
                self._skip(path, "not a regular file")
            elif not os.access(entry.path, os.R_OK):
                self._skip(path + "/", "unreadable")
            elif os.listdir(entry.path):
                self._skip(path + "/", "ignored")

    def _is_secret(self, path: str) -> bool:
        # The root's own path counts too, as with `~/.aws`.
        return "/.git/" in self.base or is_secret(self.base + path) or path in self.encrypted

    def _skip(self, path: str, reason: str) -> None:
        if not is_left_out(self.base + path, self.leave_out):
            self.listing.skipped.setdefault(printable(path), reason)

    def _count(self, files: int) -> None:
        self.seen += files
        if self.seen > MOST_FILES:
            raise BadInput(f"{self.listing.root} holds more than {MOST_FILES:,} files. Name the folders that matter.")


def printable(path: str) -> str:
    """A name may hold line breaks, or bytes that are not text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", "?", path)


def _parent(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]


def _tool_folder(path: str) -> str:
    """The outermost folder of this path that belongs to a tool, if one does."""
    folders = path.split("/")[:-1]
    for index, name in enumerate(folders):
        if name in TOOL_FOLDERS:
            return "/".join(folders[: index + 1]) + "/"
    return ""
