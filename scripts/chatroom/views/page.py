"""`report.html`: the report and the transcript as one offline page."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from chatroom.engine.catalog import PROMPTS
from chatroom.views.layout import anchor, report_markdown
from chatroom.views.report import Report
from chatroom.views.text import printable

_HUES = (212, 28, 150, 300, 55, 0, 180, 260, 95, 335)


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(PROMPTS / "views")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, autoescape=True, auto_reload=False)


def _hue(letter: str | None) -> int:
    return _HUES[(ord(letter[0]) - ord("A")) % len(_HUES)] if letter else 0


def report_html(report: Report) -> str:
    parser = MarkdownIt("js-default").disable(["image", "autolink"])
    page = _environment().get_template("report.html.j2")
    html = page.render(
        report=report,
        state=report.state,
        config=report.config,
        options=report.options,
        t=report.t,
        title=report.title,
        opening=Markup(parser.render(report_markdown(report, "", "lead", "doubts"))),
        body=Markup(parser.render(report_markdown(report, "", "record"))),
        anchor=anchor,
        hue=_hue,
    )
    return printable(html)
