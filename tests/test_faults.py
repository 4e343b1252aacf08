import errno
import json
import os
import signal
import threading
from pathlib import Path

import pytest

from chatroom.backends import base
from chatroom.runner import calls
from conftest import OPPONENTS, SETTLED, chat, folder, put, report, spawn, wait_until
from support.fake_api import Say
from support.scripted import Script, vote

PARTIAL = vote("B", 1)


def held_in_round_two(api, *words):
    """A debate in another process, with r2.B in mid-stream until the event is set."""
    release = threading.Event()
    api.script = Script(r2_B=[Say(vote("B", 5), wait=release)])
    process = spawn(*words)
    wait_until(lambda: api.named("r2.B") and list(Path().glob("active/debates/*/replies/r2.A.json")))
    return process, release


@pytest.mark.parametrize("model", ["sonnet", "openai:llama"])
@pytest.mark.parametrize("fault", [429, 529, 500, "error", "cut", "drop", "stall"])
def test_passing_faults_are_retried_and_partial_text_never_counts(api, cli, monkeypatch, model, fault):
    monkeypatch.setattr(base, "STALL_SECONDS", 1 if fault == "stall" else 60)
    api.script = Script("A9 A9 A9", r1_B=[Say(PARTIAL, fault=fault)] * (1 if fault == "stall" else 4))
    result = cli("Which?", *SETTLED, "--model", model)
    assert chat()["outcome"] == "consensus" and "retrying" in result.err


@pytest.mark.slow
def test_a_slow_live_stream_is_not_a_stall(api, cli, monkeypatch):
    monkeypatch.setattr(base, "STALL_SECONDS", 1.5)
    api.script = Script("A9 A9 A9", r1_B=Say(vote("A", 9), pause=0.35))
    cli("Which?", *SETTLED)
    assert len(api.named("r1.B")) == 1


@pytest.mark.parametrize("fault", [Say(fault=529), Say(fault=429, retry_after=86400)])
def test_a_lasting_fault_pauses_and_resume_asks_only_for_what_is_missing(api, cli, monkeypatch, fault):
    monkeypatch.setattr(calls, "RETRY_SECONDS", 0.2)
    put("notes.md", "The frozen words.")
    api.script = Script(r2_B=fault)
    assert f"chatroom resume {'chat_'}" in cli("Which?", *SETTLED, "--context", "notes.md", status=3).err
    stored, before = {path.stem for path in folder().glob("replies/*")}, len(api.calls)
    put("notes.md", "Changed since.")
    api.script = Script()
    cli("resume")
    assert not stored & {call.name for call in api.calls[before:]} and {"r1.A", "r1.B", "r1.C"} <= stored
    assert len({call.prompt for call in api.named("r2.B")}) == 1 and "The frozen words." in api.calls[-1].prompt


@pytest.mark.parametrize(
    "fault, hint",
    [
        (Say(fault=401), "ANTHROPIC_API_KEY"),
        (Say(fault=402), "add credit"),
        (Say(fault=429, code="enforced_spend_limit_reached"), "raise its limit"),
        (Say(fault=404), "--model"),
    ],
)
def test_account_faults_stop_at_once_and_name_the_fix(api, cli, fault, hint):
    api.script = Script(frame=[fault])
    assert hint in cli("Which?", status=2).err and len(api.calls) == 1
    cli("resume", "--model", "haiku")
    assert "haiku" in api.calls[-1].body["model"] and chat()["done"]


@pytest.mark.slow
def test_kill_then_resume(api, cli):
    process, release = held_in_round_two(api, "Which?", *SETTLED)
    assert "running" in cli("status").out and "already running" in cli("resume", status=2).err
    process.kill()
    process.communicate()
    release.set()
    assert "paused" in cli("status").out
    cli("resume")
    assert chat()["done"] and [len(api.named(name)) for name in ("r1.A", "r2.A", "r2.B")] == [1, 1, 2]


@pytest.mark.parametrize("how", ["stop", "ctrl-c"])
@pytest.mark.parametrize("words", [["Which?", *SETTLED], ["argue", "Which?", *OPPONENTS, "--research", "none"]])
@pytest.mark.slow
def test_stopping_keeps_replies_in_flight_and_makes_no_new_call(api, cli, how, words):
    process, release = held_in_round_two(api, *words)
    cli("stop") if how == "stop" else process.send_signal(signal.SIGINT)
    wait_until(lambda: (folder() / "halt").exists())
    release.set()
    assert "chatroom resume" in process.communicate()[1] and process.returncode == 3
    assert chat()["stop_reason"] == "stopped" and max(call.round for call in api.calls) == 2
    assert (folder() / "replies/r2.B.json").exists() and not api.named("synthesis")
    cli("synthesize")
    assert chat()["final_output"] and chat()["stop_reason"] == "stopped"
    cli("resume")
    assert chat()["stop_reason"] == "max_rounds" and len(api.named("r2.B")) == 1
    assert [call.round for call in api.named("synthesis")] == [2, 3]


@pytest.mark.slow
def test_a_second_ctrl_c_exits_at_once(api):
    process, release = held_in_round_two(api, "Which?", *SETTLED)
    process.send_signal(signal.SIGINT)
    wait_until(lambda: (folder() / "halt").exists())
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1] and process.returncode == 3
    assert not (folder() / "replies/r2.B.json").exists()
    release.set()


@pytest.mark.slow
def test_debates_that_start_together_stay_apart(api, cli):
    release = threading.Event()
    api.script = Script(synthesis=Say("RECOMMENDATION: Go.", wait=release))
    processes = [spawn(f"Question {number}?", *SETTLED, "--json") for number in range(3)]
    wait_until(lambda: len(api.named("synthesis")) == 3)
    assert cli("stop", status=2).err.count("chat_") == 3
    release.set()
    assert len({json.loads(process.communicate()[0])["id"] for process in processes}) == 3
    assert report().startswith(f"# {chat()['problem']}") and chat()["id"] == cli("status", "--json").json["id"]


def test_a_full_disk_stops_the_spending_and_names_the_file(api, cli, monkeypatch):
    def link(source, target, real=os.link):
        if "r2." in str(target):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "link", link)
        assert "replies/r2." in cli("Which?", *SETTLED, status=3).err
    assert max(call.round for call in api.calls) == 2
    with (folder() / "ledger.jsonl").open("a") as ledger:
        ledger.write('\n{"call":"half a li')
    cli("resume")
    assert len(api.named("r1.A")) == 1


@pytest.mark.parametrize("name", ["replies/r1.A.json", "config.json", "context.json"])
@pytest.mark.parametrize(
    "content, hint", [("{oops", "damaged"), ("{}", "damaged"), ('{"format_version": 3}', "update")]
)
def test_a_damaged_or_newer_record_is_named_and_left_alone(api, cli, name, content, hint):
    cli("Healthy?", *SETTLED)
    api.script = Script(r2_A=Say(fault=400))
    cli("Broken?", *SETTLED, status=3)
    path, before = put(folder() / name, content), len(api.calls)
    error = cli("resume", status=2).err
    assert str(path) in error and hint in error and len(api.calls) == before and path.read_text() == content
    assert "Healthy?" in cli("list").out
