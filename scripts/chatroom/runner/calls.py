"""One model call, to any back end: cache order, the budget, retries, and storing the reply."""

import asyncio
import logging
import random
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace

from chatroom import backends
from chatroom.backends.base import CallError, Connection, Listener
from chatroom.engine import cost
from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply
from chatroom.engine.state import Debate, Task
from chatroom.masking import mask
from chatroom.runner.budget import Budget, Hold
from chatroom.runner.replies import keep
from chatroom.store import Folder
from chatroom.views.progress import Progress

MOST_CALLS_PER_TASK = 12
RETRY_SECONDS = 180.0
FIRST_DELAY_SECONDS = 1.0
LONGEST_DELAY_SECONDS = 30.0
REFRESH_AT = 0.85  # of the cache's life

log = logging.getLogger("chatroom.calls")


class Halted(Exception):
    """The debate was stopped before this call was sent."""


@dataclass
class Channel:
    """An open connection, and its limit on calls at once."""

    connection: Connection
    slots: asyncio.Semaphore


@asynccontextmanager
async def open_channels(models: list[Model]) -> AsyncIterator[dict[Model, Channel]]:
    channels: dict[Model, Channel] = {}
    try:
        for model in dict.fromkeys(models):
            connection = backends.connect(model)
            channels[model] = Channel(connection, asyncio.Semaphore(connection.slots))
        yield channels
    finally:
        for channel in channels.values():
            await channel.connection.close()


@dataclass
class _CacheEntry:
    """A prefix of the prompt, as one model's cache holds it."""

    lead: asyncio.Lock = field(default_factory=asyncio.Lock)
    used_at: float | None = None

    @property
    def age(self) -> float:
        return time.monotonic() - self.used_at if self.used_at else float("inf")


