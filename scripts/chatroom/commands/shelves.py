"""`personas` and `library`."""

from argparse import Namespace
from pathlib import Path

from chatroom.commands.output import show
from chatroom.engine import catalog
from chatroom.errors import BadInput
from chatroom.intake.personas import persona_seat
from chatroom.lookups import index
from chatroom.lookups import library as books
from chatroom.store import Store
from chatroom.views.text import one_line


def personas(args: Namespace) -> None:
    seats = [persona_seat(name) for name in catalog.names("personas")]
    lines = []
    for seat in seats:
        assert seat.persona
        weights = sorted(seat.persona.bridges.items(), key=lambda weight: -weight[1])[:2]
        lines.append(f"{seat.group:<8} {seat.role} ({', '.join(f'{name} {value:g}' for name, value in weights)})")
        lines.append(f"{'':<8} {seat.framing}")
    show(args, seats, "\n".join(lines))


def library(args: Namespace) -> None:
    store = Store(args.dir)
    if args.action != "list" and not args.items:
        raise BadInput(f"`library {args.action}` needs {'words' if args.action == 'search' else 'a file or an entry'}.")
    if args.action == "add":
        documents = [
            books.document(Path(item)) for item in args.items
        ]  # all are read first, so a bad file adds nothing
        added = [books.add(store, document) for document in documents]
        index.search(store, "library", "")  # indexes them now, rather than in the middle of a debate
        show(args, {"added": added}, "\n".join(f"Added {name}" for name in added))
    elif args.action == "remove":
        removed = [books.remove(store, item) for item in args.items]
        index.search(store, "library", "")
        show(args, {"removed": removed}, "\n".join(f"Removed {name}" for name in removed))
    elif args.action == "search":
        hits = index.search(store, "library", " ".join(args.items))
        show(args, hits, "\n\n".join(f"{hit.title}, {hit.address}\n{hit.text}" for hit in hits) or "Nothing found.")
    else:
        entries = [
            {"id": name, "title": book.title, "passages": len(book.passages)}
            for name, book in books.contents(store).items()
        ]
        lines = [one_line("{id}: {title}, {passages} passages".format(**entry)) for entry in entries]
        show(args, entries, "\n".join(lines) or "The library is empty.")
