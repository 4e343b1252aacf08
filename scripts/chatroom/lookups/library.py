"""The user's books and talks, kept as passages that can be cited."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from chatroom.documents import MOST_BYTES, read_bytes, sections
from chatroom.engine.records import Document, Passage
from chatroom.engine.stages.look_up import LONGEST_PASSAGE
from chatroom.errors import BadInput
from chatroom.files import as_json, private_folder, read, write
from chatroom.lookups import index
from chatroom.masking import is_secret, mask
from chatroom.store import Store


def _passages(text: str) -> Iterator[str]:
    """Pieces that fit a prompt, ending with a sentence where there is one."""
    text, start = " ".join(mask(text)[0].split()), 0
    while start < len(text):
        piece = text[start : start + LONGEST_PASSAGE]
        if start + len(piece) < len(text):
            ends = (piece.rfind(mark, LONGEST_PASSAGE // 2) for mark in (". ", "。", " "))
            piece = piece[: next((end + 1 for end in ends if end > 0), None)]
        yield piece.strip()
        start += len(piece)


def document(path: Path) -> Document:
    if is_secret(str(path)):
        raise BadInput(f"{path} looks like a secret file, so it stays out of the library.")
    found = sections(read_bytes(path, 10 * MOST_BYTES), str(path))
    passages = [
        Passage(place or f"passage {number}", piece)
        for place, text in found
        for number, piece in enumerate(_passages(text), 1)
    ]
    return Document(path.name, passages)


def add(store: Store, book: Document) -> str:
    """The id ends in a digest of the content, so that adding a file twice changes nothing."""
    content = as_json(book)
    slug = re.sub(r"\W+", "-", Path(book.title).stem.lower()).strip("-")[:50]
    name = f"{slug}-{hashlib.sha256(content).hexdigest()[:6]}"
    write(private_folder(store.root / "library") / f"{name}.json", content)
    return name


def contents(store: Store) -> dict[str, Document]:
    return {name: read(store.root / "library" / f"{name}.json", Document) for name in index.names(store, "library")}


def remove(store: Store, wanted: str) -> str:
    matches = [
        name for name, book in contents(store).items() if Path(wanted).name == book.title or name.startswith(wanted)
    ]
    if len(matches) != 1:
        raise BadInput(f"{wanted!r} fits {len(matches)} library entries. Use an id from `library list`.")
    (store.root / "library" / f"{matches[0]}.json").unlink()
    return matches[0]
