"""Starting, pausing and picking up a debate, whoever answers its tasks."""

import os
import shlex
from pathlib import Path

from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import State
from chatroom.errors import BadInput, ChatroomError, Paused
from chatroom.store import Folder, Store


def command(store: Store, *words: str) -> str:
    """A command line that the user can paste."""
    elsewhere = ["--dir", str(store.root)] if store.root.absolute() != Path("active").absolute() else []
    return shlex.join([os.environ.get("CHATROOM_COMMAND", "chatroom"), *words, *elsewhere])


def pick_up(folder: Folder, close: bool = False) -> State:
    """Lifts a halt, and lets whatever was unusable be asked afresh. With `close`, only the synthesis will be due."""
    debate = folder.load()
    halt, debate.halt = debate.halt, None
    state = replay(debate)
    if close and not state.played:
        raise BadInput(
            f"{folder.id} has no finished round to sum up. Run: {command(folder.store, 'resume', folder.id)}"
        )
    debate.halt = ("budget" if halt == "budget" else "closing") if close and not state.stop_reason else None
    folder.set_halt(debate.halt)
    state = replay(debate)
    if state.unstick_key and (not close or "synthesis" in state.unstick_key):
        folder.put(debate, Reply(state.unstick_key, ""))
    return replay(debate)


def resume_words(state: State) -> list[str]:
    more = ["--budget", f"{2 * (state.config.budget or 0):g}"] if state.debate.halt == "budget" else []
    return ["resume", state.config.id, *more]


def unfinished(folder: Folder, state: State, trouble: BaseException | None = None) -> ChatroomError:
    """Why a debate ended short, and the command that continues it."""
    debate = state.debate
    if isinstance(trouble, OSError):
        cause = f"could not write {trouble.filename}: {trouble.strerror}"
    elif trouble:
        cause = str(trouble).rstrip(".")
    elif debate.halt == "budget":
        cause = f"the budget of ${debate.config.budget:g} cannot cover more"
        if held := sum(charge.most_usd for charge in debate.charges.values()):
            cause += f" (calls that broke off are counted at their worst case, ${held:.2f})"
    else:
        cause = "it was stopped" if debate.halt == "stopped" else state.stuck or "it was summed up early"
    message = f"{folder.id} is paused: {cause}. To continue: {command(folder.store, *resume_words(state))}"
    set_up_is_wrong = not getattr(trouble, "retry", True) and not debate.replies and not debate.most_spent
    return BadInput(message) if set_up_is_wrong else Paused(message)
