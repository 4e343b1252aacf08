"""Keeps text from users and models as text, in a terminal, in Markdown and in a spreadsheet."""

import re

_CONTROL = re.compile(r"\x1b\[[\d;]{0,20}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Brackets can only make a link when "(" or ":" follows them.
_MARKUP = re.compile(r"[\\`*<|]|\](?=[(:])|(?<=\S)~|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{1,30};)|\$(?=\$)")
_BLOCK_START = re.compile(r"^(\d{0,9})((?<=\d)[.)](?= |$)|(?<!\d)(?:[#>=]|[-+](?![\w$])))")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(printable(text).split())
    return line if longest is None or len(line) <= longest else line[: longest - 1].rstrip() + "…"


def markdown(text: str) -> str:
    """One line that Markdown shows as written. Simple `code spans` stay, since nothing is active inside them."""
    pieces = re.split(r"((?<![`\\])`(?:[^`|<\\\]]|\](?![(:])){1,200}`(?!`))", one_line(text))
    escaped = "".join(piece if index % 2 else _MARKUP.sub(r"\\\g<0>", piece) for index, piece in enumerate(pieces))
    return _BLOCK_START.sub(r"\1\\\2", escaped)


def cell(text: str) -> str:
    line = one_line(text)
    return "'" + line if line.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else line


def dollars(amount: float | None, unknown: str = "unknown") -> str:
    return unknown if amount is None else f"${amount:.3f}" if 0 < amount < 0.1 else f"${amount:.2f}"
