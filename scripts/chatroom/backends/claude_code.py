"""The user's own Claude Code, signed in to their plan, as a seat with no tools."""

import json
import re
from contextlib import aclosing
from typing import Any

from chatroom.backends import base, failures, programs
from chatroom.backends.base import AccountError, CallError, Listener
from chatroom.backends.prices import FREE
from chatroom.backends.programs import Program
from chatroom.engine.models import Model, Usage
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Reply
from chatroom.errors import BadInput

TITLE = "Claude Code"
OLDEST_VERSION = (2, 1, 248)  # before it, `@path` in a prompt uploads that file and `/name` runs a command
_SIGN_IN = "run `claude auth login`"
_NO_SETTINGS = "--setting-sources="  # a settings file can hold an API key, which would outrank the plan
_ARGUMENTS = (
    "--print",
    "--tools=",
    "--safe-mode",
    "--strict-mcp-config",
    "--permission-prompts=none",
    "--no-session-persistence",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--include-partial-messages",
    "--verbose",
    _NO_SETTINGS,
)
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "1",
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    "CLAUDE_CODE_MAX_RETRIES": "1",  # one, for a sign-in that needs refreshing; the runner does the rest
    # This turns off its own cache marks, which follow the seat's private block. Ours, on the shared text, still pass.
    "DISABLE_PROMPT_CACHING": "1",
}
_PLAN_LIMIT = re.compile(r"You['’](ve hit your|ve reached your|re out of)|usage limit")


class Backend(base.Backend):
    def model(self, name: str) -> Model:
        title = f"{self.name}:{name}".removesuffix(":")
        return base.as_claude(Model(title, self.name, name, prices=FREE, on_plan=True))

    def check(self, model: Model) -> None:
        _ready_program().close()

    def connect(self, model: Model) -> base.Connection:
        return ClaudeCode(_ready_program())

    def availability(self) -> base.Availability:
        _ready_program().close()
        return base.Availability(self.name, True)

    def notice(self, model: Model) -> str:
        return "Your Claude plan pays for the claude-code seats, under Anthropic's terms. No budget applies to them."


def _ready_program() -> Program:
    program = Program("claude", "@anthropic-ai/claude-code", ("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"))
    program.environment |= _VARIABLES
    try:
        _require_safe_version(program)
        _require_plan(program)
    except BadInput:
        program.close()
        raise
    return program


def _require_safe_version(program: Program) -> None:
    answer = program.ask("--version")
    version = re.search(r"(\d+)\.(\d+)\.(\d+)", answer.stdout)
    if not version:
        raise BadInput(f"`claude --version` failed ({programs.last_words(answer.stderr)}). Install it again.")
    if tuple(map(int, version.groups())) < OLDEST_VERSION:
        raise BadInput(f"{TITLE} {version[0]} lets a prompt attach files and run commands. Run `claude update`.")


def _require_plan(program: Program) -> None:
    answer = program.ask(_NO_SETTINGS, "auth", "status")
    try:
        status = json.loads(answer.stdout)
    except ValueError as error:
        raise BadInput(f"`claude auth status` failed ({programs.last_words(answer.stderr)}).") from error
    if not status.get("loggedIn"):
        raise BadInput(f"{TITLE} is not signed in to a plan; {_SIGN_IN}. For an API key, use --model sonnet.")
    on_plan = status.get("authMethod") in ("claude.ai", "oauth_token") and status.get("apiProvider") == "firstParty"
    if status.get("apiKeySource") or not on_plan:
        raise BadInput(f"{TITLE} would bill an API account, not a plan; {_SIGN_IN}, or use --model sonnet.")


class ClaudeCode:
    slots = programs.SLOTS
    cache_seconds: float | None = None  # a call to keep the cache warm would count against the plan

    def __init__(self, program: Program) -> None:
        self.program = program

    async def reply(self, model: Model, prompt: Prompt, max_tokens: int, listener: Listener) -> Reply:
        arguments = [*_ARGUMENTS, f"--system-prompt={prompt.system}"]
        if model.id:
            arguments.append(f"--model={model.id}")
        if prompt.effort:
            arguments.append(f"--effort={prompt.effort}")
        message = {"role": "user", "content": base.claude_blocks(prompt)}
        # `client_composed` has the text taken as it is.
        line = json.dumps({"type": "user", "client_composed": True, "message": message})
        events = self.program.events(arguments, f"{line}\n", CLAUDE_CODE_MAX_OUTPUT_TOKENS=str(max_tokens))
        reader = _Reader(model, listener)
        async with aclosing(events):
            while True:
                if reply := reader.read(await anext(events)):
                    return reply

    async def close(self) -> None:
        self.program.close()


class _Reader:
    """Reads the model's first message only. Left to itself, the program would ask it to go on after any mishap."""

    def __init__(self, model: Model, listener: Listener) -> None:
        self.model = model
        self.listener = listener
        self.counts: dict[str, Any] = {}
        self.pieces: list[str] = []

    def read(self, event: dict[str, Any]) -> Reply | None:
        if event["type"] == "system" and event.get("subtype") == "init" and event.get("tools"):
            tools = ", ".join(event["tools"])
            raise AccountError(f"this {TITLE} keeps tools that cannot be turned off ({tools}); use --model sonnet")
        if event["type"] == "stream_event":
            return self._read_stream(event["event"])
        if event["type"] == "result":
            raise self._failure(event)
        if event["type"] == "user" and self.counts:
            raise CallError("the stream ended early", retry=True, billed=True)
        return None

    def _read_stream(self, event: dict[str, Any]) -> Reply | None:
        delta = event.get("delta") or {}
        if event["type"] == "message_start":
            if self.pieces:
                raise CallError("the stream ended early", retry=True, billed=True)
            self.counts = event["message"]["usage"]
            self.listener.started(self._usage())
        elif event["type"] == "content_block_start" and event["content_block"]["type"].endswith("tool_use"):
            return programs.discarded(TITLE, event["content_block"].get("name", "unnamed"))
        elif delta.get("type") == "text_delta":
            self.pieces.append(delta["text"])
            self.listener.wrote(delta["text"])
        elif delta.get("stop_reason"):
            self.counts |= {name: count for name, count in event["usage"].items() if count is not None}
            reply = Reply("", "".join(self.pieces), stop_reason=delta["stop_reason"], usage=self._usage())
            if reply.stop_reason == "refusal":
                details = delta.get("stop_details") or {}
                reply.error = failures.refusal(details.get("category"), details.get("explanation"))
            return reply
        return None

    def _usage(self) -> Usage:
        return Usage(
            input=self.counts.get("input_tokens") or 0,
            output=self.counts.get("output_tokens") or 0,
            cache_write=self.counts.get("cache_creation_input_tokens") or 0,
            cache_read=self.counts.get("cache_read_input_tokens") or 0,
        )

    def _failure(self, result: dict[str, Any]) -> CallError:
        message = str(result.get("result") or result.get("errors") or "no reason given")
        if _PLAN_LIMIT.search(message):
            return programs.usage_limit("Claude", message)
        if result.get("api_error") == "no_credential":
            return AccountError(f"{TITLE} is not signed in; {_SIGN_IN}")
        if not result.get("is_error"):
            return CallError("the stream ended early", retry=True, billed=True)
        status = result.get("api_error_status") or failures.IN_STREAM
        return failures.http_error(self.model, status, message, {}, failures.Credentials(_SIGN_IN))