class Caller:
    """Makes one debate's calls."""

    def __init__(
        self, folder: Folder, debate: Debate, channels: dict[Model, Channel], budget: Budget, progress: Progress
    ) -> None:
        self.folder = folder
        self.debate = debate
        self.channels = channels
        self.budget = budget
        self.progress = progress
        self.halted = asyncio.Event()
        self.calls_made: Counter[str] = Counter()
        self.cache: dict[tuple[Model, tuple[str, ...]], _CacheEntry] = defaultdict(_CacheEntry)

    async def ask(self, task: Task, prompt: Prompt) -> None:
        """Stores the reply, retrying passing faults for a few minutes."""
        keep_warm = asyncio.create_task(self._keep_warm(task, prompt))
        patience = RETRY_SECONDS / 6 if task.searches_web else RETRY_SECONDS
        deadline, delay = None, FIRST_DELAY_SECONDS
        try:
            while True:
                try:
                    return await self._in_cache_order(task, prompt)
                except CallError as error:
                    deadline = deadline or time.monotonic() + patience
                    wait = max(error.retry_after, delay * random.uniform(0.75, 1.25))
                    is_last_call = self.calls_made[task.key] >= MOST_CALLS_PER_TASK
                    if not error.retry or is_last_call or time.monotonic() + wait > deadline:
                        raise
                    self.progress.note(f"{task.key}: {error}; retrying in {wait:.0f} s")
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.halted.wait(), wait)
                delay = min(delay * 2, LONGEST_DELAY_SECONDS)
        finally:
            keep_warm.cancel()

    def _cache_entry(self, model: Model, prompt: Prompt) -> _CacheEntry | None:
        if prompt.cached_blocks and prompt.shared_bytes >= cost.SMALLEST_CACHED_PROMPT * model.bytes_per_token:
            return self.cache[model, prompt.shared[: prompt.cached_blocks]]
        return None

    async def _in_cache_order(self, task: Task, prompt: Prompt) -> None:
        """A cache entry can be read only once its writer streams, so one call leads and the rest follow it."""
        entry = self._cache_entry(task.model, prompt) or _CacheEntry()
        life = self.channels[task.model].connection.cache_seconds or float("inf")
        await entry.lead.acquire()
        is_leading = True

        def let_others_follow() -> None:
            nonlocal is_leading
            if is_leading:
                is_leading = False
                entry.lead.release()

        def on_start(sent_at: float) -> None:
            entry.used_at = sent_at
            let_others_follow()

        if entry.age < life:
            let_others_follow()
        try:
            reply, hold = await self._send(task, prompt, on_start)
        finally:
            let_others_follow()
        self._keep(task, prompt, reply, hold)

    async def _send(self, task: Task, prompt: Prompt, on_start: Callable[[float], None]) -> tuple[Reply, Hold]:
        """The only place that calls a model, so its count bounds the calls for a task whatever else goes wrong."""
        channel = self.channels[task.model]
        known_usage = Usage()

        def started(usage: Usage | None) -> None:
            nonlocal known_usage
            known_usage = usage or Usage()
            on_start(sent_at)

        async with channel.slots:
            if self.calls_made[task.key] >= MOST_CALLS_PER_TASK:
                raise CallError(f"{task.key} was called {MOST_CALLS_PER_TASK} times without a reply", retry=False)
            hold = await self.budget.hold(self.folder, self.debate, task, prompt)
            if self.halted.is_set() or self.folder.halt == "stopped":
                self.budget.release(hold)
                raise Halted
            self.calls_made[task.key] += 1
            sent_at = time.monotonic()
            listener = Listener(started, self.progress.listen(task))
            try:
                reply = await channel.connection.reply(task.model, prompt, hold.reply_tokens, listener)
                price(reply, task.model)
            except BaseException as error:
                self._log(task, sent_at, f"failed: {error!r}")
                if isinstance(error, CallError) and not error.billed:
                    self.budget.release(hold)
                else:
                    self.budget.forfeit(hold, cost.cost(task.model, known_usage) or 0)
                raise
        self._log(task, sent_at, f"{reply.stop_reason}, {reply.usage or 'no usage given'}")
        return reply, hold

    def _keep(self, task: Task, prompt: Prompt, reply: Reply, hold: Hold) -> None:
        reply.shared_bytes = 0 if task.searches_web else prompt.shared_bytes
        try:
            keep(self.folder, self.debate, task, reply)
        finally:
            if task.key in self.debate.replies and reply.cost_usd is not None:
                self.budget.release(hold, paid=reply.cost_usd)
            else:
                self.budget.forfeit(hold, reply.cost_usd or 0)

    def _log(self, task: Task, sent_at: float, result: str) -> None:
        if log.isEnabledFor(logging.INFO):
            seconds, retries = time.monotonic() - sent_at, self.calls_made[task.key] - 1
            log.info("%s on %s: %.1f s, %d retries, %s", task.key, task.model.name, seconds, retries, mask(result)[0])

    async def _keep_warm(self, task: Task, prompt: Prompt) -> None:
        """While a slow call runs, re-reading its prefix costs a twenty-fifth of writing it again for the next."""
        entry = self._cache_entry(task.model, prompt)
        life = self.channels[task.model].connection.cache_seconds
        if not entry or not life or task.is_closing:
            return
        refresh = replace(task, key=f"{task.key} (cache refresh)")
        shortest = replace(prompt, own=".", most_reply_tokens=1)
        while True:
            await asyncio.sleep(life * (1 - REFRESH_AT) / 3)
            if life * REFRESH_AT < entry.age < life:
                entry.used_at = time.monotonic()
                with suppress(Exception):  # at worst the next call writes the prefix again
                    reply, hold = await self._send(refresh, shortest, lambda sent_at: None)
                    self.budget.forfeit(hold, reply.cost_usd or 0)


def price(reply: Reply, model: Model) -> None:
    reply.model = model.name
    if reply.cost_usd is None and reply.usage:
        reply.cost_usd = cost.cost(model, reply.usage)
