"""One model call, from any source: cache order, the budget, retries, and storing the reply."""

import asyncio
import random
import time
from collections import defaultdict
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
from chatroom.runner.budget import OverBudget, Purse, kept_for_synthesis
from chatroom.store import Folder

RETRY_SECONDS = 180.0
FIRST_DELAY_SECONDS = 1.0
LONGEST_DELAY_SECONDS = 30.0
REFRESH_AT = 0.85  # of the cache's life


class Halted(Exception):
    """The debate was stopped before this call was sent."""


@dataclass
class Line:
    """An open source, and its limit on calls at once."""

    source: Connection
    slots: asyncio.Semaphore


@asynccontextmanager
async def open_lines(models: list[Model]) -> AsyncIterator[dict[Model, Line]]:
    lines: dict[Model, Line] = {}
    try:
        for model in dict.fromkeys(models):
            source = backends.connect(model)
            lines[model] = Line(source, asyncio.Semaphore(source.slots))
        yield lines
    finally:
        for line in lines.values():
            await line.source.close()


@dataclass
class _Prefix:
    lead: asyncio.Lock = field(default_factory=asyncio.Lock)
    used_at: float | None = None


class Caller:
    """Makes one debate's calls."""

    def __init__(
        self, folder: Folder, debate: Debate, lines: dict[Model, Line], purse: Purse, note: Callable[[str], None]
    ) -> None:
        self.folder, self.debate, self.lines, self.purse, self.note = folder, debate, lines, purse, note
        self.halted = asyncio.Event()
        self.prefixes: dict[tuple[Model, tuple[str, ...]], _Prefix] = defaultdict(_Prefix)

    async def ask(self, task: Task, prompt: Prompt) -> None:
        """Stores the reply, retrying passing faults for a few minutes."""
        keep_warm = asyncio.create_task(self._keep_warm(task, prompt))
        deadline, delay = None, FIRST_DELAY_SECONDS
        try:
            while True:
                try:
                    return await self._in_cache_order(task, prompt)
                except CallError as fault:
                    deadline = deadline or time.monotonic() + RETRY_SECONDS / (6 if prompt.web_search else 1)
                    wait = max(fault.retry_after, delay * random.uniform(0.75, 1.25))
                    if not fault.retry or time.monotonic() + wait > deadline:
                        raise
                    self.note(f"{task.key}: {fault}; retrying in {wait:.0f} s")
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.halted.wait(), wait)
                delay = min(delay * 2, LONGEST_DELAY_SECONDS)
        finally:
            keep_warm.cancel()

    def _prefix(self, model: Model, prompt: Prompt) -> _Prefix | None:
        if prompt.cached_blocks and prompt.shared_bytes >= cost.SMALLEST_CACHED_PROMPT * cost.BYTES_PER_TOKEN:
            return self.prefixes[model, prompt.shared[: prompt.cached_blocks]]
        return None

    async def _in_cache_order(self, task: Task, prompt: Prompt) -> None:
        """A cache entry can be read only once its writer streams, so one call leads and the rest follow it."""
        prefix = self._prefix(task.model, prompt) or _Prefix()
        life = self.lines[task.model].source.cache_seconds or float("inf")
        await prefix.lead.acquire()
        leading = True

        def let_others_follow() -> None:
            nonlocal leading
            if leading:
                leading = False
                prefix.lead.release()

        def on_start(sent_at: float) -> None:
            prefix.used_at = sent_at
            let_others_follow()

        if prefix.used_at and time.monotonic() - prefix.used_at < life:
            let_others_follow()
        try:
            await self._send(task, prompt, cost.most_reply_tokens(prompt), on_start)
        finally:
            let_others_follow()

    async def _send(self, task: Task, prompt: Prompt, most: int, on_start: Callable[[float], None]) -> None:
        model, line = task.model, self.lines[task.model]
        keep = kept_for_synthesis(self.debate, task, prompt)
        known: Usage | None = None

        def started(usage: Usage | None) -> None:
            nonlocal known
            known = usage
            on_start(sent_at)

        async with line.slots:
            hold = await self.purse.hold(self.folder, self.debate, model, prompt, most, keep)
            sent_at = time.monotonic()
            try:
                if self.halted.is_set() or self.folder.halt == "stopped":
                    raise Halted
                reply = await line.source.reply(model, prompt, hold.reply_tokens, Listener(started))
                priced(reply, task, prompt)
                if task.key:
                    self.folder.put(self.debate, reply)
            except BaseException as error:
                free = isinstance(error, Halted) or (isinstance(error, CallError) and not error.billed)
                lost = None if free else (known and cost.cost(model, known)) or 0.0
                self.purse.settle(self.folder, self.debate, hold, lost=lost)
                raise
            if task.key and reply.usage:
                self.purse.settle(self.folder, self.debate, hold, stored=reply.cost_usd or 0)
            else:
                self.purse.settle(self.folder, self.debate, hold, lost=reply.cost_usd or 0)

    async def _keep_warm(self, task: Task, prompt: Prompt) -> None:
        """While a slow call runs, re-reading its prefix costs a twenty-fifth of writing it again for the next."""
        prefix, life = self._prefix(task.model, prompt), self.lines[task.model].source.cache_seconds
        if not (prefix and life) or task.kind == "synthesis":
            return
        while True:
            await asyncio.sleep(life * (1 - REFRESH_AT) / 3)
            if prefix.used_at and life * REFRESH_AT < time.monotonic() - prefix.used_at < life:
                prefix.used_at = time.monotonic()
                with suppress(CallError, Halted, OverBudget, OSError):
                    await self._send(replace(task, key=""), replace(prompt, own="."), 1, lambda _: None)


def priced(reply: Reply, task: Task, prompt: Prompt | None = None) -> Reply:
    reply.task, reply.model = task.key, task.model.name
    if reply.cost_usd is None and reply.usage:
        reply.cost_usd = cost.cost(task.model, reply.usage)
    reply.shared_bytes = prompt.shared_bytes if prompt and not prompt.web_search else 0
    return reply
