"""Answers the look-ups that need no model. A source that fails says so in its reply, and the debate goes on."""

import asyncio
import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Any

from chatroom.engine.context import Context
from chatroom.engine.records import Hit, Reply
from chatroom.engine.stages.look_up import HITS_PER_SOURCE, LONGEST_PASSAGE
from chatroom.engine.state import Task
from chatroom.errors import BadInput
from chatroom.lookups import index, services
from chatroom.masking import mask
from chatroom.store import Store

THROTTLED_WAITS = (3.0, 9.0)  # seconds, before each further try after HTTP 429


class Researcher:
    def __init__(self, store: Store, context: Context) -> None:
        self.store = store
        self.context = context
        self.queues: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.free_at: dict[str, float] = defaultdict(float)
        self.sources: dict[str, Callable[[Task], Awaitable[Reply]]] = {
            "read": self._look_in_folders,
            "search": self._look_in_folders,
            "memory": self._search_shelf,
            "library": self._search_shelf,
            **dict.fromkeys(services.SERVICES, self._search_service),
        }

    async def look_up(self, task: Task) -> Reply:
        try:
            return await self.sources[task.source](task)
        except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, sqlite3.Error, BadInput) as error:
            return Reply(task.key, "", error=f"unreadable answer ({_tidy(str(error))[:200]})")

    async def _look_in_folders(self, task: Task) -> Reply:
        from chatroom.repository import lookups

        look = lookups.read if task.source == "read" else lookups.search
        found = await asyncio.to_thread(look, self.context.folders, task.query)
        return Reply(task.key, found.note, excerpts=found.excerpts)

    async def _search_shelf(self, task: Task) -> Reply:
        assert task.seat
        return _found(task, index.search(self.store, task.source, task.query, task.seat.group))

    async def _search_service(self, task: Task) -> Reply:
        import httpx2

        try:
            response = await self._paced(task.source, task.query)
            for seconds in THROTTLED_WAITS:
                if response.status_code != 429:
                    break
                await asyncio.sleep(seconds)
                response = await self._paced(task.source, task.query)
        except (TimeoutError, httpx2.TimeoutException):
            return Reply(task.key, "", error="timed out")
        except httpx2.HTTPError as error:
            return Reply(task.key, "", error=f"could not be reached ({type(error).__name__})")
        if not response.is_success:
            return Reply(task.key, "", error=f"HTTP {response.status_code} {response.reason_phrase}")
        return _found(task, services.SERVICES[task.source].hits(response))

    async def _paced(self, name: str, query: str) -> Any:
        """Keeps to the service's limit on requests, if it has one."""
        seconds_between = services.SERVICES[name].seconds_between
        if not seconds_between:
            return await _fetch(name, query)
        async with self.queues[name]:
            await asyncio.sleep(self.free_at[name] - time.monotonic())
            try:
                return await _fetch(name, query)
            finally:
                self.free_at[name] = time.monotonic() + seconds_between


async def _fetch(name: str, query: str) -> Any:
    from chatroom import network

    service = services.SERVICES[name]
    url = os.environ.get(f"CHATROOM_{name.upper()}_URL", service.url)
    request = service.request(query, network.read_key(service.key))
    async with asyncio.timeout(services.TIMEOUT_SECONDS), network.http_client() as client:
        client.headers["User-Agent"] = "agent-chatrooms"
        return await client.request("POST" if "json" in request else "GET", url, **request)


def _found(task: Task, hits: list[Hit]) -> Reply:
    tidy = [Hit(_tidy(hit.title), _tidy(hit.address), _tidy(hit.text)) for hit in hits[:HITS_PER_SOURCE]]
    return Reply(task.key, "", hits=tidy)


def _tidy(text: str) -> str:
    return mask(" ".join(text.encode(errors="replace").decode().split()))[0][:LONGEST_PASSAGE]
