"""Keeps text from users and models as text, in a terminal and in a spreadsheet."""

import re

_CONTROL = re.compile(r"\x1b\[[\d;]{0,20}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: str, longest: int | None = None) -> str:
    """If it has to be shortened, it is cut between words where there are any."""
    line = " ".join(printable(text).split())
    if longest is None or len(line) <= longest:
        return line
    last_space = line.rfind(" ", longest // 2, longest)
    return line[: last_space if last_space > 0 else longest - 1] + "…"


def cell(text: str) -> str:
    line = one_line(text)
    return "'" + line if line.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else line


def dollars(amount: float | None, unknown: str = "unknown") -> str:
    if amount is None:
        return unknown
    return f"${amount:.3f}" if 0 < amount < 0.1 else f"${amount:.2f}"
