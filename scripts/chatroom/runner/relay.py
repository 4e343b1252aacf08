"""Claude Code hooks that hand each debater its prompt and store its reply, so that the host retypes nothing.

A debater that has spoken waits for the others and is then given only what is new. Its conversation, and so its
cached context, lasts across rounds. Whenever the host is needed, every debater ends and is later spawned afresh.
"""

import hashlib
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from chatroom.engine import prompts
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate, State, Task
from chatroom.errors import BadInput, ChatroomError
from chatroom.files import write
from chatroom.runner import claims, steps, transcripts
from chatroom.runner.claims import Claim
from chatroom.runner.control import is_for_host
from chatroom.runner.transcripts import Event
from chatroom.store import Folder

MOST_CONTINUATIONS = 7  # Claude Code allows a hook eight
WAIT_SECONDS = 240.0  # for the other seats; after that the cache is about to lapse anyway
FAILURES_PER_TASK = 3

_TASK_FILE = re.compile(r"(.*debates/\w+)/tasks/([\w.]+)\.md")
_CLAIM_FILE = re.compile(r"Relay: (.+\.claim)\b")


def handle(event: Event) -> Event | None:
    """What to answer the host, if anything."""
    spawn = event.get("tool_input")
    if spawn is not None and not spawn.get("subagent_type", "").endswith("chatrooms:debater"):
        return None
    handler = _HANDLERS.get(event["hook_event_name"])
    return handler(event) if handler else None


def _deliver(event: Event) -> Event:
    """Swaps the path that a debater is spawned with for its whole prompt."""
    try:
        decision: Event = {"updatedInput": event["tool_input"] | {"prompt": _claimed_prompt(event)}}
    except BadInput as error:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": str(error)}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _claimed_prompt(event: Event) -> str:
    named = _TASK_FILE.search(event["tool_input"]["prompt"].strip())
    if not named:
        raise BadInput("A debater's prompt must be just the path that `next` printed.")
    folder = Folder(Path(event["cwd"], named[1]))
    state = replay(folder.load())
    task = next((task for task in state.due if task.key == named[2] and is_for_host(task)), None)
    if not task:
        raise BadInput(f"{named[2]} is not due. Run `next` to see what is.")
    path = _claim_path(folder, event)
    claim = Claim(task.key, task.speaker, _block_names(task), str(transcripts.folder_of(event)))
    claims.save(path, claim)
    return f"Relay: {path} {claims.receipt(path, claim)}\n\n{steps.prompt_text(folder, state, task)}"


def _claim_path(folder: Folder, event: Event) -> Path:
    spawn_id = event.get("tool_use_id") or secrets.token_hex(4)
    return folder.path / "relay" / f"{hashlib.sha256(spawn_id.encode()).hexdigest()[:8]}.claim"


def _block_names(task: Task) -> list[str]:
    return [repr(block.key) for block in task.shared]


def _release(event: Event) -> None:
    """A spawn was denied, failed or is over, so whatever it had claimed is offered again."""
    response = event.get("tool_response")
    if isinstance(response, dict) and response.get("status") != "completed":
        return  # it has only been sent to the background
    prompt = event["tool_input"]["prompt"].strip()
    if claimed := _CLAIM_FILE.match(prompt):
        Path(claimed[1]).unlink(missing_ok=True)
    elif named := _TASK_FILE.search(prompt):
        _claim_path(Folder(Path(event["cwd"], named[1])), event).unlink(missing_ok=True)


def _claim_of(event: Event) -> Path | None:
    claimed = _CLAIM_FILE.match(transcripts.first_prompt(event))
    return Path(claimed[1]) if claimed and Path(claimed[1]).exists() else None


def _note_failure(event: Event) -> None:
    """The task stays due. One that keeps failing becomes an unusable reply, so that the debate can go on."""
    path = _claim_of(event)
    if not path:
        return
    folder, task = Folder(path.parents[1]), claims.load(path).task
    error = str(event.get("error") or "unknown")
    try:
        write(path.with_name(f"{task}-{secrets.token_hex(4)}.failed"), error.encode())
        if len(list(path.parent.glob(f"{task}-*.failed"))) >= FAILURES_PER_TASK:
            steps.submit(folder, folder.load(), Reply(task, "", stop_reason="failed", error=error))
    finally:
        path.unlink(missing_ok=True)


def _store_and_continue(event: Event) -> Event | None:
    path = _claim_of(event)
    if not path:
        return None
    folder, claim = Folder(path.parents[1]), claims.load(path)
    continuation = None
    try:
        debate = folder.load()
        steps.submit(folder, debate, transcripts.new_reply(claim, event))
        with suppress(ChatroomError):  # the host hears of it from `next`
            continuation = _await_next_task(folder, debate, claim, path)
    finally:
        if not continuation:
            path.unlink(missing_ok=True)
    return continuation


def _await_next_task(folder: Folder, debate: Debate, claim: Claim, path: Path) -> Event | None:
    if not claim.speaker or claim.continuations >= MOST_CONTINUATIONS:
        return None
    deadline = time.monotonic() + WAIT_SECONDS
    while path.exists() and time.monotonic() < deadline:
        working = claims.live(folder)
        folder.refresh(debate)
        state = replay(debate)
        if not state.due or _needs_host(state, working):
            break
        for task in state.due:
            is_free = all(task.key != other.task for other in working)
            if task.speaker == claim.speaker and is_for_host(task) and is_free:
                return _continuation(state, task, claim, path)
        if not steps.do_own_tasks(folder, state):
            time.sleep(claims.POLL_SECONDS)
    return None


def _needs_host(state: State, working: list[Claim]) -> bool:
    """Whether some due task has no debater who is at it, or could go on to it."""
    tasks = {claim.task for claim in working}
    speakers = {claim.speaker for claim in working if claim.speaker}
    return any(is_for_host(task) and task.key not in tasks and task.speaker not in speakers for task in state.due)


def _continuation(state: State, task: Task, claim: Claim, path: Path) -> Event:
    prompt = prompts.build(state, task)
    names = _block_names(task)
    news = [text for name, text in zip(names, prompt.shared, strict=True) if name not in claim.seen]
    claim.task = task.key
    claim.seen = names
    claim.continuations += 1
    claims.save(path, claim)
    return {"decision": "block", "reason": "\n\n".join([claims.receipt(path, claim), *news, prompt.own])}


_HANDLERS: dict[str, Callable[[Event], Event | None]] = {
    "PreToolUse": _deliver,
    "PermissionDenied": _release,
    "PostToolUse": _release,
    "PostToolUseFailure": _release,
    "StopFailure": _note_failure,
    "SubagentStop": _store_and_continue,
}
