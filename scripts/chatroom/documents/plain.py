"""Bytes from a file, and text from bytes: the one place where an encoding is chosen."""

import os
import re
import sys
from pathlib import Path

from chatroom.errors import BadInput

MOST_BYTES = 20_000_000

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ALPHABETS = ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "iso8859-2", "koi8-r"]
_EAST_ASIAN = ["gb18030", "big5", "cp949", "cp932", "euc-jp"]
_LEAST_CONFIDENCE = 0.35
# Unaccented letters raise these guesses' scores, whatever encoding the rest is in. So they need more than
# statistics: valid Unicode, or a declaration in the file.
_LEAST_WESTERN_CONFIDENCE = 0.75


class Unreadable(BadInput):
    def __init__(self, name: object, cause: str) -> None:
        super().__init__(f"{name}: {cause}.")
        self.cause = cause


def read_bytes(path: Path | str, limit: int = MOST_BYTES) -> bytes:
    """A file, or standard input for "-"."""
    try:
        if path == "-":
            content = sys.stdin.buffer.read(limit + 1)
        else:
            with open(os.path.expanduser(path), "rb") as file:
                content = file.read(limit + 1)
    except OSError as error:
        raise Unreadable(path, (error.strerror or "unreadable").lower()) from error
    if len(content) > limit:
        raise Unreadable("standard input" if path == "-" else path, f"larger than the limit of {limit // 10**6} MB")
    return content


def decode(content: bytes, name: object) -> str:
    """A doubtful guess is refused, since garbled text would pass unnoticed."""
    import chardet

    guess = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_UNICODE + _ALPHABETS + _EAST_ASIAN)
    western = guess["language"] == "en" or guess["encoding"] == "Windows-1252"
    least = _LEAST_WESTERN_CONFIDENCE if western else _LEAST_CONFIDENCE
    try:
        text = content.decode(guess["encoding"] or "utf-8")
    except UnicodeError as error:
        raise Unreadable(name, _why_not_text(guess["mime_type"] or "")) from error
    if "\0" in text:
        raise Unreadable(name, "binary, or text with NUL characters in it")
    if guess["confidence"] < least and not text.isascii():
        raise Unreadable(name, _why_not_text(guess["mime_type"] or ""))
    return re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip("\ufeff"))


def _why_not_text(mime_type: str) -> str:
    family, _, kind = mime_type.partition("/")
    if family == "text":
        return "not UTF-8, and its encoding is uncertain (save it as UTF-8; in Excel, as CSV UTF-8)"
    if family == "image":
        return f"binary, a picture ({kind.upper()}), and agents read only text"
    if family in ("audio", "video"):
        return f"binary, a recording ({kind.upper()}); give its transcript instead"
    if kind in ("", "octet-stream"):
        return "binary"
    return f"binary ({mime_type})"


def read_text(path: Path | str) -> str:
    return decode(read_bytes(path), path)
