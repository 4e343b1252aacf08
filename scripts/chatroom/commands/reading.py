"""Commands that look at debates, and call no model."""

import textwrap
from argparse import Namespace
from pathlib import Path

from chatroom.commands.output import show, warn
from chatroom.engine import rules
from chatroom.engine.replay import replay
from chatroom.engine.votes import lettered
from chatroom.errors import BadInput
from chatroom.runner.control import command, resume_words
from chatroom.store import Folder, Store
from chatroom.views import progress
from chatroom.views.chat import chat, summary
from chatroom.views.publish import publish, publish_if_changed, replace_ours, report_path, summary_of
from chatroom.views.text import dollars, one_line


def status(args: Namespace) -> None:
    folder = Store(args.dir).find(args.id)
    state = replay(folder.load())
    waiting = "waiting for the host" if state.config.hosted and state.due else "paused"
    condition = "done" if state.done else "running" if folder.is_running else waiting
    latest, outcome = progress.latest_turns(state), summary(state).outcome
    lines = [
        f"{folder.id}: {one_line(state.config.question, 150)}",
        f"{condition}: {progress.standing(state)}, {progress.spend(state)}" + f", {outcome}" * bool(outcome),
        *(
            one_line(f"{turn.id} {turn.seat.name}, {turn.seat.role}: {progress.vote(state, turn)}")
            for turn in latest.values()
        ),
    ]
    if state.done:
        lines.append(f"Report: {report_path(folder)}")
    elif condition != "running":
        words = resume_words(state) if condition == "paused" else ["next", folder.id]
        lines.append(f"To continue: {command(folder.store, *words)}")
    document = {
        "id": folder.id,
        "status": condition,
        "rounds_played": len(state.played),
        "due": [task.key for task in state.due],
        "outcome": outcome,
        "stop_reason": state.stop_reason,
        "cost_usd": state.debate.cost,
        "budget_usd": state.config.budget,
    }
    show(args, document, "\n".join(lines))


def stop(args: Namespace) -> None:
    store = Store(args.dir)
    running = [] if args.id else [each for each in store.ids() if store.folder(each).is_running]
    if len(running) > 1:
        raise BadInput(f"Several debates are running. Name one: {', '.join(running)}.")
    folder = store.find(args.id or next(iter(running), None))
    state = replay(folder.load())
    if state.done or not (folder.is_running or state.config.hosted):
        return show(args, {"id": folder.id, "stopped": False}, f"{folder.id} is not running.")
    folder.set_halt("stopped")
    if state.config.hosted:
        publish_if_changed(folder, replay(folder.load()))
    return show(
        args,
        {"id": folder.id, "stopped": True},
        f"Stopping {folder.id}. To continue: {command(store, 'resume', folder.id)}",
    )


def list_debates(args: Namespace) -> None:
    store = Store(args.dir)
    ids = store.ids()[::-1]
    if args.words and ids:
        from chatroom.lookups import index

        ids = [hit.address for hit in index.search(store, "memory", " ".join(args.words), limit=20)]
    found = []
    for debate_id in ids:
        try:
            found.append(summary_of(store.folder(debate_id)))
        except (BadInput, OSError) as error:
            warn(str(error))
    lines = [
        f"{each.id:<24} {each.created[:10]}  {each.outcome if each.done else 'unfinished':<10} "
        f"{dollars(each.cost_usd):>7}  {one_line(each.question, 70)}"
        for each in found
    ]
    show(args, found, "\n".join(lines) or "No debates found.")


def transcript(args: Namespace) -> None:
    state = replay(Store(args.dir).find(args.id).load())
    turns = (
        f"── {turn.id} {turn.seat.name}, {turn.seat.role}: {progress.vote(state, turn)}\n"
        + textwrap.indent(turn.answer.reply.text.strip(), "   ")  # so that no reply can pass for a heading
        for turn in state.turns.values()
    )
    options = "".join(f"\n{letter}. {text}" for letter, text in lettered(state.options).items())
    show(args, chat(state), "\n\n".join((state.config.question + options, *turns)))


def _target(args: Namespace) -> Folder | Path:
    """A stored debate, or the path of a chat.json that stands alone."""
    path = Path(args.id or "")
    if path.suffix.lower() != ".json" and not path.is_file():
        return Store(args.dir).find(args.id)
    home = path.absolute().parent
    for store in (Store(home.parent), Store(home.parent.parent)):
        for debate_id in store.ids()[-1:] if home.name == "chatroom" else {home.name} & set(store.ids()):
            ours = store.folder(debate_id).path / "chat.json"
            if ours.exists() and path.exists() and ours.read_bytes() == path.read_bytes():
                return store.folder(debate_id)
    return path


def check(args: Namespace) -> None:
    target = _target(args)
    if isinstance(target, Path):
        from chatroom.views import imported

        basic = imported.load(target)
        outcome, reason, text = imported.outcome(basic), None, imported.finding(basic)
    else:
        state = replay(target.load())
        outcome = rules.tally(state.played[-1], state.config).outcome if state.played else None
        reason = state.stop_reason
        text = f"After round {len(state.played)}: {outcome or 'no votes yet'}. " + (
            f"Stop: {reason}." if reason else "Continue."
        )
    show(args, {"outcome": outcome, "converged": outcome == "consensus", "stop_reason": reason, "message": text}, text)


def render(args: Namespace) -> None:
    target = _target(args)
    if isinstance(target, Path):
        from chatroom.views import imported

        path = target.with_name("chatroom_report.md")
        replace_ours(path, imported.report(imported.load(target)).encode())
    else:
        state = replay(target.load())
        if not state.played:
            raise BadInput(f"{target.id} has no finished round to report on.")
        publish(target, state)
        path = report_path(target)
    show(args, {"report": str(path)}, str(path))
