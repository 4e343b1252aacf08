"""Values stored under a telling name, in the many ways that languages and formats write that."""

import re
from collections.abc import Iterator

from chatroom.masking import unquoted
from chatroom.masking.names import VARIANTS, Holds, what_it_holds
from chatroom.masking.source import Source, Span, Syntax
from chatroom.masking.values import is_secret_under, looks_random

_STEMS = ("pass(?:word|wd|phrase|code)?", "pwd?", "secret", "token", "keys?", "auth", "credentials?", "salt", "psk")
_VARIANT = rf"(?:[_.-]?(?:{'|'.join(sorted(VARIANTS, reverse=True))}|\d{{1,2}})){{0,2}}"
_NAME_ENDINGS = [re.compile(rf"""{stem}{_VARIANT}(?=[\s"'\\:=>(\[\]?*])""") for stem in _STEMS]
_NAME_REVERSED = re.compile(r"(?:(?![nt]\\)[\w-])*")

_SPACE = r"[ \t]{0,40}+"
_QUOTE = r"""\\{0,3}["']"""
_NEW_LINE = r"[ \t]{0,40}\r?\n[-+]?[ \t]{0,60}+"
_TYPE = r"(?:\??: ?[&\w][\w.\[\]<>?|' ]{0,30}?| string|\[\d*\]| \{ get; (?:set; |init; )?\})"
# A formatter may put a long string in brackets or on the next line.
_UP_TO_A_STRING = rf"(?:[(\[]?(?:{_NEW_LINE})?(?={_QUOTE}[^\n:]{{0,200}}+(?!:)))?"
# What may join a name to its value. Each is matched from the end of the name.
_JOINS = {
    "typed": rf"{_TYPE}{_SPACE}={_SPACE}(?=[@bru]?{_QUOTE})",
    "paired": rf"(?:{_QUOTE})?,?(?:{_NEW_LINE}|{_SPACE})(?:{_QUOTE})?value(?:{_QUOTE})? ?[:=]{_SPACE}",
    "compared": rf"(?:{_QUOTE}\])?{_SPACE}[=!]==?{_SPACE}",
    "expanded": r":[-=](?=[^\s}]{1,200}\})",
    "assigned": rf"(?:{_QUOTE}|\*\*)?\]?{_SPACE}(?:=>|[:?]?=|:(?!:)(?:\*\*)?){_SPACE}{_UP_TO_A_STRING}",
    "fallback": rf"(?:{_QUOTE}[\])])?{_SPACE}(?:\|\|=?|\?\?|\?:|or |(?<=\) )\{{){_SPACE}",
    "argument": rf"{_QUOTE},(?:{_NEW_LINE}|{_SPACE})(?:default ?= ?|defaultvalue: ?)?",
    "called": r"\(",
    "element": rf"(?:{_QUOTE})?>(?:<!\[cdata\[|(?=[^<\n]{{1,200}}</))|</key>\s{{0,60}}<string>",
    "stated": r" (?:is|was):? |(?<=with password) |(?<=and password) ",
    "spaced": r"[ \t]{1,40}+(?=\S)",
}
_JOINS_IN_CODE = ("typed", "compared", "fallback", "argument", "called")
_JOIN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _JOINS.items()))

_WRAPPER = r"(?:\[\]byte\(|secretstr\(|secret\(|string::from\(|some\(|aws\.string\(|field\(default=|[@bru])?"
_STRING = re.compile(
    rf"""{_WRAPPER}(?:
      (?P<escaped>\\{{1,3}}["'])(?P<nested>[^"\n]{{1,8000}}?)(?P=escaped)
    | "(?:"")?(?P<double>(?:[^"\\\n]++|\\.){{1,200}}+)"
    | '(?:'')?(?P<single>(?:[^'\\\n]++|\\.|''){{1,200}}+)'
    | `(?P<raw>[^`\n]++)`)""",
    re.X,
)
# In `"password=" + pw + "&"`, what looks like a string is the code between two strings.
_BETWEEN_STRINGS = re.compile(r"""[\s,;)\]}"']|\\n|[+.].*[+.]$|\.\w+\(""")

