import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatroom.engine.citations import Evidence, contains, searchable
from chatroom.engine.context import Context, ContextFile
from chatroom.engine.replay import replay
from chatroom.intake.request import Request, prepare
from chatroom.store import Store
from conftest import OPPONENTS, SETTLED, folder, put, report, section
from support.scripted import Script, vote

NOTES = "# Design\nThe queue isn’t safe above 3.5 MB a\nsecond, and is well-\nknown to stall.\n队列在高峰时会停止工作。\nSee https://example.org/q and Kreps et al."


def checked(text):
    debate = prepare(
        Request("Which?", hosted=True),
        Store(),
        context=Context([ContextFile("docs/notes.md", NOTES), ContextFile("app/[id]/diseño final.tsx", "x")]),
    )
    return [each.verified for each in Evidence(replay(debate)).check([text])]


@pytest.mark.parametrize(
    "text, verdicts",
    [
        ('"The queue isn\'t safe above 3.5 MB a second"', [True]),
        ("“the queue … is well-known to stall.”", [True]),
        ("'queue isn't safe above'", [True]),
        ("「高峰时会停止」", [True]),
        ('"The queue is safe"', [False]),
        ('"safe above 35 MB"', [False]),
        ('"known to stall ... the queue"', [False]),
        ("docs/notes.md:2 and notes.md:3-4", [True, True]),
        ("notes.md:99, main.py:1", [False, False]),
        ('notes.md:1 says "and Kreps"', [True, False]),
        ("at 10:30 on localhost:8080, ratio 3:1, see db.example.com:5432, stored in (S3), on Node.js:20", []),
        ("Kreps et al. at https://example.org/q.", [True, True]),
        ("Smith et al., arXiv:2401.12345, doi 10.1145/999 and https://example.org/fake", [False] * 4),
        ("[S1]", [False]),
        ("See (app/[id]/diseño final.tsx:1), ./docs/notes.md:1 and other/notes.md:1", [True, True, False]),
    ],
)
def test_citations(text, verdicts):
    assert checked(text) == verdicts


@given(st.lists(st.text("abcé数", min_size=1, max_size=8), min_size=1, max_size=30), st.integers(10, 60), st.data())
def test_a_real_quotation_survives_any_wrapping_and_an_altered_one_does_not(words, width, data):
    start = data.draw(st.integers(0, len(words) - 1))
    quote = words[start : data.draw(st.integers(start + 1, len(words)))]
    source = searchable(textwrap.fill(" ".join(words), width, subsequent_indent="> "))
    assert contains(source, " ".join(quote).upper()) and not contains(source, " ".join([*quote, "z"]))


@given(
    st.lists(
        st.sampled_from(['"', "“", "'", "[S", "r1.A", "notes.md:", "9", "-", "]", "…", " ", "http://"])
        | st.text(max_size=3)
    )
)
def test_the_checker_takes_any_text(pieces):
    assert checked("".join(pieces) + "\n [S77] ").count(False) >= 1


@pytest.mark.parametrize("style", [["debate", *SETTLED], ["argue", *OPPONENTS, "--research", "none"]])
def test_an_invented_paper_quotation_and_line_are_caught_in_both_styles(api, cli, style):
    invented = (
        'ARGUMENTS:\n- Jones et al. prove it [S9]\n- The notes say "the queue never ever stalls"\n- See notes.md:77'
    )
    api.script = Script(
        r1_A=vote("A", 7, invented), r1_B=vote("B", 7, 'ARGUMENTS:\n- notes.md:2 says "The queue isn\'t safe above"')
    )
    cli(*style, "Which?", "--context", put("notes.md", NOTES))
    assert all(
        each in section("Notes") for each in ("Jones", "S9", "never ever", "notes.md:77")
    ) and "r1.B" not in section("Notes")
    assert section("Sources").strip() == "- notes.md:2" and report().count("Jones") == 1
    if style[0] == "argue":
        scores = json.loads((folder() / "scoring/round_001.json").read_text())["scores"]
        assert [score["ratings"]["evidence"] for score in scores] == [0, 6]
