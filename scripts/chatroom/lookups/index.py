"""One SQLite FTS5 index over memory and the library.

The files on the shelves are the truth. The index catches up with them before each search, so it can be deleted.
"""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from chatroom.engine.catalog import CJK
from chatroom.engine.records import Document, Hit
from chatroom.engine.stages.look_up import HITS_PER_SOURCE
from chatroom.files import private_folder, read
from chatroom.store import Store

_SCHEMA = """
CREATE TABLE IF NOT EXISTS indexed (shelf, name, first, last, PRIMARY KEY (shelf, name));
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    words, shelf UNINDEXED, owner UNINDEXED, title UNINDEXED, address UNINDEXED, text UNINDEXED,
    tokenize = 'porter unicode61 remove_diacritics 2');
"""
# They are in nearly every passage, so they cost time and say nothing.
_COMMON = re.compile(r"an?|and|are|a[st]|b[ey]|do|for|how|i[nst]|o[fnr]|our|should|that|the|to|we|what|with|de|el|la")


def _path(store: Store, shelf: str, name: str) -> Path:
    return store.root / (f"debates/{name}/memory.json" if shelf == "memory" else f"library/{name}.json")


def names(store: Store, shelf: str) -> list[str]:
    return store.ids() if shelf == "memory" else sorted(path.stem for path in store.root.glob("library/[!.]*.json"))


def has_any(store: Store, shelf: str) -> bool:
    return any(_path(store, shelf, name).exists() for name in names(store, shelf))


def _spaced(text: str) -> str:
    """Chinese has no spaces, so each character is indexed as a word, and searched for in pairs."""
    return text if text.isascii() else re.sub(f"([{CJK}])", r" \1 ", text)


def _expression(query: str) -> str:
    terms = [word for word in re.findall(rf"[^\W_{CJK}]+", query.lower()) if not _COMMON.fullmatch(word)]
    for run in re.findall(f"[{CJK}]+", query):
        terms += [" ".join(run[start : start + 2]) for start in range(max(len(run) - 1, 1))]
    # A longer word also finds those that start with it, as "postgres" does PostgreSQL.
    return " OR ".join(f'"{term}"*' if len(term) > 4 else f'"{term}"' for term in list(dict.fromkeys(terms))[:40])


def _catch_up(database: sqlite3.Connection, store: Store, shelf: str) -> None:
    database.executescript(_SCHEMA)
    with database:
        database.execute("BEGIN IMMEDIATE")
        known = {
            row[0]: row[1:]
            for row in database.execute("SELECT name, first, last FROM indexed WHERE shelf = ?", [shelf])
        }
        present = names(store, shelf)
        for name in known.keys() - set(present):
            database.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", known[name])
            database.execute("DELETE FROM indexed WHERE shelf = ? AND name = ?", [shelf, name])
        last = database.execute("SELECT coalesce(max(last), 0) FROM indexed").fetchone()[0]
        for name in present:
            if name not in known and (path := _path(store, shelf, name)).exists():
                document = read(path, Document)
                rows = [
                    (
                        number,
                        _spaced(f"{document.title} {each.text}"),
                        shelf,
                        each.owner,
                        document.title,
                        each.place,
                        each.text,
                    )
                    for number, each in enumerate(document.passages, last + 1)
                ]
                columns = "rowid, words, shelf, owner, title, address, text"
                database.executemany(f"INSERT INTO passages ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
                database.execute("INSERT INTO indexed VALUES (?, ?, ?, ?)", [shelf, name, last + 1, last + len(rows)])
                last += len(rows)


def search(store: Store, shelf: str, query: str, owner: str = "", limit: int = HITS_PER_SOURCE) -> list[Hit]:
    path = private_folder(store.root / "index") / "search.sqlite"

    def attempt() -> list[Hit]:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            _catch_up(database, store, shelf)
            rows = database.execute(
                "SELECT title, address, text FROM passages WHERE passages MATCH ? AND shelf = ? AND owner IN ('', ?) "
                "ORDER BY rank LIMIT ?",
                [_expression(query) or '""', shelf, owner, limit],
            )
            return [Hit(*row) for row in rows]

    try:
        return attempt()
    except sqlite3.DatabaseError:
        path.unlink(missing_ok=True)
        return attempt()
