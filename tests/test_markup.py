from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from chatroom.views import markup
from chatroom.views.text import one_line


@given(
    st.lists(st.sampled_from([*"\\`*_[]<>|~&#!()=-+.: a1", "&amp;", "<b>", "http://a.b", "```", "---"])).map("".join)
)
def test_any_text_is_shown_as_written(text):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markup.plain(text))
    inline = [child for token in tokens for child in token.children or []]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert {child.type for child in inline} <= {"text", "code_inline"}
    assert "".join(child.content for child in inline).replace("`", "").replace(" ", "") == one_line(text).replace(
        "`", ""
    ).replace(" ", "")


PIECES = [
    *"\\`*_[]<>|#!()-: \n\ta",
    "<b>",
    "<script>",
    "![i](http://a.b/i)",
    "\n```\n",
    "\n~~~\n",
    "\n\n",
    "    ",
    "[x]: y",
    "<!--",
    "\n|-|-|\n",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.lists(st.sampled_from(PIECES)).map("".join))
@example("```\nleft open", "")
@example("<details>\n~~~\nleft open", "")
def test_no_markdown_from_a_model_is_active_or_swallows_the_report(text, other):
    page = f"{markup.block(text)}\n\n## Ours\n\n- Said: {markup.line(text)} and {markup.line(other)}\n\n{markup.quoted(other)}\n\n## End"
    html = MarkdownIt("commonmark").enable("table").render(page)
    assert not any(tag in html for tag in ("<script", "<img", "<!--", "<b>"))
    assert "<h2>Ours</h2>" in html and html.endswith("<h2>End</h2>\n")
