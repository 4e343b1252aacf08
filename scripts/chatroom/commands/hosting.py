"""`next`, `submit` and the plugin's hook."""

import json
import os
import sys
import time
from argparse import Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path

from chatroom.commands.output import ending, show
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.engine.templates import render
from chatroom.errors import BadInput
from chatroom.runner import control, relay, steps
from chatroom.store import Folder, Store
from chatroom.views.progress import standing
from chatroom.views.publish import report_path

WAIT_SECONDS = 110  # Claude Code gives a command 120
LONGEST_INLINE = 26_000  # characters; Claude Code cuts a command's output at 30,000


def _short(path: Path | str) -> str:
    """Relative where it can be, since the host has to type it."""
    return os.path.abspath(path).removeprefix(os.path.join(os.getcwd(), ""))


def show_steps(args: Namespace, folder: Folder) -> None:
    state = steps.advance(folder)
    if not state.due:
        if not state.synthesis:
            raise control.unfinished(folder, state)
        document = {"debate": folder.id, "done": True, "tasks": [], "report": str(report_path(folder).absolute())}
        return show(args, document, f"Debate {folder.id} is done. Tell the user:\n\n{ending(folder, state)}")
    handouts = steps.hand_out(folder, state)
    tasks = [
        asdict(each) | {"key": each.id.partition(".")[2], "prompt_file": _short(each.prompt_file)} for each in handouts
    ]
    own = [task for task in tasks if task["by_host"]]
    for task in own:
        # Shown in place when it fits, which saves the host a call.
        prompt = Path(task["prompt_file"]).read_text("utf-8")
        task["prompt"] = prompt if len(prompt) < LONGEST_INLINE / len(own) else ""
    text = render(
        "host.j2",
        id=folder.id,
        progress=standing(state),
        running=bool(relay.claims(folder)),
        delegated=[task for task in tasks if not task["by_host"]],
        own=own,
        inbox=_short(folder.store.root / "inbox"),
        command=partial(control.command, folder.store),
    )
    return show(args, {"debate": folder.id, "done": False, "tasks": handouts}, text)


def next_steps(args: Namespace) -> None:
    folder = Store(args.dir).find(args.id)
    deadline = time.monotonic() + WAIT_SECONDS
    while args.wait and relay.claims(folder) and time.monotonic() < deadline:
        time.sleep(relay.POLL_SECONDS)
    show_steps(args, folder)


def submit(args: Namespace) -> None:
    from chatroom.documents import read_text

    debate_id, _, key = args.task.partition(".")
    store = Store(args.dir)
    if debate_id not in store.ids() or not key:
        raise BadInput(
            f"{args.task!r} is not a task id. Use a whole id from `next`, such as chat_20270102_153000.r1.A."
        )
    if args.file == "-" and sys.stdin.isatty():
        raise BadInput("Give the reply with --file, or pipe it in.")
    folder = store.folder(debate_id)
    debate = folder.load()
    handed_out = {task.key for task in replay(debate).due} - {key}
    steps.submit(folder, debate, Reply(key, read_text(args.file)))
    state = replay(debate)
    due = [task.key for task in state.due]
    if handed_out & set(due) and not args.json:
        # Listing them again would invite a second spawn.
        again = (
            " It was unusable, so that seat is due again."
            if any(task.problem for task in state.due if task.key not in handed_out)
            else ""
        )
        details = control.command(store, "next", folder.id)
        print(f"Stored {key}.{again} Still due: {', '.join(due)}. For details: {details}")
    elif state.due or state.synthesis:
        show_steps(args, folder)
    else:
        steps.advance(folder)
        pause = str(control.unfinished(folder, state))
        show(args, {"debate": folder.id, "done": False, "tasks": [], "paused": pause}, f"Stored {key}. {pause}")


def hook(args: Namespace) -> None:
    if answer := relay.handle(json.load(sys.stdin.buffer)):
        print(json.dumps(answer))
