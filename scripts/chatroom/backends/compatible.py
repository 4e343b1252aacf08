"""Any OpenAI-compatible server."""

import os
from typing import Any

import httpx2
import openai

from chatroom.backends import base
from chatroom.backends.base import CallError, Listener
from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply

_STOP_REASONS = {"length": "max_tokens", "content_filter": "refusal"}


class Compatible:
    slots = 32
    cache_seconds: float | None = None

    def __init__(self, client: openai.AsyncOpenAI | None = None) -> None:
        # The SDK insists on a key, which Ollama and vLLM do not need.
        self.client = client or openai.AsyncOpenAI(
            api_key=os.environ.get("OPENAI_API_KEY") or "unused",
            max_retries=0,
            timeout=httpx2.Timeout(base.STALL_SECONDS, connect=15),
        )

    def settings(self, prompt: Prompt, max_tokens: int) -> dict[str, Any]:
        # OpenAI's reasoning models reject `max_tokens`, and some other servers ignore its successor.
        limit = (
            "max_completion_tokens" if self.client.base_url.host.endswith(("openai.com", "azure.com")) else "max_tokens"
        )
        return {limit: max_tokens} | ({"reasoning_effort": prompt.effort} if prompt.effort else {})

    async def reply(self, model: Model, prompt: Prompt, max_tokens: int, listener: Listener) -> Reply:
        pieces: list[str] = []
        finish, usage = None, None
        try:
            stream = await self.client.chat.completions.create(
                model=model.id,
                messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.message}],
                stream=True,
                stream_options={"include_usage": True},
                **self.settings(prompt, max_tokens),
            )
            async with stream:
                async for chunk in stream:
                    for choice in chunk.choices or []:
                        if not pieces:
                            listener.started(None)
                        pieces.append(choice.delta.content or "" if choice.delta else "")
                        listener.wrote(pieces[-1])
                        finish = (
                            "content_filter"
                            if choice.delta and choice.delta.refusal
                            else finish or choice.finish_reason
                        )
                    if chunk.usage:
                        details = chunk.usage.prompt_tokens_details
                        cached = (details.cached_tokens or 0) if details else 0
                        usage = Usage(
                            chunk.usage.prompt_tokens - cached, chunk.usage.completion_tokens, cache_read=cached
                        )
        except openai.APIStatusError as error:
            raise base.http_fault(
                model, error.status_code, error.message, error.response.headers, "OPENAI_API_KEY"
            ) from error
        except (openai.APIConnectionError, httpx2.HTTPError, ValueError) as error:
            raise base.connection_fault(error) from error
        except openai.APIError as error:
            raise base.http_fault(model, 200, error.message, {}, "OPENAI_API_KEY") from error
        if finish in (None, "error", "abort"):
            raise CallError("the stream ended early", retry=True, billed=True)
        return Reply(
            "", "".join(pieces), stop_reason=_STOP_REASONS.get(finish or "", "end_turn"), usage=usage, cost_usd=None
        )

    async def close(self) -> None:
        await self.client.close()
