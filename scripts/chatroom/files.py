"""Files written whole or not at all, and locks that die with their process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from chatroom.engine.stored import FORMAT_VERSION, Stored
from chatroom.errors import BadInput, Busy

T = TypeVar("T", bound=Stored)


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


def write(path: Path, content: bytes, once: bool = False) -> None:
    """Atomic. With `once` it is also durable, and raises FileExistsError rather than replace a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if once:
                file.flush()
                os.fsync(file.fileno())
        (os.link if once else os.replace)(draft, path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def read(path: Path, kind: type[T], content: bytes | None = None) -> T:
    try:
        content = path.read_bytes() if content is None else content
        version = msgspec.json.decode(content, type=Stored).format_version
        if version > FORMAT_VERSION:
            raise BadInput(f"{path} has format version {version}; update Agent Chatrooms to open it.")
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeError, FileNotFoundError) as error:
        raise BadInput(f"{path} is damaged ({error}). Nothing was erased; restore the file or move it away.") from error


def private_folder(path: Path) -> Path:
    """A folder that ignores itself in git, because it holds the user's material."""
    if not (path / ".gitignore").exists():
        write(path / ".gitignore", b"*\n")
    return path


@contextmanager
def locked(path: Path, busy: str = "") -> Iterator[None]:
    """An operating-system lock, which dies with its process. With `busy`, refuses instead of waiting."""
    from filelock import FileLock, Timeout

    try:
        # A short wait even then, because `status` takes the lock for a moment to see whether it is free.
        held = FileLock(path, timeout=0.3 if busy else -1).acquire()
    except Timeout:
        raise Busy(busy) from None
    with held:
        yield
