"""What every back end offers. Retries, the budget and signals are the runner's work, not theirs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply

STALL_SECONDS = 120.0  # of silence; a slow stream that still sends anything is alive


class CallError(Exception):
    """A call gave no reply. It may be worth a `retry`, and may have been `billed` all the same."""

    def __init__(self, message: str, retry: bool, billed: bool = False, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry = retry
        self.billed = billed
        self.retry_after = retry_after


class AccountError(CallError):
    """No call to this model can succeed until the user acts."""

    def __init__(self, message: str, billed: bool = False) -> None:
        super().__init__(message, retry=False, billed=billed)


@dataclass
class Listener:
    """Hears of a reply while it streams."""

    started: Callable[[Usage | None], None] = lambda usage: None  # the first token: the prompt is now in the cache
    wrote: Callable[[str], None] = lambda text: None  # each piece of the visible reply


class Connection(Protocol):
    slots: int  # calls at once
    cache_seconds: float | None  # how long an unused prefix stays cached, where a call can keep it warm

    async def reply(self, model: Model, prompt: Prompt, max_tokens: int, listener: Listener) -> Reply:
        """A whole reply, or a CallError. Its `cost_usd` is None unless the provider reported the real cost."""

    async def close(self) -> None: ...


class Backend(ABC):
    def __init__(self, name: str) -> None:
        self.name = name  # one module can serve several names

    @abstractmethod
    def model(self, name: str) -> Model:
        """What `--model BACKEND:NAME` means. The name is empty if the user gave none."""

    @abstractmethod
    def connect(self, model: Model) -> Connection: ...

    def check(self, model: Model) -> None:  # noqa: B027
        """Raises BadInput if no call could succeed. It spends nothing."""

    def notice(self, model: Model) -> str:
        """What the user should hear before the first call."""
        return ""


def as_claude(model: Model) -> Model:
    """The model, with what is true of Claude wherever it runs."""
    return replace(model, vendor="Anthropic", bytes_per_token=2.5, thinks=True)


def refusal(category: str | None = None, explanation: str | None = None) -> str:
    """Why a model declined, and what to try."""
    cause = ": ".join(filter(None, (category, explanation))) or "no reason given"
    return f"the model refused ({cause.rstrip('.')}); reword the question, or choose another model with --model"


def http_fault(model: Model, status: int, detail: str, headers: Mapping[str, str], key_name: str) -> CallError:
    detail = " ".join(detail.split())[:300].rstrip(".")
    if status == 402 or any(sign in detail.lower() for sign in ("spend_limit", "insufficient_quota", "credit balance")):
        return AccountError(f"the account has no credit left ({detail}); add credit or raise its limit")
    if status in (200, 408, 409, 429) or status >= 500:
        wait = headers.get("retry-after", "")
        seconds = float(wait) if wait.replace(".", "", 1).isdecimal() else 0
        label = "the stream failed" if status == 200 else f"HTTP {status}"
        return CallError(f"{label} ({detail})", retry=True, billed=status == 200, retry_after=seconds)
    if status in (401, 403):
        return AccountError(f"the credentials were refused ({detail}); check {key_name}")
    if status == 404:
        return AccountError(f"model {model.id} is unknown or retired ({detail}); choose another with --model")
    return CallError(f"the request was rejected with HTTP {status} ({detail})", retry=False)


def connection_fault(error: BaseException) -> CallError:
    cause = error.__cause__ or error
    never_sent = "Connect" in type(cause).__name__
    what = "could not connect" if never_sent else "the stream stalled or broke"
    return CallError(f"{what} ({type(cause).__name__})", retry=True, billed=not never_sent)
