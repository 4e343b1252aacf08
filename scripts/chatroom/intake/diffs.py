"""Cuts text into the diffs of single files and the prose between them, whichever tool wrote it.

unidiff rejects a whole diff for one merge, one spaced path or one miscounted hunk, and a secret file must be found
in those too. So files are told apart by their headers here, and unidiff is asked only whether hunks are complete.
"""

import re
from dataclasses import dataclass

from chatroom.intake.diff_headers import Header, read_header

_GIT_HEADER = (
    r"diff --(?:git|cc|combined) .+\n"
    r"(?:(?:index|mode|(?:old|new|new file|deleted file) mode|(?:dis)?similarity index|(?:rename|copy) (?:from|to))"
    r" .*\n)*"
    r"(?:--- .*\n\+\+\+ .*\n|Binary files .*\n|GIT binary patch\n(?:(?:literal|delta) \d+\n(?:\S+\n)*\n?)*)?"
)
_COMMAND = r"(?:diff .+\n|Index: .+\n=+\n)"
_UNIFIED_NAMES = r"--- .*\n\+\+\+ .*\n(?=@@)"
_CONTEXT_NAMES = r"\*\*\* .*\n--- .*\n(?=\*{15})"
_NORMAL_RANGE = r"(\d{1,9})(?:,(\d{1,9}))?([acd])(\d{1,9})(?:,(\d{1,9}))?\n"
_HEADER = re.compile(
    rf"^(?:{_GIT_HEADER}|{_COMMAND}?(?:{_UNIFIED_NAMES}|{_CONTEXT_NAMES})|diff .+\n(?={_NORMAL_RANGE})"
    r"|Binary files .+ differ\n)",
    re.M,
)
_HUNKS = re.compile(
    rf"@@.*\n(?:(?!{_UNIFIED_NAMES})(?:[-+ \\].*|@@.*|)\n)*"
    rf"|\*{{15}}.*\n(?:(?!{_CONTEXT_NAMES})(?:[-+! \\*].*|)\n)*"
    rf"|(?:{_NORMAL_RANGE}(?:[<>\\].*\n|---\n)+)+"
)


@dataclass
class FileDiff:
    header: Header
    hunks: str  # every line after the header that can belong to it

    def text(self) -> str:
        """The header and hunks, in the form that `engine.lines` can number."""
        if re.match(_NORMAL_RANGE, self.hunks):
            return self.header.text + _as_unified(self.hunks)
        return self.header.text + _without_signature(self.hunks)


def split(text: str) -> list[str | FileDiff]:
    """Prose and files by turns, starting and ending with prose, which may be empty."""
    if not text.endswith("\n"):
        text += "\n"
    parts: list[str | FileDiff] = []
    position = 0
    while header := _HEADER.search(text, position):
        found = _HUNKS.match(text, header.end())
        hunks = found[0] if found else ""
        parts.append(text[position : header.start()])
        parts.append(FileDiff(read_header(header[0], hunks), hunks))
        position = header.end() + len(hunks)
    parts.append(text[position:])
    return parts


def _without_signature(hunks: str) -> str:
    """A mail's signature starts with "-- ", and only the hunk's counts tell that from a removed line."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    body, dashes, rest = hunks.rstrip("\n").rpartition("\n--")
    if not dashes or rest.strip():
        return hunks
    try:
        PatchSet(f"--- old\n+++ new\n{body}\n", metadata_only=True)
    except UnidiffParseError:
        return hunks
    return body + "\n"


def _as_unified(hunks: str) -> str:
    """Plain `diff` writes "3,4c5", "<" and ">"."""
    lines = []
    for line in hunks.split("\n")[:-1]:
        if found := re.match(_NORMAL_RANGE, line + "\n"):
            old, old_last, action, new, new_last = found.groups()
            old_count = 0 if action == "a" else int(old_last or old) - int(old) + 1
            new_count = 0 if action == "d" else int(new_last or new) - int(new) + 1
            lines.append(f"@@ -{old},{old_count} +{new},{new_count} @@")
        elif line.startswith("<"):
            lines.append("-" + line[2:])
        elif line.startswith(">"):
            lines.append("+" + line[2:])
    return "\n".join(lines) + "\n"
