"""Cuts the Markdown report into the page's sections, and marks the parts that have a look of their own."""

import re
from dataclasses import dataclass
from itertools import count, pairwise

from markdown_it.token import Token
from markupsafe import Markup

from chatroom.engine.findings import SEVERITIES
from chatroom.views.layout import anchor, report_markdown
from chatroom.views.page_prose import Prose, shown_text
from chatroom.views.report import Report
from chatroom.views.text import one_line


@dataclass
class Section:
    id: str
    title: str  # as plain text, for links to it
    severity: str  # if it is a finding
    heading: Markup
    body: Markup


class Outline:
    def __init__(self, report: Report, prose: Prose) -> None:
        self.report = report
        self.prose = prose
        self._numbers = count(1)

        opening, answer = _split_at_headings(self._tokens("lead", "doubts"))
        # What was decided before goes between the two.
        outcome_start = _start_of_outcome(opening)
        self.question = prose.html(opening[:outcome_start])
        self.outcome = prose.html(opening[outcome_start:])
        self.answer = [self._section(tokens) for tokens in answer]

        untitled, record = _split_at_headings(self._tokens("record"))
        self.untitled_record = prose.html(untitled)
        self.record = [self._section(tokens) for tokens in record]

    def sections_citing(self, turn_id: str) -> list[Section]:
        link = f'href="#{anchor(turn_id)}"'
        return [section for section in (*self.answer, *self.record) if link in section.body]

    def _tokens(self, *blocks: str) -> list[Token]:
        tokens = self.prose.parse(report_markdown(self.report, "", *blocks))
        for look, words in self._looks().items():
            for opening, inline in pairwise(tokens):
                if opening.type == "paragraph_open" and one_line(shown_text(inline)).startswith(one_line(words)):
                    opening.attrs["class"] = look
                    break
        return tokens

    def _looks(self) -> dict[str, str]:
        """By CSS class, the words that open the paragraph. They are the report's own, wherever a layout puts them."""
        report = self.report
        looks = {"outcome": report.outcome, "facts": report.facts}
        if report.verdict:
            looks["verdict"] = report.t(report.verdict)
        if report.weak_model:
            looks["warning weak"] = report.t("weak", model=report.weak_model)
        if report.departs:
            looks["warning departs"] = report.t("departs", text="")
        return looks

    def _section(self, tokens: list[Token]) -> Section:
        _, heading, _, *body = tokens
        severity = self._take_severity(heading)
        title = shown_text(heading)
        return Section(f"s{next(self._numbers)}", title, severity, self.prose.html([heading]), self.prose.html(body))

    def _take_severity(self, heading: Token) -> str:
        """Takes the severity out of a finding's heading, since the page shows it as a badge."""
        if not self.report.config.review or not heading.children:
            return ""
        opening = heading.children[0]
        for severity in SEVERITIES:
            word = re.escape(self.report.t(severity))
            if found := re.match(rf"([\W\d]*){word}[:：] *", opening.content, re.I):
                opening.content = found[1] + opening.content[found.end() :]
                return severity
        return ""


def _split_at_headings(tokens: list[Token]) -> tuple[list[Token], list[list[Token]]]:
    """What comes before the first section, and then each section."""
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "heading_open" and token.tag == "h2" and token.level == 0:
            pieces.append([])
        pieces[-1].append(token)
    return pieces[0], pieces[1:]


def _start_of_outcome(tokens: list[Token]) -> int:
    for index, token in enumerate(tokens):
        if token.level == 0 and token.attrs.get("class") in ("verdict", "outcome"):
            return index
    return len(tokens)
