"""Reads the user's files as text. Each format's library is imported when it is first needed."""

from chatroom.documents.books import without_tags
from chatroom.documents.formats import as_text, is_packed, sections
from chatroom.documents.plain import MOST_BYTES, Unreadable, decode, read_bytes, read_text

__all__ = [
    "MOST_BYTES",
    "Unreadable",
    "as_text",
    "decode",
    "is_packed",
    "read_bytes",
    "read_text",
    "sections",
    "without_tags",
]
