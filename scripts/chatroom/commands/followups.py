"""`say`, `ask` and `write`."""

from argparse import Namespace
from collections.abc import Callable

from chatroom import service
from chatroom.commands import guards, hosting
from chatroom.commands.debates import request_from
from chatroom.commands.output import show, show_followup
from chatroom.intake.request import Request
from chatroom.store import Folder, Store
from chatroom.views.progress import RetryNotes


def say(args: Namespace) -> None:
    debate_id, text = guards.id_and_text(args.text, args.text_file, 'say ID "assume ten times the load"')
    folder = Store(args.dir).find(debate_id)
    number = service.say(folder, text)
    show(args, {"id": folder.id, "round": number}, f"The seats of {folder.id} will read that from round {number}.")


def ask(args: Namespace) -> None:
    debate_id, question = guards.id_and_text(args.text, args.question_file, 'ask ID "What would it cost?"')
    guards.refuse_unread_input([args.question_file], "--question-file -")
    folder = Store(args.dir).find(debate_id)
    _carry_out(args, folder, question, lambda request: service.ask(folder, request, RetryNotes(), args.seat))


def write(args: Namespace) -> None:
    folder = Store(args.dir).find(args.id)
    _carry_out(
        args, folder, "", lambda request: service.write_document(folder, args.kind, request, RetryNotes(), args.out)
    )


def _carry_out(args: Namespace, folder: Folder, question: str, call: Callable[[Request], str | None]) -> None:
    """A debate that a host ran is carried on by a host too, unless a model is named."""
    is_hosted = args.host or (service.read(folder).config.hosted and not args.model)
    answer = call(request_from(args, question=question, hosted=is_hosted))
    if answer is None:
        hosting.show_step(args, folder)
    else:
        show_followup(args, service.read(folder), answer)