_ENDS_A_CLAUSE = re.compile(r"[.,;?)\r\n]|$| (?:and|but|for|on|in)\b")
_STORING_CALL = re.compile(
    r"(?i:define|env\w*|get(?:property|string|ordefault|value)?|fetch|config|put|set(?:default|property|header)?|header"
    r"|add)[( ]\s*\\?[\"'][\w.:]*$"
)
_SETTER = re.compile(r"(?:[sS]et|[wW]ith)[A-Z_]\w*|password|secret|token|apiKey")
_DIRECTIVE = re.compile(
    r"(?:\b(?:ENV|ARG|[sS]et[eE]nv|setx|set -\w+|machine \S+ login \S+|config(?:ure)? set)|#define)\s+[\w.]*$"
)
_START_OF_LINE = re.compile(r"[-+]?\s*[\w.]*")
_TERNARY = re.compile(r"""(?:\? |\bcase )["']?[\w.]*$""")
# These take a secret's name after `--secret`.
_CLOUD_TOOL = re.compile(r"\b(?:gcloud|docker|podman|kubectl|buildctl)\b|^[-+]?\s*$")
_IN_A_PLACEHOLDER = re.compile(r"\$\{[\w.-]*$")
_SQL_ACCOUNT = re.compile(r"\b(?:user|role|login|with|encrypted)\b", re.I)


def find(source: Source) -> Iterator[Span]:
    for pattern in _NAME_ENDINGS:
        searched = 0
        for ending in pattern.finditer(source.lowered):
            if ending.start() < searched:
                continue
            join = _JOIN.match(source.lowered, ending.end())
            if join and (secret := _secret_after(source, join)):
                searched = secret[1]
                yield secret


def _secret_after(source: Source, join: re.Match[str]) -> Span | None:
    kind = join.lastgroup
    string = _STRING.match(source.lowered, join.end())
    if not string and kind in _JOINS_IN_CODE:
        return None
    before, name = _split_off_name(source.line_before(join.start()))
    if what_it_holds(name) is Holds.NOTHING:
        return None
    if not _joins_a_value(source, join, before, name, is_quoted=bool(string)):
        return None

    if kind == "element":
        closer = "]]>" if join[0].endswith("[") else "<"
        return unquoted.secret_until(closer, source, join.end(), name)
    if kind == "expanded" or (join[0] == ":" and _IN_A_PLACEHOLDER.search(before)):
        return unquoted.secret_until("}", source, join.end(), name)
    if not string:
        return unquoted.secret_at(source, join, before, name)

    start, end = string.span(string.lastgroup or 0)
    value = source.text[start:end]
    if _is_something_else(join, string, value):
        return None
    if is_secret_under(name, value, is_setting=source.syntax is Syntax.CONFIGURATION):
        return start, end
    return None


def _is_something_else(join: re.Match[str], string: re.Match[str], value: str) -> bool:
    """Whether the quoted text after a name is not its value."""
    kind = join.lastgroup
    if _BETWEEN_STRINGS.match(value):
        return " " in value or not looks_random(value)
    if string["raw"] and kind not in ("assigned", "stated"):
        return not unquoted.is_unlike_a_word(value)  # Markdown for a name
    if kind == "stated":
        return not unquoted.is_unlike_a_word(value) and not _ENDS_A_CLAUSE.match(string.string, string.end())
    if kind == "called":
        return not string.string.startswith(")", string.end())  # as in `setSecret("name", value)`
    if kind == "argument":
        return value.startswith("-")  # the next option
    if join[0].endswith(("[", "(")):
        return not looks_random(value)  # a list of rules or names
    return False


def _split_off_name(line: str) -> tuple[str, str]:
    # Matching backwards takes one attempt, where a search for `\w+$` would take one for each character.
    name = _NAME_REVERSED.match(line[::-1])
    start = len(line) - len(name[0] if name else "")
    return line[:start], line[start:]


def _joins_a_value(source: Source, join: re.Match[str], before: str, name: str, *, is_quoted: bool) -> bool:
    """Commas, brackets and spaces follow a name for many other reasons."""
    if name == "--secret" and _CLOUD_TOOL.search(before):
        return False
    match join.lastgroup:
        case "assigned":
            return ":" not in join[0] or not _TERNARY.search(before)
        case "compared":
            return what_it_holds(name) is not Holds.KEY
        case "argument":
            return name.startswith("--") or bool(_STORING_CALL.search(before))
        case "called":
            return bool(_SETTER.fullmatch(name)) and (before.endswith(".") or not name.islower())
        case "spaced":
            if name.startswith("-"):
                return not before.endswith(('"', "'"))
            if _DIRECTIVE.search(before):
                return True
            if is_quoted and name.lower() == "password" and _SQL_ACCOUNT.search(before):
                return source.text[join.end()] == "'"
            if name in ("Pass", "pass", "passwd", "secret", "Secret"):
                return False
            is_setting = is_quoted or source.syntax is Syntax.CONFIGURATION or name in ("requirepass", "masterauth")
            return is_setting and bool(_START_OF_LINE.fullmatch(before))
    return True
