"""Commands that create a debate or play one."""

import sys
from argparse import Namespace
from dataclasses import fields

from chatroom import backends
from chatroom.commands import hosting
from chatroom.commands.output import ending, show, warn
from chatroom.documents import read_text
from chatroom.engine import cost, moderator
from chatroom.engine.records import Change
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate
from chatroom.errors import BadInput, ChatroomError
from chatroom.intake.admission import admit, check_affordable, check_window, notices
from chatroom.intake.reopening import child_of
from chatroom.intake.request import DEFAULT_BUDGET, Request, check_budget, check_range, prepare
from chatroom.runner import control, relay, steps
from chatroom.store import Folder, Store
from chatroom.views.chat import chat
from chatroom.views.progress import TerminalProgress, standing
from chatroom.views.publish import publish_chat
from chatroom.views.text import dollars, one_line


def request_from(args: Namespace, question: str) -> Request:
    given = {field.name: getattr(args, field.name) for field in fields(Request) if hasattr(args, field.name)}
    given["question"] = question
    return Request(**given)


def debate(args: Namespace) -> None:
    if args.question and args.question_file:
        raise BadInput("Give the question as an argument or with --question-file, not both.")
    if args.question_file == "-" and "-" in args.context:
        raise BadInput("Standard input can carry the question or the context, not both.")
    request = request_from(args, read_text(args.question_file) if args.question_file else args.question or "")
    request.argue, request.hosted = args.command == "argue", args.command == "start"
    request.personas = list(filter(None, (args.persona_a, args.persona_b, *args.personas)))
    request.parts = {
        part: getattr(args, part) for part in ("questioner", "defender", "advocate") if getattr(args, part)
    }
    request.can_ask_user = not request.hosted and sys.stdin.isatty() and sys.stderr.isatty()
    store = Store(args.dir)
    _begin(args, store, prepare(request, store), request)


def reopen(args: Namespace) -> None:
    words = [*args.words, read_text(args.fact_file)] if args.fact_file else args.words
    store = Store(args.dir)
    if len(words) not in (1, 2) or (
        len(words) == 1 and any(words[0] and each.startswith(words[0]) for each in store.ids())
    ):
        raise BadInput('Give a debate and one fact in quotes: reopen ID "we now need 30-day replay".')
    check_range("--rounds", args.rounds)
    check_budget(args.budget)
    child = child_of(replay(store.find(words[0] if len(words) == 2 else None).load()), words[-1])
    config = child.config
    if args.model or (args.host and not config.hosted):
        config.models = backends.resolve(args.model, args.host)
    config.budget = None if config.hosted else args.budget or config.budget or DEFAULT_BUDGET
    config.rounds = args.rounds or config.rounds
    config.min_rounds = min(config.min_rounds, config.rounds)
    config.can_ask_user = False
    _begin(args, store, child, None)


def _begin(args: Namespace, store: Store, prepared: Debate, request: Request | None) -> None:
    if args.dry_run:
        return _dry_run(args, prepared)
    admit(prepared)
    for line in notices(prepared, request):
        warn(line)
    if prepared.config.hosted:
        return hosting.show_steps(args, steps.start(store, prepared))
    folder = store.create(prepared)
    if args.command == "init":
        state = replay(prepared)
        publish_chat(folder, state)
        return show(args, chat(state), folder.id)
    with folder.running():
        return _play(args, folder)


def _dry_run(args: Namespace, prepared: Debate) -> None:
    config, context, estimate = prepared.config, prepared.context, cost.estimate(prepared)
    seats = [
        {"name": seat.name, "role": seat.role, "model": moderator.model_of(seat, config).name}
        for seat in moderator.seating(config, None)
    ]
    files = {file.name: cost.tokens(file.text) for file in context.files}
    usd = round(estimate.priced_usd, 4) if estimate.all_priced else None
    lines = [
        f"{config.mode.name}, up to {config.rounds} rounds: {one_line(config.question, 200)}",
        "Seats" + (" (the moderator may pick others):" if config.candidates else ":"),
        *(f"  {seat['name']}, {seat['role']} ({seat['model']})" for seat in seats),
        f"Files that would be sent: {len(files)}, with {sum(context.masks.values())} key-shaped strings masked",
        *(f"  {one_line(name)} (about {tokens:,} tokens)" for name, tokens in files.items()),
        *(f"  skipped {one_line(name)}: {reason}" for name, reason in context.skipped.items()),
        f"Research: {', '.join(config.research) or 'none'}",
        f"If every round is played: about {estimate.calls} calls",
        f"Estimated cost: {dollars(usd, 'unknown, so no cap applies')}",
    ]
    document = {"seats": seats, "files": files, "skipped": context.skipped, "masked": sum(context.masks.values())}
    show(
        args, document | {"research": config.research, "calls": estimate.calls, "estimated_usd": usd}, "\n".join(lines)
    )
    try:
        check_window(prepared, estimate)
        check_affordable(prepared, estimate)
    except BadInput as refusal:
        refusal.shown = True
        raise


def _play(args: Namespace, folder: Folder, last_round: int | None = None) -> None:
    from chatroom.runner.live import run

    try:
        state, pause = run(folder, TerminalProgress(), last_round), None
    except ChatroomError as error:
        state, pause = replay(folder.load()), error
    if state.played or args.json:
        show(
            args, chat(state), ending(folder, state) if state.synthesis or (pause and state.played) else standing(state)
        )
    if pause and not (args.command == "synthesize" and state.synthesis):
        pause.shown = True
        raise pause


def _pick_up(args: Namespace, close: bool) -> None:
    folder = Store(args.dir).find(args.id)
    check_budget(args.budget)
    loaded = folder.load()
    hosted = loaded.config.hosted
    change = Change(args.budget)
    if not replay(loaded).done:
        if args.model:
            change.models = loaded.config.models = backends.resolve(args.model, hosted)
            check_window(loaded, cost.estimate(loaded))
        backends.check(loaded.config.models)
    with folder.running():
        if change != Change():
            folder.change(change)
        control.pick_up(folder, close)
        if not hosted:
            return _play(args, folder)
    relay.release_all(folder)
    return hosting.show_steps(args, folder)


def resume(args: Namespace) -> None:
    _pick_up(args, close=False)


def synthesize(args: Namespace) -> None:
    _pick_up(args, close=True)


def one_round(args: Namespace) -> None:
    folder = Store(args.dir).find(args.id)
    config = folder.load().config
    if config.hosted:
        raise BadInput(f"{folder.id} is run by a host. Use `next` and `submit`.")
    backends.check(config.models)
    with folder.running():
        _play(args, folder, len(control.pick_up(folder).played) + 1)
