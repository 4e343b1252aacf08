"""What debates draw on: the models, the personas and the library."""

from pathlib import Path
from typing import TYPE_CHECKING

from chatroom.engine import catalog
from chatroom.engine.records import Document, Hit, Seat
from chatroom.store import Store

if TYPE_CHECKING:
    from chatroom.backends.base import Availability


def models() -> list["Availability"]:
    from chatroom import backends

    return backends.survey()


def personas() -> list[Seat]:
    from chatroom.intake.personas import persona_seat

    return [persona_seat(name) for name in catalog.names("personas")]


def books(store: Store) -> dict[str, Document]:
    from chatroom.lookups import library

    return library.contents(store)


def add_books(store: Store, paths: list[str]) -> list[str]:
    from chatroom.lookups import library

    documents = [library.document(Path(path)) for path in paths]  # all are read first, so a bad file adds nothing
    added = [library.add(store, document) for document in documents]
    search_books(store, "")  # indexes them now, rather than in the middle of a debate
    return added


def remove_books(store: Store, names: list[str]) -> list[str]:
    from chatroom.lookups import library

    removed = [library.remove(store, name) for name in names]
    search_books(store, "")
    return removed


def search_books(store: Store, words: str) -> list[Hit]:
    from chatroom.lookups import index

    return index.search(store, "library", words)
