"""Every command and option. Handlers are named here and imported only when they run, to keep start-up quick."""

import argparse
from typing import Any, NamedTuple, NoReturn

from chatroom.errors import BadInput


def _comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _prices(text: str) -> list[float]:
    try:
        return [float(item) for item in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError("give two numbers, such as 2,10") from None


def _value(metavar: str, about: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": about, **more}


def _flag(about: str) -> dict[str, Any]:
    return {"action": "store_true", "help": about}


def _repeated(metavar: str, about: str, **more: Any) -> dict[str, Any]:
    return _value(metavar, f"{about}; repeats", action="append", default=[], **more)


def _listed(metavar: str, about: str) -> dict[str, Any]:
    return _value(metavar, about, type=_comma_list, action="extend", default=[])


ARGUMENTS = {
    "question": _value("QUESTION", "in quotes", nargs="?"),
    "id": _value("ID", "a debate, or a unique prefix (default: the newest)", nargs="?"),
    "text": _value("[ID] TEXT", "a debate (default: the newest), and the text in quotes", nargs="*"),
    "target": _value("TARGET", "a git range or revision, a diff, a document or - (default: this branch)", nargs="?"),
    "words": _value("WORDS", "search finished debates for these", nargs="*"),
    "file": _value("FILE", "CSV or JSON Lines"),
    "task": _value("TASK", "an id from `next`"),
    "action": {"nargs": "?", "default": "list", "choices": ["add", "list", "remove", "search"]},
    "items": _value("FILE, ID or WORDS", "what to add, remove or search for", nargs="*"),
    "--question-file": _value("PATH", "read the question from a file, or - for standard input"),
    "--fact-file": _value("PATH", "read the new fact from a file, or - for standard input"),
    "--file": _value("PATH", "the reply (default: standard input)", default="-"),
    "--host": _flag("let an agent host answer it, whoever ran the first debate"),
    "--live": _flag("make direct calls instead of Message Batches"),
    "--wait": _flag("first wait for debaters that the plugin's hooks are relaying"),
    "--dry-run": _flag("show seats, files, calls and cost; send and store nothing"),
    "--rounds": _value("R", "the most rounds to play, up to 20 (default: 3)", type=int),
    "--min-rounds": _value("R", "rounds before an early stop (default: 1)", type=int),
    "--model": _value("M", "sonnet, opus, haiku, local, PROVIDER:NAME or a comma list"),
    "--budget": _value("USD", "a hard cap on spending (default: 5)", type=float),
    "--price": _value("IN,OUT", "USD per million tokens, for a model whose price is unknown", type=_prices),
    "--agents": _value("N", "seats, 2 to 20 (default: 3)", type=int),
    "--roles": _listed("A,B", "seat exactly these roles"),
    "--role": _repeated('"NAME: VIEW"', "a role and its viewpoint", dest="roles"),
    "--domain": _value("DOMAIN", "software, product or strategy (default: the moderator picks)"),
    "--option": _repeated("TEXT", "a choice under debate", dest="options"),
    "--context": _repeated("PATH", "a file, folder, quoted glob, or -"),
    "--exclude": _repeated("GLOB", "leave out matching files"),
    "--whole": _flag("send a large folder whole, instead of its map"),
    "--rank": _flag("order all the options, instead of picking one"),
    "--focus": _value("TEXT", "what matters most in a review", default=""),
    "--focus-file": _value("PATH", "read the focus from a file"),
    "--repo": _value("PATH", "the repository that reviewers may read, or none (default: this one)"),
    "--sarif": _value("PATH", "also write the findings as SARIF 2.1.0"),
    "--fail-on": _value("SEVERITY", "exit 1 from blocker, major or minor up", choices=["blocker", "major", "minor"]),
    "--seat": _value("ROLE", "ask this seat", default=""),
    "--text-file": _value("PATH", "read the remark from a file, or - for standard input"),
    "--as": _value("KIND", "adr for a decision record, or plan for a task list", dest="kind", required=True),
    "--out": _value("PATH", "a new file to save it in (default: standard output)", default=""),
    "--lang": _value("LANG", "the language to answer in (default: the question's)"),
    "--effort": _value("EFFORT", "low, medium, high, xhigh or max (default: the model's)"),
    "--mode": _value("MODE", "adversarial, panel, socratic, devils-advocate, review, or the path of a mode"),
    "--personas": _listed("X,Y", "names or files"),
    "--persona-a": _value("X", "the first persona; in adversarial mode it argues for the first option"),
    "--persona-b": _value("Y", "the second persona"),
    "--questioner": _value("X", "the persona that asks, in Socratic mode"),
    "--defender": _value("X", "the persona that answers, in Socratic mode"),
    "--advocate": _value("X", "the persona that plays devil's advocate"),
    "--research": _listed("LIST", "none, all, or of web, arxiv, github, brave, perplexity, youtube"),
    "--json": _flag("print one JSON document"),
    "--verbose": _flag("log each model call on standard error"),
    "--dir": _value("PATH", "where debates are kept (default: CHATROOM_DIR, or ./active)"),
}
FLAGS = {"--help", "-h", *(name for name, settings in ARGUMENTS.items() if settings.get("action") == "store_true")}

_PAYING = "--model --budget --price"
_TABLE = f"{_PAYING} --dry-run --agents --roles --role --lang --effort"
_MATERIAL = "--context --exclude --whole"
_SEATING = f"{_TABLE} {_MATERIAL} --rounds --min-rounds --domain --option --rank"
_PERSONAS = "--mode --personas --persona-a --persona-b --questioner --defender --advocate --research"
_REVIEWING = "--focus --focus-file --repo"
_GATE = "--sarif --fail-on"
_CREATING = f"question --question-file {_SEATING} {_PERSONAS} {_REVIEWING}"


class Command(NamedTuple):
    handler: str
    arguments: str
    about: str = ""  # a command without this is not listed


COMMANDS = {
    "debate": Command("debates.debate", _CREATING, "hold a chatroom debate (the default command)"),
    "argue": Command("debates.debate", _CREATING, "hold a persona debate"),
    "review": Command(
        "debates.review",
        f"target {_REVIEWING} {_GATE} --exclude {_TABLE}",
        "review a change or a document, and give checked findings",
    ),
    "ask": Command("followups.ask", f"text --question-file --seat --host {_PAYING}", "ask about a finished debate"),
    "write": Command("followups.write", f"id --as --out --host {_PAYING}", "make a decision record or a plan of it"),
    "say": Command("followups.say", "text --text-file", "add a remark to a running or paused debate"),
    "resume": Command("debates.resume", f"id {_PAYING} {_GATE}", "continue an interrupted debate"),
    "stop": Command("records.stop", "id", "stop a running debate"),
    "status": Command("records.status", "id", "show a debate's progress and spend"),
    "list": Command("records.list_debates", "words", "list past decisions, or search them"),
    "transcript": Command("records.transcript", "id", "print a debate's transcript"),
    "synthesize": Command("debates.resume", f"id {_PAYING}", "write the report from what has been said so far"),
    "reopen": Command(
        "debates.reopen",
        f"text --fact-file {_MATERIAL} --host --rounds --dry-run {_PAYING} {_GATE}",
        "continue a finished debate with a new fact",
    ),
    "batch": Command("batches.batch", f"file --live {_SEATING}", "hold a debate for each question in a file"),
    "models": Command("shelves.models", "", "list the models that can be used here"),
    "personas": Command("shelves.personas", "", "list the personas"),
    "library": Command("shelves.library", "action items", "add, list, search or remove books and talks"),
    "start": Command("debates.debate", _CREATING, "create a debate for an agent host to answer"),
    "next": Command("hosting.next_step", "id --wait", "show the tasks that a host should answer now"),
    "submit": Command("hosting.submit", "task --file", "store a host's reply to a task"),
    # Behind the four scripts and the plugin's hooks.
    "init": Command("debates.debate", _CREATING),
    "round": Command("debates.one_round", "id"),
    "check": Command("records.check", "id"),
    "render": Command("records.render", "id"),
    "hook": Command("hosting.hook", ""),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = ""
        if message.startswith("unrecognized") and "--" not in message:
            hint = " Put a question, a fact or a glob in quotes."
        raise BadInput(f"{message[:300]}.{hint} See `{self.prog} --help`.")


def parser_for(name: str) -> Parser:
    command = COMMANDS[name]
    parser = Parser(prog=f"chatroom {name}", description=command.about, allow_abbrev=False)
    for argument in [*command.arguments.split(), "--json", "--verbose", "--dir"]:
        parser.add_argument(argument, **ARGUMENTS[argument])
    parser.set_defaults(command=name)
    return parser


def overview() -> str:
    listed = "\n".join(f"  {name:<11} {command.about}" for name, command in COMMANDS.items() if command.about)
    return (
        'usage: chatroom "QUESTION" [options]\n       chatroom COMMAND [arguments]\n\n'
        "Agents with different viewpoints debate your question, and you get a short report.\n\n"
        f"commands:\n{listed}\n\n"
        "`chatroom COMMAND --help` lists its options. An omitted ID means the newest debate.\n"
        "From a checkout, ./run.sh is the same program, and adds `test` and `bench`."
    )
