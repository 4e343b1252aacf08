"""`models`, `personas` and `library`."""

from argparse import Namespace

from chatroom import service
from chatroom.commands.output import show
from chatroom.errors import BadInput
from chatroom.store import Store
from chatroom.views.text import one_line


def models(args: Namespace) -> None:
    found = sorted(service.models(), key=lambda each: not each.ready)
    lines = [f"{each.name:<22} {'ready' if each.ready else 'not ready':<10} {one_line(each.needs)}" for each in found]
    show(args, found, "\n".join(line.rstrip() for line in lines))


def personas(args: Namespace) -> None:
    seats = service.personas()
    lines = []
    for seat in seats:
        assert seat.persona
        strongest = sorted(seat.persona.bridges.items(), key=lambda weight: -weight[1])[:2]
        weights = ", ".join(f"{name} {value:g}" for name, value in strongest)
        lines += [f"{seat.group:<8} {seat.role} ({weights})", f"{'':<8} {seat.framing}"]
    show(args, seats, "\n".join(lines))


def library(args: Namespace) -> None:
    store = Store(args.dir)
    if args.action != "list" and not args.items:
        raise BadInput(f"`library {args.action}` needs {'words' if args.action == 'search' else 'a file or an entry'}.")
    if args.action == "add":
        added = service.add_books(store, args.items)
        show(args, {"added": added}, "\n".join(f"Added {name}" for name in added))
    elif args.action == "remove":
        removed = service.remove_books(store, args.items)
        show(args, {"removed": removed}, "\n".join(f"Removed {name}" for name in removed))
    elif args.action == "search":
        hits = service.search_books(store, " ".join(args.items))
        show(args, hits, "\n\n".join(f"{hit.title}, {hit.address}\n{hit.text}" for hit in hits) or "Nothing found.")
    else:
        books = service.books(store)
        entries = [{"id": name, "title": book.title, "passages": len(book.passages)} for name, book in books.items()]
        lines = [one_line("{id}: {title}, {passages} passages".format(**entry)) for entry in entries]
        show(args, entries, "\n".join(lines) or "The library is empty.")
