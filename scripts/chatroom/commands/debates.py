"""Commands that create a debate or play one."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from chatroom import service
from chatroom.commands import gate, guards, hosting
from chatroom.commands.output import ending, show, show_followup
from chatroom.documents import read_text
from chatroom.engine.state import State
from chatroom.errors import BadInput, ChatroomError
from chatroom.intake.request import Request
from chatroom.store import Folder, Store
from chatroom.views import dry_run
from chatroom.views.chat import chat
from chatroom.views.progress import Progress, RetryNotes, TerminalProgress, standing
from chatroom.views.text import printable


def request_from(args: Namespace, **more: Any) -> Request:
    given = {field.name: getattr(args, field.name) for field in fields(Request) if hasattr(args, field.name)}
    return Request(**given | more)


def debate(args: Namespace) -> int:
    if args.mode and service.is_review(args.mode):
        return review(args)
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
    return _begin(args, plan)


def review(args: Namespace) -> int:
    target = args.target if args.command == "review" else args.question
    focus = read_text(args.focus_file) if args.focus_file else args.focus
    mode = getattr(args, "mode", None) or "review"
    request = request_from(args, question="", target=target, focus=focus, mode=mode, hosted=args.command == "start")
    guards.refuse_unread_input([target, args.focus_file], "- as the target")
    return _begin(args, service.plan(Store(args.dir), request))


def reopen(args: Namespace) -> int:
    debate_id, fact = guards.id_and_text(args.text, args.fact_file, 'reopen ID "we now need 30-day replay"')
    plan = service.plan_reopening(Store(args.dir).find(debate_id), fact, request_from(args, hosted=args.host))
    guards.refuse_unread_input([args.fact_file, *args.context], "--context -")
    return _begin(args, plan)


def _begin(args: Namespace, plan: service.Plan) -> int:
    if args.dry_run:
        _dry_run(args, plan)
        return 0
    gate.check_options(args, plan.debate.config)
    folder = service.begin(plan, TerminalProgress())
    if plan.debate.config.hosted:
        hosting.show_step(args, folder)
    elif args.command == "init":
        show(args, chat(service.read(folder)), folder.id)
    else:
        _play(args, folder, lambda progress: service.run(folder, progress))
    return gate.apply(args, folder)


def _dry_run(args: Namespace, plan: service.Plan) -> None:
    show(args, dry_run.document(plan.debate, plan.estimate), dry_run.text(plan.debate, plan.estimate, plan.material))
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


def resume(args: Namespace) -> int:
    folder, request = Store(args.dir).find(args.id), request_from(args)
    close = args.command == "synthesize"
    before = service.read(folder)
    gate.check_options(args, before.config)
    if before.done and before.due and not before.due[0].model.hosted:  # only a follow-up is left
        state = service.resume(folder, request, RetryNotes())
        show_followup(args, state, service.deliver(folder, state))
        return 0
    _play(args, folder, lambda progress: service.resume(folder, request, progress, close))
    return gate.apply(args, folder)


def one_round(args: Namespace) -> None:
    folder = Store(args.dir).find(args.id)
    _play(args, folder, lambda progress: service.play_round(folder, progress))
