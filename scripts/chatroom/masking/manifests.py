"""Secrets whose telling name is on another line: Kubernetes Secrets, YAML blocks and Terraform variables."""

import re
from collections.abc import Iterator

from chatroom.masking.names import Holds, what_it_holds
from chatroom.masking.source import Source, Span
from chatroom.masking.values import is_literal, is_secret_under

_DOCUMENT_BREAK = re.compile(r"\n[-+ ]?(?:---|```)")
_KIND_SECRET = re.compile(r"""kind: ["']?Secret["']?[ \t]*\r?(?:\n|$)""")
_DATA = re.compile(r"(?:data|stringData):[ \t]*\r?(?=\n)")
_LINE = re.compile(r"\n(?P<margin>[-+]?[ \t]*)(?P<content>[^\r\n]*)\r?")
_ENTRY = re.compile(r"""[\w."'-]+:[ \t]+(?P<quote>["']?)(?P<value>.+?)(?P=quote)(?: #.*)?""")
_OPENS_A_BLOCK = re.compile(r": [|>][-+]?\r?(?=\n)")
_LAST_NAME = re.compile(r"\b[\w-]++$")

_JSON_KIND_SECRET = re.compile(r'"kind": ?"Secret"')
_JSON_DATA = re.compile(r'"(?:data|stringData)": ?\{([^{}]*+)\}')
_JSON_VALUE = re.compile(r'": ?"([^"\n]++)"')

_TERRAFORM_DEFAULT = re.compile(
    r'variable "(?P<name>[\w-]{1,80})" \{(?P<above>(?:[^{}]|\{[^{}]{0,300}\}){0,600}?)'
    r'\bdefault[ \t]*= *"(?P<value>[^"\n]{1,8000})"(?P<below>[^{}]{0,300})'
)
_SENSITIVE = re.compile(r"sensitive *= *true")


def find(source: Source) -> Iterator[Span]:
    yield from _kubernetes_yaml(source)
    yield from _kubernetes_json(source.text)
    yield from _yaml_blocks(source)
    yield from _terraform_defaults(source.text)


def _kubernetes_yaml(source: Source) -> Iterator[Span]:
    """Every value in a Secret's data, whatever it is called."""
    text = source.text
    if not _KIND_SECRET.search(text):
        return
    start = 0
    ends = [found.start() for found in _DOCUMENT_BREAK.finditer(text)]
    for end in [*ends, len(text)]:
        if _KIND_SECRET.search(text, start, end):
            searched = start
            while data := _DATA.search(text, searched, end):
                lines = _lines_under(source, data.start(), data.end())
                if not source.line_before(data.start()).strip("+- "):  # not `metadata:`
                    yield from _entries(lines)
                searched = lines[-1].end() if lines else data.end()
        start = end


def _entries(lines: list[re.Match[str]]) -> Iterator[Span]:
    for line in lines:
        start, end = line.span("content")
        # A deeper line belongs to a block, such as a whole configuration file.
        if len(line["margin"]) <= len(lines[0]["margin"]):
            entry = _ENTRY.fullmatch(line.string, start, end)
            if not entry:
                continue
            start, end = entry.span("value")
        if is_literal(line.string[start:end]):
            yield start, end


def _kubernetes_json(text: str) -> Iterator[Span]:
    if not _JSON_KIND_SECRET.search(text):
        return
    for data in _JSON_DATA.finditer(text):
        for value in _JSON_VALUE.finditer(text, *data.span(1)):
            if is_literal(value[1]):
                yield value.span(1)


def _yaml_blocks(source: Source) -> Iterator[Span]:
    """`password: |` with the value below it."""
    searched = 0
    while opener := _OPENS_A_BLOCK.search(source.text, searched):
        searched = opener.end()
        before = source.line_before(opener.start())
        name = _LAST_NAME.search(before)
        if not name or what_it_holds(name[0]) is Holds.NOTHING:
            continue
        lines = _lines_under(source, opener.start() - len(name[0]), opener.end())
        if not lines:
            continue
        searched = lines[-1].end()
        if is_secret_under(name[0], lines[0]["content"], is_setting=True):
            yield lines[0].start("content"), lines[-1].end("content")


def _lines_under(source: Source, key: int, end_of_line: int) -> list[re.Match[str]]:
    """The lines indented under the key at `key`, without blank lines and comments."""
    column = len(source.line_before(key))
    lines = []
    position = end_of_line
    while line := _LINE.match(source.text, position):
        position = line.end()
        if not line["content"] or line["content"].startswith(("#", "{{")):
            continue
        if len(line["margin"]) <= column:
            break
        lines.append(line)
    return lines


def _terraform_defaults(text: str) -> Iterator[Span]:
    for variable in _TERRAFORM_DEFAULT.finditer(text):
        value = variable["value"]
        is_sensitive = _SENSITIVE.search(variable["above"] + variable["below"]) and is_literal(value)
        if is_sensitive or is_secret_under(variable["name"], value, is_setting=True):
            yield variable.span("value")
