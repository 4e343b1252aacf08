"""Claude through the Anthropic SDK: the API itself, Bedrock, Vertex or Foundry."""

import os
from dataclasses import dataclass
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from chatroom import extras, network
from chatroom.backends import base, failures
from chatroom.backends.base import CallError, Listener
from chatroom.backends.prices import listing
from chatroom.engine.catalog import data
from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Hit, Reply
from chatroom.engine.stages.look_up import HITS_PER_SOURCE, LONGEST_PASSAGE
from chatroom.errors import BadInput

_WEB_SEARCH = {"type": "web_search_20260318", "name": "web_search", "max_uses": 1, "allowed_callers": ["direct"]}
_MOST_CONTINUATIONS = 2


@dataclass(frozen=True)
class Platform:
    client: str  # the SDK's class
    price_list: str
    needs: str
    keys: dict[str, str]  # each variable that can hold a key, and the client's argument for it
    signs: tuple[str, ...] = ()  # any of these variables shows that the user has set the platform up


_PLATFORMS = {
    "anthropic": Platform(
        "AsyncAnthropic",
        "anthropic",
        "ANTHROPIC_API_KEY",
        {"ANTHROPIC_API_KEY": "api_key", "ANTHROPIC_AUTH_TOKEN": "auth_token"},
    ),
    "bedrock": Platform(
        "AsyncAnthropicBedrock",
        "aws",
        "your AWS credentials and AWS_REGION",
        {"AWS_BEARER_TOKEN_BEDROCK": "api_key"},
        ("AWS_REGION", "AWS_DEFAULT_REGION", "AWS_PROFILE"),
    ),
    "vertex": Platform(
        "AsyncAnthropicVertex",
        "google",
        "your Google credentials, CLOUD_ML_REGION and ANTHROPIC_VERTEX_PROJECT_ID",
        {},
        ("CLOUD_ML_REGION",),
    ),
    "foundry": Platform(
        "AsyncAnthropicFoundry",
        "azure",
        "ANTHROPIC_FOUNDRY_API_KEY and ANTHROPIC_FOUNDRY_RESOURCE",
        {"ANTHROPIC_FOUNDRY_API_KEY": "api_key"},
        ("ANTHROPIC_FOUNDRY_API_KEY",),
    ),
}


class Backend(base.Backend):
    def model(self, name: str) -> Model:
        if not name:
            raise BadInput(f"Name the model too, as in --model {self.name}:sonnet.")
        model_id = data("models")["aliases"].get(name.lower(), name)
        if self.name == "bedrock" and model_id != name:
            model_id = f"global.anthropic.{model_id}"
        window, prices = listing(model_id, provider_id=_PLATFORMS[self.name].price_list)
        if self.name == "anthropic":
            model = Model(model_id, self.name, model_id, window, prices, searches_web=True, takes_batches=True)
        else:
            model = Model(f"{self.name}:{model_id}", self.name, model_id, window, prices)
        return base.as_claude(model)

    def check(self, model: Model) -> None:
        if self.name in ("bedrock", "vertex"):
            extras.need(self.name)
        if self.name == "anthropic" and not has_credentials():
            raise BadInput("No Anthropic credentials were found. Set ANTHROPIC_API_KEY, or use --model local.")
        Claude(self.name)

    def connect(self, model: Model) -> base.Connection:
        return Claude(self.name)

    def availability(self) -> base.Availability:
        platform = _PLATFORMS[self.name]
        if self.name == "anthropic":
            ready = has_credentials()
            return base.Availability(", ".join(data("models")["aliases"]), ready, "" if ready else platform.needs)
        # A cloud's credentials cannot be tried without contacting it.
        ready = any(os.environ.get(variable) for variable in platform.signs)
        return base.Availability(f"{self.name}:NAME", ready, platform.needs)


def has_credentials() -> bool:
    if any(network.read_key(variable) for variable in _PLATFORMS["anthropic"].keys):
        return True
    try:
        client = Claude("anthropic").client
    except BadInput as error:
        # The SDK also raises for a config folder with no login in it. A profile that was named must work.
        if os.environ.get("ANTHROPIC_PROFILE") or not isinstance(error.__cause__, anthropic.AnthropicError):
            raise
        return False
    return bool(client.credentials)


