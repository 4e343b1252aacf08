"""Reads listed files, from disk or from a commit, and never through a link."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

from chatroom.documents import MOST_BYTES, Unreadable, as_text, is_packed
from chatroom.engine.context import Context
from chatroom.intake.files import add_document
from chatroom.repository import git
from chatroom.repository.listing import Listing

_BATCH_BYTES = 16_000_000


def contents(listing: Listing, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each file's bytes, in the order asked. One that is too large, or no longer a plain file, is passed over."""
    wanted = (path for path in paths if listing.files[path] <= MOST_BYTES)
    if listing.commit:
        return _from_commit(listing, wanted)
    return _from_disk(listing, wanted)


def text_of(content: bytes, path: str) -> str:
    """Not yet masked. Raises `Unreadable`."""
    if is_packed(content, path):
        return _extracted(content, path)
    if looks_binary(content):
        raise Unreadable(path, "binary")
    return as_text(content, path)


def masked(text: str, path: str) -> str:
    """A whole file as seats would see it if it were sent, with its line numbers unchanged."""
    context = Context([])
    add_document(context, path, text)
    return "".join(file.text for file in context.files)


def looks_binary(content: bytes) -> bool:
    # UTF-16 has zero bytes too, but not in runs.
    return b"\0\0\0\0" in content[:4096]


def is_plain(content: bytes, path: str) -> bool:
    """Whether ASCII words are in the bytes just as they are in the text."""
    return not (is_packed(content, path) or b"\0" in content[:256])


@lru_cache(maxsize=32)
def _extracted(content: bytes, path: str) -> str:
    return as_text(content, path)


def _from_disk(listing: Listing, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for folder, neighbours in groupby(paths, key=lambda path: path.rpartition("/")[0]):
        try:
            handle = _open_folder(str(listing.root), folder)
        except OSError:
            continue
        try:
            for path in neighbours:
                with suppress(OSError):
                    yield path, _read(handle, path.rpartition("/")[2])
        finally:
            os.close(handle)


def _open_folder(root: str, folder: str) -> int:
    """Goes down one step at a time, because O_NOFOLLOW guards only the last part of a path."""
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    handle = os.open(root, flags)
    for name in filter(None, folder.split("/")):
        parent = handle
        try:
            handle = os.open(name, flags, dir_fd=parent)
        finally:
            os.close(parent)
    return handle


def _read(folder: int, name: str) -> bytes:
    # Without O_NONBLOCK, opening a pipe would wait for a writer.
    handle = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    try:
        status = os.fstat(handle)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MOST_BYTES:
            raise OSError(f"{name} has changed since it was listed")
        return os.read(handle, status.st_size)
    finally:
        os.close(handle)


def _from_commit(listing: Listing, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    batch: list[str] = []
    size = 0
    for path in paths:
        batch.append(path)
        size += listing.files[path]
        if size > _BATCH_BYTES:
            yield from _blobs(listing, batch)
            batch, size = [], 0
    if batch:
        yield from _blobs(listing, batch)


def _blobs(listing: Listing, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    request = "".join(listing.blobs[path] + "\n" for path in paths)
    output = io.BytesIO(git.run(listing.root, "cat-file", "--batch", "--buffer", stdin=request.encode()))
    for path in paths:
        size = output.readline().split()[-1]
        if size.isdigit():
            yield path, output.read(int(size))
            output.readline()
