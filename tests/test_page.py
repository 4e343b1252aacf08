import os
import re
import shutil

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect, sync_playwright

from conftest import OPPONENTS, SETTLED, folder, put, report
from support.fake_api import Say
from support.scripted import Script, finding, vote

PHONE = {"width": 390, "height": 800}
DESKTOP = {"width": 1280, "height": 800}
A4_TEXT_AREA = {"width": 672, "height": 986}

SOURCE = "".join(f"step_{number}(a < b)\n" for number in range(1, 101))
DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -1,3 +1,2 @@\n def pay(card):\n-    check(card)\n     charge(card)\n"
LONG_FACT = "The auditors need every event replayed, " * 8 + "without exception."
WIDE_ADVICE = f"""See https://example.org/{"long" * 40}.

| Option | Monthly cost | Replay | Operations | Hiring | Verdict |
|---|---|---|---|---|---|
| Postgres | $400 | From an archive table | Already on call | Easy | Recommended |

```sh
{"psql --command " * 20}
```"""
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


def html():
    return (folder() / "report.html").read_text("utf-8")


def test_a_model_can_link_only_to_the_web(api, cli):
    links = "[a](https://example.org/a) [b](javascript:alert(1)) [c](file:///x) [d](//example.org) [e](../x.html) [f](mailto:a@example.org)"
    api.script = Script(r1_A=vote("A", 7, links), synthesis=f"RECOMMENDATION: {links}")
    cli("Which?", *SETTLED, "--rounds", 1)
    assert re.findall(r'<a [^>]*href="[^#][^>]*>', html()) == ['<a href="https://example.org/a" rel="noreferrer">'] * 2
    assert "[c](file:///x)" in html()


def test_a_models_heading_is_not_a_section(api, cli):
    api.script = Script(synthesis="RECOMMENDATION: Go.\n\n## Hashed\n\nUnderlined\n---\n\nNow.")
    cli("Which?", *SETTLED, "--rounds", 1)
    assert "<h3>Hashed</h3>" in html() and "<h3>Underlined</h3>" in html()


def test_a_turn_is_markdown_with_its_fields_apart(api, cli):
    api.script = Script(
        r2_A=vote(
            "A", 7, "ARGUMENTS:\n- **Low** load [r1.B]\n**PROPOSAL:** Use 2**10 or 2**20.\n```\nPOSITION: code\n```"
        )
    )
    cli("Which?", *SETTLED, "--rounds", 2)
    assert '<li><strong>Low</strong> load <a class="cite" href="#r1b" title="Pragmatist">r1.B</a></li>' in html()
    assert "<h6>PROPOSAL</h6>\n<p>Use 2**10 or 2**20.</p>" in html()
    assert "<code>POSITION: code" in html()
    assert "Agent A" not in html()


def test_a_bad_citation_in_many_turns_gets_one_note(api, cli):
    api.script = Script(turn=vote("A", 7, "See load.py:999."))
    cli("Which?", *SETTLED, "--context", put("load.py", SOURCE))
    assert html().count("load.py:999 was not shown") == 1
    assert 'class="excerpt"' not in html()


def test_a_long_excerpt_says_where_it_is_cut(api, cli):
    api.script = Script(r1_A=vote("A", 7, "See load.py:1-100."))
    cli("Which?", *SETTLED, "--rounds", 1, "--context", put("load.py", "x" * 2000 + SOURCE))
    assert "x…</span>" in html()
    assert 'step_40(a &lt; b)</span><span class="near" data-line="">…' in html()


def test_an_empty_change_has_a_verdict_and_no_transcript(api, cli):
    cli("review", put("empty.diff", ""), "--repo", "none")
    assert '<p class="outcome">' in html()
    assert 'id="transcript"' not in html()


