"""Answers look-up tasks. A source that fails gives a reply that says so, and the debate goes on."""

import asyncio
import os
import sqlite3
import time
from collections import defaultdict

from chatroom.engine.lookups import HITS_PER_SOURCE, LONGEST_PASSAGE
from chatroom.engine.records import Hit, Reply
from chatroom.engine.state import Task
from chatroom.errors import BadInput
from chatroom.lookups import index, services
from chatroom.masking import mask
from chatroom.store import Store


class Desk:
    def __init__(self) -> None:
        self.queues: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.free_at: dict[str, float] = defaultdict(float)

    async def look_up(self, store: Store, task: Task) -> Reply:
        import httpx2

        try:
            if task.source in services.SERVICES:
                hits = await self._paced(task.source, task.query)
            else:
                hits = index.search(store, task.source, task.query, task.seat.group if task.seat else "")
            tidy = [Hit(_tidy(hit.title), _tidy(hit.address), _tidy(hit.text)) for hit in hits[:HITS_PER_SOURCE]]
            return Reply(task.key, "", hits=tidy)
        except httpx2.HTTPStatusError as error:
            trouble = f"HTTP {error.response.status_code} {error.response.reason_phrase}"
        except (TimeoutError, httpx2.TimeoutException):
            trouble = "timed out"
        except httpx2.HTTPError as error:
            trouble = f"could not be reached ({type(error).__name__})"
        except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, sqlite3.Error, BadInput) as error:
            trouble = f"unreadable answer ({_tidy(str(error))[:200]})"
        return Reply(task.key, "", error=trouble)

    async def _paced(self, name: str, query: str) -> list[Hit]:
        service = services.SERVICES[name]
        if not service.seconds_between:
            return await _fetch(name, query)
        async with self.queues[name]:
            await asyncio.sleep(self.free_at[name] - time.monotonic())
            try:
                return await _fetch(name, query)
            finally:
                self.free_at[name] = time.monotonic() + service.seconds_between


async def _fetch(name: str, query: str) -> list[Hit]:
    import httpx2

    service = services.SERVICES[name]
    url = os.environ.get(f"CHATROOM_{name.upper()}_URL", service.url)
    request = service.request(query, os.environ.get(service.key, ""))
    client = httpx2.AsyncClient(headers={"User-Agent": "agent-chatrooms"}, timeout=None)
    async with asyncio.timeout(services.TIMEOUT_SECONDS), client:
        return service.hits(
            (await client.request("POST" if "json" in request else "GET", url, **request)).raise_for_status()
        )


def _tidy(text: str) -> str:
    return mask(" ".join(text.encode(errors="replace").decode().split()))[0][:LONGEST_PASSAGE]
