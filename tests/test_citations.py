import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatroom.engine.citations import Evidence, quotation_flaw, searchable
from chatroom.engine.context import Context, ContextFile
from conftest import OPPONENTS, SETTLED, folder, put, report, section
from support.played import played
from support.scripted import Script, vote

NOTES = "# Design\nThe queue isn’t safe above 3.5 MB a\nsecond, and is well-\nknown to stall.\n队列在高峰时会停止工作。"
DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -70,2 +40,1 @@\n def pay():\n-    check_the_card(first)"


@pytest.fixture(scope="module")
def evidence():
    files = [
        ContextFile("docs/notes.md", NOTES),
        ContextFile("app/[id]/diseño final.tsx", "x"),
        ContextFile("pay.py", DIFF, True),
    ]
    turns = {
        "r1.A": vote("A", 7, "This plan is not safe at all."),
        "r1.B": vote("B", 7, "Replay matters to the auditors."),
    }
    return Evidence(played(turns, Context(files), agents=2, rounds=1))


@pytest.mark.parametrize(
    "text, flaws",
    [
        ('"The queue isn\'t safe above 3.5 MB a second" (docs/notes.md:2)', []),
        ("「高峰时会停止」(notes.md:5)", []),
        ('notes.md:2 says "The queue is safe"', ["misquoted"]),
        ('"safe above 35 MB" [notes.md:2]', ["misquoted"]),
        ('"is not safe" [r1.A]', []),
        ('"is ... safe" [r1.A]', ["shortened"]),
        ('[r1.B] says "plan is not safe", unlike [r1.A]', ["misquoted"]),
        ('The Pragmatist said "plan is not safe" [r1.A] [r1.B]', ["misquoted"]),
        ("notes.md:3-4, (app/[id]/diseño final.tsx:1) and `./docs/notes.md:1`", []),
        ("notes.md:99, main.py:1, other/notes.md:1", ["no_such_line"] * 3),
        ('pay.py:40, pay.py:71, and pay.py:old 71: "check the card first"', []),
        ("[r7.A] and [S1]", ["no_such_turn", "no_such_source"]),
        # None of these is a claim about the transcript.
        ("at 10:30 on localhost:8080, ratio 3:1, see db.example.com:5432, stored in (S3), on Node.js:20", []),
        ("GDPR (2018) applies, as Smith et al. say at https://example.org/docs [r1.A]", []),
        ('It is only a "quick win" [r1.A]', []),
        ('[r1.A] Tell customers "your price stays the same" before the change', []),
        ('Check `answer !== "Store it all now"` [r1.A]', []),
        ('```\nraise Error("see main.py:9 or r9.A")\n```', []),
    ],
)
def test_citations(evidence, text, flaws):
    assert [each.flaw for each in evidence.check(text) if each.flaw] == flaws


@given(st.lists(st.text("abcé数", min_size=1, max_size=8), min_size=1, max_size=30), st.integers(10, 60), st.data())
def test_a_real_quotation_survives_any_wrapping_and_an_altered_one_does_not(words, width, data):
    start = data.draw(st.integers(0, len(words) - 1))
    quote = words[start : data.draw(st.integers(start + 1, len(words)))]
    source = searchable(textwrap.fill(" ".join(words), width, subsequent_indent="> "))
    assert not quotation_flaw(source, " ".join(quote).upper()) and quotation_flaw(source, " ".join([*quote, "z"]))


@given(
    st.lists(
        st.sampled_from(['"', "“", "'", "[S", "r1.A", "notes.md:", "9", "-", "]", "…", " "])
        | st.text("ab(`\\", max_size=2)
    )
)
def test_the_checker_takes_any_text(evidence, pieces):
    assert evidence.check(" [S77] \n" + "".join(pieces))[0].flaw == "no_such_source"


@pytest.mark.parametrize("style", [["debate", *SETTLED], ["argue", *OPPONENTS, "--research", "none"]])
def test_an_invented_source_quotation_and_line_are_noted_once_in_both_styles(api, cli, style):
    invented = 'ARGUMENTS:\n- It is proven [S9]\n- notes.md:2 says "the queue never ever stalls"\n- See notes.md:77'
    honest = 'ARGUMENTS:\n- notes.md:2 says "The queue isn\'t safe above"'
    api.script = Script(turn=lambda call: vote("A", 7, invented) if call.seat == "A" else vote("B", 7, honest))
    cli(*style, "Which?", "--context", put("notes.md", NOTES))
    assert all(report().count(each) == 1 for each in ("S9", "never ever", "notes.md:77"))
    assert "r1.B" not in section("Notes") and "r3.A" in section("Notes")
    assert section("Sources").strip() == "- notes.md:2: `The queue isn’t safe above 3.5 MB a`"
    if style[0] == "argue":
        scores = json.loads((folder() / "scoring/round_001.json").read_text())["scores"]
        assert [score["ratings"]["evidence"] for score in scores] == [1.5, 6]
