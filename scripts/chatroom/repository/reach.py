"""What look-ups can reach in a mapped folder: its listing, kept for as long as the folder is unchanged."""

import os
import posixpath
import threading
import time
from dataclasses import dataclass

from chatroom.engine.context import MappedFolder
from chatroom.errors import BadInput
from chatroom.repository.listing import Listing, list_folder

# Ignore rules from outside the folder are not watched, so no listing is kept for long.
_KEPT_SECONDS = 60


@dataclass
class _Kept:
    listing: Listing
    watched: list[str]
    stamps: list[int]
    expires: float


_kept: dict[tuple[object, ...], _Kept] = {}
_lock = threading.Lock()


def listing_of(folder: MappedFolder) -> Listing:
    if not os.path.isdir(folder.root) or os.path.realpath(folder.root) != folder.root:
        raise BadInput(f"{folder.root} has moved.")
    key = (folder.root, folder.revision, tuple(folder.exclude), tuple(folder.leave_out))
    with _lock:
        for old in [each for each, kept in _kept.items() if kept.expires < time.monotonic()]:
            del _kept[old]
        kept = _kept.get(key)
        if kept is None or _stamps(kept.watched) != kept.stamps:
            listing = list_folder(folder.root, folder.exclude, folder.leave_out, folder.revision)
            watched = _watched(listing)
            kept = _kept[key] = _Kept(listing, watched, _stamps(watched), time.monotonic() + _KEPT_SECONDS)
        return kept.listing


def _watched(listing: Listing) -> list[str]:
    """A folder's time changes when a file comes or goes, and an ignore file's when it is edited."""
    if listing.commit:
        return []
    paths = {"", ".git/info/exclude"}
    for path in (*listing.files, *listing.skipped):
        if path.endswith(".gitignore"):
            paths.add(path)
        folder = path.rstrip("/").rpartition("/")[0]
        while folder not in paths:
            paths.add(folder)
            folder = posixpath.dirname(folder)
    return [f"{listing.root}/{path}" for path in paths]


def _stamps(paths: list[str]) -> list[int]:
    stamps = []
    for path in paths:
        try:
            stamps.append(os.lstat(path).st_mtime_ns)
        except OSError:
            stamps.append(0)
    return stamps
