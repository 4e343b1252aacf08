"""Chooses the reader for a file, and words its failures."""

from collections.abc import Callable, Iterator
from pathlib import PurePath

from chatroom.documents import books, office
from chatroom.documents.books import Section
from chatroom.documents.plain import Unreadable, decode
from chatroom.errors import BadInput

Reader = Callable[[bytes, str], Iterator[Section]]

_PACKED: dict[str, Reader] = {
    ".pdf": books.pages,
    ".epub": books.chapters,
    ".docx": office.paragraphs,
    ".xlsx": office.sheets,
    ".xlsm": office.sheets,
    ".xls": office.sheets,
    ".ods": office.sheets,
    ".ipynb": office.cells,
}
_SUBTITLES: dict[str, Reader] = {".vtt": books.minutes, ".srt": books.minutes}


def is_packed(content: bytes, name: str) -> bool:
    """Whether the file's text must be drawn out of a format. The start of its content is enough."""
    return _suffix(content, name) in _PACKED


def as_text(content: bytes, name: str) -> str:
    """Any supported file as text."""
    if not is_packed(content, name):
        return decode(content, name)
    parts = []
    for place, text in _read(_PACKED[_suffix(content, name)], content, name):
        if place:
            parts.append(f"[{place}]")
        parts.append(text)
    return "\n".join(parts)


def sections(content: bytes, name: str) -> list[Section]:
    """A book or a talk, cut where a citation can point."""
    readers = _PACKED | _SUBTITLES
    return _read(readers.get(_suffix(content, name), books.headings), content, name)


def _suffix(content: bytes, name: str) -> str:
    """A pipe or a download may have no suffix, so the content has the first say."""
    if content.startswith(b"%PDF-"):
        return ".pdf"
    suffix = PurePath(name).suffix.lower()
    if not suffix and content.startswith(b"PK\x03\x04"):
        if b"word/document.xml" in content:
            return ".docx"
        if b"xl/workbook.xml" in content:
            return ".xlsx"
    return suffix


def _read(reader: Reader, content: bytes, name: str) -> list[Section]:
    if not content:
        raise Unreadable(name, "empty")
    try:
        found = list(reader(content, name))
    except BadInput:
        raise
    except Exception as error:  # each format's library has its own exception types
        raise Unreadable(name, f"damaged or password-protected ({type(error).__name__}: {error})") from error
    if not any(text.strip() for _, text in found):
        raise Unreadable(name, "has no text (a scan needs OCR first)" if reader is books.pages else "has no text")
    return found
