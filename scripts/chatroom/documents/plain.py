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
_ENCODINGS = _UNICODE + _ALPHABETS + _EAST_ASIAN
# chardet's scores are low even when it is right, so what counts is its lead over a guess that gives other text.
_LEAST_CONFIDENCE = 0.03
_LEAST_LEAD = 1.4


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

    # Plain ASCII fits every encoding, and would drown out the few lines that tell them apart or declare one.
    telling = b"".join(line for line in content.splitlines(True) if not line.isascii() or b"coding" in line)
    sample = content if b"\0" in content or content.isascii() else telling
    best, *others = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=len(sample) or 1, include_encodings=_ENCODINGS
    )
    try:
        text = content.decode(best["encoding"] or "utf-8")
    except UnicodeError as error:
        raise Unreadable(name, _why_not_text(best["mime_type"] or "")) from error
    if "\0" in text:
        raise Unreadable(name, "binary, or text with NUL characters in it")
    rivals = [each["encoding"] for each in others if each["confidence"] * _LEAST_LEAD > best["confidence"]]
    is_doubtful = any(content.decode(rival or "utf-8", "replace") != text for rival in rivals)
    if not text.isascii() and (is_doubtful or _is_damaged_utf8(content) or best["confidence"] < _LEAST_CONFIDENCE):
        raise Unreadable(name, _why_not_text(best["mime_type"] or ""))
    return re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip("\ufeff"))


def _is_damaged_utf8(content: bytes) -> bool:
    """A stray byte makes UTF-8 look like some other encoding, which would garble every letter in it."""
    text = content.decode(errors="surrogateescape")
    strays = len(re.findall("[\udc80-\udcff]", text)) if "\0" not in text else 0
    return 0 < strays <= min(2, len(re.findall("[^\0-\x7f]", text)) - strays)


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
