"""Pausing and picking up a debate, whoever answers its tasks."""

import os
import shlex
from pathlib import Path

from chatroom.engine.records import Reading, Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import State, Task
from chatroom.errors import BadInput, ChatroomError, Paused
from chatroom.store import Folder, Store


def is_for_host(task: Task) -> bool:
    return task.model.hosted and task.answered_by != "code"


def command(store: Store, *words: str) -> str:
    """A command line that the user can paste."""
    line = [os.environ.get("CHATROOM_COMMAND", "chatroom"), *words]
    if store.root.absolute() != Path("active").absolute():
        line += ["--dir", str(store.root)]
    return shlex.join(line)


def pick_up(folder: Folder, close: bool = False) -> State:
    """Lifts a halt, and lets whatever was unusable be asked afresh. With `close`, only the synthesis will be due."""
    debate = folder.load()
    old_halt, debate.halt = debate.halt, None
    state = replay(debate)
    if close and not state.played:
        resume = command(folder.store, "resume", folder.id)
        raise BadInput(f"{folder.id} has no finished round to sum up. Run: {resume}")
    if close and not state.stop_reason:
        debate.halt = "budget" if old_halt == "budget" else "closing"
    folder.set_halt(debate.halt)
    stuck = replay(debate).stuck
    if stuck and (stuck.is_closing or not close):
        folder.put(debate, Reply(stuck.key, "", reading=Reading()))
    return replay(debate)


def resume_command(folder: Folder, state: State) -> str:
    words = ["resume", folder.id]
    if state.debate.halt == "budget":
        words += ["--budget", f"{2 * (state.config.budget or 0):g}"]
    return command(folder.store, *words)


def unfinished(folder: Folder, state: State, trouble: BaseException | None = None) -> ChatroomError:
    """Why a debate ended short, and the command that continues it."""
    cause = describe(trouble) if trouble else _cause_without_trouble(state)
    message = f"{folder.id} is paused: {cause}. To continue: {resume_command(folder, state)}"
    nothing_spent = not state.debate.replies and not state.debate.most_spent
    if nothing_spent and not getattr(trouble, "retry", True):
        return BadInput(message)
    return Paused(message)


def describe(trouble: BaseException) -> str:
    from chatroom.backends.base import CallError
    from chatroom.masking import mask

    if isinstance(trouble, OSError) and trouble.filename:
        return f"could not write {trouble.filename}: {trouble.strerror}"
    if isinstance(trouble, CallError | ChatroomError):
        return str(trouble).rstrip(".")
    return f"an unexpected fault ({type(trouble).__name__}: {mask(str(trouble))[0][:300]})"


def _cause_without_trouble(state: State) -> str:
    debate = state.debate
    if debate.halt == "stopped":
        return "it was stopped"
    if debate.halt != "budget":
        return state.stuck.trouble if state.stuck else "it was summed up early"
    cause = f"the budget of ${debate.config.budget:g} cannot cover more"
    if held := sum(charge.most_usd for charge in debate.charges.values()):
        cause += f" (calls that broke off are counted at their worst case, ${held:.2f})"
    return cause
