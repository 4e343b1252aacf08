"""Every command and option. Handlers are named here and imported only when they run, to keep start-up quick."""

import argparse
from typing import NoReturn

from chatroom.errors import BadInput

COMMANDS = {
    "debate": ("holding.debate", "hold a chatroom debate (the default command)"),
    "argue": ("holding.debate", "hold a persona debate"),
    "resume": ("holding.resume", "continue an interrupted debate"),
    "stop": ("reading.stop", "stop a running debate"),
    "status": ("reading.status", "show a debate's progress and spend"),
    "list": ("reading.list_debates", "list past debates, or search them"),
    "transcript": ("reading.transcript", "print a debate's transcript"),
    "synthesize": ("holding.synthesize", "write the report from what has been said so far"),
    "reopen": ("holding.reopen", "continue a finished debate with a new fact"),
    "batch": ("batching.batch", "hold a debate for each question in a CSV or JSON Lines file"),
    "personas": ("shelves.personas", "list the personas"),
    "library": ("shelves.library", "add, list, search or remove books and talks"),
    "start": ("holding.debate", "create a debate for an agent host to answer"),
    "next": ("hosting.next_steps", "show the tasks that a host should answer now"),
    "submit": ("hosting.submit", "store a host's reply to a task"),
    # Behind the four scripts and the plugin's hooks; not listed.
    "init": ("holding.debate", ""),
    "round": ("holding.one_round", ""),
    "check": ("reading.check", ""),
    "render": ("reading.render", ""),
    "hook": ("hosting.hook", ""),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = (
            " Put a question, a fact or a glob in quotes."
            if message.startswith("unrecognized") and "--" not in message
            else ""
        )
        raise BadInput(f"{message[:300]}.{hint} See `{self.prog} --help`.")


def overview() -> str:
    listed = "\n".join(f"  {name:<11} {about}" for name, (_, about) in COMMANDS.items() if about)
    return (
        'usage: chatroom "QUESTION" [options]\n       chatroom COMMAND [arguments]\n\n'
        "Agents with different viewpoints debate your question, and you get a short report.\n\n"
        f"commands:\n{listed}\n\n"
        "`chatroom COMMAND --help` lists its options. An omitted ID means the newest debate.\n"
        "From a checkout, ./run.sh is the same program, and adds `test` and `bench`."
    )


def _comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _seating(add: argparse._ArgumentGroup) -> None:
    option = add.add_argument
    option("--agents", type=int, metavar="N", help="seats, 2 to 20 (default: 3)")
    option("--min-rounds", type=int, metavar="R", help="rounds before an early stop (default: 1)")
    option("--roles", type=_comma_list, action="extend", default=[], metavar="A,B", help="seat exactly these roles")
    option("--role", action="append", dest="roles", metavar='"NAME: VIEW"', help="a role and its viewpoint; repeats")
    option("--domain", help="software, product or strategy (default: the moderator picks)")
    option(
        "--option", action="append", dest="options", default=[], metavar="TEXT", help="a choice under debate; repeats"
    )
    option("--context", action="append", default=[], metavar="PATH", help="a file, folder, quoted glob, or -; repeats")
    option("--lang", help="the language to answer in (default: the question's)")
    option("--effort", help="low, medium, high, xhigh or max (default: the model's)")


def _personas(add: argparse._ArgumentGroup) -> None:
    option = add.add_argument
    option("--mode", help="adversarial, panel, socratic, devils-advocate, or the path of a mode file")
    option("--personas", type=_comma_list, action="extend", default=[], metavar="X,Y", help="names or files")
    option("--persona-a", metavar="X", help="the first persona; in adversarial mode it argues for option A")
    option("--persona-b", metavar="Y", help="the second persona")
    for part in ("questioner", "defender", "advocate"):
        option(f"--{part}", metavar="X", help=f"the persona that plays the {part}")
    sources = "web, arxiv, github, brave, perplexity, youtube"
    option(
        "--research", type=_comma_list, action="extend", default=[], metavar="LIST", help=f"none, all, or of {sources}"
    )


def parser_for(name: str) -> Parser:
    parser = Parser(prog=f"chatroom {name}", description=COMMANDS[name][1], allow_abbrev=False)
    option = parser.add_argument
    creates = name in ("debate", "argue", "start", "init")
    if creates:
        option("question", nargs="?", metavar="QUESTION")
        option("--question-file", metavar="PATH", help="read the question from a file, or - for standard input")
    elif name == "reopen":
        option("words", nargs="*", metavar="[ID] FACT")
        option("--fact-file", metavar="PATH", help="read the new fact from a file, or - for standard input")
        option("--host", action="store_true", help="let an agent host answer it, whoever ran the first debate")
    elif name == "batch":
        option("file", metavar="FILE")
        option("--live", action="store_true", help="make direct calls instead of Message Batches")
    elif name == "submit":
        option("task", metavar="TASK")
        option("--file", default="-", metavar="PATH", help="the reply (default: standard input)")
    elif name == "library":
        option("action", nargs="?", default="list", choices=["add", "list", "remove", "search"])
        option("items", nargs="*", metavar="FILE, ID or WORDS")
    elif name == "list":
        option("words", nargs="*", metavar="WORDS", help="search finished debates for these")
    elif name not in ("personas", "hook"):
        option("id", nargs="?", metavar="ID", help="a debate, or a unique prefix (default: the newest)")
    if name == "next":
        option("--wait", action="store_true", help="first wait for debaters that the plugin's hooks are relaying")
    if creates or name in ("batch", "reopen"):
        option("--rounds", type=int, metavar="R", help="the most rounds to play, up to 20 (default: 3)")
        option("--dry-run", action="store_true", help="show seats, files, calls and cost; send and store nothing")
    if creates or name in ("batch", "reopen", "resume", "synthesize"):
        option(
            "--model", metavar="M", help="sonnet, opus, haiku, an id, local, local:GGUF or openai:NAME; or a comma list"
        )
        option("--budget", type=float, metavar="USD", help="a hard cap on spending (default: 5)")
    if creates or name == "batch":
        _seating(parser.add_argument_group("the debate"))
    if creates:
        _personas(parser.add_argument_group("persona debates"))
    option("--json", action="store_true", help="print one JSON document")
    option("--dir", metavar="PATH", help="where debates are kept (default: CHATROOM_DIR, or ./active)")
    parser.set_defaults(command=name)
    return parser
