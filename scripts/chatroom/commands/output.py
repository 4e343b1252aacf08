"""Standard output: text for people, or one JSON document."""

import sys
from argparse import Namespace

from chatroom.engine.state import State
from chatroom.files import as_json
from chatroom.store import Folder
from chatroom.views.text import one_line, printable


def show(args: Namespace, document: object, text: str) -> None:
    print(as_json(document).decode().rstrip() if args.json else printable(text))


def warn(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def ending(folder: Folder, state: State) -> str:
    """The answer, and where the rest is."""
    from chatroom.views.layout import answer_text
    from chatroom.views.report import Report

    report = Report(state)
    return (
        f"{answer_text(report)}\n\n{one_line(report.facts)}\n"
        f"Report: {folder.report_path} (and report.html beside it)\n"
        f"Transcript: {folder.path / 'chat.json'} (and transcript.md)"
    )


def show_followup(args: Namespace, state: State, answer: str) -> None:
    followup, stored = state.followups[-1]
    document = {"id": state.config.id, "done": True, "tasks": [], "answer": answer, "cost_usd": stored.reply.cost_usd}
    show(args, document, f"Written to {followup.out}" if followup.out else answer)
