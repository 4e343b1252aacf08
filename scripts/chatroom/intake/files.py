"""Turns one of the user's files into what seats see: text, split if it is a diff, and masked."""

import re

from chatroom.documents import as_text
from chatroom.engine.context import Context, ContextFile
from chatroom.masking import is_secret, mask


def add_file(context: Context, name: str, content: bytes) -> None:
    """Adds the file, or the reason to skip it. Raises `Unreadable`."""
    for file in _split_diff(name, as_text(content, name)):
        if file.diff and is_secret(file.name):
            context.skipped[file.name] = "secret"
        elif not file.text.strip():
            context.skipped[file.name] = "empty"
        else:
            file.text, count = mask(file.text.rstrip("\n"))
            if count:
                context.masks[file.name] = count
            context.files.append(file)


def _split_diff(name: str, text: str) -> list[ContextFile]:
    """A diff becomes one entry per file, so that seats cite the real path and its new line numbers."""
    if name != "stdin" and not name.endswith((".diff", ".patch")) and not text.startswith("diff "):
        return [ContextFile(name, text)]
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    start = (
        r"^(?=diff --(?:git|cc) )" if re.search(r"(?m)^diff --(?:git|cc) ", text) else r"^(?=--- .*\n\+\+\+ .*\n@@ )"
    )
    preamble, *pieces = re.split(start, text, flags=re.M)
    files = [ContextFile(name, preamble)] if preamble.strip() or not pieces else []
    for piece in pieces:
        header = piece.partition("\n@@")[0]
        paths = re.findall(r'(?m)^(?:\+\+\+|---|rename to) "?(?:[ab]/)?([^\t\n"]+)', header)
        paths = [path for path in paths if path != "/dev/null"] or [header.split("\n")[0].rpartition(" b/")[2]]
        files.append(ContextFile(paths[-1].strip(), piece, diff=True))
    return files
