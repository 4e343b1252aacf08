"""Debates on disk. Config, context and replies are written once, whole or not at all."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import cast

import msgspec

from chatroom.engine.context import Context
from chatroom.engine.records import Change, Charge, Config, Followup, Halt, Remark, Reply
from chatroom.engine.state import Debate
from chatroom.engine.stored import Stored
from chatroom.errors import BadInput
from chatroom.files import T, as_json, locked, private_folder, read, write

ID = re.compile(r"[a-z]+_(\d{8}_\d{6})(?:_(\d+))?")


class Folder:
    """One debate."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.store = Store(path.parents[1])

    @property
    def report_path(self) -> Path:
        names = {"chat": "chatroom_report.md", "argue": "synthesis.md", "review": "review.md"}
        return self.path / names[self.id.partition("_")[0]]

    def load(self) -> Debate:
        context = read(self.path / "context.json", Context)
        changes = self._numbered("changes", Change)
        replies = {path.stem: read(path, Reply) for path in self._reply_paths()}
        if read(self.path / "config.json", Stored).format_version == 1:
            from chatroom.migration import upgrade

            config = upgrade(self.path, context, changes, replies)
        else:
            config = read(self.path / "config.json", Config)
        config.id = self.id
        debate = Debate(config, context, replies, self._charges(), self.halt)
        debate.remarks = self._numbered("remarks", Remark)
        debate.followups = self._numbered("followups", Followup)
        for change in changes:
            _apply(change, debate)
        return debate

    def _numbered(self, folder: str, kind: type[T]) -> list[T]:
        return [read(path, kind) for path in sorted(self.path.glob(f"{folder}/[!.]*.json"))]

    def _reply_paths(self) -> Iterator[Path]:
        return self.path.glob("replies/[!.]*.json")

    def _charges(self) -> dict[str, Charge]:
        ledger = self.path / "ledger.jsonl"
        charges = {}
        for line in ledger.read_bytes().splitlines() if ledger.exists() else []:
            if line.endswith(b"}"):  # a full disk can leave half a line, for a call that was then never sent
                charge = read(ledger, Charge, line)
                charges[charge.call] = charge
        return charges

    def refresh(self, debate: Debate) -> None:
        """Takes in what other processes have stored since the debate was loaded."""
        debate.halt = self.halt
        debate.remarks = self._numbered("remarks", Remark)
        for path in self._reply_paths():
            if path.stem not in debate.replies:
                debate.replies[path.stem] = read(path, Reply)

    def put(self, debate: Debate, reply: Reply) -> None:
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

    def add(self, record: Change | Remark | Followup) -> None:
        """Stores it after those of its kind."""
        folder = self.path / f"{type(record).__name__.lower()}s"
        for number in count(len(list(folder.glob("[!.]*.json"))) + 1):
            with suppress(FileExistsError):  # another process took the number
                return write(folder / f"{number:04}.json", as_json(record), once=True)
        return None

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


def _apply(change: Change, debate: Debate) -> None:
    config = debate.config
    config.budget = change.budget or config.budget
    config.solo = change.solo or config.solo
    if change.models:
        debate.former_models += config.models
        config.models = change.models


def _order(debate_id: str) -> tuple[str, int]:
    found = ID.fullmatch(debate_id)
    assert found
    return found[1], int(found[2] or 1)


class Store:
    """The folder that `--dir` names."""

    def __init__(self, root: Path | str | None = None) -> None:
        self.root = Path(os.path.expanduser(root or os.environ.get("CHATROOM_DIR") or "active"))

    @property
    def own_folders(self) -> list[Path]:
        return [self.root / name for name in ("debates", "chatroom", "batches", "library", "index")]

    def ids(self) -> list[str]:
        """Oldest first."""
        debates = self.root / "debates"
        names = os.listdir(debates) if debates.is_dir() else []
        return sorted(sorted(filter(ID.fullmatch, names)), key=_order)

    def folder(self, debate_id: str) -> Folder:
        return Folder(self.root / "debates" / debate_id)

    def most_spent(self) -> float:
        return sum(self.folder(each).load().most_spent for each in self.ids())

    def find(self, prefix: str | None = None) -> Folder:
        """The debate whose id starts so, or else the newest."""
        ids = self.ids()
        if not ids:
            raise BadInput(f"There are no debates in {self.root}. Start one, or name their folder with --dir.")
        if not prefix or prefix in ids:
            return self.folder(prefix or ids[-1])
        matches = [each for each in ids if each.startswith(prefix)]
        if not matches:
            raise BadInput(f"{prefix!r} fits no debate; see `list`.")
        if len(matches) > 1:
            raise BadInput(f"{prefix!r} fits several debates: {', '.join(matches[:5])}.")
        return self.folder(matches[0])

    def create(self, debate: Debate) -> Folder:
        """The folder appears with its config and context already in it."""
        debates = private_folder(self.root / "debates")
        draft = Path(tempfile.mkdtemp(prefix=".new-", dir=debates))
        write(draft / "context.json", as_json(debate.context), once=True)
        with locked(debates / ".lock"):
            debate.config.id = f"{debate.config.mode.id_prefix}_{self._next_stamp()}"
            write(draft / "config.json", as_json(debate.config), once=True)
            draft.rename(debates / debate.config.id)
        return self.folder(debate.config.id)

    def _next_stamp(self) -> str:
        """The local time, unless a change of clock or time zone would put it before the newest debate."""
        stamp = datetime.now().strftime("%Y%m%d_%H%M%S")
        for newest in self.ids()[-1:]:
            newest_stamp, number = _order(newest)
            if newest_stamp >= stamp:
                return f"{newest_stamp}_{number + 1}"
        return stamp
