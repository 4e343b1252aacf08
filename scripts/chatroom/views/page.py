"""`report.html`: the report and the transcript as one offline page."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from chatroom.engine.catalog import PROMPTS
from chatroom.views.layout import anchor
from chatroom.views.page_chart import Chart
from chatroom.views.page_outline import Outline
from chatroom.views.page_prose import Prose
from chatroom.views.report import Report
from chatroom.views.text import printable


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(PROMPTS / "views")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, autoescape=True, auto_reload=False)


def report_html(report: Report) -> str:
    prose = Prose(report)
    page = _environment().get_template("report.html.j2")
    html = page.render(
        report=report,
        state=report.state,
        config=report.config,
        t=report.t,
        prose=prose,
        outline=Outline(report, prose),
        chart=Chart(report),
        anchor=anchor,
    )
    return printable(html)
