"""Reads a Chat Completions reply. Servers differ in its shape, and any field may be missing or null."""

import json
from typing import Any

from chatroom.backends import failures
from chatroom.backends.base import CallError, Listener
from chatroom.engine.models import Usage
from chatroom.engine.records import Reply

_WHOLE = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")
_OUT_OF_ROOM = ("length", "model_length", "max_tokens")
_REFUSED = ("content_filter", "safety", "refusal", "recitation", "prohibited_content", "sensitive")
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource", "network_error")
_STATUS_OF_ERROR_TYPE = {"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402}


class Rejection(Exception):
    """The server sent an error, in place of a reply or in the middle of one."""

    def __init__(self, status: int, document: Any) -> None:
        error = _error_in(document)
        self.in_stream = status == failures.IN_STREAM
        self.status = _status_of(error) if self.in_stream else status
        self.detail = _describe(error)
        self.headers: dict[str, str] = {}


class ReplyReader:
    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self.has_started = False
        self.pieces: list[str] = []
        self.refusal = ""
        self.finish = ""
        self.counts: dict[str, Any] = {}

    def read(self, chunk: dict[str, Any]) -> None:
        if chunk.get("error") or chunk.get("object") == "error":
            raise Rejection(failures.IN_STREAM, chunk)
        # Some servers repeat the usage in every chunk, so the last one counts. Groq has a place of its own for it.
        counts = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage")
        if counts and isinstance(counts, dict):
            self.counts = counts
        for choice in chunk.get("choices") or []:
            if choice.get("error"):
                raise Rejection(failures.IN_STREAM, choice)
            self._read_delta(choice.get("delta") or choice.get("message") or {})
            self.finish = (choice.get("finish_reason") or self.finish).lower()

    def reply(self, reports_cost: bool) -> Reply:
        if not self.finish:
            raise CallError("the stream ended early", retry=True, billed=True)
        if self.finish in _BROKEN_OFF:
            raise CallError(f"the server broke off its reply ({self.finish})", retry=True, billed=True)
        text = _well_formed("".join(self.pieces))
        reply = Reply("", text, stop_reason=self.finish, usage=_usage(self.counts), cost_usd=None)
        if self.refusal or self.finish.startswith(_REFUSED):
            category = None if self.finish in _WHOLE else self.finish
            reply.stop_reason, reply.error = "refusal", failures.refusal(category, self.refusal)
        elif self.finish in _WHOLE:
            reply.stop_reason = "end_turn"
        elif self.finish in _OUT_OF_ROOM:
            reply.stop_reason = "max_tokens"
        cost = self.counts.get("cost")
        if reports_cost and isinstance(cost, int | float) and cost >= 0:
            reply.cost_usd = float(cost)
        return reply

    def _read_delta(self, delta: dict[str, Any]) -> None:
        fields = ("content", "reasoning", "reasoning_content", "refusal")
        if not self.has_started and any(delta.get(field) for field in fields):
            self.has_started = True
            self.listener.started(None)
        self.refusal += delta.get("refusal") or ""
        if text := _visible_text(delta.get("content")):
            self.pieces.append(text)
            self.listener.wrote(_well_formed(text))


def _visible_text(content: Any) -> str:
    """Content is a string or a list of blocks, of which some hold thinking."""
    if isinstance(content, list):
        return "".join(_visible_text(block) for block in content)
    if isinstance(content, dict) and content.get("type", "text") in ("text", "output_text"):
        return _visible_text(content.get("text"))
    return content if isinstance(content, str) else ""


def _well_formed(text: str) -> str:
    """Joins the halves of a character that came in two chunks. A lone half could not be saved or printed."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _count(counts: Any, name: str) -> int:
    value = counts.get(name) if isinstance(counts, dict) else None
    return int(value) if isinstance(value, int | float) and value > 0 else 0


def _usage(counts: dict[str, Any]) -> Usage | None:
    """None unless both the prompt and the reply were counted: half a count would understate the cost."""
    prompt = _count(counts, "prompt_tokens")
    if not prompt or (counts.get("completion_tokens") is None and counts.get("total_tokens") is None):
        return None
    # Gemini and xAI count thinking only in the total.
    output = max(_count(counts, "completion_tokens"), _count(counts, "total_tokens") - prompt)
    details = counts.get("prompt_tokens_details")
    read = _count(details, "cached_tokens") or _count(counts, "prompt_cache_hit_tokens")
    written = _count(details, "cache_write_tokens")
    if read + written > prompt:  # a gateway that counts the cache beside the prompt, not within it
        return Usage(prompt, _count(counts, "completion_tokens"), written, read)
    return Usage(prompt - read - written, output, written, read)


def _error_in(document: Any) -> Any:
    if isinstance(document, list) and document:  # Gemini wraps its error in a list
        document = document[0]
    if isinstance(document, dict):
        return document.get("error") or document
    return document


def _status_of(error: Any) -> int:
    """What an error in mid-stream would have been, had it come first."""
    if not isinstance(error, dict):
        return failures.IN_STREAM
    if str(error.get("code")) in ("400", "401", "402", "403", "404"):
        return int(error["code"])
    return _STATUS_OF_ERROR_TYPE.get(str(error.get("type")), failures.IN_STREAM)


def _describe(error: Any) -> str:
    if isinstance(error, dict) and isinstance(error.get("message"), str):
        words = [error.get("code"), error.get("param"), error["message"]]
        if isinstance(error.get("metadata"), dict):  # OpenRouter passes on its upstream's message here
            words.append(error["metadata"].get("raw"))
        return " ".join(word for word in words if isinstance(word, str))
    return error if isinstance(error, str) else json.dumps(error)
