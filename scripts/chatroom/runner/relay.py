"""Claude Code hooks that hand each debater its prompt and store its reply, so that the host retypes nothing.

A debater that has spoken waits for the others and is then given only what is new. Its conversation, and so its
cached context, lasts across rounds. Whenever the host is needed, every debater ends and is later spawned afresh.
"""

import json
import re
import secrets
import time
from pathlib import Path
from typing import Any

import msgspec

from chatroom.engine import prompts
from chatroom.engine.models import Usage
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate, Task
from chatroom.errors import BadInput
from chatroom.runner import steps
from chatroom.store import Folder, as_json, write

MOST_CONTINUATIONS = 7  # Claude Code allows a hook eight
WAIT_SECONDS = 240.0  # for the other seats; after that the cache is about to lapse anyway
STALE_SECONDS = 900.0
POLL_SECONDS = 0.05
FAILURES_PER_TASK = 3


class Claim(msgspec.Struct):
    """A debater at work."""

    task: str
    seat: str  # whose next turn it can take; empty for a judge or a look-up
    seen: int
    continuations: int = 0
    messages: list[str] = []  # those of its transcript that are already accounted for


def claims(folder: Folder) -> list[Claim]:
    found = []
    for path in folder.path.glob("relay/*.claim"):
        try:
            if time.time() - path.stat().st_mtime < STALE_SECONDS:
                found.append(msgspec.json.decode(path.read_bytes(), type=Claim))
        except FileNotFoundError:
            continue
    return found


def release_all(folder: Folder) -> None:
    for path in folder.path.glob("relay/*.claim"):
        path.unlink(missing_ok=True)


def handle(event: dict[str, Any]) -> dict[str, Any] | None:
    if event["hook_event_name"] == "PreToolUse":
        return _deliver(event) if event["tool_input"].get("subagent_type", "").endswith("chatrooms:debater") else None
    entries = _transcript(event)
    marker = re.match(r"Relay: (.+\.claim)\n", _text_of(entries[0]) if entries else "")
    if not marker or not (path := Path(marker[1])).exists():
        return None
    folder, claim = Folder(path.parents[1]), msgspec.json.decode(path.read_bytes(), type=Claim)
    continuation = None
    try:
        if event["hook_event_name"] == "StopFailure":
            _note_failure(folder, claim, event)
        else:
            debate = folder.load()
            steps.submit(folder, debate, _reply(claim, event))
            continuation = _continue(folder, debate, claim, path)
    finally:
        if not continuation:
            path.unlink(missing_ok=True)
    return continuation


def _deliver(event: dict[str, Any]) -> dict[str, Any]:
    decision: dict[str, Any]
    named = re.search(r"(.*debates/\w+)/tasks/([\w.]+)\.md", event["tool_input"]["prompt"].strip())
    try:
        if not named:
            raise BadInput("A debater's prompt must be just the path that `next` printed.")
        folder = Folder(Path(event["cwd"], named[1]))
        state = replay(folder.load())
        task = next((task for task in state.due if task.key == named[2]), None)
        if not task:
            raise BadInput(f"{named[2]} is not due. Run `next` to see what is.")
        path = folder.path / "relay" / f"{secrets.token_hex(4)}.claim"
        prompt = f"Relay: {path}\n\n{steps.prompt_text(folder, state, task)}"
        write(path, as_json(Claim(task.key, _speaker(task), task.seen)))
        decision = {"updatedInput": event["tool_input"] | {"prompt": prompt}}
    except BadInput as error:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": str(error)}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _speaker(task: Task) -> str:
    return task.seat.letter if task.seat and task.kind == "turn" else ""


def _transcript(event: dict[str, Any]) -> list[dict[str, Any]]:
    beside_session = f"{event['transcript_path'].removesuffix('.jsonl')}/subagents/agent-{event.get('agent_id')}.jsonl"
    path = Path(event.get("agent_transcript_path") or beside_session)
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []  # the last may be half written
    return [entry["message"] for entry in map(json.loads, lines) if "message" in entry]


def _text_of(message: dict[str, Any]) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


def _reply(claim: Claim, event: dict[str, Any]) -> Reply:
    text = event.get("last_assistant_message") or ""
    deadline = time.monotonic() + 1
    while True:
        said = [each for each in _transcript(event) if each["role"] == "assistant" and each["id"] not in claim.messages]
        # The transcript is written a moment after the hook starts.
        if any(each.get("stop_reason") == "end_turn" for each in said) or time.monotonic() > deadline:
            break
        time.sleep(POLL_SECONDS)
    messages = {each["id"]: each for each in said}
    claim.messages += messages
    names = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    usage = Usage(*(sum(each["usage"].get(name) or 0 for each in messages.values()) for name in names))
    # After `max_tokens` the hook is given only the last piece.
    pieces = [_text_of(each) for each in said if each.get("stop_reason") == "max_tokens"]
    return Reply(claim.task, "".join([*pieces, text]), said[-1]["model"] if said else "", usage=usage if said else None)


def _note_failure(folder: Folder, claim: Claim, event: dict[str, Any]) -> None:
    """The task stays due. One that keeps failing becomes an unusable reply, so that the debate can go on."""
    error = str(event.get("error") or "unknown")
    write(folder.path / "relay" / f"{claim.task}-{secrets.token_hex(4)}.failed", error.encode())
    if len(list(folder.path.glob(f"relay/{claim.task}-*.failed"))) >= FAILURES_PER_TASK:
        steps.submit(folder, folder.load(), Reply(claim.task, "", stop_reason="failed", error=error))


def _continue(folder: Folder, debate: Debate, claim: Claim, path: Path) -> dict[str, Any] | None:
    deadline = time.monotonic() + WAIT_SECONDS
    while claim.seat and claim.continuations < MOST_CONTINUATIONS and path.exists() and time.monotonic() < deadline:
        working = claims(folder)
        folder.refresh(debate)
        state = replay(debate)
        covered = [
            any(task.key == each.task or "" != each.seat == _speaker(task) for each in working) for task in state.due
        ]
        if not covered or not all(covered):
            break
        for task in state.due:
            if _speaker(task) == claim.seat and all(task.key != each.task for each in working):
                prompt = prompts.build(state, task)
                news = "\n\n".join((*prompt.shared[1 + claim.seen :], prompt.own))
                claim.task, claim.seen, claim.continuations = task.key, task.seen, claim.continuations + 1
                write(path, as_json(claim))
                return {"decision": "block", "reason": news}
        time.sleep(POLL_SECONDS)
    return None
