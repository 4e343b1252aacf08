"""Answers `read`. The query only ever picks from the listing: no path is built from it."""

import difflib
import posixpath
import re
from collections import Counter
from dataclasses import dataclass

from chatroom.documents import Unreadable
from chatroom.engine.context import Excerpt
from chatroom.repository.contents import contents, masked, text_of
from chatroom.repository.found import Found, note, shortened
from chatroom.repository.listing import Listing

MOST_LINES = 200
MOST_BYTES = 9_000
_LONGEST_LINE = 2_000
_LINE_NUMBER_BYTES = 6
_BEFORE_A_LINE, _AFTER_A_LINE = 20, 80
_MOST_FOLDER_BYTES = 3_000
_MOST_SUGGESTIONS = 6

_QUOTES = re.compile(r"""[`"“”‘’]|^'|'$|'(?=:)""")
# Such as `:3-9`, `#L3-L9`, ` (lines 3 to 9)` or `:3`, at the end or before a remark.
_RANGE = re.compile(
    r"(?:: ?L?|#L?|,? \(?lines? | (?=\d+-))(?P<first>\d{1,9})(?::\d+$)?"
    r"(?: ?(?P<dash>[-–—,]|\.\.|to) ?(?:L?(?P<last>\d{1,9})|end)?)?(?=[).;]*$|\)?\s[^:]*$)",
    re.IGNORECASE,
)


@dataclass
class _Request:
    path: str
    first: int = 1
    last: int | None = None


def read_in(listings: dict[str, Listing], query: str) -> Found:
    """`listings` are keyed by what their paths start with."""
    files = {}
    for prefix, listing in listings.items():
        for path in listing.files:
            files[prefix + path] = listing, path
    request = _Request(query) if query in files else _parse(query)
    paths = [request.path]
    if request.path not in files:
        if reason := _refusal(listings, request.path):
            return Found([], note("refused", path=request.path, reason=reason))
        if folder := _folder(request.path, list(files)):
            return folder
        paths = _by_tail(request.path, list(files))
    if len(paths) == 1:
        request.path = paths[0]
        return _read_file(*files[request.path], request)
    if paths:
        return Found([], note("ambiguous", path=request.path, paths=paths[:_MOST_SUGGESTIONS], count=len(paths)))
    return Found([], note("missing", path=request.path, paths=_nearest(request.path, list(files))))


def _parse(query: str) -> _Request:
    text = _QUOTES.sub("", query)
    numbers = _RANGE.search(text)
    path = text[: numbers.start()] if numbers else text
    path = path.strip().replace("\\", "/").removeprefix("./")
    if not numbers:
        return _Request(path)
    first = int(numbers["first"])
    if numbers["last"]:
        first, last = sorted((first, int(numbers["last"])))
        return _Request(path, max(1, first), max(1, last))
    if numbers["dash"]:
        return _Request(path, max(1, first))
    return _Request(path, max(1, first - _BEFORE_A_LINE), first + _AFTER_A_LINE)


def _refusal(listings: dict[str, Listing], path: str) -> str:
    parts = path.split("/")
    under_a_name = any(prefix and f"{path}/".startswith(prefix) for prefix in listings)
    if ".." in parts or ".git" in parts or (path.startswith(("/", "~/")) and not under_a_name):
        return "outside"
    for prefix, listing in listings.items():
        inner = path.removeprefix(prefix).split("/")
        for length in range(1, len(inner) + 1):
            start = "/".join(inner[:length])
            if reason := listing.skipped.get(start) or listing.skipped.get(start + "/"):
                return reason
    return ""


def _by_tail(text: str, paths: list[str]) -> list[str]:
    """The files whose paths end in the text, or else in its first word: a remark or a symbol may follow the path."""
    for tail in (text, re.split(r"[\s:#]", text)[0].rstrip(".,;")):
        if tail in paths:
            return [tail]
        if matches := [path for path in paths if path.endswith("/" + tail)]:
            return matches
    return []


def _folder(text: str, paths: list[str]) -> Found | None:
    start = text.rstrip("/*") + "/"
    if start in ("/", "./"):
        start = ""
    inside = [path for path in paths if path.startswith(start)]
    if not inside:
        tail = "/" + start
        folders = {path[: path.index(tail) + len(tail)] for path in paths if tail in path}
        if len(folders) != 1:
            return None
        (start,) = folders
        inside = [path for path in paths if path.startswith(start)]
    children: Counter[str] = Counter()
    for path in inside:
        name, slash, _ = path.removeprefix(start).partition("/")
        children[name + slash] += 1
    shown = []
    room = _MOST_FOLDER_BYTES
    for name in sorted(children, key=lambda name: not name.endswith("/")):
        room -= len(name.encode()) + 8
        if room > 0:
            shown.append((name, children[name]))
    return Found([], note("folder", path=start or "./", children=shown, more=len(children) - len(shown)))


def _nearest(text: str, paths: list[str]) -> list[str]:
    """Files with a name like this one, those in a like folder first."""
    wanted = text.lower().rstrip("/")
    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(path.rpartition("/")[2].lower(), []).append(path)
    name = posixpath.basename(wanted)[:60]
    # Comparing with every name of a large folder is slow, and a slip seldom changes the first letter.
    names = [each for each in by_name if each[:1] == name[:1]][:5_000]
    candidates = []
    for close in difflib.get_close_matches(name, names, n=_MOST_SUGGESTIONS, cutoff=0.7):
        candidates += by_name[close][:100]
    candidates.sort(key=lambda path: -difflib.SequenceMatcher(None, wanted, path.lower()).ratio())
    if folder := posixpath.dirname(text):
        candidates += [path for path in paths if folder + "/" in path][:_MOST_SUGGESTIONS]
    return list(dict.fromkeys(candidates))[:_MOST_SUGGESTIONS]


def _read_file(listing: Listing, path: str, request: _Request) -> Found:
    content = dict(contents(listing, [path])).get(path)
    if content is None:
        return Found([], note("unreadable", path=request.path, cause=""))
    try:
        text = masked(text_of(content, path), path)
    except Unreadable as error:
        return Found([], note("unreadable", path=request.path, cause=error.cause))
    lines = text.split("\n") if text else []
    if request.first > len(lines):
        return Found([], note("past the end", path=request.path, total=len(lines)))
    return _excerpt(lines, request)


def _excerpt(lines: list[str], request: _Request) -> Found:
    last = min(request.last or len(lines), len(lines))
    shown = {}
    room = MOST_BYTES
    for number in range(request.first, last + 1)[:MOST_LINES]:
        line = shortened(lines[number - 1], _LONGEST_LINE)
        room -= len(line.encode()) + _LINE_NUMBER_BYTES
        if room < 0:
            break
        shown[number] = line
    cut = [number for number, line in shown.items() if line != lines[number - 1]]
    remark = note("read", path=request.path, reached=max(shown), last=last, total=len(lines), cut=cut)
    return Found([Excerpt(request.path, shown)], remark)
