"""Many debates under one budget. The same command again picks the batch up where it was."""

import asyncio
import hashlib
import os
import re
import threading
from pathlib import Path

from chatroom.backends.base import AccountError
from chatroom.engine.models import Model
from chatroom.engine.records import Change
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate
from chatroom.errors import ChatroomError, Paused
from chatroom.files import as_json, locked, private_folder, read, write
from chatroom.runner.budget import Budget
from chatroom.runner.calls import Channel, open_channels
from chatroom.runner.control import describe, pick_up
from chatroom.runner.live import Runner
from chatroom.runner.signals import run_until_stopped
from chatroom.store import Folder, Store
from chatroom.views.progress import Progress
from chatroom.views.publish import publish_if_changed


def _digest(*values: object) -> str:
    return hashlib.sha256(as_json(values)).hexdigest()


def _settings(debate: Debate) -> str:
    config = debate.config
    seats = [(seat.role, seat.framing) for seat in config.seats]
    models = [model.name for model in config.models]
    return _digest(config.agents, config.rounds, config.min_rounds, seats, models, config.language, config.effort)


def _row_of(debate: Debate) -> str:
    return _digest(
        debate.config.question,
        debate.config.options,
        debate.context.files,
        [each.root for each in debate.context.folders],
    )


class Batch:
    def __init__(self, store: Store, path: Path, debates: list[Debate], live: bool) -> None:
        self.debates = debates
        self.models = debates[0].config.models
        self.store = Store(self._home(store, path))
        is_in_flight = (self.store.root / "wave.json").exists()
        self.in_waves = (is_in_flight or not live) and all(model.takes_batches for model in self.models)
        self.failures: dict[str, str] = {}
        self.folders: list[Folder] = []  # one for each debate, once the batch runs

    def _home(self, store: Store, path: Path) -> Path:
        """Named by the file and the settings, so that other rows or a higher budget continue the same batch."""
        stem = re.sub(r"\W+", "-", path.stem)[:40]
        place = os.path.relpath(path.resolve(), store.root.resolve()).encode(errors="replace").decode()
        home = store.root / "batches" / f"{stem}-{_digest(place, _settings(self.debates[0]))[:8]}"
        if home.exists():
            return home
        return next(filter(self._is_ours_in_format_1, home.parent.glob(f"{stem}-*")), home)

    def _is_ours_in_format_1(self, home: Path) -> bool:
        """Such a batch was named differently, so it is known by what it holds."""
        store = Store(home)
        for debate_id in store.ids()[:1]:
            first = store.folder(debate_id).load()
            if first.context.format_version == 1 and _settings(first) == _settings(self.debates[0]):
                return first.config.question in {debate.config.question for debate in self.debates}
        return False

    @property
    def last_budget(self) -> float | None:
        path = self.store.root / "budget.json"
        return read(path, Change).budget if path.exists() else None

    def stored(self) -> list[Folder | None]:
        """For each debate, the one that an earlier run began, if the row and its context are unchanged."""
        earlier: dict[str, list[Folder]] = {}
        for folder in map(self.store.folder, self.store.ids()):
            earlier.setdefault(_row_of(folder.load()), []).append(folder)
        found: list[Folder | None] = []
        for debate in self.debates:
            same = earlier.get(_row_of(debate))
            found.append(same.pop(0) if same else None)
        return found

    def run(self, budget: float, progress: Progress) -> str:
        """Returns why the batch is unfinished, if it was stopped as a whole."""
        private_folder(self.store.root.parent)
        self.store.root.mkdir(exist_ok=True)
        with locked(self.store.root / ".lock", "This batch is already running in another process."):
            write(self.store.root / "budget.json", as_json(Change(budget)))
            self.folders = list(map(self._begin, self.debates, self.stored()))
            try:
                return run_until_stopped(lambda stop: self._play(budget, progress, stop), progress)
            except Paused as pause:
                return str(pause)
            finally:
                for folder in self.folders:
                    publish_if_changed(folder, replay(folder.load()))

    def _begin(self, debate: Debate, folder: Folder | None) -> Folder:
        if not folder:
            return self.store.create(debate)
        old = pick_up(folder).config
        if debate.config.solo and not old.solo:
            folder.add(Change(solo=True))
        if old.models != self.models:
            folder.add(Change(models=self.models))
        return folder

    async def _play(self, budget: float, progress: Progress, stop: threading.Event) -> str:
        if self.in_waves:
            from chatroom.runner.waves import Waves

            self.failures = await Waves(self.store, self.models[0], budget, progress.note, stop).play(self.folders)
        else:
            async with open_channels(self.models) as channels:
                await self._play_live(channels, Budget(budget, self.store.most_spent()), progress, stop)
        return "it was stopped" if stop.is_set() else ""

    async def _play_live(
        self, channels: dict[Model, Channel], budget: Budget, progress: Progress, stop: threading.Event
    ) -> None:
        waiting = enumerate(self.folders, 1)
        fatal: list[str] = []

        async def work() -> None:
            for number, folder in waiting:
                debate = folder.load()
                if stop.is_set() or fatal or replay(debate).done:
                    continue
                runner = Runner(folder, debate, channels, budget, Progress())
                try:
                    with folder.running():
                        await runner.play(stop)
                    progress.note(f"Finished {number} of {len(self.folders)}")
                except ChatroomError as error:
                    progress.note(str(error))
                    self.failures[folder.id] = describe(runner.trouble) if runner.trouble else ""
                    if debate.halt == "budget":
                        fatal.append(f"the budget of ${budget.cap:g} cannot cover more; raise it with --budget")
                    elif isinstance(runner.trouble, OSError | AccountError):
                        fatal.append(self.failures[folder.id])

        slots = min(channel.connection.slots for channel in channels.values())
        await asyncio.gather(*(work() for _ in range(max(slots // 4, 1))))
        if fatal:
            raise Paused(fatal[0])
