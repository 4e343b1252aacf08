"""The answer to a look-up."""

from dataclasses import dataclass

from chatroom.engine.context import Excerpt
from chatroom.engine.templates import render


@dataclass
class Found:
    excerpts: list[Excerpt]
    note: str = ""  # for the seat: a refusal, a miss, or what was cut


def note(about: str, **values: object) -> str:
    return " ".join(render("found.j2", about=about, **values).split())


def shortened(line: str, most_bytes: int, around: int = 0) -> str:
    """The part of a long line near the character at `around`, with an ellipsis at each cut."""
    if len(line.encode()) <= most_bytes:
        return line
    start = max(0, around - most_bytes // 5)
    part = line[start:].encode()[:most_bytes].decode(errors="ignore")
    if start + len(part) < len(line):
        part += "…"
    if start:
        part = "…" + part
    return part
