"""The fake's Chat Completions API, with each provider's differences, and the Responses API that Codex calls.

The first part of the path says which provider is being played: /gemini/v1/chat/completions.
"""

import json
import os
import time
from contextlib import nullcontext
from dataclasses import dataclass, field

from support import meter

OPENROUTER_USD = 0.0123  # what it says that each call cost
_FINISH = {"end_turn": "stop", "max_tokens": "length", "refusal": "content_filter"}


@dataclass
class Habits:
    """How a server departs from the protocol. Set them on `api.habits`."""

    complaint: object = lambda body: None  # from a request, the message of its 400, if it gets one
    reshape: object = lambda chunk: chunk  # changes each chunk on its way out
    count: object = meter.tokens  # its tokenizer
    window: int | None = None  # a longer prompt is cut to `kept` of this, without a word
    kept: float = 0.5
    counts_cached: bool = True  # whether the prompt's count includes what was cached
    streams: bool = True
    reading_seconds: float = 0  # real seconds before the first token
    turnstile: object = field(default_factory=nullcontext)  # a lock makes it serve one request at a time


def _implicitly_cached(server, call):
    """Tokens at the start of the prompt that this model has read before."""
    shared = 0
    for earlier in server.calls:
        if earlier.first_words and earlier.body["model"] == call.body["model"]:
            shared = max(shared, len(os.path.commonprefix([earlier.prompt, call.prompt])))
    return shared // 3 // 64 * 64


def _usage(server, call, said, provider):
    habits, model = server.habits, call.body["model"]
    prompt, visible = habits.count(call.prompt), meter.tokens(said.text)
    output = said.output_tokens or visible
    read, written = min(_implicitly_cached(server, call), prompt), 0
    if model.startswith(("anthropic/", "gpt-5.6")):  # these cache only what the request marks
        marked, publish = server.cache.admit(call.body, call.began)
        publish()
        read, written = marked["cache_read_input_tokens"], marked["cache_creation_input_tokens"]
        prompt = marked["input_tokens"] + read + written
    if habits.window and prompt > habits.window:
        prompt, read = int(habits.window * habits.kept), 0
    if not habits.counts_cached:
        prompt, read = prompt - read, 0
    call.usage = meter.usage(prompt - read - written, output, written, read)
    usage = {"prompt_tokens": prompt, "completion_tokens": output, "total_tokens": prompt + output}
    if provider == "deepseek":
        return usage | {"prompt_cache_hit_tokens": read, "prompt_cache_miss_tokens": prompt - read}
    usage["prompt_tokens_details"] = {"cached_tokens": read, "cache_write_tokens": written}
    if provider in ("gemini", "xai"):
        usage["completion_tokens"] = visible
    if provider == "openrouter":
        usage["cost"] = OPENROUTER_USD
    return usage


def _deltas(said, provider):
    yield {"role": "assistant", "content": ""}
    if provider == "mistral":
        yield {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "CONFIDENCE: 1"}]}]}
    elif provider in ("deepseek", "xai"):
        yield {"content": None, "reasoning_content": "CONFIDENCE: 1"}
    elif provider in ("ollama", "openrouter", "groq"):
        yield {"content": "", "reasoning": "CONFIDENCE: 1"}
    for text in meter.pieces(said.text):
        yield {"content": [{"type": "text", "text": text}] if provider == "mistral" else text}


def complete(handler, call, said):
    server, provider = handler.server, handler.path.split("/")[1]
    habits = server.habits
    usage = _usage(server, call, said, provider)
    finish = _FINISH.get(said.stop_reason, said.stop_reason)
    if not habits.streams:
        choice = {"message": {"content": said.text}, "finish_reason": finish}
        return handler.send(200, {"choices": [choice], "usage": usage})

    def send(delta, finish_reason=None, **extra):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        handler.event(habits.reshape({"choices": [choice], **extra}))

    with habits.turnstile:
        time.sleep(habits.reading_seconds)
        handler.begin_stream()
        handler.chunk(b": processing\n\n")
        first_token = call.began + meter.seconds_to_first_token(call.usage)
        deltas = list(_deltas(said, provider))
        for index, delta in enumerate(deltas):
            server.sleep_until(
                first_token + index / len(deltas) * call.usage["output_tokens"] / meter.TOKENS_PER_SECOND
            )
            send(delta, usage=usage | {"total_tokens": usage["prompt_tokens"]} if provider == "gemini" else None)
            if delta["content"]:
                call.first_words = call.first_words or server.now()
            time.sleep(said.pause)
    if said.wait:
        said.wait.wait(20)
    call.ended, call.whole = server.now(), not said.fault
    if said.fault == "error":
        send({}, "error", error={"code": said.code or 502, "message": said.message})
    elif not said.fault:
        send({}, finish)
        if provider == "groq":
            handler.event({"choices": [], "x_groq": {"usage": usage}})
        elif "stream_options" in call.body or provider == "mistral":
            handler.event(habits.reshape({"choices": [], "usage": usage}))
        handler.chunk(b"data: [DONE]\n\n")
    return handler.end_stream(said)


def respond(handler, call, said):
    """A prefix is taken to be cached for one `prompt_cache_key`, up to the end of an earlier request."""
    server = handler.server
    parts = [{"type": "text", "text": text} for text, _ in meter.blocks(call.body)]
    parts[-1]["cache_control"] = {}
    keyed = {"model": [call.body["model"], call.body.get("prompt_cache_key")], "messages": [{"content": parts}]}
    usage, publish = server.cache.admit(keyed, call.began)
    call.usage = usage | {"output_tokens": said.output_tokens or meter.tokens(said.text)}
    server.sleep_until(call.began + meter.seconds_to_first_token(usage))
    publish()
    handler.begin_stream()
    handler.event({"type": "response.created", "response": {"id": "response"}})
    if said.wait:
        said.wait.wait(20)
    server.sleep_until(server.now() + call.usage["output_tokens"] / meter.TOKENS_PER_SECOND)
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": said.text}]}
    for item in said.content or [message]:
        handler.event({"type": "response.output_item.done", "item": item})
    call.ended = call.first_words = server.now()
    call.whole = not said.fault
    if not said.fault:
        prompt, output = sum(usage.values()), call.usage["output_tokens"]
        counts = {"input_tokens": prompt, "output_tokens": output, "total_tokens": prompt + output}
        counts["input_tokens_details"] = {"cached_tokens": usage["cache_read_input_tokens"]}
        handler.event({"type": "response.completed", "response": {"id": "response", "usage": counts}})
    return handler.end_stream(said)


def tools_in(body):
    """The tools of a request, wherever its API carries them."""
    tools = list(body.get("tools") or [])
    for item in body.get("input", []):
        tools += item.get("tools") or []
    return tools


def as_sent(call):
    """All that a server learns from a call."""
    return json.dumps([call.path, call.headers, call.body])
