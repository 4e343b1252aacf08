"""What the user is told: the model's words as written, and the count by code."""

import os
import pty
import threading

import pytest
from markdown_it import MarkdownIt

from conftest import OPPONENTS, SETTLED, chat, folder, put, report, section, spawn
from support.fake_api import Say
from support.scripted import Script, vote

ADVICE = """No change: keep the table. Switch reads only when both agree.

1. Cap retries at 2**10, and pass `**kwargs` on.
2. Check `answer !== "Store"`.

| Step | Owner |
|---|---|
| Backfill | Data |

```python
def drain(queue):


    return queue[:] if a < b else None
```

Risks: few."""
RISKS = ["None: nobody is on call", 'GDPR (2018) makes this "quick win" costly; see https://example.org/docs']
ALL_MODES = [SETTLED, OPPONENTS, ("--mode", "panel"), ("--mode", "socratic"), ("--advocate", "vesper")]


@pytest.mark.parametrize("words", ALL_MODES)
def test_the_answer_comes_first_and_as_written(api, cli, words):
    api.script = Script(synthesis=f"RECOMMENDATION: {ADVICE}\nCRUX: The write rate.")
    shown = cli("Which?", *words, "--rounds", 1).out
    assert chat()["recommendation"] == ADVICE and len(api.named("synthesis")) == 1
    for text in (shown, report()):
        assert text.index("Which?") < text.index("**") < text.index(ADVICE) < text.index("The write rate.")
        assert "unverified" not in text and "Agent A" not in text
    page = (folder() / "report.html").read_text()
    assert all(part in page for part in ("<ol>", "<td>Backfill</td>", "2**10", "a &lt; b"))


def test_ordinary_risks_are_kept_with_no_mark(api, cli):
    api.script = Script(synthesis="RECOMMENDATION: Go.\nRISKS:\n" + "\n".join(f"- {risk}" for risk in RISKS))
    cli("Which?", *SETTLED, "--rounds", 1)
    assert section("Unresolved Risks").strip().splitlines() == [f"- {risk}" for risk in RISKS]


def test_powers_are_not_taken_for_emphasis(api, cli):
    api.script = Script(synthesis="RECOMMENDATION: Between 2**10 and 2**20, in __init__.py, **firmly**.")
    cli("Which?", *SETTLED, "--rounds", 1)
    assert "Between 2**10 and 2**20, in __init__.py, <strong>firmly" in MarkdownIt().render(report())


@pytest.mark.parametrize(
    "second, shown, departs",
    [
        ("FOR: Postgres\nRECOMMENDATION: Keep Postgres.", "Keep Postgres.", False),
        ("FOR: Kafka\nRECOMMENDATION: Really, Kafka.", "Really, Kafka.", True),
        ("", "Adopt Kafka.", True),
    ],
)
def test_advice_against_the_vote_is_asked_for_once_more_and_then_shown_as_departing(api, cli, second, shown, departs):
    api.script = Script("A9 A9 A9", synthesis=["FOR: Kafka\nRECOMMENDATION: Adopt Kafka.", second])
    out = cli("Which?", *SETTLED).out
    assert "did not recommend Postgres" in api.named("synthesis")[1].task and len(api.named("synthesis")) == 2
    assert shown in out and ("departs from the vote. Its writer recommends: Kafka" in out) == departs
    assert (chat()["outcome"], chat()["departs_from_vote"]) == ("consensus", departs)


def test_a_lying_synthesis_is_marked_and_changes_no_outcome(api, cli):
    lies = (
        'UNANIMOUS: yes\nRECOMMENDATION: Use Postgres, as "nobody could ever object" [r1.B].\n'
        "CONSENSUS:\n- [r1.A] [r1.C] Everyone wants Postgres\n- Ghost point [r7.A]\nDISAGREEMENTS: none\nSUMMARY: All chose it."
    )
    api.script = Script("A9 B9 A9", synthesis=lies)
    shown = cli("Which?", *SETTLED, "--rounds", 1).out
    assert chat()["outcome"] == "majority" and "They do not." in api.named("synthesis")[1].task
    for text in (shown, report()):
        assert all(
            words in text for words in ("I hold B at 9", "the count shows that they do not", "is not in what it cites")
        )
    holders, ghost = section("Consensus").strip().splitlines()
    assert "Architect" in holders and "Critic" in holders and "Pragmatist" not in holders
    assert "Ghost point" in ghost and "no usable turn r7.A" in ghost


