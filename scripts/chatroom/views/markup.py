"""Puts outside text into Markdown. Lists, tables and code survive; raw HTML and images do nothing."""

import re
import textwrap
from collections.abc import Callable
from functools import cache
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

from chatroom.views.text import one_line, printable

# Brackets can only make a link when "(" or ":" follows them.
_ANY_MARKUP = re.compile(r"[\\`*<|]|\](?=[(:])|(?<=\S)~|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{1,30};)|\$(?=\$)")
_BLOCK_START = re.compile(r"^(\d{0,9})((?<=\d)[.)](?= |$)|(?<!\d)(?:[#>=]|[-+](?![\w$])))")
_ACTIVE = re.compile(r"(\\.)|(<(?=[A-Za-z/!?])|(?<=!)\[|\](?=:)|`)")
_CODE_SPAN = re.compile(r"((?<![`\\])(`{1,5})(?!`)[^\n]{1,1000}?(?<!`)\2(?!`))")
_CODE_LIKE = re.compile(r"[A-Za-z0-9]\*{1,2}[A-Za-z0-9]|__[a-z]{1,40}__(?=[.(]\w)")
_TOP_HEADING = re.compile(r"(?m)^ {0,3}#{1,2}(?= )")

Decorate = Callable[[str], str]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table")


def plain(text: str) -> str:
    """One line that Markdown shows exactly as written."""
    return _BLOCK_START.sub(r"\1\\\2", _ANY_MARKUP.sub(r"\\\g<0>", one_line(text)))


def code(text: str) -> str:
    ticks = _ticks_around(text, 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{one_line(text) or ' '}{padding}{ticks}"


def block(text: str, decorate: Decorate = str) -> str:
    """`decorate` is applied to whatever is not code."""
    return _checked(text, decorate, lambda inert: inert)


def quoted(text: str, decorate: Decorate = str) -> str:
    """As a quotation, with each line kept on its own."""

    def with_breaks(prose: str) -> str:
        return re.sub(r"(?<=\S)\n(?=\S)", "  \n", decorate(prose))

    return _checked(text, with_breaks, lambda inert: textwrap.indent(inert, "> ", lambda line: True))


def line(text: str, decorate: Decorate = str) -> str:
    """To go on inside a list item or a sentence. Text of several blocks is indented to stay in the item."""
    first, _, rest = printable(text).strip().partition("\n")
    if first.startswith(("```", "~~~", "|")):
        first, rest = "", text

    def in_item(inert: str) -> str:
        return textwrap.indent(f"\n{inert}\n", "  ") + "\n  "

    opening = _BLOCK_START.sub(r"\1\\\2", _inert_prose(first, decorate))
    if not _is_inert(f"x {opening}"):
        opening = plain(first)
    return opening + (_checked(rest, decorate, in_item, lead="- x") if rest.strip() else "")


def _checked(text: str, decorate: Decorate, place: Decorate, lead: str = "") -> str:
    """The parser has the last word: text that is still active where it is to stand is shown as code."""
    text = printable(text).strip("\n")
    placed = place(_inert(text, decorate))
    if _is_inert(lead + placed) and not _runs_on(lead + placed):
        return placed
    ticks = _ticks_around(text, 3)
    return place(f"{ticks}\n{text}\n{ticks}")


def _ticks_around(text: str, fewest: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(fewest, longest + 1)


def _inert(text: str, decorate: Decorate) -> str:
    lines = text.split("\n")
    is_code = [False] * len(lines)
    for token in _parser().parse(text + "\n"):  # so that an open fence's last line is counted too
        if token.map and token.type in ("fence", "code_block"):
            first, end = token.map
            is_code[first:end] = [True] * (end - first)
            if token.level == 0 and token.markup and token.content.count("\n") + 2 > end - first and end == len(lines):
                lines.append(token.markup)  # an open fence would swallow the rest of the report
                is_code.append(True)
    pieces = []
    for in_code, run in groupby(zip(is_code, lines, strict=False), key=lambda pair: pair[0]):
        piece = "\n".join(text for _, text in run)
        # The model's headings go below the report's own, so that they cannot pass for them.
        pieces.append(piece if in_code else _TOP_HEADING.sub("###", _inert_prose(piece, decorate)))
    return "\n".join(pieces)


def _inert_prose(text: str, decorate: Decorate) -> str:
    loses_code = _loses_code_like_marks(text)
    parts = _CODE_SPAN.split(text)
    pieces = []
    for prose, span in zip(parts[::3], [*parts[1::3], ""], strict=True):
        prose = _ACTIVE.sub(lambda found: found[1] or "\\" + found[2], prose)
        if loses_code:
            prose = _CODE_LIKE.sub(lambda found: re.sub(r"[*_]", r"\\\g<0>", found[0]), prose)
        pieces += [decorate(prose), span]
    return "".join(pieces)


def _loses_code_like_marks(text: str) -> bool:
    """Whether Markdown would take `2**10` or `__init__.py` for emphasis."""
    if not _CODE_LIKE.search(text):
        return False
    shown = "".join(token.content for token in _flattened(text) if token.type != "inline")
    return any(found not in shown for found in _CODE_LIKE.findall(text))


def _flattened(text: str) -> list[Token]:
    tokens = _parser().parse(text)
    return tokens + [child for token in tokens for child in token.children or []]


def _runs_on(text: str) -> bool:
    """Whether a fence that it leaves open would swallow what follows."""
    return _parser().parse(f"{text}\n\nNext")[-1].type == "fence"


def _is_inert(text: str) -> bool:
    return not any(token.type in ("html_block", "html_inline", "image") for token in _flattened(text))
