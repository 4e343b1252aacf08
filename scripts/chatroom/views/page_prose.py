"""Turns Markdown into the page's HTML, with safe links, small citations and excerpts that open in place."""

import re
from functools import cached_property
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from chatroom.engine.catalog import languages
from chatroom.engine.rules import TURN_ID
from chatroom.views import markup
from chatroom.views.layout import anchor
from chatroom.views.page_excerpt import with_excerpts
from chatroom.views.report import Report

MOST_COLUMNS_ON_A_PHONE = 3

_WEB_ADDRESS = re.compile(r"https?://", re.I)
_CITED_TURN = re.compile(rf"\[{TURN_ID.pattern}\]|{TURN_ID.pattern}")
_TURN_LINK = Markup('<a class="cite" href="#{anchor}" title="{speaker}">{turn_id}</a>')


def shown_text(inline: Token) -> str:
    """A paragraph, heading or cell without its marks."""
    return "".join(child.content for child in inline.children or [])


class Prose:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.turns = {f"#{anchor(turn.id)}": turn for turn in report.evidence.turns.values()}
        parent = report.config.parent
        self.parent_address = f"../{quote(parent.id)}/report.html" if parent else None
        self.parser = MarkdownIt("js-default", {"breaks": True}).disable(["image", "autolink"])
        self.parser.validateLink = self._may_link_to  # type: ignore[method-assign]

    def _may_link_to(self, url: str) -> bool:
        """Any other link stays as it was typed."""
        return bool(_WEB_ADDRESS.match(url)) or url in self.turns or url == self.parent_address

    def text(self, text: str) -> Markup:
        """Something that a model or the user wrote."""
        return self.html(self.parse(markup.block(text)))

    def reply(self, text: str) -> Markup:
        """A reply to a form. Each label gets a heading, or Markdown would run it into the list before it."""
        return self.html(self.parse(markup.block(text, lambda prose: self._label.sub(self._as_heading, prose))))

    def _as_heading(self, found: re.Match[str]) -> str:
        label = found[1] or found[2]
        rule = "\n***\n" if label == "FINDING" else ""
        return f"{rule}\n###### {label}\n"

    @cached_property
    def _label(self) -> re.Pattern[str]:
        labels = {field.label for form in self.report.config.mode.forms.values() for field in form.fields}
        for language in languages().values():
            for spellings in language["labels"].values():
                labels.update(spellings)
        any_label = "|".join(map(re.escape, labels))
        bare = rf"^({any_label})[:：] *"
        bold = rf"^\*\*({any_label})(?:\*\*[:：]|[:：]\*\*) *"
        return re.compile(f"{bare}|{bold}", re.M)

    def parse(self, markdown: str) -> list[Token]:
        tokens = self.parser.parse(markdown)
        for token in tokens:
            # An underlined heading can only be a model's, and must not pass for one of the report's.
            if token.type.startswith("heading") and not token.markup.startswith("#"):
                token.tag = "h3"
        _label_wide_tables(tokens)
        return tokens

    def html(self, tokens: list[Token]) -> Markup:
        for token in tokens:
            if token.children:
                token.children = self._with_citations(token.children)
        return Markup(self.parser.renderer.render(tokens, self.parser.options, {}))

    def _with_citations(self, children: list[Token]) -> list[Token]:
        shown = []
        in_link = False
        for child in children:
            if child.type == "link_open":
                in_link = True
                self._dress_link(child)
            elif child.type == "link_close":
                in_link = False
            elif child.type == "text" and not in_link:
                child = _html_token(self._cited_text(child.content))
            elif child.type == "code_inline" and not in_link:
                child = _html_token(Markup("<code>{}</code>").format(self._cited_lines(child.content)))
            shown.append(child)
        return shown

    def _dress_link(self, link: Token) -> None:
        if turn := self.turns.get(str(link.attrs["href"])):
            link.attrs |= {"class": "cite", "title": self.report.name(turn.seat)}
        else:
            link.attrs["rel"] = "noreferrer"

    def _cited_text(self, text: str) -> Markup:
        pieces = []
        position = 0
        for found in _CITED_TURN.finditer(text):
            turn = self.report.evidence.turns.get(found[0].strip("[]"))
            if turn:
                link = _TURN_LINK.format(anchor=anchor(turn.id), speaker=self.report.name(turn.seat), turn_id=turn.id)
                pieces += [self._cited_lines(text[position : found.start()]), link]
                position = found.end()
        return Markup().join([*pieces, self._cited_lines(text[position:])])

    def _cited_lines(self, text: str) -> Markup:
        return with_excerpts(text, self.report.evidence.places) if ":" in text else escape(text)


def _html_token(html: Markup) -> Token:
    return Token("html_inline", "", 0, content=str(html))


def _label_wide_tables(tokens: list[Token]) -> None:
    """A phone stacks the cells of a wide table, so each has to name its column."""
    headings: list[str] = []
    column = 0
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            headings = []
        elif token.type == "th_open":
            headings.append(shown_text(tokens[index + 1]))
        elif token.type == "tr_open":
            column = 0
        elif token.type == "td_open" and len(headings) > MOST_COLUMNS_ON_A_PHONE:
            token.attrs["data-column"] = headings[column]
            column += 1
