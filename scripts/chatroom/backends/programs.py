"""Runs another vendor's command-line program as a model: away from the project, and never beyond the debate's life."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from chatroom.backends import base, failures
from chatroom.backends.base import AccountError, CallError
from chatroom.engine.records import Reply
from chatroom.errors import BadInput

SLOTS = 6  # each call is a process of a few hundred megabytes
LONGEST_LINE = 1 << 26
QUESTION_SECONDS = 30
FINISH_SECONDS = 10

# These would bill a key or a cloud account in place of the plan, or tie the program to a session that started us.
_WITHHELD_PREFIXES = ("ANTHROPIC_", "CLAUDE", "OPENAI_", "CODEX_")


class Answer(NamedTuple):
    stdout: str
    stderr: str


class Program:
    def __init__(self, name: str, package: str, kept_variables: tuple[str, ...]) -> None:
        """`kept_variables` tell the program where its own sign-in is."""
        path = shutil.which(name)
        if not path:
            raise BadInput(f"`{name}` is not installed. Run `npm install -g {package}`, and sign in.")
        self.name = name
        self.path = os.path.abspath(path)
        self.environment = {}
        for variable in os.environ:
            withheld = variable.startswith(_WITHHELD_PREFIXES) or variable.endswith("_API_KEY")
            if variable in kept_variables or not withheld:
                self.environment[variable] = os.environ[variable]
        # Its working folder is empty, so that it finds no project's instructions or settings.
        self._folder = tempfile.TemporaryDirectory(prefix="chatroom-")
        self.folder = Path(self._folder.name)

    def ask(self, *arguments: str, **variables: str) -> Answer:
        """Runs a short command that calls no model."""
        with self._guarded(arguments) as (command, lifeline):
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                cwd=self.folder,
                env=self.environment | variables,
                pass_fds=[lifeline],
                start_new_session=True,
            )
            with suppress(subprocess.TimeoutExpired):
                return Answer(*process.communicate(timeout=QUESTION_SECONDS))
        process.communicate()
        raise BadInput(f"`{self.name}` did not answer in {QUESTION_SECONDS} s. Try it by hand.")

    async def events(self, arguments: list[str], text: str, **variables: str) -> AsyncGenerator[dict[str, Any], None]:
        """The JSON lines that the program prints. Close this at the last that you need: to run out is a crash."""
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as log:
            source.write(text.encode(errors="replace"))
            source.seek(0)
            process = None
            try:
                with self._guarded(arguments) as (command, lifeline):
                    process = await self._start(command, lifeline, source, log, variables)
                    while line := await self._next_line(process):
                        if event := _as_event(line):
                            yield event
            finally:
                if process:
                    await process.communicate()
            log.seek(0)
            reason = last_words(log.read().decode(errors="replace"))
            raise CallError(f"`{self.name}` ended without a reply ({reason})", retry=True, billed=True)

    def close(self) -> None:
        self._folder.cleanup()

    @contextmanager
    def _guarded(self, arguments: Sequence[str]) -> Iterator[tuple[list[str], int]]:
        """A command that runs the program until this block ends, and the descriptor that it must inherit."""
        theirs, ours = os.pipe()
        guard = [sys.executable, "-I", "-S", str(Path(__file__).with_name("guard.py")), str(theirs)]
        try:
            yield [*guard, self.path, *arguments], theirs
        finally:
            os.close(ours)
            os.close(theirs)

    async def _start(
        self, command: list[str], lifeline: int, source: IO[bytes], log: IO[bytes], variables: dict[str, str]
    ) -> asyncio.subprocess.Process:
        return await asyncio.create_subprocess_exec(
            *command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=log,
            limit=LONGEST_LINE,
            cwd=self.folder,
            env=self.environment | variables,
            pass_fds=[lifeline],
            start_new_session=True,  # so that Ctrl-C lets the reply in progress finish
        )

    async def _next_line(self, process: asyncio.subprocess.Process) -> bytes:
        assert process.stdout
        try:
            # Neither program need print anything while its model thinks.
            return await asyncio.wait_for(process.stdout.readline(), base.FIRST_TOKEN_SECONDS)
        except TimeoutError:
            message = f"`{self.name}` printed nothing for {base.FIRST_TOKEN_SECONDS:.0f} s"
            raise CallError(message, retry=True, billed=True) from None


async def let_finish(events: AsyncGenerator[dict[str, Any], None]) -> None:
    """Gives a program that has replied a few seconds to end by itself."""
    with suppress(CallError, TimeoutError):
        async with asyncio.timeout(FINISH_SECONDS):
            async for _ in events:
                pass


def last_words(log: str) -> str:
    lines = [line for line in log.splitlines() if line.strip() and not line.startswith("WARNING")]
    return failures.brief(" ".join(lines[-4:])) or "it gave no reason"


def discarded(program: str, tool: str) -> Reply:
    """Stands in for a reply that used a tool."""
    return Reply("", "", stop_reason="tool_use", error=f"{program} used a tool ({tool}), so its reply was discarded")


def usage_limit(program: str, message: str) -> CallError:
    advice = "resume when it resets, or choose another model with --model"
    return AccountError(
        f"your {program} plan has reached a usage limit ({failures.brief(message)}); {advice}", billed=True
    )


def _as_event(line: bytes) -> dict[str, Any]:
    """Empty for a line that is not an event, such as a wrapper script's greeting."""
    try:
        event = json.loads(line)
    except ValueError:
        return {}
    return event if isinstance(event, dict) and "type" in event else {}
