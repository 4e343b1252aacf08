"""The live loop: ask the engine what is due, answer it, and repeat."""

import asyncio
import threading
from collections import Counter

from chatroom.backends.base import CallError
from chatroom.engine import prompts
from chatroom.engine.models import Model
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate, State, Task
from chatroom.lookups.researcher import Researcher
from chatroom.masking import mask
from chatroom.runner.budget import Budget, OverBudget, last_round_price, synthesis_price
from chatroom.runner.calls import MOST_CALLS_PER_TASK, Caller, Channel, Halted, open_channels
from chatroom.runner.control import is_for_host, unfinished
from chatroom.runner.replies import keep
from chatroom.runner.signals import run_until_stopped
from chatroom.store import Folder
from chatroom.views.progress import Progress
from chatroom.views.publish import publish_chat, publish_if_changed

POLL_SECONDS = 0.2


def run(folder: Folder, progress: Progress, last_round: int | None = None) -> State:
    """Answers all that this program can, through `last_round` at most. The caller holds the debate's lock.

    Raises Paused if the debate cannot go on.
    """
    debate = folder.load()
    state = replay(debate)
    # A follow-up names its own model, and look-ups in a host need none.
    wanted = [task.model for task in state.due] if state.done else debate.config.models
    models = [model for model in wanted if not model.hosted]

    async def play(interrupted: threading.Event) -> State:
        async with open_channels(models) as channels:
            budget = Budget(debate.config.budget, debate.most_spent)
            with progress:
                return await Runner(folder, debate, channels, budget, progress, last_round).play(interrupted)

    return run_until_stopped(play, progress)


class Runner:
    def __init__(
        self,
        folder: Folder,
        debate: Debate,
        channels: dict[Model, Channel],
        budget: Budget,
        progress: Progress,
        last_round: int | None = None,
    ) -> None:
        self.folder = folder
        self.debate = debate
        self.budget = budget
        self.progress = progress
        self.last_round = last_round
        self.caller = Caller(folder, debate, channels, budget, progress)
        self.researcher = Researcher(folder.store, debate.context)
        self.under_way: dict[str, asyncio.Task[None]] = {}
        self.times_started: Counter[str] = Counter()
        self.trouble: BaseException | None = None
        self.is_over_budget = False
        self.rounds_played = -1

    async def play(self, interrupted: threading.Event) -> State:
        state = self._advance()
        while self.under_way:
            ended, _ = await asyncio.wait(self.under_way.values(), timeout=POLL_SECONDS, return_when="FIRST_COMPLETED")
            self._notice_stop(interrupted)
            if ended:
                self.under_way = {key: work for key, work in self.under_way.items() if work not in ended}
                state = self._advance()
        try:
            publish_if_changed(self.folder, state, is_paused=bool(self.trouble) or not self.debate.config.hosted)
        except OSError as error:
            self._fail(error)
        is_finished = state.done and not state.due
        if self.trouble or (not is_finished and (self.debate.halt or not state.due)):
            raise unfinished(self.folder, state, self.trouble)
        return state

    def _notice_stop(self, interrupted: threading.Event) -> None:
        if interrupted.is_set() and self.folder.halt != "stopped":
            self.folder.set_halt("stopped")
        if self.folder.halt == "stopped" and not self.caller.halted.is_set():
            self.caller.halted.set()
            self.progress.note("Stopping. Replies already on their way are kept; Ctrl-C again exits at once.")

    def _advance(self) -> State:
        """Starts every due task that is not already under way."""
        self.folder.refresh(self.debate)
        state = replay(self.debate)
        try:
            if len(state.played) != self.rounds_played:
                self.rounds_played = len(state.played)
                self.is_over_budget = self.is_over_budget or not self._next_round_fits(state)
                publish_chat(self.folder, state)
            if self.is_over_budget and not self.under_way and self.debate.halt in (None, "closing"):
                state = self._close_at_budget()
        except OSError as error:
            self._fail(error)
        for task in state.due:
            if self._may_start(task):
                self.times_started[task.key] += 1
                self.under_way[task.key] = asyncio.create_task(self._answer(state, task))
        self.progress.update(state, list(self.under_way))
        return state

    def _may_start(self, task: Task) -> bool:
        if self.caller.halted.is_set() or self.is_over_budget or task.key in self.under_way or is_for_host(task):
            return False
        if self.times_started[task.key] >= MOST_CALLS_PER_TASK:
            self._fail(CallError(f"{task.key} keeps ending without a reply", retry=False))
            return False
        return self.last_round is None or task.round <= self.last_round

    def _close_at_budget(self) -> State:
        """Leaves only the synthesis due."""
        self.folder.set_halt("budget")
        self.debate.halt = "budget"
        self.is_over_budget = False
        return replay(self.debate)

    def _next_round_fits(self, state: State) -> bool:
        """Judged by what the last round cost. A round that has begun is finished if it can be."""
        number = len(state.played)
        upcoming = [task for task in state.due if task.round > number and task.answered_by == "seat"]
        has_begun = any(task.round > number for task, _ in state.answered)
        if not number or not upcoming or has_begun:
            return True
        needed = last_round_price(state) + synthesis_price(self.debate, prompts.build(state, upcoming[0]))
        return not needed or self.budget.spent + needed <= self.budget.cap

    async def _answer(self, state: State, task: Task) -> None:
        try:
            if task.answered_by == "code":
                keep(self.folder, self.debate, task, await self.researcher.look_up(task))
            elif task.answered_by == "user":
                keep(self.folder, self.debate, task, Reply(task.key, mask(self.progress.ask(task.query))[0]))
            else:
                await self._call(state, task)
        except Halted:
            self.caller.halted.set()
        except OverBudget:
            self.is_over_budget = True
        except Exception as error:  # whatever it is, the debate pauses instead of asking again
            self._fail(error)

    async def _call(self, state: State, task: Task) -> None:
        try:
            await self.caller.ask(task, prompts.build(state, task))
        except (CallError, OverBudget) as error:
            if not task.searches_web:
                raise
            keep(self.folder, self.debate, task, Reply(task.key, "", error=str(error) or "over the budget"))

    def _fail(self, error: BaseException) -> None:
        self.trouble = self.trouble or error
        self.caller.halted.set()
