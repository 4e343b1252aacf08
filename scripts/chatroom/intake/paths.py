"""What the words given to `--context` and `--exclude` stand for, and how their paths are shown."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from chatroom.errors import BadInput
from chatroom.repository.listing import Listing, glob_matcher, list_folder, printable

_WILDCARD = re.compile(r"[*?\[]")


def display(path: str) -> str:
    """Relative inside the working folder; elsewhere without the user's home, which seats need not see."""
    if path == "-":
        return "stdin"
    absolute = os.path.abspath(path)
    if path.endswith("/"):
        absolute = os.path.join(absolute, "")
    name = absolute.removeprefix(os.path.join(os.getcwd(), ""))
    home = os.path.expanduser("~") + "/"
    if name.startswith(home):
        name = "~/" + name.removeprefix(home)
    return printable(name)


def short_name(folder: str, taken: Sequence[str]) -> str:
    """What a mapped folder's paths start with. One from elsewhere goes by its last part, as seats must retype it."""
    shown = display(folder + "/")
    if not shown.startswith(("/", "~/")):
        return shown.rstrip("/")
    last_part = name = printable(Path(folder).resolve().name) or "root"
    number = 1
    while name in taken or os.path.lexists(name):
        number += 1
        name = f"{last_part}-{number}"
    return name


def excludes_within(folder: str, exclude: Sequence[str]) -> list[str]:
    """A glob may be written from the folder, or from where the user stands: `tests/` or `repo/tests/`."""
    starts = (os.path.join(os.path.abspath(folder), ""), os.path.join(os.path.relpath(folder), ""))
    globs = []
    for glob in exclude:
        negation = "!" if glob.startswith("!") else ""
        path = os.path.expanduser(glob.removeprefix("!"))
        globs.append(glob)
        for start in (*starts, "./" + starts[1]):
            if path.startswith(start):
                globs.append(f"{negation}/{path.removeprefix(start) or '*'}")
    return globs


def list_glob(glob: str, exclude: Sequence[str], leave_out: Sequence[str]) -> tuple[str, Listing]:
    """The folder where a glob starts, and those of its files that match."""
    parts = list(Path(glob).parts)
    folder = Path()
    # A folder that exists is meant as written, even one called `[id]`.
    while len(parts) > 1 and os.path.isdir(folder / parts[0]):
        folder /= parts.pop(0)
    if not parts or not _WILDCARD.search(parts[0]):
        raise BadInput(f"--context {glob[:200]}: no such file or folder. To pass text, pipe it to --context -.")
    pattern = "/" + "/".join(parts)
    matcher = glob_matcher([pattern, pattern.replace("[", r"\[").replace("]", r"\]")])
    depth = None if "**" in pattern else len(parts)
    listing = list_folder(folder, excludes_within(str(folder), exclude), leave_out, depth=depth)
    listing.files = {path: size for path, size in listing.files.items() if matcher.match_file(path)}
    listing.skipped = {path: reason for path, reason in listing.skipped.items() if matcher.match_file(path)}
    if not listing.files and not listing.skipped:
        raise BadInput(f"--context {glob[:200]}: no file matches, apart from any that git ignores.")
    return str(folder), listing
