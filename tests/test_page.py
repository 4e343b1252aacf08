import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from chatroom.views import markup
from chatroom.views.text import one_line
from conftest import folder, report
from support.scripted import Script, vote

NASTY = '<script>document.title="x"</script> ![i](http://127.0.0.1:9/i.png) <img src=x> a|b {{ 7*7 }} \x1b[31m ![r1.A] <!-- chart -->'


@pytest.fixture
def nasty_debate(api, cli):
    def hold(*words):
        synthesis = f"SUMMARY: Fine [r1.B].\nRISKS:\n- {NASTY.replace(chr(34), '')} [r1.A]\nRECOMMENDATION: {NASTY}\nCONCLUSION: {NASTY}"
        api.script = Script(r2_B=vote("B", 5, NASTY), synthesis=synthesis)
        return cli(*words, NASTY, "--option", NASTY, "--option", "Kafka", "--rounds", 2)

    return hold


def test_text_stays_text_in_markdown_the_terminal_and_prompts(api, cli, nasty_debate):
    result = nasty_debate("--role", NASTY.replace(":", ""), "--agents", 3)
    assert "\x1b" not in result.out + result.err + cli("transcript").out + cli("list").out + cli("status").out
    for text in (report(), (folder() / "transcript.md").read_text()):
        html = MarkdownIt("commonmark").enable("table").render(text)
        assert not any(tag in html for tag in ("<script", "<img", "<!--")) and "a|b {{ 7*7 }}" in html
    assert "{{ 7*7 }}" in api.calls[-1].prompt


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


@pytest.mark.parametrize("words, seats", [(["--agents", 12, "--lang", "zh"], 12), (["argue", "--research", "none"], 2)])
def test_the_page_in_chromium(nasty_debate, words, seats):
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        (pytest.fail if "CI" in os.environ else pytest.skip)("Chromium is not installed")
    nasty_debate(*words)
    address, requests = (folder() / "report.html").absolute().as_uri(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 375, "height": 700})
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        assert page.locator("script, img").count() == 0 and "<script>" in page.inner_text("h1")
        assert page.locator(".vote").count() == 2 * seats
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.getAttribute('href')))")
        page.click('a[href="#r1b"]')
        assert "Point 1 of seat B" in page.inner_text(":target")
        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    assert requests == [address]


PIECES = [
    *"\\`*_[]<>|#!()-: \n\ta",
    "<b>",
    "<script>",
    "![i](http://a.b/i)",
    "\n```\n",
    "\n\n",
    "    ",
    "[x]: y",
    "<!--",
    "\n|-|-|\n",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_markdown_from_a_model_is_active_or_swallows_the_report(text, other):
    page = f"{markup.block(text)}\n\n## Ours\n\n- Said: {markup.line(text)} and {markup.line(other)}\n\n{markup.quoted(other)}\n\n## End"
    html = MarkdownIt("commonmark").enable("table").render(page)
    assert not any(tag in html for tag in ("<script", "<img", "<!--", "<b>"))
    assert "<h2>Ours</h2>" in html and html.endswith("<h2>End</h2>\n")
