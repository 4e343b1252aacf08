"""Commands that look at debates, or stop one, and call no model."""

import textwrap
from argparse import Namespace

from chatroom import service
from chatroom.commands.output import show, warn
from chatroom.engine.state import State
from chatroom.runner.control import command, resume_command
from chatroom.store import Folder, Store
from chatroom.views import progress
from chatroom.views.chat import Summary, chat, summary
from chatroom.views.text import dollars, one_line


def _condition(folder: Folder, state: State) -> str:
    if state.done:
        return "done"
    if folder.is_running:
        return "running"
    return "waiting for the host" if state.config.hosted and state.due else "paused"


def _in_words(outcome: str | None) -> str:
    return (outcome or "").replace("_", " ")


def status(args: Namespace) -> None:
    folder = Store(args.dir).find(args.id)
    state = service.read(folder)
    condition, outcome = _condition(folder, state), summary(state).outcome
    facts = filter(None, (progress.standing(state), progress.spend(state), _in_words(outcome)))
    lines = [f"{folder.id}: {one_line(state.config.question, 150)}", f"{condition}: {', '.join(facts)}"]
    for turn in progress.latest_turns(state).values():
        lines.append(one_line(f"{turn.id} {turn.seat.title}: {progress.vote(state, turn)}"))
    if state.done:
        lines.append(f"Report: {folder.report_path}")
    elif condition == "paused":
        lines.append(f"To continue: {resume_command(folder, state)}")
    elif condition != "running":
        lines.append(f"To continue: {command(folder.store, 'next', folder.id)}")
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
    folder, stopped = service.stop(Store(args.dir), args.id)
    text = f"{folder.id} is not running."
    if stopped:
        text = f"Stopping {folder.id}. To continue: {command(folder.store, 'resume', folder.id)}"
    show(args, {"id": folder.id, "stopped": stopped}, text)


def list_debates(args: Namespace) -> None:
    found = service.summaries(Store(args.dir), " ".join(args.words), warn)
    lines = []
    for each in found:
        lines.append(f"{each.id:<25} {each.created[:10]} {dollars(each.cost_usd):>7}  {one_line(each.question, 75)}")
        lines.append(f"    {_decision(each)}")
    show(args, found, "\n".join(lines) or "No debates found.")


def _decision(debate: Summary) -> str:
    if not debate.done:
        return "unfinished"
    outcome = _in_words(debate.outcome)
    text = f"{one_line(debate.decision, 70)} ({outcome})" if debate.decision else outcome
    if debate.parent:
        text += f"; reopened {debate.parent}" + (f": {debate.verdict}" if debate.verdict else "")
    if debate.superseded_by:
        text += f"; superseded by {debate.superseded_by}"
    return text


def transcript(args: Namespace) -> None:
    state = service.read(Store(args.dir).find(args.id))
    paragraphs = ["\n- ".join([state.config.question, *state.options])]
    for turn in state.turns.values():
        said = textwrap.indent(turn.answer.raw.strip(), "   ")  # so that no reply can pass for a heading
        paragraphs.append(f"── {turn.id} {turn.seat.title}: {progress.vote(state, turn)}\n{said}")
    for remark in state.debate.remarks:
        paragraphs.append(f"── You, before round {remark.round}\n{textwrap.indent(remark.text, '   ')}")
    for followup, answer in state.followups:
        paragraphs.append(f"── {followup.kind} {one_line(followup.question)}\n{textwrap.indent(answer.raw, '   ')}")
    show(args, chat(state), "\n\n".join(paragraphs))


def check(args: Namespace) -> None:
    result = service.convergence(service.find(Store(args.dir), args.id))
    show(args, result, result.message)


def render(args: Namespace) -> None:
    path = service.render(service.find(Store(args.dir), args.id))
    show(args, {"report": str(path)}, str(path))
