import time

import pytest

from chatroom.backends import resolve
from chatroom.backends.claude import Claude
from chatroom.engine import cost
from chatroom.engine.models import Usage
from conftest import OPPONENTS, SETTLED, chat, put, report
from support import meter
from support.fake_api import Say
from support.scripted import Script, vote

SHAPES = {
    "chatroom": ["Which?"],
    "settled": ["Which?", *SETTLED],
    "twenty": ["Which?", "--agents", 20],
    "mixed": ["Which?", "--agents", 4, "--model", "sonnet,opus,haiku"],
    "argue": ["argue", "Which?", *OPPONENTS],
    "socratic": ["argue", "Which?", "--mode", "socratic", "--research", "none"],
}


@pytest.fixture
def notes():
    return ["--context", put("notes.md", "The queue holds forty events a second at its peak.\n" * 600)]


@pytest.mark.parametrize("shape", SHAPES)
def test_no_model_pays_in_full_twice_for_shared_text(api, cli, notes, shape):
    api.script, api.speed = Script(padded=True), 100
    cli(*SHAPES[shape], *notes)
    for model in {call.body["model"] for call in api.calls}:
        calls = [call for call in api.calls if call.body["model"] == model]
        own = sum(meter.tokens(call.task) for call in calls)
        shared = max(sum(call.usage.values()) - call.usage["output_tokens"] - meter.tokens(call.task) for call in calls)
        assert (
            sum(call.usage["input_tokens"] + call.usage["cache_creation_input_tokens"] for call in calls)
            == own + shared
        )
    assert chat()["cost_usd"] == pytest.approx(api.usd, abs=1e-6)


def test_the_last_round_is_not_written_to_the_cache_for_nobody(api, cli, notes):
    cli("Which?", *notes)
    assert api.calls[-1].usage["cache_creation_input_tokens"] == 0 < api.calls[-1].usage["cache_read_input_tokens"]


@pytest.mark.slow
def test_a_slow_round_keeps_the_cache_alive(api, cli, notes, monkeypatch):
    monkeypatch.setattr(Claude, "cache_seconds", 2)

    def until_refreshed(call):
        deadline = time.monotonic() + 20
        while not api.named(None) and time.monotonic() < deadline:
            time.sleep(0.01)

    api.script = Script(r1_C=until_refreshed)
    cli("Which?", *notes, "--rounds", 2)
    refresh = api.named(None)[0]
    assert refresh.body["max_tokens"] == 1 and refresh.usage["cache_read_input_tokens"] > 10_000
    assert chat()["cost_usd"] == pytest.approx(api.usd, abs=0.002)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("with_context", [False, True])
def test_the_dry_run_is_within_a_quarter_of_the_bill(api, cli, notes, shape, with_context):
    def with_thinking(call):
        text = Script(padded=True)(call)
        return Say(text, output_tokens=meter.tokens(text) + 200)

    api.script = with_thinking
    words = [*SHAPES[shape], *notes * with_context]
    plan = cli(*words, "--dry-run", "--json").json
    assert not api.calls
    cli(*words)
    assert plan["estimated_usd"] == pytest.approx(api.usd, rel=0.25) and plan["calls"] == len(api.calls)


def test_the_budget_stops_a_debate_with_its_synthesis_written(api, cli):
    api.script = Script(turn=lambda call: Say(Script().turn(call), output_tokens=1900))
    assert "--budget" in cli("Which?", *SETTLED, "--rounds", 6, "--budget", 0.3, status=3).err
    assert chat()["stop_reason"] == "budget" and chat()["final_output"] and "stopped at the budget" in report()
    assert api.usd <= 0.3 and 1 <= len(chat()["rounds"]) < 6
    before = len(api.calls)
    cli("resume", status=3)
    assert len(api.calls) == before
    cli("resume", "--budget", 2)
    assert chat()["stop_reason"] == "max_rounds" and len(api.named("synthesis")) == 2


@pytest.mark.parametrize("budget", [0.2, 0.35, 0.6])
@pytest.mark.parametrize("fault", [None, "cut"])
def test_the_cap_holds_across_long_replies_retries_and_resumes(api, cli, notes, budget, fault):
    api.script = Script(
        r2_A=Say(vote("A", 5), output_tokens=10**6, fault=fault), turn=Say(vote("A", 5), output_tokens=5000)
    )
    cli("Which?", *SETTLED, *notes, "--budget", budget, status=3)
    for _ in range(3):
        cli("resume", status=3)
    assert budget / 3 < api.usd <= budget


def test_an_unknown_price_is_never_zero(api, cli):
    assert "No budget cap applies" in cli("Which?", "--model", "claude-nova-9-sonnet").err
    assert chat()["cost_usd"] is None and "Cost: unknown" in report()


def test_long_haiku_prompts_cost_five_times_as_much():
    (haiku,) = resolve("haiku")
    assert [cost.cost(haiku, Usage(input=size)) for size in (100_000, 200_000)] == pytest.approx([0.01, 0.1])


@pytest.mark.parametrize("lines, budget", [(3000, 0.55), (18_000, 2.6)])
def test_a_budget_that_is_accepted_is_enough(api, cli, lines, budget):
    api.script = Script(padded=True)
    cli(
        "Which?",
        "--context",
        put("notes.md", "The queue holds forty events a second at peak.\n" * lines),
        "--budget",
        budget,
    )
    assert chat()["stop_reason"] == "max_rounds"
