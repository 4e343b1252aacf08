"""Runs the event loop so that Ctrl-C stops the work in good order, from a terminal, a thread or a notebook."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from chatroom.errors import Paused
from chatroom.views.progress import Progress

T = TypeVar("T")


def run_until_stopped(work: Callable[[threading.Event], Coroutine[Any, Any, T]], progress: Progress) -> T:
    """`work` is given an event that is set when the user wants it to stop."""
    with _stop_on_signal(progress) as interrupted:
        if not _is_in_event_loop():
            return asyncio.run(work(interrupted))
        with ThreadPoolExecutor(1) as thread:  # a notebook's own loop cannot be re-entered
            try:
                return thread.submit(asyncio.run, work(interrupted)).result()
            finally:
                interrupted.set()


def _is_in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextmanager
def _stop_on_signal(progress: Progress) -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event. The second exits at once, which is safe: every write is atomic."""
    interrupted = threading.Event()

    def on_signal(number: int, frame: FrameType | None) -> None:
        if interrupted.is_set():
            progress.close()
            os._exit(Paused.status)
        interrupted.set()

    previous = {}
    if threading.current_thread() is threading.main_thread():
        previous = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
