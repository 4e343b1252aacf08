"""Writes Chat Completions requests, and learns from a server's rejections what to leave out."""

import re
from typing import Any

from chatroom.engine.catalog import data
from chatroom.engine.models import Model
from chatroom.engine.prompts import Prompt

FEWEST_REPLY_TOKENS = 500
_LIMIT_WORDS = ("max_tokens", "max_completion_tokens", "max_new_tokens", "output tokens", "in the completion")


class Dialect:
    """What one server accepts, as far as is known."""

    def __init__(self, host: str) -> None:
        # OpenAI's reasoning models reject `max_tokens`, and some other servers ignore its successor.
        self.limit_name = "max_completion_tokens" if host.endswith(("openai.com", "azure.com")) else "max_tokens"
        self.most_tokens: int | None = None
        self.takes_stream_options = True
        self.takes_system_role = True
        self.takes_cache_marks = True
        self.refused_efforts: set[str] = set()

    def request(self, model: Model, prompt: Prompt, max_tokens: int) -> dict[str, Any]:
        body: dict[str, Any] = {"model": model.id, "stream": True}
        body[self.limit_name] = min(max_tokens, self.most_tokens or max_tokens)
        if self.takes_stream_options:
            body["stream_options"] = {"include_usage": True}
        if effort := self._effort(prompt):
            body["reasoning_effort"] = effort
        if not self.takes_system_role:
            body["messages"] = [{"role": "user", "content": f"{prompt.system}\n\n{prompt.message}"}]
            return body
        content: Any = prompt.message
        if self.takes_cache_marks and (marks := _cache_marks(model)):
            content = _marked_parts(prompt, marks["part"])
            body |= marks.get("request", {})
        body["messages"] = [{"role": "system", "content": prompt.system}, {"role": "user", "content": content}]
        return body

    def learn(self, rejected: dict[str, Any], complaint: str) -> bool:
        """Whether the next request will differ in a way that answers the complaint."""
        complaint = complaint.lower()
        has_parts = isinstance(rejected["messages"][-1]["content"], list)
        if "stream_options" in rejected and re.search("stream_options|include_usage", complaint):
            self.takes_stream_options = False
        elif any(word in complaint for word in _LIMIT_WORDS) and "effort" not in complaint:
            return self._learn_limit(rejected, complaint)
        elif "reasoning_effort" in rejected and re.search("effort|reasoning|thinking", complaint):
            self.refused_efforts.add(rejected["reasoning_effort"])
        elif has_parts and re.search("cache|content", complaint):
            self.takes_cache_marks = False
        elif len(rejected["messages"]) > 1 and re.search("system (role|message)|developer instruction", complaint):
            self.takes_system_role = False
        else:
            return False
        return True

    def _effort(self, prompt: Prompt) -> str | None:
        """The effort that was asked for, or the nearest that the server has not refused."""
        effort: str | None = prompt.effort
        if effort in self.refused_efforts and effort in ("xhigh", "max"):
            effort = "high"
        return None if effort in self.refused_efforts else effort

    def _learn_limit(self, rejected: dict[str, Any], complaint: str) -> bool:
        name, other_name = "max_tokens", "max_completion_tokens"
        if name not in rejected:
            name, other_name = other_name, name
        asked = rejected[name]
        # The server's limit is a round number. The other numbers in its message count this request's tokens.
        limits = []
        for number in map(int, re.findall(r"\d{3,9}", complaint.replace(",", ""))):
            if 0 < number < asked and (number % 512 == 0 or number % 1000 == 0):
                limits.append(number)
        if not limits and re.search("unsupported|not supported|unknown|unrecognized|not permitted", complaint):
            self.limit_name = other_name
            return True
        limit = max(limits, default=asked // 2)
        if limit < FEWEST_REPLY_TOKENS:
            return False
        self.most_tokens = min(limit, self.most_tokens or limit)
        return True


def _cache_marks(model: Model) -> dict[str, Any]:
    for marks in data("providers")["cache_marks"]:
        if model.backend == marks["provider"] and re.search(marks["names"], model.id):
            return dict(marks)
    return {}


def _marked_parts(prompt: Prompt, mark: dict[str, Any]) -> list[dict[str, Any]]:
    """Marks the newest cached block, and those where an earlier call's mark is likely to be."""
    parts = [{"type": "text", "text": f"{block}\n\n"} for block in prompt.shared]
    for index in (0, prompt.cached_blocks - 2, prompt.cached_blocks - 1):
        if 0 <= index < prompt.cached_blocks:
            parts[index] |= mark
    return [*parts, {"type": "text", "text": prompt.own}]
