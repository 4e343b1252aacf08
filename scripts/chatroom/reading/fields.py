"""Splits a reply into its labelled fields, and a list into its items, keeping the text as written."""

import json
import re
import textwrap
from dataclasses import dataclass
from functools import cache

from chatroom.engine.catalog import data, languages
from chatroom.engine.mode import Field

_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*$")
_THINKING = "think|thinking|thought"
# Some chat templates open the tag themselves, so that the reply has only its end.
_LEADING_THOUGHT = re.compile(
    rf"\s*<({_THINKING})>.*?(?:</\1>|\Z)|(?:(?!```|<(?:{_THINKING})>).)*?\n</(?:{_THINKING})>", re.S
)
_LABEL_DECORATION = re.compile(r"^[\s#*_`+•-]*(?:\d{1,2}[.)])?|[(（].*[)）]|[*_`#]+(?!\w)|^\W+")
_ANOTHER_SPEAKER = re.compile(r"\W{0,8}(?:Agent [A-T]\b(?: ?\([^)]{1,60}\))?\W{0,4}(?::|$)|turn id=)")
_LIST_MARKER = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:\s+|$)")

Labelled = list[tuple[Field, str]]  # each field with its text, in the order written


def without_thinking(text: str) -> str:
    """Only thinking that opens the reply counts, so that a reply may mention the tag."""
    start = 0
    while thought := _LEADING_THOUGHT.match(text, start):
        start = thought.end()
    return text[start:]


def split_fields(text: str, form: tuple[Field, ...]) -> Labelled:
    lines = text.split("\n")
    fences = [index for index, line in enumerate(lines) if _FENCE.match(line)]
    fields = _from_json(text, form) or _from_lines(lines, form)
    if not fields and len(fences) > 1:
        # With no field outside it, the outermost fence is wrapping and not a quotation.
        inside = lines[fences[0] + 1 : fences[-1]]
        fields = _from_json("\n".join(inside), form) or _from_lines(inside, form)
    needed = [field for field in form if not field.optional]
    if not fields and len(needed) == 1 and text:
        return [(needed[0], text)]  # with one field, its label adds nothing
    return fields


@cache
def _spellings(form: tuple[Field, ...]) -> dict[str, Field]:
    spellings = {}
    for field in form:
        for language in languages().values():
            for spelling in language["labels"].get(field.label, []):
                spellings[spelling.casefold()] = field
    return spellings | {field.label.casefold(): field for field in form}


def _field_named(name: str, form: tuple[Field, ...]) -> Field | None:
    words = _LABEL_DECORATION.sub("", name).replace("_", " ").replace("-", " ").strip("* #0123456789").split()
    return _spellings(form).get(" ".join(words).casefold())


def _from_json(text: str, form: tuple[Field, ...]) -> Labelled:
    try:
        document = json.loads(text) if text.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        return []
    pairs = []
    for name, value in document.items():
        holds_records = isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
        pairs += [pair for item in value for pair in item.items()] if holds_records else [(name, value)]
    fields = []
    for name, value in pairs:
        if field := _field_named(name[:80], form):
            fields.append((field, _json_as_text(value).encode(errors="replace").decode()))
    return fields


def _json_as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join("- " + _json_as_text(item).replace("\n", "\n  ") for item in value)
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_json_as_text(item)}" for name, item in value.items())
    return "" if value is None else str(value)


@dataclass
class _Line:
    text: str
    is_own: bool  # neither quoted nor code
    field: Field | None = None  # the one whose label opens it
    value: str = ""
    in_capitals: bool = False

    @property
    def opens_long_text(self) -> bool:
        return self.field is not None and self.field.kind == "markdown"

    @property
    def heading_level(self) -> int:
        return len(self.text) - len(self.text.lstrip("#"))


