"""The steps of a debate whose seats a host plays."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import State
from chatroom.errors import BadInput
from chatroom.runner import claims, control
from chatroom.store import Folder, Store
from chatroom.views.publish import publish_if_changed

if TYPE_CHECKING:
    from chatroom.runner.steps import Handout

WAIT_SECONDS = 110  # Claude Code gives a command 120


@dataclass
class Step:
    state: State
    tasks: list["Handout"]
    is_under_way: bool  # debaters, or this program, are still at work

    @property
    def done(self) -> bool:
        return not self.state.due


def step(folder: Folder, wait: bool = False) -> Step:
    """What the host should do now. Raises Paused if the debate has to be resumed first."""
    from chatroom.runner import steps

    debate = folder.load()
    if not steps.has_host(debate):
        raise BadInput(f"{folder.id} is not run by a host. Continue it with `resume`, or begin one with `start`.")
    deadline = time.monotonic() + WAIT_SECONDS
    while wait and (claims.live(folder) or folder.is_running) and time.monotonic() < deadline:
        time.sleep(claims.POLL_SECONDS)
    folder.refresh(debate)
    state = replay(debate)
    # The host's debaters are handed their tasks first, so that they need not wait for another vendor's seats.
    host_has_work = any(map(control.is_for_host, state.due))
    if (wait or not host_has_work) and steps.do_own_tasks(folder, state):
        state = replay(folder.load())
    publish_if_changed(folder, state)
    if not state.due and not (state.done or state.synthesis):
        raise control.unfinished(folder, state)
    tasks = steps.hand_out(folder, state)
    return Step(state, tasks, bool(claims.live(folder)) or (bool(state.due) and not tasks))


def submit(store: Store, task_id: str, text: str) -> tuple[Folder, State, State]:
    """Stores a host's reply. Also gives the debate's state before and after it."""
    from chatroom.runner import steps

    debate_id, _, key = task_id.partition(".")
    if debate_id not in store.ids() or not key:
        raise BadInput(f"{task_id!r} is not a task id. Use a whole id from `next`, such as chat_20270102_153000.r1.A.")
    folder = store.folder(debate_id)
    debate = folder.load()
    before = replay(debate)
    steps.submit(folder, debate, Reply(key, text))
    return folder, before, replay(debate)


def hook(event: dict[str, Any]) -> dict[str, Any] | None:
    from chatroom.runner import relay

    return relay.handle(event)
