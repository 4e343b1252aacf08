"""Values without quotes: literals in configuration, but variables and types in code, and words in prose."""

import re

from chatroom.masking.names import vocabulary, words_in
from chatroom.masking.source import Source, Span, Syntax
from chatroom.masking.values import is_secret_under, looks_random, mentions_a_secret

# Only the start of a long value is judged, which keeps repetitive text quick.
_LONG_VALUE = 150
_WORD = re.compile(r"""[^\s"'`\\]{1,160}+""")
_REST_OF_WORD = re.compile(r"""[^\s"'`\\;&]*+""")
_REST_OF_LINE = re.compile(r"\S{1,160}+(?: (?![#;\\])\S{1,40}+){0,30}+")
_END_OF_PARAMETER = re.compile(r"[&;]|$")
_UP_TO_A_SEMICOLON = re.compile(r"""[^;"'\n]{1,100}+(?=;)""")
_DIGIT = re.compile(r"\d")
_CLOSING_PUNCTUATION = ",;.)}]?:"
_LONGEST_ELEMENT = 200

_STARTS_THE_LINE = re.compile(r"[-+]?\s*(?:-\s*)?[\w./:\"'*]*")
_INSIDE_A_LIST_OF_PARAMETERS = re.compile(r"(?:[?&]|=[^=;]*; ?)$")
_AFTER_ANOTHER_SETTING = re.compile(r"\w=[\w.-]+ $")
_OPENS_A_STRING = re.compile(r"""(?:["'`]|\\n)(?:\w+=[\w.-]+ )*[\w.]*$""")
_OPTION = re.compile(r"\s-[-D][\w.-]*$|--set \S*$|--from-literal=$")
_SHELL_INSIDE_CODE = re.compile(r"""["'`#!%]|\\n|export $""")
_CODE_BEFORE = re.compile(r"(?:\b(?:self|this|cls)\.|\b(?:let|var|val|const|final|return|if)\s|->|[$@]$|\w\(|:param\b)")
_EXPRESSION = re.compile(
    r"""[!&*@:$-]{0,2}[A-Za-z_][\w.?:!>$-]*+(?:[(\[<{]|[,;)]+$)  # a call, an index, or an argument
    | [(\[{<|>=/]
    | [!&*]*[A-Za-z_$]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+\W*$  # an attribute""",
    re.X,
)
# The little in configuration that is not a literal.
_CALL = re.compile(
    r"""[A-Za-z_][\w.]*[(\[](?:.*[)\]]$|$|["'])
    | [\[{|>] | [&*][\w-]+$  # YAML's collections, blocks and anchors
    | (?:var|local|secrets|env|self|settings)\.""",
    re.X,
)
_IDENTIFIER = re.compile(r"[!&*$@]*[A-Za-z_]\w*")
_PLAIN_WORD = re.compile(r"[a-z]{4,}")
_COMMON_VARIABLES = vocabulary(
    "value data input result config args options hashed hash digest plaintext candidate current other await yield "
    "lambda async typeof name line item entry field given entered provided supplied stored"
)
_WORDS_AFTER_AN_OPTION = vocabulary(
    "option flag argument parameter and is to on in the for with instead when which that can does was from value sets"
)
_TECHNICAL_TERM = re.compile(r"base\d\d|sha-?\d|argon2|pbkdf2|aes-?\d|utf-?\d|u?int\d|float\d|oauth|\d+-", re.I)
# How far back to look for a word's definition, which shows that it is a variable.
_NEIGHBOURHOOD = 400


def secret_until(closer: str, source: Source, start: int, name: str) -> Span | None:
    """The text of an XML element, or the default in `${NAME:-default}`."""
    value, closed, _ = source.text[start : start + _LONGEST_ELEMENT].partition(closer)
    if not closed or "\n" in value or value.startswith(("?", "+", " ")):
        return None
    if closer == "<" and name == "secret" and not is_unlike_a_word(value):
        return None  # markup that labels a secret
    if is_secret_under(name, value, is_setting=closer == "}"):
        return start, start + len(value)
    return None


def secret_at(source: Source, join: re.Match[str], before: str, name: str) -> Span | None:
    word = _WORD.match(source.text, join.end())
    if not word:
        return None
    value = _literal(source, join, before, name, word[0])
    if not is_secret_under(name, value, is_setting=True):
        return None
    end = join.end() + len(value)
    if len(value) >= _LONG_VALUE and (rest := _REST_OF_WORD.match(source.text, end)):
        end = rest.end()
    return join.end(), end


