"""The entry point: picks the command, and turns expected faults into one line and an exit status."""

import difflib
import importlib
import io
import json
import os
import sys
import unicodedata

from chatroom.commands.arguments import COMMANDS, overview, parser_for
from chatroom.errors import BadInput, ChatroomError, Paused
from chatroom.views.text import one_line

_FLAGS = ("--json", "--dry-run", "--live", "--wait", "--host", "--help", "-h")


def _translated(words: list[str]) -> list[str]:
    """Puts the command first, and replaces the aliases of the language files."""
    from chatroom.engine.catalog import languages

    aliases = {alias: name for language in languages().values() for alias, name in language.get("aliases", {}).items()}
    result: list[str] = []
    command = ""
    for word in words:
        previous = result[-1] if result else ""
        is_value = previous.startswith("--") and "=" not in previous and previous not in _FLAGS
        alias = aliases.get(unicodedata.normalize("NFC", word), word)
        if is_value:
            result.append(alias if previous == "--mode" else word)
        elif word.startswith("-"):
            option, equals, value = word.partition("=")
            option = aliases.get(option, option)
            result.append(option + equals + (aliases.get(value, value) if option == "--mode" else value))
        elif command:
            result.append(word)
        else:
            command = alias if alias in COMMANDS else "debate"
            if alias not in COMMANDS:
                _refuse_typo(word, [*COMMANDS, *aliases, "test", "bench"])
                result.append(word)
    return [command or "debate", *result]


def _refuse_typo(word: str, known: list[str]) -> None:
    if word.replace("-", "").isalpha() and (close := difflib.get_close_matches(word.lower(), known, 1, 0.7)):
        hint = f"Did you mean `{close[0]}`?" if close[0] != word else "It needs ./run.sh in a checkout."
        raise BadInput(f"`{word}` is not a command. {hint} To debate that word, use `debate {word}`.")


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if not words or words[0] in ("-h", "--help", "help"):
        print(overview())
        return 0 if words else BadInput.status
    try:
        name, *rest = _translated(words)
        args = parser_for(name).parse_intermixed_args(rest)
        module, function = COMMANDS[name][0].split(".")
        getattr(importlib.import_module(f"chatroom.commands.{module}"), function)(args)
        sys.stdout.flush()
        return 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader, such as `head`, has had enough
        return 0
    except KeyboardInterrupt:
        fault: ChatroomError = Paused("Interrupted. If a debate had begun, `resume` continues it.")
    except OSError as error:
        fault = BadInput(f"{error.filename or 'A file'}: {error.strerror or error}.")
    except ChatroomError as error:
        fault = error
    print(f"chatroom: {one_line(str(fault))}", file=sys.stderr)
    if "--json" in words and not fault.shown:
        print(json.dumps({"error": str(fault)}))
    return fault.status
