"""The step protocol: a host, or a person, answers the due tasks."""

import os
from dataclasses import dataclass, replace

import msgspec

from chatroom.engine import prompts
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import Block, Debate, State, Task
from chatroom.errors import BadInput, Busy
from chatroom.files import private_folder, write
from chatroom.runner.control import is_for_host
from chatroom.store import Folder, Store
from chatroom.views.progress import Progress

MOST_INLINE_MATERIAL = 8000  # characters, in the host's own tasks


@dataclass
class Handout:
    id: str
    kind: str
    round: int
    agent: str
    model: str
    prompt_file: str
    by_host: bool  # the host does it itself, with no subagent


def start(store: Store, debate: Debate) -> Folder:
    """Repeating a request that is still under way gives the same debate."""
    private_folder(store.root / "inbox")
    for newest in map(store.folder, store.ids()[-1:]):
        try:
            old = newest.load()
        except BadInput:
            break
        is_same = msgspec.structs.replace(old.config, id="", created=debate.config.created) == debate.config
        if is_same and old.context == debate.context and not old.halt and not replay(old).done:
            return newest
    return store.create(debate)


def has_host(debate: Debate) -> bool:
    return debate.config.hosted or any(followup.model.hosted for followup in debate.followups)


def do_own_tasks(folder: Folder, state: State) -> bool:
    """Answers the due tasks that are not the host's, unless another process is doing so. True if it did."""
    if all(map(is_for_host, state.due)) or folder.is_running:
        return False
    from chatroom.runner import live

    try:
        with folder.running():
            live.run(folder, Progress())
    except Busy:
        return False
    return True


def prompt_text(folder: Folder, state: State, task: Task) -> str:
    if task.answered_by == "moderator" and task.round:
        task = _without_large_material(folder, state, task)
    prompt = prompts.build(state, task)
    return f"{prompt.system}\n\n{prompt.message}"


def _without_large_material(folder: Folder, state: State, task: Task) -> Task:
    """The host's model is the dearest, and its tasks after the framing are about the turns."""
    material = "\n\n".join(prompts.text_of(block, state.debate) for block in task.shared if block.is_material)
    if len(material) <= MOST_INLINE_MATERIAL + len(state.config.question):
        return task
    pointer = Block("material.j2", ("material",), {"path": _written(folder, "context", material)})
    return replace(task, shared=(pointer, *(block for block in task.shared if not block.is_material)))


def _written(folder: Folder, name: str, text: str) -> str:
    path = folder.path / "tasks" / f"{name}.md"
    if not path.exists() or path.read_bytes() != text.encode():
        write(path, text.encode())
    return os.path.abspath(path)


def hand_out(folder: Folder, state: State) -> list[Handout]:
    handouts = []
    for task in filter(is_for_host, state.due):
        by_host = task.answered_by == "moderator"
        handout = Handout(
            id=f"{folder.id}.{task.key}",
            kind=task.kind,
            round=task.round,
            agent=task.seat.name if task.seat else "moderator" if by_host else task.kind,
            model=task.model.name,
            prompt_file=_written(folder, task.key, prompt_text(folder, state, task)),
            by_host=by_host,
        )
        handouts.append(handout)
    return handouts


def submit(folder: Folder, debate: Debate, reply: Reply) -> None:
    """Stores a reply. The same text again changes nothing."""
    from chatroom.runner.replies import keep

    if not has_host(debate):
        raise BadInput(f"{folder.id} is not run by a host, so it takes no replies.")
    if reply.task not in debate.replies:
        task = _awaited(folder, debate, reply.task)
        reply.model = reply.model or "host"  # only the hooks can tell which model really answered
        reply.cost_usd = None
        try:
            keep(folder, debate, task, reply)
        except FileExistsError:
            folder.refresh(debate)
    if debate.replies[reply.task].text.strip() != reply.text.strip():
        raise BadInput(f"{folder.id}.{reply.task} already has a different reply, and replies are never replaced.")


def _awaited(folder: Folder, debate: Debate, key: str) -> Task:
    """A reply that was on its way when the debate was stopped is still wanted."""
    for halt in (debate.halt, None):
        for task in replay(replace(debate, halt=halt)).due:
            if task.key == key and is_for_host(task):
                return task
    raise BadInput(f"{folder.id}.{key} is not due. Run `next` to see what is.")
