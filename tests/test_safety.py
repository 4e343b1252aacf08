"""Nothing is spent by accident, and no fault can keep the calls going."""

import asyncio
import os
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import chatroom
from chatroom import backends
from chatroom.backends.base import CallError
from chatroom.engine.records import Reply
from chatroom.runner import calls
from conftest import SETTLED, chat, folder, put, spawn, wait_until
from support.fake_api import Say
from support.scripted import Script, vote


class Broken:
    slots, cache_seconds = 4, None

    def __init__(self, result):
        self.result, self.calls = result, 0

    async def reply(self, model, prompt, max_tokens, listener):
        self.calls += 1
        if isinstance(self.result, BaseException):
            raise self.result
        return self.result

    async def close(self):
        pass


@pytest.mark.parametrize(
    "result, cause",
    [
        (TypeError("no such sum"), "TypeError: no such sum"),
        (CallError("busy", retry=True), "busy"),
        (asyncio.CancelledError(), "without a reply"),
        (None, "AttributeError"),
        (Reply("", ["a block"]), "AttributeError"),
    ],
)
def test_whatever_a_back_end_does_the_calls_are_bounded_and_the_debate_pauses(api, cli, monkeypatch, result, cause):
    connection = Broken(result)
    monkeypatch.setattr(backends, "connect", lambda model: connection)
    monkeypatch.setattr(calls, "LONGEST_DELAY_SECONDS", 0.002)
    run = cli("Which?", status=None)
    assert run.status in (2, 3) and "is paused" in run.err and cause in run.err
    assert 1 <= connection.calls <= calls.MOST_CALLS_PER_TASK


def test_a_budget_needs_a_price(api, cli):
    api.script = Script(padded=True)
    words = ("Which?", *SETTLED, "--model", "openai:llama", "--budget", 0.5)
    assert "--price IN,OUT" in cli(*words, status=2).err and not api.calls
    assert cli(*words, "--price", "0,0", "--json").json["cost_usd"] == 0
    assert 0 < cli(*words, "--price", "2,10", "--json").json["cost_usd"] <= 0.5
    assert "over the budget" in cli(*words, "--price", "200,1000", status=2).err


def test_a_budget_named_on_resuming_needs_a_price_too(api, cli):
    api.script = Script(r1_A=[Say(fault=400)])
    cli("Which?", *SETTLED, "--model", "openai:llama", status=None)
    assert "--price" in cli("resume", "--budget", 1, status=2).err
    assert cli("resume", "--budget", 1, "--price", "1,1", "--json").json["done"]


@pytest.mark.parametrize(
    "words, hint",
    [
        (["ls"], "`list`"),
        (["show"], "`status`"),
        (["report"], "`status`"),
        (["--json", "version"], "not a question"),
        (["README.md"], "not a question"),
        (["argue", "status"], "`status`"),
        (["debate", "list"], "`list`"),
        (["chat_20270102_153000"], "`status chat_20270102_153000`"),
        (["Q?", "--price", "cheap"], "2,10"),
    ],
)
def test_a_slip_starts_no_debate(api, cli, words, hint):
    assert hint in cli(*words, status=2).err and not api.calls and not os.listdir()


def test_help_and_version_are_commands(api, cli):
    assert "usage:" in cli("help").out and "Agent Chatrooms 0." in cli("version").out and not api.calls


def test_a_reply_that_thinking_cut_off_gets_more_room(api, cli):
    api.script = Script("A9 A9 A9", r1_B=Say(vote("A", 9), output_tokens=9000))
    assert cli("Which?", *SETTLED, "--json").json["outcome"] == "consensus"
    assert [call.body["max_tokens"] for call in api.named("r1.B")] == [8000, 32000]


@pytest.mark.slow
def test_piped_input_is_never_dropped_in_silence_and_an_idle_pipe_hangs_nothing(api):
    piped = spawn("Safe to merge?", *SETTLED, stdin=subprocess.PIPE)
    assert "--context -" in piped.communicate("+ a change\n")[1] and piped.returncode == 2 and not api.calls
    idle = spawn("Safe to merge?", *SETTLED, "--dry-run", stdin=subprocess.PIPE)
    assert idle.wait() == 0 and "not read" in idle.communicate()[1]


def test_the_newest_debate_is_the_one_made_last_in_any_time_zone(cli, monkeypatch):
    for zone, question in (("JST-9", "First?"), ("PST8", "Second?")):
        monkeypatch.setenv("TZ", zone)
        time.tzset()
        cli("start", question)
    monkeypatch.delenv("TZ")
    time.tzset()
    assert "Second?" in cli("status").out and chat()["problem"] == "Second?"


def test_debates_from_two_threads_do_not_clash(api):
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(lambda n: chatroom.debate(f"Plan {n}?", rounds=1), range(4)))
    assert len({result.id for result in results if result.done}) == 4


def test_a_debate_inside_an_event_loop_stops_when_interrupted(api):
    release = threading.Event()
    api.script = Script(r1_A=Say(vote("A", 5), wait=release))

    def interrupt():
        wait_until(lambda: api.named("r1.A"))
        os.kill(os.getpid(), signal.SIGINT)
        wait_until(lambda: (folder() / "halt").exists())
        release.set()

    async def in_a_notebook():
        threading.Thread(target=interrupt).start()
        chatroom.debate("Which?", options=["Postgres", "Kafka"], domain="software")

    with pytest.raises(chatroom.Paused, match="stopped"):
        asyncio.run(in_a_notebook())
    assert max(call.round for call in api.calls) == 1


@pytest.mark.slow
def test_verbose_logs_each_call_and_no_secret(api):
    api.script = Script(r1_B=[Say(fault=529, retry_after=0)])
    notes = put("a.md", "Private notes.")
    log = spawn("Which?", *SETTLED, "--rounds", "1", "--context", str(notes), "--verbose").communicate()[1]
    lines = [line for line in log.splitlines() if " on claude-sonnet" in line]
    assert len(lines) == len(api.calls) == 5 and "anthropic-test-key" not in log and "Private notes" not in log
    assert any(line.startswith("r1.B") and " s, 1 retries" in line and "output=" in line for line in lines)
