"""Tells a slow or busy server from a stalled one."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from chatroom.backends import base


class Patience:
    """Times the calls to one server. While it is writing one reply, the calls in its queue have not stalled."""

    def __init__(self) -> None:
        self.queued: set[asyncio.Timeout] = set()

    @asynccontextmanager
    async def call(self) -> AsyncIterator[Callable[[], None]]:
        """Gives a function to call at each token. Raises TimeoutError after too long a silence."""

        def heard() -> None:
            self.queued.discard(timeout)
            _extend(timeout, base.STALL_SECONDS)
            for other in self.queued:
                _extend(other, base.FIRST_TOKEN_SECONDS)

        async with asyncio.timeout(base.FIRST_TOKEN_SECONDS) as timeout:
            self.queued.add(timeout)
            try:
                yield heard
            finally:
                self.queued.discard(timeout)


def _extend(timeout: asyncio.Timeout, seconds: float) -> None:
    if not timeout.expired():
        timeout.reschedule(asyncio.get_running_loop().time() + seconds)
