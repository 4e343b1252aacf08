"""Lays a report out, as Markdown for the files and as plain text for a terminal."""

import posixpath
import re
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import FileSystemLoader, StrictUndefined, Template, pass_context
from jinja2.runtime import Context, Macro
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from chatroom.engine.catalog import PROMPTS
from chatroom.engine.state import Turn
from chatroom.views import markup
from chatroom.views.report import Report
from chatroom.views.text import one_line, printable
from chatroom.views.wording import words

_OPENS_WITH_BLOCK = re.compile(r"\s*(?:```|~~~|[|#>]|[-*+] |\d+[.)] )")
_CITED_TURN = re.compile(r"(?<![\\!\]])\[(r\d\d?\.[A-T])\](?![(\[])|(?<![\w/.#\\])(r\d\d?\.[A-T])\b(?!\\?\]\(|\.\w)")


def anchor(turn_id: str) -> str:
    return turn_id.replace(".", "").lower()


def _link(context: Context, turn_id: str) -> str:
    return f"[{turn_id}]({context['transcript']}#{anchor(turn_id)})"


def _as_markdown(convert: Callable[[str, markup.Decorate], str]) -> Callable[[Context, str], Markup]:
    """A filter for a model's text, which also links the turns that it cites."""

    @pass_context
    def apply(context: Context, text: str) -> Markup:
        turns = context["report"].evidence.turns if "report" in context else {}

        def link(found: re.Match[str]) -> str:
            turn_id = found[1] or found[2]
            return _link(context, turn_id) if turn_id in turns else found[0]

        return Markup(convert(text, lambda prose: _CITED_TURN.sub(link, prose)))

    return apply


@pass_context
def _cite(context: Context, turns: list[Turn]) -> Markup:
    return Markup("".join(f" {_link(context, turn.id)}" for turn in turns))


@pass_context
def _debate_link(context: Context, debate_id: str) -> Markup:
    """To another debate's page, which lies beside this one's."""
    own_folder = posixpath.dirname(context["transcript"])
    address = posixpath.normpath(posixpath.join(own_folder, "..", quote(debate_id), "report.html"))
    return Markup(f"[{markup.plain(debate_id)}]({address})")


@pass_context
def _after_label(context: Context, text: str) -> Markup:
    """Several blocks of Markdown that go on from a label, on its line where they can."""
    shown = context.environment.call_filter("block", text, context=context)
    return Markup(f"\n\n{shown}" if _OPENS_WITH_BLOCK.match(text) else f" {shown}")


class _Environment(SandboxedEnvironment):
    """Sandboxed, because a mode's report can come from the user's project.

    A plain string is escaped. `Markup`, which the filters and macros give, is text that is ready.
    """

    def __init__(self, escape: Callable[[str], str]) -> None:
        self.escape = escape
        super().__init__(
            loader=FileSystemLoader(PROMPTS / "views"),
            undefined=StrictUndefined,
            trim_blocks=True,
            finalize=self.ready,
            auto_reload=False,
        )
        self.filters["headline"] = lambda text: one_line(text, 200)
        self.filters["headline_whole"] = lambda text: one_line(text).removesuffix(".")
        self.filters["verbatim"] = Markup
        self.filters["after_label"] = _after_label

    def ready(self, value: Any) -> Any:
        return self.escape(value) if type(value) is str else value

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = super().call(context, function, *args, **kwargs)
        return Markup(result) if isinstance(function, Macro) else result


@cache
def _for_files() -> _Environment:
    jinja = _Environment(markup.plain)
    jinja.filters["block"] = _as_markdown(markup.block)
    jinja.filters["line"] = _as_markdown(markup.line)
    jinja.filters["quoted"] = _as_markdown(markup.quoted)
    jinja.filters["code"] = lambda text: Markup(markup.code(one_line(text, 200)))
    jinja.filters["cite"] = _cite
    jinja.filters["debate_link"] = _debate_link
    return jinja


def _hanging(text: str) -> Markup:
    """Indented to stay in a list item."""
    own_line = "\n" if _OPENS_WITH_BLOCK.match(text) else ""
    return Markup((own_line + text.strip()).replace("\n", "\n  "))


@cache
def _for_terminal() -> _Environment:
    jinja = _Environment(one_line)
    jinja.filters["block"] = lambda text: Markup(text.strip("\n"))
    jinja.filters["line"] = _hanging
    jinja.filters["quoted"] = lambda text: Markup(textwrap.indent(text, "> ", lambda line: True))
    jinja.filters["code"] = lambda text: Markup(f"`{one_line(text, 200)}`")
    jinja.filters["cite"] = lambda turns: ""
    jinja.filters["debate_link"] = str
    return jinja


def _with_words(jinja: _Environment, language: str, **values: Any) -> dict[str, Any]:
    def t(key: str, **slots: Any) -> Markup:
        return Markup(words(language, key).format(**{name: jinja.ready(slot) for name, slot in slots.items()}))

    return {**values, "t": t}


def _values(jinja: _Environment, report: Report, transcript: str = "") -> dict[str, Any]:
    state = report.state
    values = {"report": report, "state": state, "config": state.config, "options": report.options}
    values = _with_words(jinja, state.language, **values, transcript=Markup(transcript))
    return {**values, "parts": jinja.get_template("parts.md.j2").make_module(values)}


def _layout(jinja: _Environment, report: Report) -> Template:
    mode = report.config.mode
    if own := mode.templates.get("report.md"):
        return jinja.from_string(own)
    return jinja.get_template(f"{mode.layout}.md.j2")


def _tidy(text: str) -> str:
    """At most one blank line in a row, except in code."""
    pieces = re.split(r"(^ *(`{3,})[^`\n]*\n.*?(?:\n *\2$|\Z))", printable(text), flags=re.M | re.S)
    tidied = []
    for prose, code in zip(pieces[::3], [*pieces[1::3], ""], strict=True):
        tidied += [re.sub(r"\n{3,}", "\n\n", prose), code]
    return "".join(tidied).strip("\n")


def _blocks(jinja: _Environment, report: Report, names: tuple[str, ...], transcript: str = "") -> str:
    layout = _layout(jinja, report)
    context = layout.new_context(_values(jinja, report, transcript))
    if not layout.blocks:
        return _tidy(layout.render(context.get_all())) if "lead" in names else ""
    return _tidy("\n".join("".join(layout.blocks[name](context)) for name in names if name in layout.blocks))


def report_markdown(report: Report, transcript: str = "transcript.md", *blocks: str) -> str:
    return _blocks(_for_files(), report, blocks or ("lead", "doubts", "record"), transcript) + "\n"


def answer_text(report: Report, *blocks: str) -> str:
    """The answer without the record, for a terminal or a host."""
    return _blocks(_for_terminal(), report, blocks or ("lead", "doubts"))


def transcript_markdown(report: Report) -> str:
    jinja = _for_files()
    return _tidy(jinja.get_template("transcript.md.j2").render(_values(jinja, report))) + "\n"


def other_markdown(template: str, **values: Any) -> str:
    jinja = _for_files()
    return _tidy(jinja.get_template(template).render(_with_words(jinja, "en", **values))) + "\n"
