"""Answers many debates' tasks through the Message Batches API, a wave of all of them at a time."""

import asyncio
import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import anthropic
import httpx2
from anthropic.types.messages import MessageBatchResult

from chatroom.backends import claude
from chatroom.engine import cost, prompts
from chatroom.engine.models import Model
from chatroom.engine.records import Charge, Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import State
from chatroom.engine.stored import Stored
from chatroom.errors import Paused
from chatroom.files import as_json, read, write
from chatroom.lookups.researcher import Researcher
from chatroom.runner import calls
from chatroom.runner.budget import call_price
from chatroom.runner.replies import keep
from chatroom.store import Folder, Store

MOST_REQUESTS = 20_000
MOST_BYTES = 50_000_000  # the API takes 256 MB, but a wave is held in memory
FIRST_POLL_SECONDS = 1.0
LONGEST_POLL_SECONDS = 60.0
TRIES_PER_TASK = 4


class Wave(Stored):
    """Written before it is submitted, so that a restart can find it instead of paying again."""

    token: str
    submitted_at: float
    tasks: dict[str, dict[str, float]]  # by debate and task, the worst case that is held for it
    batch_id: str = ""

    def custom_id(self, debate_id: str, key: str) -> str:
        return f"{self.token}-{hashlib.sha256(f'{debate_id}.{key}'.encode()).hexdigest()[:24]}"


def _outcome(result: MessageBatchResult) -> Reply | tuple[str, str]:
    """The reply, or the kind of failure and its message."""
    if result.type == "succeeded":
        return claude.as_reply([result.message])
    return (result.error.error.type, result.error.error.message) if result.type == "errored" else (result.type, "")


async def _after_lookups(folder: Folder) -> State:
    """Look-ups need no model, so they need not wait for a wave."""
    debate = folder.load()
    researcher = Researcher(folder.store, debate.context)
    state = replay(debate)
    lookups = [task for task in state.due if task.answered_by == "code"]
    for task in lookups:
        keep(folder, debate, task, await researcher.look_up(task))
    return replay(debate) if lookups else state


class Waves:
    def __init__(
        self, store: Store, model: Model, budget: float, note: Callable[[str], None], stop: threading.Event
    ) -> None:
        self.store, self.model, self.budget, self.note, self.stop = store, model, budget, note, stop
        self.path = store.root / "wave.json"
        self.source = claude.Claude("anthropic")
        # Reads are retried by the SDK. A submission never is: it may have arrived.
        self.batches = self.source.client.with_options(max_retries=6).messages.batches
        self.tries: dict[tuple[str, str], int] = {}
        self.failures: dict[str, str] = {}

    async def play(self, folders: list[Folder]) -> dict[str, str]:
        """Returns why each debate that failed did so."""
        try:
            while not self.stop.is_set() and (wave := await self.in_flight() or await self.submit(folders)):
                await self.collect(wave)
        except (anthropic.APIError, httpx2.HTTPError) as error:
            raise Paused(str(self.source.fault(self.model, error))) from error
        finally:
            await self.source.close()
        return self.failures

    async def in_flight(self) -> Wave | None:
        if not self.path.exists():
            return None
        wave = read(self.path, Wave)
        if not wave.batch_id:
            # The process died around the submission. A batch of this size and age is ours if its results say so.
            size = sum(map(len, wave.tasks.values()))
            async for batch in self.batches.list(limit=100):
                if batch.created_at.timestamp() < wave.submitted_at - 600:
                    break
                if sum(batch.request_counts.model_dump().values()) == size and await self.ended(batch.id):
                    async for result in await self.batches.results(batch.id):
                        wave.batch_id = batch.id if result.custom_id.startswith(wave.token) else wave.batch_id
                if wave.batch_id or self.stop.is_set():
                    return wave
            self.path.unlink()
            return None
        return wave

    async def submit(self, folders: list[Folder]) -> Wave | None:
        """As many debates as the budget can hold at their worst case. The rest follow in a later wave."""
        room = self.budget - self.store.most_spent()
        wave, size = Wave(secrets.token_hex(6), time.time(), {}), 0
        requests: list[Any] = []
        for folder in (folder for folder in folders if folder.id not in self.failures):
            state = await _after_lookups(folder)
            # Calls in a batch run in any order, so a cache write would often go unread.
            due = [(task, replace(prompts.build(state, task), cached_blocks=0)) for task in state.due]
            prices = {task.key: call_price(state.debate, task.model, prompt) for task, prompt in due}
            most = max((prompt.most_reply_tokens for _, prompt in due), default=0)
            while True:
                held = {key: price(most) * cost.BATCH_DISCOUNT for key, price in prices.items()}
                # With the last of the money, shorter replies are better than none.
                if requests or sum(held.values()) <= room or most <= cost.FEWEST_REPLY_TOKENS:
                    break
                most = max(most // 2, cost.FEWEST_REPLY_TOKENS)
            if due and (sum(held.values()) > room or size > MOST_BYTES or len(requests) > MOST_REQUESTS):
                if not requests:
                    raise Paused(f"the budget of ${self.budget:g} cannot cover more; raise it with --budget")
                break
            room -= sum(held.values())
            for task, prompt in due:
                size += prompt.shared_bytes + prompt.own_bytes
                params = claude.request(task.model, prompt, most)
                requests.append({"custom_id": wave.custom_id(folder.id, task.key), "params": params})
                wave.tasks[folder.id] = held
        if not requests:
            return None
        write(self.path, as_json(wave), once=True)
        wave.batch_id = (await self.source.client.messages.batches.create(requests=requests)).id
        write(self.path, as_json(wave))
        self.note(f"Submitted {len(requests)} calls for {len(wave.tasks)} debates as {wave.batch_id}")
        return wave

    async def ended(self, batch_id: str) -> bool:
        """Waits for a batch. False if the user stopped the wait."""
        delay = FIRST_POLL_SECONDS
        while (await self.batches.retrieve(batch_id)).processing_status != "ended":
            if await asyncio.to_thread(self.stop.wait, delay):
                return False
            delay = min(delay * 1.5, LONGEST_POLL_SECONDS)
        return True

    async def collect(self, wave: Wave) -> None:
        try:
            if not wave.batch_id or not await self.ended(wave.batch_id):
                return
            results = {
                each.custom_id: _outcome(each.result) async for each in await self.batches.results(wave.batch_id)
            }
        except anthropic.NotFoundError:
            results = {}  # results are kept for 29 days
        for debate_id, held in wave.tasks.items():
            folder = self.store.folder(debate_id)
            debate = folder.load()
            for task in (task for task in replay(debate).due if task.key in held):
                result = results.get(wave.custom_id(debate_id, task.key))
                if isinstance(result, Reply):
                    calls.price(result, task.model)
                    result.cost_usd = result.cost_usd and result.cost_usd * cost.BATCH_DISCOUNT
                    keep(folder, debate, task, result)
                    continue
                if not result:
                    folder.charge(debate, Charge(wave.custom_id(debate_id, task.key), 0, held[task.key]))
                kind, message = result or ("missing from the results", "")
                self.tries[debate_id, task.key] = tries = self.tries.get((debate_id, task.key), 0) + 1
                if tries >= TRIES_PER_TASK or kind in ("invalid_request_error", "not_found_error", "billing_error"):
                    self.failures[debate_id] = f"{kind} {message}".strip()
        self.path.unlink()
