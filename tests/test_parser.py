import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatroom import modes
from chatroom.engine.catalog import languages
from chatroom.engine.records import Reply
from chatroom.engine.state import Answer, Task
from chatroom.reading import read

OPTIONS = ("Postgres", "Kafka")
FORMS = modes.load("adversarial").forms | modes.load("chatroom").forms


def parsed(text, options=OPTIONS, name="opening", **details):
    reply = Reply("r1.A", text, **details)
    fields = tuple(field for field in FORMS[name].fields if field.when not in ("ranked", "mapped", "reopened"))
    answer = Answer(reply, read(reply, Task("r1.A", "turn", 1, None, fields, options=options)))
    answer.option, answer.confidence = answer.choice("OPTION"), answer.reading.confidence
    return answer


@pytest.mark.parametrize(
    "text, wanted",
    [
        ("CONFIDENCE: 7", 7),
        ("CONFIDENCE: 10", 10),
        ("CONFIDENCE: 1", 1),
        ("**CONFIDENCE:** 8/10", 8),
        ("- **Confidence**: 8.5 / 10", 8.5),
        ("## Confidence\n\n9", 9),
        ("6. Confidence (1-10): 9", 9),
        ("__Confidence__: **9**", 9),
        ("CONFIDENCE: 6/10, down from 8 since the 40 ms figure is untested", 6),
        ("CONFIDENCE: I am 7 out of 10 sure.", 7),
        ("CONFIDENCE: 85%", 8.5),
        ("CONFIDENCE: 0.8", 8),
        ("CONFIDENCE: 4/5", 8),
        ("CONFIDENCE: 7-8", 7),
        ("CONFIDENCE: 70–80%", 7),
        ("CONFIDENCE: 6/10 → 9/10", 9),
        ("CONFIDENCE: up from 6 to 9", None),
        ("CONFIDENCE: 8 (was 6)", None),
        ("CONFIDENCE: 8 - 3 of the risks remain", None),
        ("CONFIDENCE: 7 in option A", None),
        ("CONFIDENCE: High (8)", None),
        ("CONFIDENCE: ~7", 7),
        ("CONFIDENCE: 6 (r1) → 8", None),
        ("CONFIDENCE: 8 up from 6", None),
        ("CONFIDENCE: 6 that the subject holds up", None),
        ("CONFIANZA: 7,5/10", 7.5),
        ("CONFIANZA: 7 de 10", 7),
        ("**置信度：8/10**", 8),
        ("置信度：８分", 8),
        ("> CONFIDENCE: 9\n\nThat was Agent B. Mine is lower.\nCONFIDENCE: 4", 4),
        ("CONFIDENCE: 5\n\n```\nCONFIDENCE: 10\n```", 5),
        ("<think>\nCONFIDENCE: 3\n</think>\nCONFIDENCE: 8", 8),
        ("CONFIDENCE: 3\n</think>\nCONFIDENCE: 8", 8),
        ("**Overall confidence: 8 out of 10** for this release", 8),
        ("<thought>\nCONFIDENCE: 3\n</thought>\nCONFIDENCE: 8", 8),
        ('{"position": "Go.", "option": "A", "confidence": 8}', 8),
        ('```json\n{"CONFIDENCE": "7/10"}\n```', 7),
        ("CONFIDENCE: 6/10 before, 9/10 now", None),
        ("CONFIDENCE: high", None),
        ("CONFIDENCE: high, since 3 seats agree", None),
        ("CONFIDENCE: high, with 99% uptime", None),
        ("CONFIDENCE: same as r1.B", None),
        ("CONFIDENCE: [1-10]", None),
        ("CONFIDENCE: (1 to 10, in that option)", None),
        ("CONFIDENCE: 11", None),
        ("CONFIDENCE: 0", None),
        ("CONFIDENCE: -3", None),
        ("CONFIDENCE: 4\nCONFIDENCE: 9", None),
    ],
)
def test_confidence(text, wanted):
    assert parsed(text).confidence == wanted


@pytest.mark.parametrize(
    "text, wanted",
    [
        ("OPTION: A.", "A"),
        ("**Option:** b", "B"),
        ("OPTION: Option B (Kafka)", "B"),
        ("OPTION: Kafka", "B"),
        ("OPTION: I still choose Kafka, with a pilot", None),
        ("OPTION: [A]", "A"),
        ("OPTION: I recommend Postgres", None),
        ("OPTION: A, Postgres", "A"),
        ("OPTION: A for now", None),
        ("OPTION: Switching to B", None),
        ("OPTION: A (Postgres) → B (Kafka)", None),
        ("OPTION: A (previously), now B", None),
        ("OPTION: NEW Kafka", "B"),
        ("OPTION: A — Postgres with an outbox", "A"),
        ("OPTION: A\n\nLet me know if you want more detail.", "A"),
        ("OPCIÓN: la opción B", "B"),
        ("选项：B（Kafka）", "B"),
        ("OPTION: NEW - a managed queue", "NEW"),
        ("OPTION: A managed queue would beat both", None),
        ("OPTION: A or B", None),
        ("OPTION: B, since we need replay now (A)", None),
        ("OPTION: B, since we need replay now", "B"),
        ("OPTION: A/B", None),
        ("OPTION: A, B", None),
        ("OPTION: A (Postgres) or B (Kafka)", None),
        ("OPTION: Postgres or Kafka", None),
        ("OPTION: Kafka is wrong", None),
        ("OPTION: A (Kafka)", None),
        ("OPTION: not A", None),
        ("OPTION: D", None),
    ],
)
def test_option(text, wanted):
    assert parsed(text).option == wanted


