"""Reads the header of one file's diff: the file's real name, and what happens to it."""

import re
from dataclasses import dataclass

_NO_FILE = "/dev/null"
_WORD = r'"(?:\\.|[^"\\])*"|\S+'


@dataclass
class Header:
    text: str
    path: str
    spellings: list[str]  # every name that either side goes by
    action: str  # "added", "changed", "deleted", "renamed from a.py" or "copied from a.py"
    binary: bool


def read_header(text: str, hunks: str) -> Header:
    old, new = _sides(text)
    path = _without_prefix(old, new)
    action = _action(text, hunks)
    spellings = [old, new, path]
    if moved := re.search(r"(?m)^(rename|copy) from (.+)\n\1 to (.+)", text):
        source, path = _unquoted(moved[2]), _unquoted(moved[3])
        action = f"renamed from {source}" if moved[1] == "rename" else f"copied from {source}"
        spellings = [source, path]
    binary = bool(re.search(r"(?m)^(?:Binary files |GIT binary patch)", text))
    return Header(text, path, spellings, action, binary)


def _sides(text: str) -> tuple[str, str]:
    """The old and the new name, with any prefixes."""
    first_line = text.partition("\n")[0]
    named = re.search(r"(?m)^(?:---|\*\*\*) ([^\t\n]*).*\n(?:\+\+\+|---) ([^\t\n]*)", text)
    if merged := re.match(r"diff --(?:cc|combined) (.+)", first_line):
        old = new = merged[1]
    elif first_line.startswith("diff --git ") and (not named or _NO_FILE in named.groups()):
        old, new = _halves(first_line.removeprefix("diff --git ").rstrip(), " ")
    elif named:
        old, new = _undated(named[1]), _undated(named[2])
    elif first_line.startswith("Binary files "):
        old, new = _halves(first_line.removeprefix("Binary files ").removesuffix(" differ"), " and ")
    else:
        old, new = ["", *re.findall(_WORD, first_line)][-2:]
    return _unquoted(old), _unquoted(new)


def _halves(pair: str, separator: str) -> tuple[str, str]:
    """A name may hold the separator, but then it does so on both sides."""
    words = pair.split(separator)
    middle = len(words) // 2
    return separator.join(words[:middle]), separator.join(words[middle:])


def _undated(name: str) -> str:
    """Copying from a terminal turns the tab before the date into spaces."""
    return re.sub(r" (?:\d{4}-\d\d-\d\d \d\d:.*|\((?:revision \d+|working copy)\))$", "", name).strip()


def _unquoted(name: str) -> str:
    """Git puts an unusual name in quotes, and writes its bytes as C escapes."""
    raw = name.encode(errors="surrogateescape")
    if re.fullmatch(r'"(?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})*"', name):
        raw = raw[1:-1].decode("unicode_escape").encode("latin-1")
    return re.sub(r"[\x00-\x1f]", "?", raw.decode(errors="replace"))


def _without_prefix(old: str, new: str) -> str:
    """What both names end with, so that a/ and b/, i/ and w/, or two compared folders fall away."""
    shared: list[str] = []
    for old_part, new_part in zip(reversed(old.split("/")), reversed(new.split("/")), strict=False):
        if old_part != new_part:
            break
        shared.insert(0, new_part)
    if shared:
        return "/".join(shared).removeprefix("./")
    if new == _NO_FILE:
        return old.removeprefix("a/")
    return new.removeprefix("b/")


def _action(text: str, hunks: str) -> str:
    if re.search(r"(?m)^(?:new file mode |--- /dev/null)", text):
        return "added"
    if re.search(r"(?m)^(?:deleted file mode |\+\+\+ /dev/null)", text):
        return "deleted"
    if not text.startswith("diff --git "):  # `diff -N` names a missing file as if it were there, and empty
        if hunks.startswith("@@ -0,0 "):
            return "added"
        if re.match(r"@@ \S+ \+0,0 ", hunks):
            return "deleted"
    return "changed"
