"""Reads `--context` once, into the frozen copy that every seat sees."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from chatroom.documents import MOST_BYTES, Unreadable, decode, read_bytes, sections
from chatroom.engine.context import Context, ContextFile
from chatroom.errors import BadInput
from chatroom.intake.walk import walk
from chatroom.masking import is_secret, mask

_SNIFF_BYTES = 8192


def gather(specs: Sequence[str]) -> Context:
    context = Context([])
    found: dict[str, tuple[str, bool]] = {}
    for spec in specs:
        for path, reason, named in _expand(spec):
            if reason:
                context.skipped[_display(path)] = reason
            else:
                found.setdefault(os.path.realpath(path) if path != "-" else path, (path, named))
    _refuse_if_huge([path for path, _ in found.values() if path != "-"], context)
    for path, named in found.values():
        name = _display(path)
        try:
            if name not in context.skipped or named:
                context.skipped.pop(name, None)
                add(context, name, _text(read_bytes(path), name))
        except Unreadable as error:
            if named:
                raise
            context.skipped[name] = error.cause
    if specs and not context.files:
        skipped = ", ".join(f"{name} ({reason})" for name, reason in list(context.skipped.items())[:5])
        raise BadInput(f"--context has nothing to read. Skipped: {skipped or 'nothing; the folder is empty'}.")
    return context


def add(context: Context, name: str, text: str) -> None:
    for file in _split_diff(name, text):
        if file.diff and is_secret(file.name):
            context.skipped[file.name] = "secret"
        elif not file.text.strip():
            context.skipped[file.name] = "empty"
        else:
            file.text, count = mask(file.text.rstrip("\n"))
            if count:
                context.masks[file.name] = count
            context.files.append(file)


def _display(path: str) -> str:
    """Relative inside the working folder; elsewhere without the user's home, which seats need not see."""
    if path == "-":
        return "stdin"
    absolute = os.path.abspath(path) + "/" * path.endswith("/")
    name = absolute.removeprefix(os.path.join(os.getcwd(), "")).replace(os.path.expanduser("~") + "/", "~/", 1)
    return name.encode(errors="replace").decode()


def _expand(spec: str) -> Iterator[tuple[str, str, bool]]:
    """Each path, the reason to skip it, and whether the user named it itself."""
    path = Path(os.path.expanduser(spec))
    if not spec.strip():
        raise BadInput("--context is empty; give a file, a folder, a glob or -.")
    if spec == "-":
        yield spec, "", True
    elif os.path.isdir(path):
        secret = is_secret(os.path.realpath(path) + "/")
        yield from ((os.path.join(path, name), "secret" if secret else reason, False) for name, reason in walk(path))
    elif os.path.exists(path):
        yield str(path), "secret" if is_secret(str(path)) or is_secret(os.path.realpath(path)) else "", True
    else:
        fixed = next((index for index, part in enumerate(path.parts) if re.search(r"[*?\[]", part)), None)
        if fixed is None or not os.path.isdir(base := Path(*path.parts[:fixed])):
            raise BadInput(f"--context {spec[:200]}: no such file or folder. To pass text, pipe it to --context -.")
        pattern = GitIgnoreSpec.from_lines(["/" + "/".join(path.parts[fixed:])])
        depth = float("inf") if "**" in spec else len(path.parts) - fixed
        matches = [(os.path.join(base, name), reason) for name, reason in walk(base, depth) if pattern.match_file(name)]
        if not matches:
            raise BadInput(f"--context {spec}: no file matches, apart from any that git ignores.")
        yield from ((name, "secret" if is_secret(name) else reason, False) for name, reason in matches)


def _refuse_if_huge(paths: list[str], context: Context) -> None:
    sizes = {path: os.path.getsize(path) for path in paths}
    for path in sizes if sum(sizes.values()) > MOST_BYTES else ():
        if sizes[path] > _SNIFF_BYTES and os.access(path, os.R_OK):
            with open(path, "rb") as file:
                start = file.read(_SNIFF_BYTES)
            # Images and archives would be skipped anyway, so they do not count against the limit.
            if b"\0" in start and not start.startswith((b"%PDF", b"\xff\xfe", b"\xfe\xff")):
                context.skipped[_display(path)], sizes[path] = "binary", 0
    if sum(sizes.values()) > MOST_BYTES:
        largest = sorted(sizes, key=lambda path: -sizes[path])[:3]
        named = ", ".join(f"{_display(path)} ({sizes[path] / 1e6:.1f} MB)" for path in largest)
        raise BadInput(f"The context is over the limit of {MOST_BYTES // 10**6} MB. The largest files: {named}.")


def _text(content: bytes, name: str) -> str:
    if content.startswith(b"%PDF") or name.lower().endswith((".pdf", ".epub")):
        return "\n".join(f"[{place}]\n{text}" for place, text in sections(content, name))
    return decode(content, name)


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