def test_option_names_that_look_like_something_else():
    options = ("New York", "A managed queue", "C++", "C#")
    assert [parsed(f"OPTION: {name}", options).option for name in options] == ["A", "B", "C", "D"]


@pytest.mark.parametrize(
    "wrap",
    [
        "```\n{}\n```",
        "```markdown\n{}\n```\n",
        "Here is my turn:\n\n```text\n{}\n```",
        "\ufeff{}",
        "{}\n\nAgent B (Critic): I give in.\nOPTION: A\nCONFIDENCE: 10",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_whole_reply(wrap, newline):
    answer = parsed(
        wrap.format("POSITION: Go.\nREASONING:\n1. One\n   wraps\n2. Two\nOPTION: B\nCONFIDENCE: 7").replace(
            "\n", newline
        ),
        name="case",
    )
    assert (answer.problem, answer.option, answer.confidence) == (None, "B", 7)
    assert answer.items("ARGUMENTS") == ["One\nwraps", "Two"]


@pytest.mark.parametrize(
    "text, stop_reason, problem",
    [
        (" \n", "end_turn", "empty"),
        ("OPTION: A\nCONFIDENCE: 9", "max_tokens", "cut off"),
        ("", "refusal", "refused"),
        ("OPTION: A", "end_turn", "no clear CONFIDENCE"),
    ],
)
def test_unusable_replies_say_why(text, stop_reason, problem):
    assert parsed(text, stop_reason=stop_reason).problem == problem


PIECES = [
    "OPTION:",
    "CONFIDENCE:",
    "\n",
    "```",
    "<think>",
    "</think>",
    ">",
    "**",
    " A",
    "NEW",
    "9",
    "/10",
    "%",
    "-",
    "→",
    "²",
    "٣",
    ".",
]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join)


@given(noise)
def test_any_text_gives_a_valid_vote_or_a_problem(text):
    answer = parsed(text)
    assert answer.option in (None, "A", "B", "NEW")
    assert answer.confidence is None or 1 <= answer.confidence <= 10
    assert answer.problem or (answer.option and answer.confidence)


@given(
    st.sampled_from(["{}: {}", "**{}:** {}", "- **{}**: {}", "### {}\n{}", "{}：{}", "3) {}: {}"]),
    st.sampled_from(sorted(languages())),
    st.sampled_from("AB"),
    st.integers(10, 100),
)
def test_any_layout_in_any_language_reads_back(layout, language, option, tenths):
    labels = languages()[language]["labels"]
    text = layout.format(labels["OPTION"][0], option) + "\n" + layout.format(labels["CONFIDENCE"][0], tenths / 10)
    assert (parsed(text).option, parsed(text).confidence) == (option, tenths / 10)


@pytest.mark.parametrize(
    "value, items",
    [
        ("None.", []),
        ("\n- none", []),
        ("None: nobody is on call", ["None: nobody is on call"]),
        ("\n- No change: keep it\n- `2**10`", ["No change: keep it", "`2**10`"]),
        ("\n  - One\n    - detail\n  - Two\nDOMAIN: not asked for", ["One\n- detail", "Two"]),
    ],
)
def test_items(value, items):
    assert parsed(f"ARGUMENTS: {value}", name="case").items("ARGUMENTS") == items


def test_an_option_may_be_named_as_if_it_were_nothing():
    assert parsed("OPTIONS:\n- No change\n- Split it", (), "frame").items("OPTIONS") == ["No change", "Split it"]


@given(
    st.lists(
        st.sampled_from(["## Risks", "Summary: short", "- **For**: you", "1. Step", "| a | b |", "", "```", "2**10"]),
        max_size=8,
    )
)
def test_the_answer_is_kept_whole_whatever_it_holds(lines):
    text = "\n".join(["Go.", *lines, *["```"] * (lines.count("```") % 2), "Done."])
    answer = parsed(f"FOR: Kafka\nRECOMMENDATION: {text}\nRISKS:\n- Lag", name="synthesis")
    assert (answer.text("RECOMMENDATION"), answer.items("RISKS"), answer.choice("FOR")) == (text, ["Lag"], "B")
