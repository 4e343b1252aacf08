"""The text being searched for secrets."""

from enum import Enum, auto

MASK = "[masked]"

Span = tuple[int, int]

# Looking back no further than this keeps the search linear on a very long line.
_LOOK_BACK = 120


class Syntax(Enum):
    """What a value without quotes means."""

    CODE = auto()  # an expression
    CONFIGURATION = auto()  # a literal
    UNKNOWN = auto()  # either, or prose


class Source:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text
        self.syntax = syntax
        # Searching a lower-case copy is far quicker than re.IGNORECASE. Going through ASCII keeps the offsets.
        self.lowered = text.encode("ascii", "replace").lower().decode()

    def line_before(self, position: int) -> str:
        return self.text[max(0, position - _LOOK_BACK) : position].rpartition("\n")[2]
