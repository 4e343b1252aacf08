"""The live loop: ask the engine what is due, answer it, and repeat."""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from os import _exit
from types import FrameType

from chatroom.backends.base import CallError
from chatroom.engine import prompts
from chatroom.engine.models import Model
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate, State, Task
from chatroom.errors import BadInput, Paused
from chatroom.lookups.desk import Desk
from chatroom.masking import mask
from chatroom.runner.budget import OverBudget, Purse, round_price, synthesis_price
from chatroom.runner.calls import Caller, Halted, Line, open_lines
from chatroom.runner.control import unfinished
from chatroom.store import Folder
from chatroom.views.progress import Progress
from chatroom.views.publish import publish, publish_chat

POLL_SECONDS = 0.2


def run(folder: Folder, progress: Progress, last_round: int | None = None) -> State:
    """Plays a debate to its end, or through `last_round`. The caller holds its lock. Raises Paused if it cannot."""
    debate = folder.load()

    async def play() -> State:
        async with open_lines(debate.config.models if replay(debate).due else []) as lines:
            runner = Runner(folder, debate, lines, Purse(debate.config.budget, debate.most_spent), progress, last_round)
            with stop_on_signal(progress) as interrupted, progress:
                return await runner.play(interrupted)

    return asyncio.run(play())


@contextmanager
def stop_on_signal(progress: Progress) -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event. The second exits at once, which is safe: every write is atomic."""
    interrupted = threading.Event()

    def on_signal(number: int, frame: FrameType | None) -> None:
        if interrupted.is_set():
            progress.close()
            _exit(Paused.status)
        interrupted.set()

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, on_signal) for number in signals}
    try:
        yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class Runner:
    def __init__(
        self,
        folder: Folder,
        debate: Debate,
        lines: dict[Model, Line],
        purse: Purse,
        progress: Progress,
        last_round: int | None = None,
    ) -> None:
        self.folder, self.debate, self.purse = folder, debate, purse
        self.progress, self.last_round = progress, last_round
        self.caller = Caller(folder, debate, lines, purse, progress.note)
        self.desk = Desk()
        self.flying: dict[str, asyncio.Task[None]] = {}
        self.trouble: BaseException | None = None
        self.over_budget = False
        self.rounds_played = -1

    async def play(self, interrupted: threading.Event) -> State:
        state = self.advance()
        while self.flying:
            ended, _ = await asyncio.wait(self.flying.values(), timeout=POLL_SECONDS, return_when="FIRST_COMPLETED")
            if interrupted.is_set() and self.folder.halt != "stopped":
                self.folder.set_halt("stopped")
            if self.folder.halt == "stopped" and not self.caller.halted.is_set():
                self.caller.halted.set()
                self.progress.note("Stopping. Replies already on their way are kept; Ctrl-C again exits at once.")
            if ended:
                self.flying = {key: call for key, call in self.flying.items() if call not in ended}
                state = self.advance()
        try:
            publish(self.folder, state)
        except OSError as error:
            raise unfinished(self.folder, state, self.trouble or error) from error
        if state.done or (self.last_round and not (self.trouble or state.stuck or self.debate.halt)):
            return state
        raise unfinished(self.folder, state, self.trouble)

    def advance(self) -> State:
        """Starts every due task that is not already on its way."""
        self.debate.halt = self.folder.halt
        state = replay(self.debate)
        try:
            new_round = len(state.played) != self.rounds_played
            if new_round and not self.next_round_fits(state):
                self.over_budget = True
            if self.over_budget and not self.flying and self.debate.halt in (None, "closing"):
                self.folder.set_halt("budget")
                self.debate.halt, self.over_budget = "budget", False
                state = replay(self.debate)
            if new_round:
                self.rounds_played = len(state.played)
                publish_chat(self.folder, state)
        except OSError as error:
            self.fail(error)
        for task in () if self.caller.halted.is_set() or self.over_budget else state.due:
            if task.key not in self.flying and task.round <= (self.last_round or task.round):
                self.flying[task.key] = asyncio.create_task(self.answer(state, task))
        self.progress.update(state, list(self.flying))
        return state

    def next_round_fits(self, state: State) -> bool:
        """Judged by what the last round cost. A round that has begun is finished if it can be."""
        number = len(state.played)
        task = next((task for task in state.due if task.round > number), None)
        if not (task and number) or any(key.startswith(f"r{number + 1}.") for key in self.debate.replies):
            return True
        needed = round_price(self.debate, number) + synthesis_price(self.debate, prompts.build(state, task))
        return not needed or self.purse.spent + needed <= self.purse.cap

    async def answer(self, state: State, task: Task) -> None:
        try:
            if task.kind == "lookup":
                self.folder.put(self.debate, await self.desk.look_up(self.folder.store, task))
            elif task.kind == "clarify":
                self.folder.put(self.debate, Reply(task.key, mask(self.progress.ask(task.query))[0]))
            else:
                await self.call(state, task)
        except Halted:
            self.caller.halted.set()
        except OverBudget:
            self.over_budget = True
        except (CallError, OSError, BadInput) as error:
            self.fail(error)

    async def call(self, state: State, task: Task) -> None:
        try:
            await self.caller.ask(task, prompts.build(state, task))
        except (CallError, OverBudget) as error:
            if task.kind != "web":
                raise
            self.folder.put(self.debate, Reply(task.key, "", error=str(error) or "over the budget"))

    def fail(self, error: BaseException) -> None:
        self.trouble = self.trouble or error
        self.caller.halted.set()
