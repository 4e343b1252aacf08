"""The user's own Codex, signed in to their ChatGPT plan, as a seat with no tools.

Codex keeps a cache for each thread, and a fork shares its parent's. So a long brief is read once, in a thread of its
own, and every call is a throwaway fork of that thread. No seat sees another's call.
"""

import asyncio
import re
from collections import defaultdict
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, field
from typing import Any

from chatroom.backends import base, codex_setup, failures, programs
from chatroom.backends.base import CallError, Listener
from chatroom.backends.codex_setup import Setup
from chatroom.backends.prices import FREE
from chatroom.backends.programs import Program
from chatroom.engine.catalog import data
from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply
from chatroom.errors import BadInput

SMALLEST_SHARED_BRIEF = 12_000  # characters; a shorter one is not worth a call of its own
_SIGN_IN = "run `codex login`"
_HARMLESS_ITEMS = ("agent_message", "reasoning", "error")


class Backend(base.Backend):
    def model(self, name: str) -> Model:
        title = f"{self.name}:{name}".removesuffix(":")
        return Model(title, self.name, name, prices=FREE, vendor="OpenAI", thinks=True, on_plan=True)

    def check(self, model: Model) -> None:
        _ready_setup(model).program.close()

    def connect(self, model: Model) -> base.Connection:
        return Codex(_ready_setup(model))

    def availability(self) -> base.Availability:
        with closing(_program()) as program:
            _require_plan(program)
        return base.Availability(self.name, True)

    def notice(self, model: Model) -> str:
        notice = "Your ChatGPT plan pays for the codex seats, under OpenAI's terms. No budget applies to them."
        for name in ("AGENTS.override.md", "AGENTS.md"):
            if (codex_setup.home() / name).is_file():
                return f"{notice} Codex adds your {codex_setup.home() / name} to their prompts."
        return notice


def _program() -> Program:
    return Program("codex", "@openai/codex", ("CODEX_HOME", "CODEX_SQLITE_HOME", "CODEX_CA_CERTIFICATE"))


def _ready_setup(model: Model) -> Setup:
    program = _program()
    try:
        _require_plan(program)
        setup = Setup(program, model.id)
        setup.require_no_tools()
    except BadInput:
        program.close()
        raise
    return setup


def _require_plan(program: Program) -> None:
    answer = program.ask("login", "status")
    status = (answer.stdout + answer.stderr).lower()  # never shown: it can quote part of a key
    if "logged in using chatgpt" in status:
        return
    if "api key" in status or "logged in using" in status:
        raise BadInput(f"Codex would bill an API account, not a plan; {_SIGN_IN}, or use --model openai:NAME.")
    raise BadInput(f"Codex is not signed in to a plan; {_SIGN_IN}. For an API key, use --model openai:NAME.")


@dataclass
class _Thread:
    id: str = ""
    counts: dict[str, int] = field(default_factory=dict)  # a fork reports these again, within its own
    opening: asyncio.Lock = field(default_factory=asyncio.Lock)


class Codex:
    slots = programs.SLOTS
    cache_seconds: float | None = None

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.program = setup.program
        self.briefs: dict[tuple[str, ...], _Thread] = defaultdict(_Thread)
        self.saved_threads: list[str] = []

    async def reply(self, model: Model, prompt: Prompt, max_tokens: int, listener: Listener) -> Reply:
        """Codex has no setting for `max_tokens`, and shows a reply only when it is whole."""
        arguments = self.setup.arguments(prompt.system, prompt.effort)
        if not prompt.shared or len(prompt.shared[0]) < SMALLEST_SHARED_BRIEF:
            listener.started(None)  # there is no cache for the other calls to wait for
            reply = await self._turn(model, [*arguments, "--ephemeral"], prompt.message, _Thread())
        else:
            reply = await self._turn_after_brief(model, arguments, prompt, listener)
        listener.wrote(reply.text)
        return reply

    async def close(self) -> None:
        for thread_id in self.saved_threads:
            with suppress(BadInput):
                await asyncio.to_thread(self.program.ask, "delete", "--force", *self.setup.options, thread_id)
        self.program.close()

    async def _turn_after_brief(self, model: Model, arguments: list[str], prompt: Prompt, listener: Listener) -> Reply:
        brief, *later = prompt.shared
        parent = self.briefs[prompt.system, prompt.effort or "", brief]
        opening = None
        async with parent.opening:
            if not parent.counts:
                opening = await self._turn(model, arguments, f"{brief}\n\n{data('models')['after_brief']}", parent)
                if opening.stop_reason != "end_turn":
                    return opening
        listener.started(None)
        text = "\n\n".join((*later, prompt.own))
        fork = _Thread(counts=parent.counts)
        reply = await self._turn(model, [*arguments, "fork", "--ephemeral", parent.id], text, fork)
        if opening and reply.usage:
            reply.usage = base.total_usage(reply.usage, opening.usage)
        return reply

    async def _turn(self, model: Model, arguments: list[str], text: str, thread: _Thread) -> Reply:
        answer = ""
        async with aclosing(self.program.events([*arguments, "-"], text)) as events:
            while True:
                event = await anext(events)
                item = event.get("item")
                if event["type"] == "thread.started":
                    thread.id = event["thread_id"]
                    if "--ephemeral" not in arguments:
                        self.saved_threads.append(thread.id)
                elif item and item["type"] not in _HARMLESS_ITEMS:
                    return programs.discarded("Codex", item["type"])
                elif item and item["type"] == "agent_message":
                    answer = item["text"]  # an earlier one is a remark, or from a stream that broke
                elif event["type"] == "error":
                    answer = ""
                elif event["type"] == "turn.failed":
                    raise _failure(model, event["error"]["message"])
                elif event["type"] == "turn.completed":
                    counts = event.get("usage") or {}
                    usage = _usage_since(thread.counts, counts)
                    thread.counts = counts
                    if thread.id in self.saved_threads:
                        await programs.let_finish(events)  # it is still saving the thread
                    return Reply("", answer, usage=usage)


def _usage_since(before: dict[str, int], after: dict[str, Any]) -> Usage:
    def used(name: str) -> int:
        return max(int(after.get(name, 0)) - before.get(name, 0), 0)

    read, written = used("cached_input_tokens"), used("cache_write_input_tokens")
    return Usage(max(used("input_tokens") - read - written, 0), used("output_tokens"), written, read)


def _failure(model: Model, message: str) -> CallError:
    if re.search("usage limit|out of credits", message):
        return programs.usage_limit("ChatGPT", message)
    status = failures.IN_STREAM
    if found := re.search(r"status\W+(\d{3})", message):
        status = int(found[1])
    elif re.search("(sign|log) in again|refresh token", message):
        status = 401
    elif re.search("invalid_request_error|not supported|flagged", message):
        status = 400
    return failures.http_error(model, status, message, {}, failures.Credentials(_SIGN_IN))
