"""Commands that create a debate or play one."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from chatroom import service
from chatroom.commands import guards, hosting
from chatroom.commands.output import ending, show
from chatroom.documents import read_text
from chatroom.engine.state import State
from chatroom.errors import BadInput, ChatroomError
from chatroom.intake.request import Request
from chatroom.store import Folder, Store
from chatroom.views import dry_run
from chatroom.views.chat import chat
from chatroom.views.progress import Progress, TerminalProgress, standing
from chatroom.views.text import printable


def request_from(args: Namespace, **more: Any) -> Request:
    given = {field.name: getattr(args, field.name) for field in fields(Request) if hasattr(args, field.name)}
    return Request(**given | more)


def debate(args: Namespace) -> None:
    if args.question and args.question_file:
        raise BadInput("Give the question as an argument or with --question-file, not both.")
    if args.question_file == "-" and "-" in args.context:
        raise BadInput("Standard input can carry the question or the context, not both.")
    is_hosted = args.command == "start"
    parts = {part: getattr(args, part) for part in ("questioner", "defender", "advocate")}
    request = request_from(
        args,
        question=read_text(args.question_file) if args.question_file else args.question or "",
        argue=args.command == "argue",
        hosted=is_hosted,
        parts={part: name for part, name in parts.items() if name},
        can_ask_user=not is_hosted and sys.stdin.isatty() and sys.stderr.isatty(),
    )
    plan = service.plan(Store(args.dir), request)
    guards.refuse_unread_input([args.question_file, *args.context], "--context -")
    _begin(args, plan)


def reopen(args: Namespace) -> None:
    words = [*args.fact, read_text(args.fact_file)] if args.fact_file else args.fact
    if len(words) not in (1, 2) or (len(words) == 1 and guards.is_one_word(words[0])):
        raise BadInput('Give a debate and one fact in quotes: reopen ID "we now need 30-day replay". See `list`.')
    parent = Store(args.dir).find(words[0] if len(words) == 2 else None)
    plan = service.plan_reopening(parent, words[-1], request_from(args, hosted=args.host))
    guards.refuse_unread_input([args.fact_file], "--fact-file -")
    _begin(args, plan)


def _begin(args: Namespace, plan: service.Plan) -> None:
    if args.dry_run:
        return _dry_run(args, plan)
    folder = service.begin(plan, TerminalProgress())
    if plan.debate.config.hosted:
        return hosting.show_step(args, folder)
    if args.command == "init":
        return show(args, chat(service.read(folder)), folder.id)
    return _play(args, folder, lambda progress: service.run(folder, progress))


def _dry_run(args: Namespace, plan: service.Plan) -> None:
    show(args, dry_run.document(plan.debate, plan.estimate), dry_run.text(plan.debate, plan.estimate))
    try:
        plan.check()
    except BadInput as refusal:
        refusal.shown = True
        raise


def _play(args: Namespace, folder: Folder, play: Callable[[Progress], State]) -> None:
    """Shows whatever there is to show, even if the debate pauses."""
    progress = TerminalProgress(streams_answer=sys.stdout.isatty() and not args.json)
    pause = None
    try:
        state = play(progress)
    except ChatroomError as error:
        if not progress.state:
            raise  # it was refused before it began
        state, pause = service.read(folder), error
    if state.config.hosted:
        return hosting.show_step(args, folder)
    has_answer = state.done or state.synthesis or (pause and state.played)
    if has_answer and progress.stream:
        progress.stream.show(printable(ending(folder, state)) + "\n")
    elif state.played or args.json:
        show(args, chat(state), ending(folder, state) if has_answer else standing(state))
    if pause and not (args.command == "synthesize" and state.synthesis):
        pause.shown = True
        raise pause
    return None


def resume(args: Namespace) -> None:
    folder, request = Store(args.dir).find(args.id), request_from(args)
    close = args.command == "synthesize"
    _play(args, folder, lambda progress: service.resume(folder, request, progress, close))


def one_round(args: Namespace) -> None:
    folder = Store(args.dir).find(args.id)
    _play(args, folder, lambda progress: service.play_round(folder, progress))