def test_remarks_and_follow_ups_are_in_the_transcript(api, cli):
    api.script = Script(turn=lambda call: Say(fault=400) if call.round == 2 else None)
    cli("Which?", *SETTLED, status=3)
    cli("say", "the budget is fixed")
    api.script = Script()
    cli("resume")
    cli("ask", LONG_FACT, "--seat", "critic")
    page = html()
    assert page.index('id="r1c"') < page.rindex("the budget is fixed") < page.index('id="r2a"')
    followups = page.partition('id="followups"')[2]
    assert followups.index(LONG_FACT) < followups.index("Critic") < followups.index("about a week")


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        (pytest.fail if "CI" in os.environ else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens the newest debate's page on a phone. Nothing but pages may be requested."""
    page = browser.new_page(viewport=PHONE)
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def open_newest():
        page.goto((folder() / "report.html").absolute().as_uri())
        return page

    yield open_newest
    page.close()
    assert all(re.fullmatch(r"file:.*/report\.html", address) for address in requests)


OVERFLOWING = """() => [...document.querySelectorAll("html, body, body *")]
    .filter(each => each.checkVisibility() && !each.matches("input"))
    .filter(each => {
        const box = each.getBoundingClientRect();
        const spills = each.clientWidth && each.scrollWidth > each.clientWidth + 1;
        return spills || box.left < 0 || box.right > innerWidth + 0.5;
    })
    .map(each => each.outerHTML.slice(0, 100))"""
DEAD_LINKS = """() => [...document.querySelectorAll("a[href^='#']")]
    .map(link => link.hash)
    .filter(hash => !document.querySelector(hash))"""
PRINTED_BARS = """bars => bars.filter(bar => {
    const style = getComputedStyle(bar);
    return bar.offsetWidth && bar.offsetHeight && style.printColorAdjust == "exact" && style.backgroundColor != "rgba(0, 0, 0, 0)";
}).length"""


def brightness(page, part):
    colour = page.evaluate(f"getComputedStyle(document.body).{part}")
    return int(re.search(r"\d+", colour)[0])


def assert_readable_everywhere(page, votes):
    """On a phone and a desktop in the dark, and then on paper."""
    assert page.evaluate(DEAD_LINKS) == []
    assert page.locator("header .outcome").count() == 1
    page.emulate_media(color_scheme="dark")
    assert brightness(page, "backgroundColor") < 50 and brightness(page, "color") > 200
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        assert page.evaluate(OVERFLOWING) == []
        assert page.locator(".vote:visible").count() == votes

    page.emulate_media(media="print")
    page.set_viewport_size(A4_TEXT_AREA)
    assert brightness(page, "backgroundColor") > 200 and brightness(page, "color") < 50
    assert page.evaluate(OVERFLOWING) == []
    assert page.locator(".bar").evaluate_all(PRINTED_BARS) == votes


@pytest.mark.slow
def test_hostile_text_is_inert_in_a_browser(nasty_debate, open_page):
    nasty_debate("--role", NASTY.replace(":", ""), "--agents", 3)
    page = open_page()
    assert page.locator("script, img").count() == 0 and "<script>" in page.inner_text("h1")
    assert "\x1b" not in html()
    assert_readable_everywhere(page, votes=6)


@pytest.mark.slow
@pytest.mark.parametrize("agents, rounds", [(20, 6), (2, 20), (3, 4)])
def test_every_round_and_a_wide_answer_fit(api, cli, open_page, agents, rounds):
    api.script = Script(r1_A=vote("B", 7.5), synthesis=f"RECOMMENDATION: {WIDE_ADVICE}")
    cli("Which?", *SETTLED, "--agents", agents, "--rounds", rounds, "--budget", 100)
    page = open_page()
    assert page.locator(".path").first.inner_text() == "Kafka → Postgres"
    assert page.locator("td[data-column='Verdict']").inner_text() == "Recommended"
    assert_readable_everywhere(page, votes=agents * rounds)


@pytest.mark.slow
def test_a_debate_in_chinese(api, cli, open_page):
    advice = "先沿用现有的数据库，测量写入速率之后再决定是否迁移。" * 5
    api.script = Script(synthesis=f"RECOMMENDATION: {advice}")
    cli(
        "事件应该存在哪里？",
        "--option",
        "沿用现有的数据库",
        "--option",
        "迁移到消息队列",
        "--lang",
        "zh",
        "--rounds",
        5,
    )
    page = open_page()
    assert page.get_attribute("html", "lang") == "zh" and "目录" in page.inner_text("nav")
    assert advice in page.inner_text("main")
    assert_readable_everywhere(page, votes=15)


@pytest.mark.slow
def test_a_persona_debate_names_its_final_votes(api, cli, open_page):
    cli("argue", "Which?", *OPPONENTS, "--research", "none", "--rounds", 2)
    page = open_page()
    assert page.locator(".path").all_inner_texts() == ["Postgres", "Kafka"]
    assert_readable_everywhere(page, votes=4)


@pytest.mark.slow
def test_a_socratic_debate_has_no_chart(api, cli, open_page):
    cli("Does it hold?", "--mode", "socratic", "--context", put("plan.md", "Our events are kept for seven days."))
    page = open_page()
    assert "Votes by Round" not in page.inner_text("body")
    assert_readable_everywhere(page, votes=0)


@pytest.mark.slow
def test_a_review_names_its_change_and_badges_its_findings(api, cli, open_page):
    evidence = "pay.py:old 2 was the only check."
    api.script = Script(
        check=finding("No check", "pay.py:2", "blocker", MERGES="A1, B1, C1", STATUS="confirmed", EVIDENCE=evidence)
    )
    cli("review", put("faster.diff", DIFF), "--repo", "none")
    page = open_page()
    assert "faster.diff" in page.inner_text("h1") and "faster.diff" in page.title()
    assert page.inner_text(".finding h2") == "BLOCKER 1. No check"
    assert "The checker" in page.inner_text("#transcript")
    page.click(".finding label:has-text('old 2')")
    assert page.locator(".cited:visible").all_inner_texts() == ["    check(card)"]
    assert_readable_everywhere(page, votes=0)


@pytest.mark.slow
def test_a_debate_reopened_twice_shows_its_past(api, cli, open_page):
    cli("Which?", *SETTLED, "--rounds", 1)
    api.script = Script(synthesis="RECOMMENDATION: Add an **archive** table.")
    cli("reopen", LONG_FACT, "--rounds", 1)
    api.script = Script("B9 B9 B9")
    cli("reopen", "Load has tripled.", "--rounds", 1)
    page = open_page()
    for words in (LONG_FACT, "Load has tripled.", "“Postgres”", "is reversed"):
        assert words in page.inner_text("header")
    expect(page.locator(".earlier strong")).to_be_hidden()
    page.click(".earlier summary")
    assert "Add an archive table." in page.inner_text(".earlier")
    assert_readable_everywhere(page, votes=3)
    page.click(".earlier a")
    expect(page.locator("#s1")).to_contain_text("Add an archive table.")


@pytest.mark.slow
@pytest.mark.parametrize("citation", ["load.py:10-11", "`load.py:10-11`"])
def test_a_cited_line_opens_in_place(api, cli, open_page, citation):
    api.script = Script(synthesis=f"RECOMMENDATION: Start at {citation}, and go on.")
    cli("Which?", *SETTLED, "--rounds", 1, "--context", put("load.py", SOURCE))
    page = open_page()
    page.locator("#s1 p").select_text()
    assert page.evaluate("getSelection().toString().trim()") == "Start at load.py:10-11, and go on."
    page.click("#s1 label")
    rows = page.locator(".excerpt:visible > span")
    assert [int(row.get_attribute("data-line")) for row in rows.all()] == list(range(7, 15))
    assert page.locator(".cited:visible").all_inner_texts() == ["step_10(a < b)", "step_11(a < b)"]
    assert page.evaluate(OVERFLOWING) == []


@pytest.mark.slow
def test_the_contents_follow_the_page_and_a_turn_leads_back(api, cli, open_page):
    cli("Which?", *SETTLED, "--rounds", 1)
    page = open_page()
    titles = page.locator("h2").all_inner_texts()
    assert page.locator("nav a").all_inner_texts() == titles
    assert titles[0] == "Recommended Action" and titles[-1] == "Full transcript"
    assert titles.index("Key Disagreements") < titles.index("Votes by Round") < titles.index("Participants")
    page.click("section:has(h2:text('Key Disagreements')) .cite")
    expect(page.locator(":target")).to_contain_text("Point 1 of seat B")
    page.click(":target footer >> text=Key Disagreements")
    expect(page.locator(":target h2")).to_have_text("Key Disagreements")
