"""The user's material, as frozen with a debate."""

from msgspec import Struct

from chatroom.engine.stored import Stored


class ContextFile(Struct):
    name: str
    text: str
    diff: bool = False


class MappedFolder(Struct):
    """A folder too large to send. Seats get its map, and look up the rest."""

    name: str  # what its paths start with; empty for the working folder
    root: str
    map: str
    files: int
    tokens: int
    revision: str = ""  # the commit that look-ups read; empty for the files on disk
    exclude: list[str] = []
    leave_out: list[str] = []  # real paths that are never read or listed

    @property
    def prefix(self) -> str:
        return self.name.rstrip("/") + "/" if self.name else ""


class Context(Stored):
    files: list[ContextFile]
    skipped: dict[str, str] = {}  # the reason, by file
    masks: dict[str, int] = {}  # how many secrets were masked, by file
    folders: list[MappedFolder] = []


class Excerpt(Struct):
    """Lines of one file that a look-up returned."""

    path: str
    lines: dict[int, str]
