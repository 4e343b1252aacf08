"""A connection to any server that speaks the Chat Completions protocol.

It uses plain HTTP. OpenAI's SDK would add headers from OPENAI_ variables to every other provider's requests.
"""

import json
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

import httpx2

from chatroom import network
from chatroom.backends import base, failures, truncation
from chatroom.backends.base import AccountError, CallError, Listener
from chatroom.backends.chat_reply import Rejection, ReplyReader
from chatroom.backends.chat_request import Dialect
from chatroom.backends.failures import Credentials
from chatroom.backends.patience import Patience
from chatroom.engine.models import Model
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply

MOST_ADAPTATIONS = 8  # in one call
RECOUNT_AFTER_GROWTH = 1.1


@dataclass(frozen=True)
class Endpoint:
    url: str
    credentials: Credentials
    headers: dict[str, str] = field(default_factory=dict)
    slots: int = 32
    reports_cost: bool = False
    window_setting: str = ""


class Compatible:
    cache_seconds: float | None = None

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.slots = endpoint.slots
        self.url = httpx2.URL(endpoint.url)
        self.dialect = Dialect(self.url.host)
        self.patience = Patience()
        self.has_answered = False
        self.largest_whole_prompt = 0  # the server was seen to read a prompt of this size without cutting it
        self.client = network.http_client()
        self.client.headers.update(endpoint.headers)
        if endpoint.credentials.key:
            self.client.headers["Authorization"] = f"Bearer {endpoint.credentials.key}"

    def request(self, model: Model, prompt: Prompt, max_tokens: int) -> dict[str, Any]:
        return self.dialect.request(model, prompt, max_tokens)

    async def reply(self, model: Model, prompt: Prompt, max_tokens: int, listener: Listener) -> Reply:
        reply = await self._ask(model, prompt, max_tokens, listener)
        if model.window is None:  # a known window was checked before the debate began
            await self._require_whole_prompt(model, prompt, reply)
        return reply

    async def close(self) -> None:
        await self.client.aclose()

    async def _ask(self, model: Model, prompt: Prompt, max_tokens: int, listener: Listener) -> Reply:
        """Asks again, in other terms, when the server rejects the form of the request."""
        adaptations = 0
        while True:
            url, body = self.url, self.request(model, prompt, max_tokens)
            reader = ReplyReader(listener)
            try:
                await self._exchange(url, body, reader)
                return reader.reply(self.endpoint.reports_cost)
            except Rejection as rejection:
                adaptations += 1
                if reader.has_started or adaptations > MOST_ADAPTATIONS or not self._adapt(url, body, rejection):
                    raise self._explain(model, rejection) from None

    def _adapt(self, url: httpx2.URL, body: dict[str, Any], rejection: Rejection) -> bool:
        if rejection.status in (404, 405) and not re.search(r"/v\d", url.path) and not self.has_answered:
            self.url = _below(url, "v1")
            return True
        if url != self.url:  # another call has found the right address meanwhile
            return True
        return rejection.status in (400, 422) and self.dialect.learn(body, rejection.detail)

    def _explain(self, model: Model, rejection: Rejection) -> CallError:
        if rejection.status in (404, 405) and "model" not in rejection.detail.lower():
            return AccountError(
                f"{self._origin()} has no {model.id} at {self.url.path}; check the provider's address, and --model"
            )
        credentials = self.endpoint.credentials
        error = failures.http_error(model, rejection.status, rejection.detail, rejection.headers, credentials)
        error.billed = rejection.in_stream
        return error

    async def _exchange(self, url: httpx2.URL, body: dict[str, Any], reader: ReplyReader) -> None:
        try:
            async with self.patience.call() as heard, aclosing(self._chunks(url, body)) as chunks:
                async for chunk in chunks:
                    reader.read(chunk)
                    self.has_answered = True
                    if reader.has_started:
                        heard()
        except TimeoutError:
            waited = base.STALL_SECONDS if reader.has_started else base.FIRST_TOKEN_SECONDS
            raise CallError(f"the server sent nothing for {waited:.0f} s", retry=True, billed=True) from None
        except httpx2.HTTPError as error:
            if isinstance(error, httpx2.ConnectError) and self._was_never_started():
                raise AccountError(f"nothing answers at {self._origin()}; start the server") from error
            raise failures.connection_error(error) from error
        except json.JSONDecodeError as error:
            raise CallError("the stream broke in the middle of an event", retry=True, billed=True) from error
        except (AttributeError, TypeError, ValueError, OverflowError) as error:
            message = f"{self._origin()} sent a reply that is not in the Chat Completions format ({error})"
            raise CallError(message, retry=False, billed=True) from error

    async def _chunks(self, url: httpx2.URL, body: dict[str, Any]) -> AsyncGenerator[Any, None]:
        async with self.client.stream("POST", _below(url, "chat/completions"), json=body) as response:
            if not (response.is_success and "event-stream" in response.headers.get("content-type", "")):
                yield await _whole_answer(response)
                return
            async for event in httpx2.EventSource(response):
                if event.data.strip() not in ("", "[DONE]"):
                    yield json.loads(event.data)

    async def _require_whole_prompt(self, model: Model, prompt: Prompt, reply: Reply) -> None:
        if not reply.usage:
            return
        counted, fewest = reply.usage.prompt, truncation.fewest_tokens(prompt)
        if fewest <= self.largest_whole_prompt * RECOUNT_AFTER_GROWTH or not truncation.is_suspicious(counted, fewest):
            return
        try:
            recount = await self._ask(model, truncation.padded(prompt), 16, Listener())
        except CallError as error:
            error.billed = True
            raise
        if recount.usage and truncation.was_cut(counted, recount.usage.prompt, fewest):
            raise AccountError(
                f"{model.name} read only {counted:,} tokens of a longer prompt, because its server cuts what does not "
                f"fit; raise {self.endpoint.window_setting} to {_ample_window(model, prompt)}, or send less context",
                billed=True,
            )
        self.largest_whole_prompt = max(self.largest_whole_prompt, fewest)
        reply.usage = base.total_usage(reply.usage, recount.usage)
        if reply.cost_usd is not None:
            reply.cost_usd += recount.cost_usd or 0

    def _was_never_started(self) -> bool:
        return not self.has_answered and self.url.scheme == "http" and network.is_on_this_machine(str(self.url))

    def _origin(self) -> str:
        return f"{self.url.scheme}://{self.url.netloc.decode()}"


def _below(url: httpx2.URL, path: str) -> httpx2.URL:
    return url.copy_with(path=f"{url.path.rstrip('/')}/{path}")


def _ample_window(model: Model, prompt: Prompt) -> int:
    """The next power of two that leaves room for the rounds to come."""
    tokens = (prompt.shared_bytes + prompt.own_bytes) / model.bytes_per_token
    return 1 << int(tokens + 8000).bit_length()


async def _whole_answer(response: httpx2.Response) -> dict[str, Any]:
    """The reply of a server that does not stream. Anything else is raised as a Rejection."""
    await response.aread()
    try:
        document = response.json()
    except ValueError:
        document = response.text
    if response.is_success and isinstance(document, dict) and "choices" in document:
        return document
    status = response.status_code
    # At a wrong path, some servers answer 200 with their home page, and LM Studio with an error.
    if response.is_success and (isinstance(document, str) or "unexpected endpoint" in response.text.lower()):
        status, document = 404, "not found"
    rejection = Rejection(status, document)
    rejection.headers = dict(response.headers)
    raise rejection
