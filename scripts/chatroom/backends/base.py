"""What every back end offers. Retries, the budget and signals are the runner's work, not theirs."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from msgspec.structs import astuple, replace

from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply

STALL_SECONDS = 120.0  # of silence; a slow stream that still sends anything is alive
FIRST_TOKEN_SECONDS = 900.0  # a server may have to load its model, read slowly, or think without a word
CLAUDES_VENDOR = "Anthropic"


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


@dataclass(frozen=True)
class Availability:
    name: str  # as it is given to --model
    ready: bool
    needs: str = ""  # what is missing; if it is ready, what could not be checked or will happen on first use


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

    def availability(self) -> Availability | None:
        """Whether it can be used on this machine, found without contacting any address. None leaves it unlisted."""
        return None

    def notice(self, model: Model) -> str:
        """What the user should hear before the first call."""
        return ""


def as_claude(model: Model) -> Model:
    """The model, with what is true of Claude wherever it runs."""
    return replace(model, vendor=CLAUDES_VENDOR, bytes_per_token=2.5, thinks=True)


def claude_blocks(prompt: Prompt) -> list[dict[str, Any]]:
    """The prompt as the content of a message to Claude."""
    blocks: list[dict[str, Any]] = [{"type": "text", "text": text} for text in (*prompt.shared, prompt.own)]
    if prompt.cached_blocks:
        # One breakpoint is enough: the model's previous one is only a step or two behind, well inside the lookback.
        blocks[prompt.cached_blocks - 1]["cache_control"] = {"type": "ephemeral"}
    return blocks


def total_usage(first: Usage, second: Usage | None) -> Usage:
    counts = zip(astuple(first), astuple(second or Usage()), strict=True)
    return Usage(*[one + other for one, other in counts])
