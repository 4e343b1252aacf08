"""What a seat may ask of the mapped folders. A query is model text, and a bad one gets a note, not an exception."""

import threading
from collections.abc import Callable, Sequence

from chatroom.engine.context import MappedFolder
from chatroom.errors import BadInput
from chatroom.repository.found import Found, note
from chatroom.repository.listing import Listing, printable
from chatroom.repository.reach import listing_of
from chatroom.repository.reading import read_in
from chatroom.repository.searching import search_in

__all__ = ["Found", "read", "search"]

_LONGEST_QUERY = 500
# Searches side by side fight over the interpreter: all of them are slower, and run into their time limit.
_one_search_at_a_time = threading.Lock()


def read(folders: Sequence[MappedFolder], query: str) -> Found:
    """`PATH` or `PATH:FROM-TO`."""
    return _look_up(read_in, folders, query)


def search(folders: Sequence[MappedFolder], query: str) -> Found:
    """Literal text, in files and in their names. Case matters only if the text has a capital."""
    with _one_search_at_a_time:
        return _look_up(search_in, folders, query)


def _look_up(answer: Callable[[dict[str, Listing], str], Found], folders: Sequence[MappedFolder], query: str) -> Found:
    query = query.strip().partition("\n")[0][:_LONGEST_QUERY].strip()
    query = "\t".join(map(printable, query.split("\t")))
    if not query:
        return Found([], note("empty"))
    try:
        return answer({folder.prefix: listing_of(folder) for folder in folders}, query)
    except BadInput:
        # The cause would show the seat where the folder is on this machine.
        return Found([], note("unavailable"))
