"""Debates on disk. Config, context and replies are written once, whole or not at all."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar, cast

import msgspec

from chatroom.engine.context import Context
from chatroom.engine.records import Change, Charge, Config, Halt, Reply
from chatroom.engine.state import Debate
from chatroom.engine.stored import FORMAT_VERSION, Stored
from chatroom.errors import BadInput

T = TypeVar("T", bound=Stored)

_ID = re.compile(r"(?:chat|argue)_(\d{8}_\d{6})(?:_(\d+))?")


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


def write(path: Path, content: bytes, once: bool = False) -> None:
    """Atomic. With `once` it is also durable, and raises FileExistsError rather than replace a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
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
        raise BadInput(busy) from None
    with held:
        yield


class Folder:
    """One debate."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.store = Store(path.parents[1])

    def load(self) -> Debate:
        config = read(self.path / "config.json", Config)
        config.id = self.id
        for path in sorted(self.path.glob("changes/*.json")):
            change = read(path, Change)
            config.budget, config.models = change.budget or config.budget, change.models or config.models
        debate = Debate(config, read(self.path / "context.json", Context), halt=self.halt)
        self.refresh(debate)
        ledger = self.path / "ledger.jsonl"
        for line in ledger.read_bytes().splitlines() if ledger.exists() else []:
            if line.endswith(b"}"):  # a full disk can leave half a line, for a call that was then never sent
                charge = read(ledger, Charge, line)
                debate.charges[charge.call] = charge
        return debate

    def refresh(self, debate: Debate) -> None:
        """Takes in what other processes have stored since the debate was loaded."""
        debate.halt = self.halt
        for path in self.path.glob("replies/[!.]*.json"):
            if path.stem not in debate.replies:
                debate.replies[path.stem] = read(path, Reply)

    def put(self, debate: Debate, reply: Reply) -> None:
        reply.text = reply.text.encode(errors="replace").decode()  # JSON from a server can hold lone surrogates
        write(self.path / "replies" / f"{reply.task}.json", as_json(reply), once=True)
        debate.replies[reply.task] = reply

    def charge(self, debate: Debate, charge: Charge) -> None:
        ledger = self.path / "ledger.jsonl"
        try:
            with ledger.open("ab") as file:
                file.write(b"\n" + msgspec.json.encode(charge))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(ledger)) from error
        debate.charges[charge.call] = charge

    def change(self, change: Change) -> None:
        number = len(list(self.path.glob("changes/*.json"))) + 1
        write(self.path / "changes" / f"{number:04}.json", as_json(change), once=True)

    @property
    def halt(self) -> Halt | None:
        try:
            return cast(Halt, (self.path / "halt").read_text("utf-8"))
        except FileNotFoundError:
            return None

    def set_halt(self, halt: Halt | None) -> None:
        if halt:
            write(self.path / "halt", halt.encode())
        else:
            (self.path / "halt").unlink(missing_ok=True)

    @contextmanager
    def running(self) -> Iterator[None]:
        with locked(self.path / ".lock", f"{self.id} is already running in another process."):
            yield

    @property
    def is_running(self) -> bool:
        from filelock import FileLock, Timeout

        try:
            with FileLock(self.path / ".lock", timeout=0):
                return False
        except Timeout:
            return True


class Store:
    """The folder that `--dir` names."""

    def __init__(self, root: Path | str | None = None) -> None:
        self.root = Path(os.path.expanduser(root or os.environ.get("CHATROOM_DIR") or "active"))

    def ids(self) -> list[str]:
        """Oldest first."""
        debates = self.root / "debates"
        found = filter(None, map(_ID.fullmatch, os.listdir(debates) if debates.is_dir() else []))
        return [each[0] for each in sorted(found, key=lambda each: (each[1], int(each[2] or 1), each[0]))]

    def folder(self, debate_id: str) -> Folder:
        return Folder(self.root / "debates" / debate_id)

    def most_spent(self) -> float:
        return sum(self.folder(each).load().most_spent for each in self.ids())

    def find(self, prefix: str | None = None) -> Folder:
        ids = self.ids()
        if not ids:
            raise BadInput(f"There are no debates in {self.root}. Start one, or name their folder with --dir.")
        matches = (
            [prefix] if prefix in ids else [each for each in ids if each.startswith(prefix)] if prefix else ids[-1:]
        )
        if len(matches) != 1:
            detail = f"fits several debates: {', '.join(matches[:5])}" if matches else "fits no debate; see `list`"
            raise BadInput(f"{prefix!r} {detail}.")
        return self.folder(matches[0])

    def create(self, debate: Debate) -> Folder:
        """The folder appears with its config and context already in it."""
        debates = private_folder(self.root / "debates")
        draft = Path(tempfile.mkdtemp(prefix=".new-", dir=debates))
        write(draft / "context.json", as_json(debate.context), once=True)
        with locked(debates / ".lock"):
            debate.config.id = self._free_id(debate.config)
            write(draft / "config.json", as_json(debate.config), once=True)
            draft.rename(debates / debate.config.id)
        return self.folder(debate.config.id)

    def _free_id(self, config: Config) -> str:
        stamp = datetime.now().strftime("%Y%m%d_%H%M%S")
        names = (name for name in os.listdir(self.root / "debates") if stamp in name)
        taken = [int(found[2] or 1) for found in map(_ID.fullmatch, names) if found]
        prefix = "chat" if config.mode.style == "chatroom" else "argue"
        return f"{prefix}_{stamp}" + (f"_{max(taken) + 1}" if taken else "")
