"""Turns one of the user's files into what seats see: text, split if it is a diff, and masked."""

import re
from pathlib import PurePath

from chatroom.documents import Unreadable, as_text, decode, is_packed
from chatroom.engine.context import Context, ContextFile
from chatroom.intake.diffs import FileDiff, split
from chatroom.masking import is_secret, mask

_WITHHELD = "[withheld: a secret file]"
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_COMMIT = r"(?:commit|From) [0-9a-f]{7,64}\b"
_LOG_OPENING = re.compile(rf"{_COMMIT}|[0-9a-f]{{7,64}} |tag \S+\nTagger: |# HG changeset|Only in .+: ")
_SAVED_OUTPUT_SUFFIXES = ("", ".txt", ".log", ".out", ".eml", ".mbox")


def add_file(context: Context, name: str, content: bytes) -> None:
    """Adds the file, or the reason to skip it. Raises `Unreadable`."""
    if parts := _diff_in(name, content):
        _add_diff(context, name, parts)
    else:
        add_document(context, name, as_text(content, name))


def is_diff(name: str, content: bytes) -> bool:
    return bool(_diff_in(name, content))


def _diff_in(name: str, content: bytes) -> list[str | FileDiff]:
    if is_packed(content, name):
        return []
    # The files in one diff may differ in encoding, so it is cut up before it is decoded.
    parts = _cut(content.decode("utf-8-sig", "surrogateescape"))
    if len(parts) == 1:
        parts = _cut(decode(content, name))  # PowerShell saves a diff as UTF-16
    return parts if _is_whole_diff(parts, name) else []


def _cut(text: str) -> list[str | FileDiff]:
    plain = re.sub(r"\r{1,2}\n", "\n", _COLOUR.sub("", text))
    if "\n" not in plain.rstrip():  # saved with the old Mac line ends
        return split(plain.replace("\r", "\n"))
    return split(plain.replace("\r", " "))  # to git, a lone carriage return ends no line


def _is_whole_diff(parts: list[str | FileDiff], name: str) -> bool:
    """As opposed to a document or a program that quotes one."""
    if len(parts) == 1:
        return False
    prose = [part for part in parts if isinstance(part, str)]
    opening = prose[0].lstrip()
    if "\0" in opening:  # an archive or a program with a diff inside
        return False
    suffix = PurePath(name).suffix.lower()
    if not opening or _LOG_OPENING.match(opening) or suffix in (".diff", ".patch"):
        return True
    return suffix in _SAVED_OUTPUT_SUFFIXES and not re.search(r"(?m)^(?:```|~~~|#+ )", "".join(prose))


def _add_diff(context: Context, name: str, parts: list[str | FileDiff]) -> None:
    """One entry for each file, so that seats cite its real path and lines. Commit messages keep the diff's name."""
    prose = ""
    texts: dict[str, str] = {}
    after_secret = False
    for part in parts:
        if isinstance(part, str):
            prose += _from_next_commit(part) if after_secret else part
            continue
        path, action = part.header.path, part.header.action
        after_secret = _touches_secret(part)
        if after_secret:
            context.skipped[path] = f"secret, {action} by the diff and withheld"
        elif part.header.binary:
            context.skipped[path] = f"binary, {action} by the diff"
        else:
            texts[path] = texts.get(path, "") + _legible(part.text(), path)
    if prose.strip():
        add_document(context, name, _legible(prose, name))
    for path, text in texts.items():
        _add_masked(context, ContextFile(path, text, diff=True))


def _touches_secret(file: FileDiff) -> bool:
    return any(map(is_secret, file.header.spellings))


def _from_next_commit(prose: str) -> str:
    """In a word diff or a rewrapped mail, a hunk's lines look like prose."""
    found = re.search(rf"(?m)^(?:{_COMMIT}|Only in )", prose)
    return prose[found.start() :] if found else ""


def _legible(text: str, name: str) -> str:
    content = text.encode(errors="surrogateescape")
    if name.endswith(".ipynb"):
        content = re.sub(rb'("image/\w+": ")[\w+/=\\]{100,}', rb"\1...", content)
    try:
        return decode(content, name)
    except Unreadable:
        # One doubtful letter should not hide a change from review, so it is marked as unknown.
        return content.decode(errors="replace").replace("\0", "\ufffd")


def add_document(context: Context, name: str, text: str) -> None:
    """Adds the text whole, apart from any secret file's diff that it quotes."""
    if not text.strip():
        context.skipped[name] = "empty"
        return
    lines = text.split("\n")
    margins = re.findall(r"(?m)^([ \t>|]*)(?:\+\+\+ |diff -|\*{15}$)", _COLOUR.sub("", text))
    for margin in dict.fromkeys(margins):
        for path in _withhold_quoted_secrets(lines, margin):
            context.skipped.setdefault(path, f"secret, quoted in {name} and withheld")
    _add_masked(context, ContextFile(name, "\n".join(lines)))


def _withhold_quoted_secrets(lines: list[str], margin: str) -> list[str]:
    """Blanks the secret files' hunks that stand behind this margin, keeping the line numbers. Gives their paths."""
    paths = []
    position = 0
    for part in split("\n".join(_behind(margin, _COLOUR.sub("", line)) for line in lines)):
        if isinstance(part, str):
            position += part.count("\n")
            continue
        start = position + part.header.text.count("\n")
        position = start + part.hunks.count("\n")
        if _touches_secret(part) and part.hunks:
            lines[start:position] = [margin + _WITHHELD] + [""] * (position - start - 1)
            paths.append(part.header.path)
    return paths


def _behind(margin: str, line: str) -> str:
    if line.startswith(margin) or line == margin.rstrip() or not line:
        return line[len(margin) :]
    return "outside the quotation"


def _add_masked(context: Context, file: ContextFile) -> None:
    file.text, count = mask(file.text.rstrip("\n"), file.name)
    if count:
        context.masks[file.name] = context.masks.get(file.name, 0) + count
    context.files.append(file)
