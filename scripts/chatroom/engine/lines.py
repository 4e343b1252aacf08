"""The line numbers of a context file: the ones that seats see, and that citations are checked against."""

import re
from collections.abc import Iterator

from chatroom.engine.context import ContextFile


def numbered(file: ContextFile) -> Iterator[tuple[int | None, str]]:
    """A diff carries the numbers of the new file, so its headers and removed lines have none."""
    number = None if file.diff else 1
    for line in file.text.split("\n"):
        if file.diff and (hunk := re.match(r"@@+ [-\d, ]+\+(\d{1,9})", line)):
            number = int(hunk[1])
            yield None, line
        elif number is None or (file.diff and line.startswith(("-", "\\"))):
            yield None, line
        else:
            yield number, line
            number += 1


def shown(file: ContextFile) -> str:
    return "\n".join(f"{number}|{line}" if number and line else line for number, line in numbered(file))
