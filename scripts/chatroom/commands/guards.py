"""Slips that would otherwise start a paid debate, or start one without its material."""

import difflib
import io
import os
import re
import select
import stat
import sys
from collections.abc import Iterable

from chatroom.errors import BadInput

PIPE_SECONDS = 1.0  # for a slow command to begin writing; an idle pipe costs no more than this

# What people type when they mean a command.
_MEANT = {
    "ls": "list",
    "history": "list",
    "log": "list",
    "diff": "review",
    "show": "status",
    "report": "status",
    "open": "status",
    "continue": "resume",
    "cancel": "stop",
}


def is_one_word(text: str) -> bool:
    """Such as a command, an id or a path. A question mark, or a script without spaces, makes it a question."""
    return bool(re.fullmatch(r"[!->@-~\u00c0-\u024f]+", text.strip()))


def refuse_one_word(word: str, commands: Iterable[str], is_sure: bool) -> None:
    """`is_sure` means that the user named the debate command, so that only a likely slip is refused."""
    if not is_one_word(word):
        return
    close = difflib.get_close_matches(word.lower(), list(commands), 1, 0.7)
    meant = _MEANT.get(word.lower()) or next(iter(close), "")
    if re.match(r"[a-z]+_\d{4}", word):
        meant = f"status {word}"
    if word in ("test", "bench"):
        raise BadInput(f"`{word}` needs ./run.sh in a checkout.")
    if meant or not is_sure:
        hint = f"Did you mean `{meant}`?" if meant else "Put a whole question in quotes."
        raise BadInput(f"`{word}` is not a question. {hint} To debate that one word, end it with a question mark.")


def id_and_text(words: list[str], file: str | None, example: str) -> tuple[str | None, str]:
    """Reads `[ID] TEXT`. One word alone is far more likely a mistyped id than something to pay for."""
    from chatroom.documents import read_text

    given = [*words, read_text(file)] if file else words
    if len(given) not in (1, 2) or (len(given) == 1 and not file and is_one_word(given[0])):
        raise BadInput(f"Give a debate and one text in quotes, as in: {example}. `list` shows the ids.")
    return given[0] if len(given) == 2 else None, given[-1]


def refuse_unread_input(paths: Iterable[str | None], remedy: str) -> None:
    """Raises if something was piped in that none of these paths asks for."""
    if {"-", "/dev/stdin", "/dev/fd/0"} & set(paths):
        return
    try:
        descriptor = sys.stdin.fileno()
        mode = os.fstat(descriptor).st_mode
    except (OSError, AttributeError, io.UnsupportedOperation):
        return
    if not (stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or stat.S_ISSOCK(mode)):
        return
    if not select.select([descriptor], [], [], 0 if stat.S_ISSOCK(mode) else PIPE_SECONDS)[0]:
        if stat.S_ISFIFO(mode):
            print(f"Standard input is an open pipe, which is not read. To wait for it, add {remedy}", file=sys.stderr)
    elif _bytes_waiting(descriptor):
        raise BadInput(f"Something was piped in. To use it, add {remedy}; to leave it out, add </dev/null.")


def _bytes_waiting(descriptor: int) -> int:
    import fcntl
    import termios

    return int.from_bytes(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), sys.byteorder, signed=True)
