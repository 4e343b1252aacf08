"""`next`, `submit` and the plugin's hook."""

import json
import os
import sys
from argparse import Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path

from chatroom import service
from chatroom.commands.output import ending, show, show_followup
from chatroom.engine.templates import render
from chatroom.errors import BadInput, Paused
from chatroom.runner.control import command
from chatroom.store import Folder, Store
from chatroom.views.progress import standing

LONGEST_INLINE = 26_000  # characters; Claude Code cuts a command's output at 30,000


def _short(path: Path | str) -> str:
    """Relative where it can be, since the host has to type it."""
    return os.path.abspath(path).removeprefix(os.path.join(os.getcwd(), ""))


def show_step(args: Namespace, folder: Folder, wait: bool = False) -> None:
    step = service.step(folder, wait)
    document = {"debate": folder.id, "done": step.done, "tasks": step.tasks}
    if step.done:
        text = render("host_ending.j2", id=folder.id, ending=ending(folder, step.state))
        show(args, document | {"report": str(folder.report_path.absolute())}, text)
    else:
        show(args, document, _instructions(folder, step))


def _instructions(folder: Folder, step: service.Step) -> str:
    tasks = []
    for handout in step.tasks:
        tasks.append(
            asdict(handout) | {"key": handout.id.partition(".")[2], "prompt_file": _short(handout.prompt_file)}
        )
    own = [task for task in tasks if task["by_host"]]
    for task in own:
        # Shown in place when it fits, which saves the host a call.
        prompt = Path(task["prompt_file"]).read_text("utf-8")
        task["prompt"] = prompt if len(prompt) < LONGEST_INLINE / len(own) else ""
    return render(
        "host.j2",
        id=folder.id,
        progress=standing(step.state),
        running=step.is_under_way,
        delegated=[task for task in tasks if not task["by_host"]],
        own=own,
        is_mixed=not all(model.hosted for model in step.state.config.models),
        inbox=_short(folder.store.root / "inbox"),
        command=partial(command, folder.store),
    )


def next_step(args: Namespace) -> None:
    show_step(args, Store(args.dir).find(args.id), args.wait)


def submit(args: Namespace) -> None:
    from chatroom.documents import read_text

    if args.file == "-" and sys.stdin.isatty():
        raise BadInput("Give the reply with --file, or pipe it in.")
    folder, before, after = service.submit(Store(args.dir), args.task, read_text(args.file))
    key = args.task.partition(".")[2]
    if after.followups and after.followups[-1][1].reply.task == key:
        service.step(folder)
        show_followup(args, after, service.deliver(folder, after))
        return
    handed_out = {task.key for task in before.due if task.model.hosted and task.answered_by != "code"}
    due = [task.key for task in after.due]
    if handed_out & set(due) and not args.json:
        # Listing them again would invite a second spawn.
        is_due_again = any(task.earlier and task.key not in handed_out for task in after.due)
        again = " It was unusable, so that seat is due again." if is_due_again else ""
        print(
            f"Stored {key}.{again} Still due: {', '.join(due)}. For details: {command(folder.store, 'next', folder.id)}"
        )
        return
    try:
        show_step(args, folder)
    except Paused as pause:
        show(args, {"debate": folder.id, "done": False, "tasks": [], "paused": str(pause)}, f"Stored {key}. {pause}")


def hook(args: Namespace) -> None:
    if answer := service.hook(json.load(sys.stdin.buffer)):
        print(json.dumps(answer))
