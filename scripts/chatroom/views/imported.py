"""A `chat.json` from anywhere, such as a prompt-only skill. What it does not record is said, never invented."""

import json
from pathlib import Path
from typing import Any

import msgspec

from chatroom.documents import read_text
from chatroom.engine import rules
from chatroom.engine.state import NEW
from chatroom.errors import BadInput
from chatroom.views.chat import Agent, ChatRound
from chatroom.views.layout import other_markdown


class BasicChat(msgspec.Struct):
    problem: str
    context: Any
    agents: list[Agent]
    rounds: list[ChatRound]
    final_output: Any


def load(path: Path) -> BasicChat:
    try:
        return msgspec.json.decode(read_text(path), type=BasicChat, strict=False)
    except msgspec.DecodeError as error:
        raise BadInput(
            f"{path} is not a chat.json with problem, context, agents, rounds and final_output: {error}."
        ) from error


def outcome(chat: BasicChat) -> str | None:
    finished = [each for each in chat.rounds if each.complete]
    last = {entry.agent: entry for entry in finished[-1].entries if not entry.excluded} if finished else {}
    votes = [(each.option, 0 if each.filed else each.confidence or 0) for each in last.values() if each.option]
    if all(option == NEW for option, _ in votes):
        return None
    return rules.count(votes, max(len(chat.agents), len(last))).outcome


def finding(chat: BasicChat) -> str:
    if not chat.rounds:
        return "This file does not record any rounds or votes, so no outcome can be stated."
    if result := outcome(chat):
        return f"Outcome from the recorded votes: {result}, after {len(chat.rounds)} rounds."
    return f"This file has {len(chat.rounds)} rounds but does not record votes, so no outcome can be stated."


def report(chat: BasicChat) -> str:
    written = chat.final_output
    final_output = (
        json.dumps(written, indent=2, ensure_ascii=False) if written and not isinstance(written, str) else written
    )
    return other_markdown("imported.md.j2", chat=chat, finding=finding(chat), final_output=final_output)