def _scanned(lines: list[str], form: tuple[Field, ...], stray_fence: int = -1) -> list[_Line]:
    """A fence that is never closed would hide every later field, so it is passed over."""
    scanned = []
    fence, opened_at = "", -1
    for index, text in enumerate(lines):
        line = _Line(text, is_own=not fence and not text.lstrip().startswith(">"))
        if line.is_own and not _FENCE.match(text):
            name, *value = re.split("[:：]", text, maxsplit=1)
            line.field = _field_named(name, form) if len(name) <= 80 else None
            line.value = _after_label(name, "".join(value))
            line.in_capitals = name.partition("(")[0].isupper()
        marker = _FENCE.match(line.value if line.field else text)
        if marker and marker[1].startswith(fence) and index != stray_fence:
            fence, opened_at = "" if fence else marker[1], index
        scanned.append(line)
    if fence and stray_fence < 0:
        return _scanned(lines, form, opened_at)
    return scanned


def _is_inside(line: _Line, opener: _Line | None) -> bool:
    """Whether a line such as "Risks:" is the model's own heading, within a long text."""
    if not opener or not opener.opens_long_text or line.in_capitals:
        return False
    is_deeper = line.heading_level == 0 or line.heading_level > opener.heading_level
    return opener.in_capitals or (opener.heading_level > 0 and is_deeper)


def _after_label(name: str, value: str) -> str:
    """Drops the end of the emphasis that the label opened."""
    for mark in ("**", "__"):
        if name.count(mark) == 1:
            value = value.replace(mark, "", 1)
    return value.strip()


def _from_lines(lines: list[str], form: tuple[Field, ...]) -> Labelled:
    scanned = _scanned(lines, form)
    in_capitals = {line.field for line in scanned if line.in_capitals}
    found: list[tuple[Field, list[str]]] = []
    closed: set[Field] = set()
    current: list[str] = []
    opener = None
    for line in scanned:
        is_outranked = line.field in in_capitals and not line.in_capitals
        in_long_text = opener is not None and opener.opens_long_text
        if line.field and not is_outranked and not _is_inside(line, opener):
            current, opener = [line.value], line
            if line.field.each or line.field not in closed:
                found.append((line.field, current))
        elif line.is_own and not in_long_text and _has_other_label(line.text):
            current = []  # a field that was not asked for is no part of the one before it
        else:
            if _ANOTHER_SPEAKER.match(line.text):
                # What follows may be in another seat's name, so it replaces nothing.
                closed = {field for field, _ in found}
            current.append(line.text)
    return [(field, "\n".join(text).strip("\n")) for field, text in found]


def _has_other_label(line: str) -> bool:
    return line.lstrip("*# ").partition(":")[0].rstrip("*") in _every_label()


@cache
def _every_label() -> set[str]:
    return {field["label"] for form in data("forms").values() for field in form["fields"]}


def list_items(text: str) -> list[str]:
    """The top-level items of a Markdown list. Without a list, each line is an item."""
    from markdown_it import MarkdownIt

    source = re.sub(r"(?m)^([ \t]*)(?:•|\d{1,2}、)[ \t]*", r"\1- ", textwrap.dedent(text))
    lines = source.split("\n")
    items: list[str] = []
    for token in MarkdownIt("commonmark").enable("table").disable("inline").parse(source):
        if not token.map:
            continue
        written = lines[token.map[0] : token.map[1]]
        if token.type == "list_item_open" and token.level == 1:
            items.append(_without_marker(written))
        elif token.level > 0 or token.type in ("bullet_list_open", "ordered_list_open", "hr"):
            continue
        elif token.type == "paragraph_open":
            items += [line.strip() for line in written]
        elif items:
            items[-1] += "\n\n" + "\n".join(written)
        else:
            items.append("\n".join(written))
    return items


def _without_marker(lines: list[str]) -> str:
    marker = _LIST_MARKER.match(lines[0])
    first = lines[0][marker.end() :] if marker else lines[0]
    return "\n".join([first, textwrap.dedent("\n".join(lines[1:]))]).strip()
