"""Carrying on: say, ask, write, reopen with material, rank, and the decision log."""

import threading
from pathlib import Path

import pytest

import chatroom
from conftest import SETTLED, chat, put, report, spawn, wait_until
from support.fake_api import Say
from support.scripted import Script, vote


def test_ask_is_one_cached_call_that_is_stored_and_changes_no_vote(api, cli):
    before = cli("Which?", *SETTLED, "--context", put("a.md", "Low load all day.\n" * 500), "--json").json
    api.calls.clear()
    assert cli("ask", "What would it cost?").out == "It would cost about a week.\n"
    cli("ask", before["id"], "And you?", "--seat", "pragmatist")
    first, second = api.calls
    assert first.usage["cache_read_input_tokens"] > 3000 and "Measure the write rate" in first.prompt
    assert "You are the Pragmatist" in second.task and "about a week" in second.task
    assert [each["question"] for each in chat()["followups"]] == ["What would it cost?", "And you?"]
    assert (
        all(chat()[key] == before[key] for key in ("rounds", "outcome", "done"))
        and chat()["cost_usd"] > before["cost_usd"]
    )
    assert "Architect, Pragmatist" in cli("ask", "Why so?", "--seat", "nobody", status=2).err


def test_a_question_that_failed_is_not_paid_for_with_the_next(api, cli):
    cli("Which?", *SETTLED)
    api.script = Script(followup=[Say(fault=400)])
    cli("ask", "First question?", status=3)
    cli("ask", "Second question?")
    assert len(api.named("followup")) == 2 and cli("status", "--json").json["status"] == "done"


def test_a_question_is_held_to_the_budget(api, cli):
    cli("Which?", *SETTLED)
    assert "budget" in cli("ask", "How long?", "--budget", 0.001, status=3).err and not api.named("followup")
    assert "week" in cli("ask", "How long?", "--budget", 1).out


def test_write_makes_a_document_and_overwrites_nothing(api, cli):
    cli("Which?", *SETTLED)
    cli("write", "--as", "adr", "--out", "docs/0001.md")
    assert (
        Path("docs/0001.md").read_text() == "It would cost about a week.\n" and "decision record" in api.calls[-1].task
    )
    assert "never overwritten" in cli("write", "--as", "plan", "--out", "docs/0001.md", status=2).err
    assert "adr, plan" in cli("write", "--as", "../system", status=2).err and len(api.named("followup")) == 1
    assert "week" in chatroom.write("plan") and "task list" in api.calls[-1].task and "week" in chatroom.ask("Why?")


def test_a_host_answers_a_follow_up_itself(api, cli):
    cli("Which?", *SETTLED)
    (task,) = cli("write", "--as", "adr", "--out", "adr.md", "--host", "--json").json["tasks"]
    assert task["by_host"] and not api.named("followup")
    assert "Written to" in cli("submit", task["id"], "--file", put("a", "# Use Postgres")).out
    assert Path("adr.md").read_text() == "# Use Postgres\n"


@pytest.mark.slow
def test_a_remark_to_a_running_debate_is_read_from_the_next_round_even_past_the_last(api, cli):
    release = threading.Event()
    api.script = Script("A9 A9 A9", r1_B=Say(vote("A", 9), wait=release))
    process = spawn("Which?", *SETTLED, "--rounds", "1")
    wait_until(lambda: api.named("r1.B"))
    assert "from round 2" in cli("say", "assume ten times the load").out
    release.set()
    process.communicate()
    assert {call.round for call in api.calls if "ten times the load" in call.prompt} == {2} and len(
        api.named("r2.C")
    ) == 1
    assert (
        "Before round 2, you said: assume ten times" in report()
        and "`reopen`" in cli("say", "too late now", status=2).err
    )


def test_a_remark_to_a_paused_debate_does_not_wait_a_round(api, cli):
    api.script = Script(turn=lambda call: Say(fault=400) if call.round == 2 else None)
    cli("Which?", *SETTLED, status=3)
    assert cli("say", "the budget is fixed", "--json").json["round"] == 2
    api.script = Script()
    cli("resume")
    assert "budget is fixed" in api.named("r2.A")[-1].prompt


def test_reopening_with_new_material_keeps_every_fact(api, cli):
    long_fact = "The audit found that " + "every region replays events and " * 10 + "so on."
    cli("Which?", *SETTLED, "--rounds", 1, "--context", put("a.md", "Old load."), "--context", put("b.md", "Kept."))
    cli("reopen", long_fact)
    cli("reopen", "load has doubled", "--context", put("a.md", "New load."))
    prompt = api.calls[-1].prompt
    assert "New load." in prompt and "Kept." in prompt and "Old load." not in prompt
    assert long_fact in report() and "load has doubled" in report()


@pytest.mark.parametrize("layout", ["\n1. {}\n2. {}\n3. {}", "{} > {} > {}", "{}, {}, {}"])
def test_rank_combines_the_seats_orders(api, cli, layout):
    orders = {
        "A": ("Search", "Export", "Themes"),
        "B": ("Export", "Themes", "Search"),
        "C": ("Export", "Search", "Themes"),
    }
    api.script = Script(
        turn=lambda call: vote(orders[call.seat][0], 7, "RANKING: " + layout.format(*orders[call.seat])),
        r1_A=[vote("A", 7, "RANKING: Search")],
    )
    shown = cli(
        "What first?", "--rank", "--domain", "product", "--option=Search", "--option=Export", "--option=Themes"
    ).out
    assert [each["name"] for each in chat()["ranking"]] == ["Export", "Search", "Themes"] and len(
        api.named("r1.A")
    ) == 2
    assert "differ most on “Search”" in shown and "Export > Search > Themes" in api.named("synthesis")[0].task


def test_list_is_a_log_of_what_was_decided_and_superseded(api, cli):
    api.script = Script("A9 A9 A9")
    first = cli("Which queue?", "--domain", "software", "--option", "PostgreSQL", "--option", "Kafka", "--json").json[
        "id"
    ]
    api.script = Script("B9 B9 B9")
    second = cli("reopen", "we now need replay", "--json").json["id"]
    log = cli("list").out
    assert (
        f"Kafka (consensus); reopened {first}: reversed" in log
        and f"PostgreSQL (consensus); superseded by {second}" in log
    )
    assert first in cli("list", "postgres").out


def test_resume_delivers_a_document_that_was_interrupted(api, cli):
    cli("Which?", *SETTLED)
    api.script = Script(followup=[Say(fault=400)])
    cli("write", "--as", "adr", "--out", "adr.md", status=3)
    assert "Written to" in cli("resume").out and "about a week" in Path("adr.md").read_text()
