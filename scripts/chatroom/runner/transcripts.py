"""Reads a debater's reply and token usage from the transcript that Claude Code keeps of it."""

import json
import time
from pathlib import Path
from typing import Any

from chatroom.engine.models import Usage
from chatroom.engine.records import Reply
from chatroom.runner.claims import POLL_SECONDS, Claim

Event = dict[str, Any]
Message = dict[str, Any]

_USAGE_NAMES = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def folder_of(event: Event) -> Path:
    return Path(event.get("transcript_path", "").removesuffix(".jsonl"), "subagents")


def first_prompt(event: Event) -> str:
    messages = _messages(event)
    return _text_of(messages[0]) if messages else ""


def new_reply(claim: Claim, event: Event) -> Reply:
    """What the debater has said since its last reply. The claim is updated to account for it."""
    said = _new_messages(claim, event)
    by_id = {message["id"]: message for message in said}
    claim.messages += by_id
    # After `max_tokens` the hook is given only the last piece.
    pieces = [_text_of(message) for message in said if message.get("stop_reason") == "max_tokens"]
    text = _handed_back(said) or "".join([*pieces, event.get("last_assistant_message") or ""])
    if not said:
        return Reply(claim.task, text)
    counts = [sum(message["usage"].get(name) or 0 for message in by_id.values()) for name in _USAGE_NAMES]
    return Reply(claim.task, text, said[-1]["model"], usage=Usage(*counts))


def _new_messages(claim: Claim, event: Event) -> list[Message]:
    deadline = time.monotonic() + 1  # the transcript is written a moment after the hook starts
    while True:
        said = [each for each in _messages(event) if each["role"] == "assistant" and each["id"] not in claim.messages]
        has_ended = any(each.get("stop_reason") == "end_turn" for each in said) or _handed_back(said)
        if has_ended or time.monotonic() > deadline:
            return said
        time.sleep(POLL_SECONDS)


def _messages(event: Event) -> list[Message]:
    path = Path(event.get("agent_transcript_path") or folder_of(event) / f"agent-{event.get('agent_id')}.jsonl")
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []  # the last may be half written
    return [entry["message"] for entry in map(json.loads, lines) if "message" in entry]


def _blocks(message: Message) -> list[dict[str, Any]]:
    content = message["content"]
    return [{"text": content}] if isinstance(content, str) else content


def _text_of(message: Message) -> str:
    return "".join(block.get("text", "") for block in _blocks(message))


def _handed_back(said: list[Message]) -> str:
    """In auto mode a subagent reports through a tool, and its last message is only a closing remark."""
    for message in reversed(said):
        for block in _blocks(message):
            if block.get("name") == "SubagentHandback":
                return str(block["input"].get("message", ""))
    return ""
