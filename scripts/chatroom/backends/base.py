"""What every source of replies offers. Retries, the budget and signals are the runner's work, not theirs."""

from collections.abc import Callable, Mapping
from typing import Protocol

from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply

STALL_SECONDS = 120.0  # of silence; a slow stream that still sends anything is alive

OnStart = Callable[[Usage | None], None]


class Fault(Exception):
    """A call gave no reply. `passing` faults are worth a retry; `billed` ones may have cost money."""

    def __init__(self, message: str, *, passing: bool, billed: bool = False, retry_after: float = 0) -> None:
        super().__init__(message)
        self.passing, self.billed, self.retry_after = passing, billed, retry_after


class AccountFault(Fault):
    """No call to this model can succeed until the user acts."""

    def __init__(self, message: str) -> None:
        super().__init__(message, passing=False)


class Source(Protocol):
    slots: int  # calls at once
    cache_seconds: float | None  # how long an unused prefix stays cached, where that is known

    async def reply(self, model: Model, prompt: Prompt, max_tokens: int, on_start: OnStart) -> Reply:
        """A whole reply, or a Fault. Calls `on_start` at the first token, when the prompt is in the cache."""

    async def close(self) -> None: ...


def http_fault(model: Model, status: int, detail: str, headers: Mapping[str, str], key_name: str) -> Fault:
    detail = " ".join(detail.split())[:300].rstrip(".")
    if status == 402 or any(sign in detail.lower() for sign in ("spend_limit", "insufficient_quota", "credit balance")):
        return AccountFault(f"the account has no credit left ({detail}); add credit or raise its limit")
    if status in (200, 408, 409, 429) or status >= 500:
        wait = headers.get("retry-after", "")
        seconds = float(wait) if wait.replace(".", "", 1).isdecimal() else 0
        label = "the stream failed" if status == 200 else f"HTTP {status}"
        return Fault(f"{label} ({detail})", passing=True, billed=status == 200, retry_after=seconds)
    if status in (401, 403):
        return AccountFault(f"the credentials were refused ({detail}); check {key_name}")
    if status == 404:
        return AccountFault(f"model {model.id} is unknown or retired ({detail}); choose another with --model")
    return Fault(f"the request was rejected with HTTP {status} ({detail})", passing=False)


def connection_fault(error: BaseException) -> Fault:
    cause = error.__cause__ or error
    never_sent = "Connect" in type(cause).__name__
    what = "could not connect" if never_sent else "the stream stalled or broke"
    return Fault(f"{what} ({type(cause).__name__})", passing=True, billed=not never_sent)
