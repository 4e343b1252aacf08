"""Lays a report out as Markdown and as one offline HTML page."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from chatroom.engine.catalog import PROMPTS
from chatroom.views.report import Report, wording
from chatroom.views.text import markdown, one_line, printable

_CITED_TURN = re.compile(
    r"(?:(?<!\\)\[(?=r\d\d?\.[A-T]\]))?(?<![\w/.\\])(r\d\d?\.[A-T])\b(?:(?<=\[r\d\..)\]|(?<=\[r\d\d\..)\])?"
)
_HUES = (212, 28, 150, 300, 55, 0, 180, 260, 95, 335)


def anchor(turn_id: str) -> str:
    return turn_id.replace(".", "").lower()


def _escaped(value: Any) -> Any:
    """In Markdown templates, `Markup` is text that is already Markdown."""
    return markdown(value) if type(value) is str else value


@pass_context
def _linked(context: Context, text: str) -> Markup:
    def link(found: re.Match[str]) -> str:
        if found[1] not in context["report"].evidence.turns:
            return found[0]
        # The space keeps a "!" from making the link an image, and two links from running together.
        space = " " if found.string[: found.start()].endswith(("!", "]")) else ""
        return f"{space}[{found[1]}]({context['transcript']}#{anchor(found[1])})"

    pieces = re.split(r"((?<!\\)`[^`]*`)", markdown(text))
    return Markup("".join(piece if index % 2 else _CITED_TURN.sub(link, piece) for index, piece in enumerate(pieces)))


def _quoted(text: str) -> Markup:
    lines = (re.sub(r"^\\- ", "- ", markdown(line)) for line in text.replace("**", "").strip().splitlines())
    # A blank line ends a list; two trailing spaces keep each other line on its own.
    return Markup(re.sub(r"(?m)^(> - .*\n)(?=> [^- ])", r"\1>\n", "\n".join(f"> {line}  " for line in lines)))


@cache
def _environment(html: bool) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(PROMPTS / "views"),
        undefined=StrictUndefined,
        trim_blocks=True,
        autoescape=html,
        finalize=None if html else _escaped,
        auto_reload=False,
    )
    jinja.filters |= {"linked": _linked, "quoted": _quoted, "headline": lambda text: one_line(text, 200)}
    return jinja


def as_markdown(template: str, language: str, **values: Any) -> str:
    def t(key: str, **words: Any) -> Markup:
        return Markup(wording(language, key).format(**{name: _escaped(word) for name, word in words.items()}))

    text = _environment(False).get_template(template).render(values, t=t)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def _values(report: Report) -> dict[str, Any]:
    return {"report": report, "state": report.state, "config": report.config, "options": report.options}


def transcript_markdown(report: Report) -> str:
    return as_markdown("transcript.md.j2", report.state.language, **_values(report))


def report_markdown(report: Report, transcript: str = "transcript.md", page: bool = False) -> str:
    return as_markdown(
        "report.md.j2",
        report.state.language,
        **_values(report),
        parts=report.synthesis.parts if report.synthesis else {},
        examined=report.tally.outcome == "examined",
        code_id=Markup(report.config.id),
        transcript=Markup(transcript),
        page=page,
    )


def report_html(report: Report) -> str:
    from markdown_it import MarkdownIt

    def said(text: str) -> Markup:
        def link(found: re.Match[str]) -> str:
            return f'<a href="#{anchor(found[1])}">{found[1]}</a>' if found[1] in report.evidence.turns else found[0]

        bold = re.sub(r"(?m)^[*# ]{0,5}([A-Z][A-Z ]{3,24})\*{0,2}:\*{0,2}", r"<b>\1</b>", str(escape(text)))
        return Markup(re.sub(r"\b(r\d{1,2}\.[A-T])\b", link, bold))

    parser = MarkdownIt("js-default").disable(["image", "autolink"])
    opening, body = report_markdown(report, "", page=True).split("\n<!-- chart -->\n")
    page = (
        _environment(True)
        .get_template("report.html.j2")
        .render(
            _values(report),
            t=report.t,
            title=one_line(report.config.question, 120),
            opening=Markup(parser.render(opening)),
            body=Markup(parser.render(body)),
            anchor=anchor,
            said=said,
            hue=lambda letter: _HUES[(ord(letter[0]) - ord("A")) % len(_HUES)] if letter else 0,
        )
    )
    return printable(page)