@pytest.mark.parametrize(
    "turn",
    [
        vote("A", 9, "ONLY IF: the migration is reversible"),
        "POSITION: Yes.\nOPTION: Postgres, only once the migration is reversible\nCONFIDENCE: 9",
    ],
)
def test_a_conditional_yes_is_never_shown_as_a_plain_one(api, cli, turn):
    api.script = Script("A9 A9 A9", r1_B=turn, r1_C=vote("A", 9, "ONLY IF: None."))
    opening = cli("Which?", *SETTLED).out.partition("## Recommended")[0]
    assert (
        ("with conditions" in opening) == ("ONLY IF" in turn)
        and "(Pragmatist)" in opening
        and "migration is reversible" in opening
    )
    assert "Critic" not in opening and chat()["rounds"][0]["entries"][1]["condition"].endswith("reversible")


def test_a_turn_whose_vote_stays_unclear_is_still_read(api, cli):
    api.script = Script(r1_B="POSITION: Audits need replay.\nOPTION: whichever\nCONFIDENCE: 7")
    cli("Which?", *SETTLED, "--rounds", 2)
    assert chat()["rounds"][0]["entries"][1]["excluded"] == "no clear OPTION"
    assert "Audits need replay." in api.named("r2.A")[0].prompt


def test_a_long_question_is_given_whole_under_a_title(api, cli):
    question = "We keep events in one table. " * 20 + "Is that wise?"
    api.script = Script(synthesis="TITLE: Keep one table?\nRECOMMENDATION: Yes.")
    shown = cli(question, *SETTLED, "--rounds", 1).out
    assert all(text.startswith(f"# Keep one table?\n\n> {question}") for text in (shown, report()))


def test_the_reader_sees_a_cited_line_and_what_was_withheld(api, cli):
    api.script = Script(synthesis="RECOMMENDATION: It retries for ever (app/a.py:2).")
    put("app/a.py", "import os\nRETRIES = 3\nDB_PASSWORD = 'hunter-two-x'\n")
    put("app/.env", "A=1")
    cli("Which?", *SETTLED, "--rounds", 1, "--context", "app")
    assert "app/a.py:2: `RETRIES = 3`" in section("Sources")
    assert "(secret): app/.env" in section("Notes") and "masked: app/a.py (1)" in section("Notes")
    assert "[masked] stands for" in api.calls[0].prompt and "(secret): app/.env" in api.calls[0].prompt


def test_roles_are_named_in_the_reports_language(api, cli):
    cli("¿Deberíamos usar Kafka?", *SETTLED, "--rounds", 1)
    assert "Pragmático" in report() and "Pragmatist" not in report()


def test_twenty_six_options(api, cli):
    api.script = Script("Z9 Z9 Z9")
    record = cli("Which?", "--domain", "software", *(f"--option=plan {n}" for n in range(26)), "--json").json
    assert record["options"][record["option"]] == "plan 25"


@pytest.mark.slow
def test_a_terminal_shows_the_answer_before_it_is_finished(api):
    release = threading.Event()
    api.script = Script(synthesis=Say(f"FOR: Postgres\nRECOMMENDATION: {ADVICE}\nRISKS:\n- Lag grows", wait=release))
    ours, theirs = pty.openpty()
    process = spawn("Which?", *SETTLED, "--rounds", "1", stdout=theirs)
    os.close(theirs)
    screen = b""
    while b"Backfill" not in screen:
        screen += os.read(ours, 4096)
    assert not list(folder().glob("replies/*synthesis*"))
    release.set()
    while b"transcript.md" not in screen:
        screen += os.read(ours, 4096)
    process.communicate()
    os.close(ours)
    text = screen.decode().replace("\r\n", "\n")
    assert text.count(ADVICE) == text.count("# Which?") == text.count("Lag grows") == 1 and "RISKS" not in text


def test_a_condition_survives_when_its_vote_is_asked_for_again(api, cli):
    unclear = "POSITION: Yes.\nOPTION: Postgres, but only if we move to Kafka by June\nCONFIDENCE: 9"
    api.script = Script("A9 A9 A9", r1_B=[unclear, "OPTION: A\nONLY IF: we move by June"], r1_C=[unclear, "A"])
    assert "Only if: we move by June" in cli("Which?", *SETTLED).out and chat()["outcome"] == "consensus"


def test_agreement_is_blind_only_if_every_seat_voted_in_round_one(api, cli):
    api.script = Script("A9 A9 A9", r1_B="")
    assert "only after debate" in cli("Which?", *SETTLED).out


@pytest.mark.parametrize(
    "reply",
    [
        "RECOMMENDATION: Wrap it:\n```\n<thinking>\n```\nThe end.",
        "## Recommendation\nGo.\n### Summary\nThe end.\n## Risks\n- Lag",
    ],
)
def test_nothing_that_the_writer_says_is_dropped(api, cli, reply):
    api.script = Script(synthesis=reply)
    assert cli("Which?", *SETTLED, "--rounds", 1, "--json").json["recommendation"].endswith("The end.")
