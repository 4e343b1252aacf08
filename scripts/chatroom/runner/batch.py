"""Many debates under one budget. The same command again picks the batch up where it was."""

import asyncio
import hashlib
import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chatroom.backends.base import AccountError
from chatroom.engine import cost
from chatroom.engine.context import Context
from chatroom.engine.models import Model
from chatroom.engine.records import Change
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate
from chatroom.errors import BadInput, ChatroomError, Paused
from chatroom.intake import context as context_files
from chatroom.intake.admission import check_window
from chatroom.intake.files import add_file
from chatroom.intake.request import Request, prepare
from chatroom.intake.rows import Row
from chatroom.runner.budget import Purse
from chatroom.runner.calls import open_lines
from chatroom.runner.control import pick_up
from chatroom.runner.live import Runner, stop_on_signal
from chatroom.store import Folder, Store, as_json, locked, private_folder, read, write
from chatroom.views.progress import Progress
from chatroom.views.publish import publish_if_changed


def _fingerprint(debate: Debate) -> bytes:
    config = debate.config
    return hashlib.sha256(as_json([config.question, config.options, config.solo, debate.context.files])).digest()


class Batch:
    def __init__(
        self, store: Store, path: Path, rows: list[Row], request: Request, models: list[Model], live: bool
    ) -> None:
        self.path, self.rows, self.request, self.models = path, rows, request, models
        # Named by the file and the settings, so that other rows or a higher budget continue the same batch.
        asked = repr((replace(request, budget=None, model=None), [model.name for model in models]))
        digest = hashlib.sha256(asked.encode(errors="replace")).hexdigest()[:8]
        self.store = Store(store.root / "batches" / (re.sub(r"\W+", "-", path.stem)[:40] + f"-{digest}"))
        in_flight = (self.store.root / "wave.json").exists()
        self.in_waves = (in_flight or not live) and all(model.backend == "anthropic" for model in models)
        self.failures: dict[str, str] = {}
        self.folders: list[Folder] = []  # one for each row, once the batch runs

    def debates(self) -> Iterator[Debate]:
        shared = context_files.gather(self.request.context)
        for row in self.rows:
            context = Context(list(shared.files), dict(shared.skipped), dict(shared.masks))
            if row.context:
                add_file(context, "context", row.context.encode(errors="replace"))
            request = replace(self.request, question=row.question, options=row.options)
            try:
                debate = prepare(request, self.store, self.models, context)
                debate.config.solo = row.answer is not None
                check_window(debate, cost.estimate(debate))
            except BadInput as error:
                raise BadInput(f"{self.path}, line {row.line}: {error}") from error
            yield debate

    @property
    def budget(self) -> float | None:
        """The cap of the last run, if there was one."""
        path = self.store.root / "budget.json"
        return read(path, Change).budget if path.exists() else None

    def stored(self, debates: list[Debate]) -> list[Folder | None]:
        """The debate that an earlier run began for each row, if the row and its context are unchanged."""
        earlier: dict[bytes, list[Folder]] = {}
        for folder in map(self.store.folder, reversed(self.store.ids())):
            earlier.setdefault(_fingerprint(folder.load()), []).append(folder)
        return [same.pop() if (same := earlier.get(_fingerprint(debate))) else None for debate in debates]

    def run(self, debates: list[Debate], budget: float, progress: Progress) -> str:
        """Returns why the batch is unfinished, if it was stopped as a whole."""
        private_folder(self.store.root.parent)
        self.store.root.mkdir(exist_ok=True)
        with locked(self.store.root / ".lock", "This batch is already running in another process."):
            write(self.store.root / "budget.json", as_json(Change(budget)))
            for debate, folder in zip(debates, self.stored(debates), strict=True):
                self.folders.append(folder or self.store.create(debate))
                if folder:
                    pick_up(folder)
            try:
                with stop_on_signal(progress) as stop:
                    asyncio.run((self._waves if self.in_waves else self._live)(budget, progress, stop))
                return "it was stopped" if stop.is_set() else ""
            except Paused as pause:
                return str(pause)
            finally:
                for folder in self.folders:
                    publish_if_changed(folder, replay(folder.load()))

    async def _waves(self, budget: float, progress: Progress, stop: threading.Event) -> None:
        from chatroom.runner.waves import Waves

        self.failures = await Waves(self.store, self.models[0], budget, progress.note, stop).play(self.folders)

    async def _live(self, budget: float, progress: Progress, stop: threading.Event) -> None:
        folders, purse = self.folders, Purse(budget, self.store.most_spent())
        waiting = enumerate(folders, 1)
        fatal: list[str] = []

        async def work() -> None:
            for number, folder in waiting:
                debate = folder.load()
                if stop.is_set() or fatal or replay(debate).done:
                    continue
                runner = Runner(folder, debate, lines, purse, Progress())
                try:
                    with folder.running():
                        await runner.play(stop)
                    progress.note(f"Finished {number} of {len(folders)}")
                except ChatroomError as error:
                    self.failures[folder.id] = str(runner.trouble or "")
                    progress.note(str(error))
                    if debate.halt == "budget":
                        fatal.append(f"the budget of ${budget:g} cannot cover more; raise it with --budget")
                    elif isinstance(runner.trouble, OSError | AccountError):
                        fatal.append(str(runner.trouble))

        async with open_lines(self.models) as lines:
            slots = min(line.source.slots for line in lines.values())
            await asyncio.gather(*(work() for _ in range(max(slots // 4, 1))))
        if fatal:
            raise Paused(fatal[0])
