"""What must not leave the machine: secret files, and secrets in any other text."""

import re

from chatroom.masking import assignments, idioms, manifests, shapes
from chatroom.masking.paths import is_secret, syntax_of
from chatroom.masking.source import MASK, Source, Span

__all__ = ["MASK", "is_secret", "mask"]

_MOST_PASSES = 3
_NEXT_LINE = re.compile(r"(\n[-+]?+[ \t]*+)[^\r\n]+")


def mask(text: str, name: str = "") -> tuple[str, int]:
    """The masked text, with its line numbers unchanged, and how many secrets were masked. `name` is the file's path."""
    syntax = syntax_of(name)
    total = 0
    # A mask changes what stands near the next value on its line, so look again after any change.
    for _ in range(_MOST_PASSES):
        text, count = _mask_once(Source(text, syntax))
        if not count:
            break
        total += count
    return text, total


def _mask_once(source: Source) -> tuple[str, int]:
    text = source.text
    found: list[Span] = []
    for finder in (shapes, idioms, assignments, manifests):
        found.extend(finder.find(source))
    secrets = _merged(found)

    pieces = []
    copied = 0
    for start, end in secrets:
        pieces.append(text[copied:start])
        pieces.append(_hidden(text[start:end]))
        copied = end
    pieces.append(text[copied:])
    return "".join(pieces), len(secrets)


def _merged(spans: list[Span]) -> list[Span]:
    """In order, and with a secret that several rules found counted once."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            earlier_start, earlier_end = merged.pop()
            merged.append((earlier_start, max(earlier_end, end)))
        else:
            merged.append((start, end))
    return merged


def _hidden(secret: str) -> str:
    """One mask a line. Each line keeps its indentation and diff marker, so a hunk can still be numbered."""
    first_line = secret.partition("\n")[0].removesuffix("\r")
    return MASK + _NEXT_LINE.sub(rf"\1{MASK}", secret[len(first_line) :])
