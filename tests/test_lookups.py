"""Seats that look at a mapped folder."""

import re
from pathlib import Path

import pytest

from chatroom.intake import context
from conftest import OPPONENTS, SETTLED, chat, put, section
from support.fake_api import Call, Say
from support.scripted import Script, vote

ASK = ("Is the retry limit safe?", "--context", ".")


@pytest.fixture(autouse=True)
def project(monkeypatch):
    monkeypatch.setattr(context, "MOST_TOKENS_SENT", 50)
    put("app/retry.py", "def retry():\n    limit = 3\n    return limit\n" + "# padding\n" * 50)
    put("app/queue.py", "def drain():\n    retry()\n    DB_PASSWORD = 'hunter-two-x'\n")
    put(".env", "PIN=marker77")


def plans(**by_seat):
    def plan(call):
        wanted = by_seat.get(f"{call.seat}{call.round}" + "b" * ("last look" in call.task), [])
        return "LOOKUPS:\n" + "".join(f"- {each}\n" for each in wanted or ["none"])

    return plan


def test_results_are_shared_once_in_the_cached_part_and_listed(api, cli):
    wanted = plans(
        A1=["read: app/retry.py:1-3", "read: .env", "read: ../x"],
        B1=["read: app/retry.py:2-4", "search: retry()"],
        A1b=["read: app/queue.py"],
    )
    api.script = Script(plan=wanted, r1_A=vote("A", 7, "See app/retry.py:2 and app/retry.py:40."))
    opening = cli(*ASK, *SETTLED).err
    assert "Mapped, and open to look-ups" in opening and "can add at most" in opening
    assert [call.seat for call in api.named("plan")].count("C") == 1 and len(api.named("plan")) == 5
    for name in ("r1.C", "r3.A", "synthesis"):
        (call,) = api.named(name)
        assert call.prompt.count("2|    limit = 3") == 1 and "limit = 3" not in call.task
        assert "Refused: .env" in call.prompt and "Refused: ../x" in call.prompt
    assert not any(secret in call.prompt for call in api.calls for secret in ("marker77", "hunter-two"))
    assert "Read: app/queue.py:1-3; app/retry.py:1-4" in section("Sources")
    assert "app/retry.py:40 was not shown" in section("Notes") and "retry.py:2 was" not in section("Notes")


def test_a_later_round_looks_only_if_something_needs_checking(api, cli):
    api.script = Script(plan=plans(B3=["read: app/queue.py"]), r2_A=vote("A", 5, "TO CHECK: who calls retry"))
    cli(*ASK, *SETTLED)
    assert [call.round for call in api.named("plan")] == [1, 1, 1, 3, 3, 3]
    assert "def drain" in api.named("r3.A")[0].prompt and "def drain():" not in api.named("r2.A")[0].prompt


def test_eight_look_ups_are_the_most(api, cli):
    api.script = Script(plan=plans(A1=[f"read: app/retry.py:{n}-{n}" for n in range(1, 12)]))
    cli(*ASK, *SETTLED, "--rounds", 1)
    assert "Read: app/retry.py:1-8" in section("Sources")


def test_a_resume_sees_the_same_text_although_the_file_has_changed(api, cli):
    api.script = Script(plan=plans(A1=["read: app/retry.py"]), r1_A=[Say(fault=400)])
    cli(*ASK, *SETTLED, status=3)
    put("app/retry.py", "rewritten")
    cli("resume")
    assert len({call.prompt for call in api.named("r1.A")}) == 1 and "limit = 3" in api.calls[-1].prompt


def test_a_personas_look_ups_stay_private(api, cli):
    api.script = Script(plan=plans(A1=["read: app/retry.py:1-3"]))
    cli("argue", *ASK, *OPPONENTS, "--research", "none", "--rounds", 1)
    assert {(call.kind, call.seat) for call in api.calls if "limit = 3" in call.prompt} == {
        ("plan", "A"),
        ("turn", "A"),
    }


@pytest.mark.parametrize("words", [["--model", "openai:llama", "--live"], []])
def test_compatible_servers_and_message_batches_can_look_too(api, cli, words):
    api.script = Script(plan=plans(A1=["read: app/retry.py"], A1b=["read: q.csv"]))
    cli("batch", put("q.csv", "question,options,answer\nSafe?,yes|no,yes\n"), "--context", ".", "--rounds", 1, *words)
    assert "limit = 3" in api.named("r1.B")[0].prompt and "yes|no" not in api.named("r1.B")[0].prompt


def test_a_host_is_never_asked_to_look_anything_up(cli):
    script = Script(plan=plans(A1=["read: app/retry.py"]))
    cli("start", *ASK, *SETTLED, "--rounds", 1)
    prompts = {}
    while not (step := cli("next", "--json").json)["done"]:
        for task in step["tasks"]:
            prompts[task["kind"]] = Path(task["prompt_file"]).read_text()
            cli(
                "submit",
                task["id"],
                "--file",
                put("active/inbox/a.md", script(Call({"messages": [{"content": prompts[task["kind"]]}]}, {}, "", 0))),
            )
    assert set(prompts) == {"plan", "turn", "synthesis"} and "limit = 3" in prompts["turn"] and chat()["done"]


def test_whole_exclude_and_the_embedded_model(cli):
    whole = cli(*ASK, "--whole", "--exclude", "queue.*", "--dry-run", "--json").json
    assert list(whole["files"]) == ["app/retry.py"] and not whole["mapped"]
    assert re.search(
        r"Mapped.*\n(.*\n)*The embedded model makes no look-ups", cli(*ASK, "--model", "local", "--dry-run").out
    )