def _literal(source: Source, join: re.Match[str], before: str, name: str, word: str) -> str:
    """The literal that starts with `word`, or "" if the word is something else."""
    trimmed = word.rstrip(_CLOSING_PUNCTUATION)
    if join[0] == "=" and _INSIDE_A_LIST_OF_PARAMETERS.search(before):
        return _parameter(source, join.end(), before, word)
    if join.lastgroup == "stated":
        return _if_unlike_a_word(trimmed)
    if name.startswith("-") and (before.endswith((" the ", "The ")) or trimmed in _WORDS_AFTER_AN_OPTION):
        return ""  # prose about an option
    if _is_command_line(source, join, before, name):
        return "" if _CALL.match(word) or word.startswith("-") else word.rstrip(",;)")
    if join[0] == "=" and _OPENS_A_STRING.search(before):
        parameter = _END_OF_PARAMETER.split(trimmed, maxsplit=1)[0]
        if source.syntax is Syntax.CONFIGURATION or is_unlike_a_word(parameter):
            return parameter
    if source.syntax is Syntax.CODE:
        is_pasted = len(trimmed) >= 16 and looks_random(trimmed) and not _EXPRESSION.match(word)
        return trimmed if is_pasted else ""
    return _setting(source, join, before, name, word)


def _parameter(source: Source, start: int, before: str, word: str) -> str:
    """A value in a query string, or in a connection string, where it may hold spaces."""
    spaced = _UP_TO_A_SEMICOLON.match(source.text, start)
    if spaced and before.rstrip().endswith(";"):
        return spaced[0]
    return _END_OF_PARAMETER.split(word, maxsplit=1)[0].rstrip(")")


def _setting(source: Source, join: re.Match[str], before: str, name: str, word: str) -> str:
    """A setting that has a line to itself runs to the end of that line."""
    trimmed = word.rstrip(_CLOSING_PUNCTUATION)
    rest_of_line = ""
    if join.lastgroup == "paired" or _STARTS_THE_LINE.fullmatch(before):
        rest = _REST_OF_LINE.match(source.text, join.end())
        rest_of_line = rest[0] if rest else ""

    if source.syntax is Syntax.CONFIGURATION and not _CALL.match(word):
        if rest_of_line:
            return "" if _CALL.match(rest_of_line) else rest_of_line
        if join[0] == "=" or "{" in before:
            return trimmed
    if _CODE_BEFORE.search(before) or _EXPRESSION.match(word):
        return ""
    if rest_of_line and _reads_as_a_setting(source, join, name, rest_of_line):
        return rest_of_line
    if join[0] == "=" and _AFTER_ANOTHER_SETTING.search(before):
        return trimmed
    return _if_unlike_a_word(trimmed)


def _is_command_line(source: Source, join: re.Match[str], before: str, name: str) -> bool:
    """`--password=x`, `-Ddb.password=x`, `DB_PASSWORD=x` and their like, which mean the same in any file."""
    if join.lastgroup == "spaced":
        return True
    if join[0] != "=":
        return False
    if name.startswith("--") or _OPTION.search(before):
        return True
    if source.syntax is Syntax.CODE:
        return name.isupper() and bool(_SHELL_INSIDE_CODE.search(before))
    return name.isupper() and not before.endswith("(")


def _reads_as_a_setting(source: Source, join: re.Match[str], name: str, value: str) -> bool:
    """For text of unknown syntax, where `password = sunshine` is a setting and `password = other_name` is code."""
    if " " in value:
        words = value.split()
        return len(words) >= 3 and all(_PLAIN_WORD.fullmatch(word) for word in words)
    if join.lastgroup == "paired":
        return "'" not in join[0] and '"' not in join[0]
    if not _IDENTIFIER.fullmatch(value):
        return True
    if name.isupper() and ":" in join[0]:
        return True
    if "_" in value or mentions_a_secret(value) or value.lower() in _COMMON_VARIABLES:
        return False
    if len(words_in(value)) == 2 and value[0].islower():
        return False
    around = source.text[max(0, join.start() - _NEIGHBOURHOOD) : join.start()]
    definitions = (f"({value}", f", {value}", f"{value} =", f"{value} :=")
    return len(value) > 3 and not any(definition in around for definition in definitions)


def _if_unlike_a_word(word: str) -> str:
    return word if is_unlike_a_word(word) else ""


def is_unlike_a_word(word: str) -> bool:
    """Letters with digits, as in `hunter2`, are neither prose nor a likely variable."""
    digits = len(_DIGIT.findall(word))
    if len(word) < 6 or digits in (0, len(word)) or " " in word:
        return False
    if _EXPRESSION.match(word) or _TECHNICAL_TERM.match(word):
        return False
    is_variable = _IDENTIFIER.fullmatch(word) and ("_" in word or mentions_a_secret(word))
    return digits > 1 or not is_variable
