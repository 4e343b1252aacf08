"""Debates written by released versions. Each file in stored/ holds one debate's folder, by path."""

import json
from pathlib import Path

import pytest

from conftest import REPOSITORY, chat, put

FINISHED = ["chatroom", "adversarial", "panel", "socratic", "devils-advocate"]


def unpack(name, version=1):
    files = json.loads((REPOSITORY / f"tests/stored/format_{version}/{name}.json").read_bytes())
    for path, text in files.items():
        put(f"active/debates/{path}", text)
    return files


def as_it_was(files):
    return json.loads(next(text for path, text in files.items() if path.endswith("/chat.json")))


def turns(record):
    keys = ("id", "agent", "response", "option", "confidence", "excluded", "filed")
    return [[entry[key] for key in keys] for played in record["rounds"] for entry in played["entries"]]


def assert_records_unchanged(files):
    for path, text in files.items():
        if not path.endswith(("/chat.json", "/summary.json", "/ledger.jsonl")):
            assert Path("active/debates", path).read_text() == text


@pytest.mark.parametrize("name, version", [*((name, 1) for name in FINISHED), ("chatroom", 2), ("review", 2)])
def test_a_finished_debate_opens_whole(api, cli, name, version):
    files = unpack(name, version)
    before = as_it_was(files)
    for command in ("status", "resume", "render", "render"):
        cli(command)
    assert turns(chat()) == turns(before) and not api.calls
    for key in ("done", "outcome", "option", "options", "stop_reason", "cost_usd", "recommendation"):
        assert chat()[key] == before[key]
    assert chat()["findings"] == [each | {"is_optional": False} for each in before.get("findings", [])]
    assert_records_unchanged(files)


def test_a_debate_opens_without_its_derived_files(cli):
    unpack("without-chat-json")
    cli("render")
    assert (chat()["done"], chat()["outcome"], len(chat()["rounds"])) == (True, "deadlock", 2)


def test_a_debate_paused_in_mid_round_resumes_without_asking_twice(api, cli):
    files = unpack("paused")
    stored = {Path(path).stem for path in files if "/replies/" in path}
    cli("resume")
    assert chat()["done"] and "r2.B" not in stored and "r2.A" in stored
    assert not stored & {call.name for call in api.calls}
    assert_records_unchanged(files)


def test_a_vote_stays_as_it_was_counted_although_it_would_now_be_asked_again(cli):
    unpack("chatroom")
    cli("render")
    entry = chat()["rounds"][1]["entries"][1]
    assert "OPTION: B, since we need replay now (A)" in entry["response"] and entry["option"] == "A"
    assert chat()["stop_reason"] == "max_rounds"


def test_a_later_model_does_not_take_credit_for_earlier_turns(cli):
    unpack("devils-advocate")
    cli("render")
    first, last = (played["entries"][0]["model"] for played in chat()["rounds"])
    assert ("sonnet" in first, "haiku" in last) == (True, True)
    assert chat()["agents"][0]["model"] == f"{first}, {last}"


def test_an_old_debate_can_be_reopened(api, cli):
    parent = as_it_was(unpack("chatroom"))
    cli("reopen", "we now need replay", "--rounds", 1)
    assert (chat()["parent"], chat()["done"]) == (parent["id"], True)
