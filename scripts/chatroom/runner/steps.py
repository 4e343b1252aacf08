"""The step protocol: a host, or a person, answers the due tasks."""

import os
from dataclasses import dataclass

from msgspec.structs import replace

from chatroom.engine import prompts
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate, State, Task
from chatroom.errors import BadInput
from chatroom.store import Folder, Store, private_folder, write
from chatroom.views.publish import publish_if_changed

HOST_KINDS = ("frame", "filing", "synthesis", "web")  # the host does these itself, with no subagent


@dataclass
class Handout:
    id: str
    kind: str
    round: int
    agent: str
    model: str
    prompt_file: str
    by_host: bool


def start(store: Store, debate: Debate) -> Folder:
    """Repeating a request that is still under way gives the same debate."""
    private_folder(store.root / "inbox")
    for newest in map(store.folder, store.ids()[-1:]):
        try:
            old = newest.load()
        except BadInput:
            break
        same = replace(old.config, id="", created="") == replace(debate.config, id="", created="")
        if same and old.context.files == debate.context.files and not old.halt and not replay(old).done:
            return newest
    return store.create(debate)


def advance(folder: Folder) -> State:
    """Does the look-ups that need no model, and brings the views up to date."""
    debate = folder.load()
    if not debate.config.hosted:
        raise BadInput(f"{folder.id} is not run by a host. Continue it with `resume`, or begin one with `start`.")
    state = replay(debate)
    if any(task.kind == "lookup" for task in state.due):
        import asyncio

        with folder.running():
            folder.refresh(debate)
            asyncio.run(_look_up(folder, replay(debate)))
        state = replay(debate)
    publish_if_changed(folder, state)
    return state


async def _look_up(folder: Folder, state: State) -> None:
    import asyncio

    from chatroom.lookups.desk import Desk

    desk = Desk()
    for reply in asyncio.as_completed(
        [desk.look_up(folder.store, task) for task in state.due if task.kind == "lookup"]
    ):
        folder.put(state.debate, await reply)


def prompt_text(folder: Folder, state: State, task: Task) -> str:
    context_file = ""
    if task.kind in HOST_KINDS and task.kind != "frame" and state.debate.context.files:
        # The host's model is the dearest, and its own tasks are about the turns.
        context_file = _written(folder, "context", prompts.brief(state.debate))
    prompt = prompts.build(state, task, context_file)
    return f"{prompt.system}\n\n{prompt.message}"


def _written(folder: Folder, name: str, text: str) -> str:
    path = folder.path / "tasks" / f"{name}.md"
    if not path.exists():
        write(path, text.encode())
    return os.path.abspath(path)


def hand_out(folder: Folder, state: State) -> list[Handout]:
    return [
        Handout(
            id=f"{folder.id}.{task.key}",
            kind=task.kind,
            round=task.round,
            agent=task.seat.name if task.seat else "judge" if task.kind == "judge" else "moderator",
            model=task.model.name,
            prompt_file=_written(folder, task.key, prompt_text(folder, state, task)),
            by_host=task.kind in HOST_KINDS,
        )
        for task in state.due
    ]


def submit(folder: Folder, debate: Debate, reply: Reply) -> None:
    """Stores a reply. The same text again changes nothing."""
    if not debate.config.hosted:
        raise BadInput(f"{folder.id} is not run by a host, so it takes no replies.")
    if reply.task not in debate.replies:
        # A reply that was on its way when the debate was stopped is kept.
        due = replay(debate).due + replay(Debate(debate.config, debate.context, debate.replies, memo=debate.memo)).due
        if all(task.key != reply.task for task in due):
            raise BadInput(f"{folder.id}.{reply.task} is not due. Run `next` to see what is.")
        reply.model = reply.model or "host"  # only the hooks can tell which model really answered
        reply.cost_usd = None
        try:
            folder.put(debate, reply)
        except FileExistsError:
            folder.refresh(debate)
    if debate.replies[reply.task].text.strip() != reply.text.strip():
        raise BadInput(f"{folder.id}.{reply.task} already has a different reply, and replies are never replaced.")
