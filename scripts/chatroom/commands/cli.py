"""The entry point: picks the command, and turns expected faults into one line and an exit status."""

import importlib
import io
import json
import os
import sys
import unicodedata
from argparse import Namespace

from chatroom.commands import guards
from chatroom.commands.arguments import COMMANDS, FLAGS, overview, parser_for
from chatroom.errors import BadInput, ChatroomError, Paused
from chatroom.views.text import one_line

VERSION = "0.3.0"


def _aliases() -> dict[str, str]:
    from chatroom.engine.catalog import languages

    return {alias: name for language in languages().values() for alias, name in language.get("aliases", {}).items()}


def _translated(words: list[str]) -> list[str]:
    """Puts the command first, and replaces the aliases of the language files."""
    if words[0] in COMMANDS and all(word in FLAGS or word[:1] != "-" for word in words):
        return words  # the usual case for `status` and `next`, which need not load the languages
    aliases = _aliases()
    result: list[str] = []
    command = ""
    for word in words:
        previous = result[-1] if result else ""
        alias = aliases.get(unicodedata.normalize("NFC", word), word)
        if previous.startswith("--") and "=" not in previous and previous not in FLAGS:
            result.append(alias if previous == "--mode" else word)
        elif word.startswith("-"):
            option, equals, value = word.partition("=")
            option = aliases.get(option, option)
            result.append(option + equals + (aliases.get(value, value) if option == "--mode" else value))
        elif not command and alias in COMMANDS:
            command = alias
        else:
            if not command:
                guards.refuse_one_word(word, [*COMMANDS, *aliases], is_sure=False)
            command = command or "debate"
            result.append(word)
    return [command or "debate", *result]


def parse(words: list[str]) -> Namespace:
    name, *rest = _translated(words)
    args = parser_for(name).parse_intermixed_args(rest)
    if getattr(args, "question", None):
        guards.refuse_one_word(args.question, [*COMMANDS, *_aliases()], is_sure=True)
    return args


def _run(args: Namespace) -> int:
    if args.verbose:
        import logging

        logger = logging.getLogger("chatroom")
        logger.handlers = [logging.StreamHandler(sys.stderr)]
        logger.setLevel(logging.INFO)
    module, function = COMMANDS[args.command].handler.split(".")
    status = getattr(importlib.import_module(f"chatroom.commands.{module}"), function)(args)
    sys.stdout.flush()
    return int(status or 0)


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if not words or words[0] in ("-h", "--help", "help"):
        print(overview())
        return 0 if words else BadInput.status
    if words[0] in ("--version", "version"):
        print(f"Agent Chatrooms {VERSION}")
        return 0
    try:
        return _run(parse(words))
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
