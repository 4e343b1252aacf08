import csv
import os
from pathlib import Path

import pytest

from chatroom.runner import waves
from chatroom.views.results import wilson
from conftest import put, spawn, wait_until
from support.fake_api import Say
from support.scripted import Script

CSV = 'question,options,answer\n"Is café, or tea, better?",yes|no,Yes\n=1+1,yes|no,B\nThird?,yes|no,no\n'


def results():
    with next(Path("active/batches").glob("*/results.csv")).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("words, in_waves", [([], True), (["--live"], False), (["--model", "openai:llama"], False)])
def test_a_batch_reports_three_accuracies(api, cli, words, in_waves):
    api.script = Script("A7 B7 NEW7", "B9 B9 B9")
    summary = cli("batch", put("q.csv", CSV), *words, "--json").json
    assert {way: each["right"] for way, each in summary["accuracy"].items()} == {
        "lone_agent": 1,
        "opening_vote": 0,
        "final_vote": 2,
    }
    assert [row["question"] for row in results()] == ["Is café, or tea, better?", "'=1+1", "Third?"]
    assert len(api.batches) == 5 * in_waves and all(call.path.endswith("batches") == in_waves for call in api.calls)
    assert summary["cost_usd"] == (None if "--model" in words else pytest.approx(api.usd, abs=1e-5))
    calls = len(api.calls)
    assert "95% interval" in cli("batch", "q.csv", *words).out and len(api.calls) == calls


@pytest.mark.parametrize("moment", ["while waiting", "before the id is known"])
@pytest.mark.slow
def test_a_restart_picks_up_the_batch_in_flight(api, cli, moment):
    api.hold_batches = True
    process = spawn("batch", str(put("q.csv", CSV)))
    if moment == "while waiting":
        wait_until(lambda: any(b"msgbatch" in path.read_bytes() for path in Path().glob("active/batches/*/wave.json")))
        process.kill()
    else:
        api.on_batch = process.kill
    process.communicate()
    api.hold_batches, api.on_batch = False, lambda: None
    cli("batch", "q.csv")
    assert len({call.prompt for call in api.calls}) == len(api.calls) == 3 * 12


@pytest.mark.parametrize("words", [[], ["--live"]])
def test_a_failed_debate_does_not_stop_the_rest(api, cli, words):
    api.script = Script(
        r2_A=lambda call: Say(fault=400) if "Third?" in call.prompt else None, r1_B=[Say(fault="cut"), Say(fault=529)]
    )
    assert "same command" in cli("batch", put("q.csv", CSV), *words, status=3).err
    assert [row["status"][:6] for row in results()] == ["done", "done", "failed"]
    api.script = Script()
    assert "3 of 3" in cli("batch", "q.csv", *words).out


@pytest.mark.parametrize("words", [[], ["--live"]])
def test_one_budget_covers_the_whole_batch(api, cli, words):
    api.script = Script(turn=lambda call: Say(Script().turn(call), output_tokens=7000))
    assert "--budget" in cli("batch", put("q.csv", CSV), "--budget", 0.05, *words, status=2).err and not os.path.exists(
        "active"
    )
    assert "budget" in cli("batch", "q.csv", "--budget", 0.5, *words, status=3).err
    cli("batch", "q.csv", *words, status=3)
    assert 0.2 < api.usd <= 0.5
    cli("batch", "q.csv", "--budget", 9, *words)
    assert len(os.listdir("active/batches")) == 2  # the batch, and .gitignore


def test_a_wave_that_is_too_large_is_split(api, cli, monkeypatch):
    monkeypatch.setattr(waves, "MOST_BYTES", 1)
    assert "3 of 3" in cli("batch", put("q.csv", CSV), "--rounds", 1).out and len(api.batches) == 9


def test_the_interval():
    assert (wilson(8, 10), wilson(0, 10)) == ((0.49, 0.943), (0, 0.278))


def test_only_new_rows_are_paid_for(api, cli):
    words = ("--context", put("docs/a.md", "Low load.").parent, "--option", "yes", "--option", "no", "--rounds", 1)
    cli("batch", put("q.csv", "question,answer\nOne?,yes\nOne?,yes\n"), *words)
    put("docs/.env", "A=1")
    assert "3 of 3" in cli("batch", put("q.csv", "question,answer\nTwo?,no\nOne?,yes\nOne?,yes\n"), *words).out
    assert len(api.named("r1.A")) == 3 and [row["question"] for row in results()] == ["Two?", "One?", "One?"]


def test_two_files_of_one_name_are_two_batches(api, cli):
    for folder, question in (("a", "One?"), ("b", "Two?")):
        cli("batch", put(f"{folder}/q.csv", f"question\n{question}\n"), "--rounds", 1, "--live")
    assert len(list(Path("active/batches").glob("*/results.csv"))) == 2


def test_corrected_answers_are_neither_paid_for_again_nor_sent(api, cli):
    put("notes.md", "Low load.")
    words = ("--context", ".", "--rounds", 1, "--live", "--json")
    cli("batch", put("q.csv", "question,options,answer\nOne?,yes|no,no\nTwo?,yes|no,\n"), *words)
    before = len(api.calls)
    summary = cli("batch", put("q.csv", "question,options,answer\nOne?,yes|no,yes\nTwo?,yes|no,yes\n"), *words).json
    assert [call.kind for call in api.calls[before:]] == ["solo"] and summary["accuracy"]["final_vote"]["right"] == 2
    assert all("Low load." in call.prompt and "yes|no" not in call.prompt for call in api.calls)


@pytest.mark.slow
def test_a_live_batch_finishes_on_a_budget_that_covers_its_estimate(api, cli):
    api.script = Script(padded=True)
    words = ("batch", put("q.csv", "question\n" + "".join(f"Is plan {n} sound?\n" for n in range(50))), "--live")
    estimate = cli(*words, "--dry-run", "--json").json["estimated_usd"]
    assert cli(*words, "--budget", estimate + 0.01, "--json").json["done"] == 50