class Claude:
    slots = 64
    cache_seconds: float | None = 300.0

    def __init__(self, platform_name: str) -> None:
        platform = _PLATFORMS[platform_name]
        self.credentials = failures.Credentials(f"check {platform.needs}")
        http_client = network.http_client(base.STALL_SECONDS, follow_redirects=True)
        options = {"max_retries": 0, "timeout": http_client.timeout, "http_client": http_client}
        for variable, argument in platform.keys.items():
            if key := network.read_key(variable):
                options[argument] = key
                self.credentials = failures.Credentials(f"check {variable}", key)
                break
        try:
            self.client: anthropic.AsyncAnthropic = getattr(anthropic, platform.client)(**options)
        except httpx2.InvalidURL:
            raise BadInput(f"The {platform_name} client's BASE_URL variable is not an address.") from None
        except (anthropic.AnthropicError, ValueError) as error:
            raise BadInput(f"The {platform_name} client is not set up ({error}); check {platform.needs}.") from error

    async def reply(self, model: Model, prompt: Prompt, max_tokens: int, listener: Listener) -> Reply:
        params = request(model, prompt, max_tokens)
        messages = [await self._stream(model, params, listener)]
        while messages[-1].stop_reason == "pause_turn" and len(messages) <= _MOST_CONTINUATIONS:
            params["messages"].append({"role": "assistant", "content": messages[-1].content})
            params["max_tokens"] = max(params["max_tokens"] - messages[-1].usage.output_tokens, 1)
            messages.append(await self._stream(model, params, listener))
        return as_reply(messages)

    async def _stream(self, model: Model, params: dict[str, Any], listener: Listener) -> Message:
        try:
            async with self.client.messages.stream(**params) as stream:
                message, ended = None, False
                async for event in stream:
                    if event.type == "content_block_start" and event.index == 0:
                        listener.started(_usage([stream.current_message_snapshot]))
                    elif event.type == "text":
                        listener.wrote(event.text)
                    elif event.type == "message_delta":
                        message, ended = stream.current_message_snapshot, bool(event.delta.stop_reason)
        except Exception as error:
            raise self.fault(model, error) from error
        if not (message and ended):
            raise CallError("the stream ended early", retry=True, billed=True)
        return message

    def fault(self, model: Model, error: Exception) -> CallError:
        if isinstance(error, anthropic.APIStatusError):
            detail = " ".join(filter(None, (error.error_code, error.api_message or error.message)))
            # An error inside a stream has status 200; only its type says that a retry is useless.
            status = error.status_code
            if status == failures.IN_STREAM:
                status = {"billing_error": 402, "invalid_request_error": 400}.get(error.type or "", status)
            fault = failures.http_error(model, status, detail, error.response.headers, self.credentials)
            fault.billed = error.status_code == failures.IN_STREAM
            return fault
        if isinstance(error.__cause__, httpx2.UnsupportedProtocol):
            return base.AccountError("the address in ANTHROPIC_BASE_URL must begin with http:// or https://")
        if isinstance(error, anthropic.APIConnectionError | httpx2.HTTPError | anthropic.RetryableError | ValueError):
            return failures.connection_error(error)
        # Missing credentials surface as each cloud's own exception type.
        detail = self.credentials.hidden_in(str(error))
        return base.AccountError(f"{type(error).__name__}: {detail}; {self.credentials.advice}")

    async def close(self) -> None:
        await self.client.close()


def request(model: Model, prompt: Prompt, max_tokens: int) -> dict[str, Any]:
    params: dict[str, Any] = {
        "model": model.id,
        "max_tokens": max_tokens,
        "system": prompt.system,
        "messages": [{"role": "user", "content": base.claude_blocks(prompt)}],
    }
    if prompt.effort:
        params["output_config"] = {"effort": prompt.effort}
    if prompt.web_search:
        params["tools"] = [_WEB_SEARCH]
    return params


def _usage(messages: list[Message]) -> Usage:
    used = [message.usage for message in messages]
    return Usage(
        input=sum(each.input_tokens for each in used),
        output=sum(each.output_tokens for each in used),
        cache_write=sum(each.cache_creation_input_tokens or 0 for each in used),
        cache_read=sum(each.cache_read_input_tokens or 0 for each in used),
        searches=sum(each.server_tool_use.web_search_requests for each in used if each.server_tool_use),
    )


def as_reply(messages: list[Message]) -> Reply:
    reply = Reply("", "", stop_reason=messages[-1].stop_reason or "failed", usage=_usage(messages), cost_usd=None)
    if reply.stop_reason == "refusal":
        details = messages[-1].stop_details
        reply.error = failures.refusal(details.category, details.explanation) if details else failures.refusal()
    titles: dict[str, str] = {}
    passages: dict[str, list[str]] = {}
    for block in (block for message in messages for block in message.content):
        if block.type == "text":
            reply.text += block.text
            for citation in block.citations or []:
                if citation.type == "web_search_result_location":
                    passages.setdefault(citation.url, []).append(citation.cited_text)
        elif block.type == "web_search_tool_result":
            if isinstance(block.content, list):
                titles |= {result.url: result.title for result in block.content}
            else:
                reply.error = block.content.error_code
    # Only the search tool's own titles and cited passages are evidence; the model's prose about them is not.
    for url in sorted(titles, key=lambda url: url not in passages)[:HITS_PER_SOURCE]:
        reply.hits.append(Hit(titles[url], url, " … ".join(passages.get(url, []))[:LONGEST_PASSAGE]))
    return reply
