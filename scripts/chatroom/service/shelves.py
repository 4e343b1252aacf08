"""What debates draw on: the personas and the library."""

from pathlib import Path

from chatroom.engine import catalog
from chatroom.engine.records import Document, Hit, Seat
from chatroom.store import Store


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
