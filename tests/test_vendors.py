"""Mixed tables in a host, `models`, and the user's defaults."""

import os
from pathlib import Path

import pytest

from conftest import SETTLED, chat, put, report
from support.fake_api import Call
from support.scripted import Script


def configure(text):
    put(Path(os.environ["XDG_CONFIG_HOME"], "agent-chatrooms/config.yaml"), text)


def play_the_hosts_seats(run, script):
    seen = []
    while not (step := run("next", "--json"))["done"]:
        for task in step["tasks"]:
            seen.append(task["id"].partition(".")[2])
            call = Call({"messages": [{"content": Path(task["prompt_file"]).read_text()}]}, {}, "", 0)
            run("submit", task["id"], "--file", str(put("reply.md", script(call)).absolute()), "--json")
    return seen


@pytest.mark.parametrize("votes, sentence", [("A7 A7 B7", "crosses vendors"), ("A7 B7 A7", "Only one vendor")])
def test_in_a_host_the_program_answers_the_other_vendors_seats(api, cli, votes, sentence):
    api.script = Script(votes)
    cli("start", "Which?", *SETTLED, "--rounds", 2, "--model", "sonnet,openai:llama", "--budget", 1, "--price", "1,1")
    assert not api.calls
    seen = play_the_hosts_seats(lambda *words: cli(*words).json, Script(votes))
    assert seen == ["r1.A", "r1.C", "r2.A", "r2.C", "r2.synthesis"] and [call.name for call in api.calls] == [
        "r1.B",
        "r2.B",
    ]
    assert (
        sentence in report()
        and "openai:llama" in report()
        and not any("llama" in call.prompt or "sonnet" in call.prompt for call in api.calls)
    )
    assert cli("status", "--json").json["budget_usd"] == 1


def test_the_users_defaults_apply_unless_the_request_says_otherwise(api, cli):
    configure("model: haiku\nagents: 4\nrounds: 1\nbudget: 2")
    cli("Which?", *SETTLED)
    assert (len(chat()["agents"]), len(chat()["rounds"]), cli("status", "--json").json["budget_usd"]) == (4, 1, 2)
    assert "haiku" in api.calls[0].body["model"]
    assert len(cli("Which?", "--roles", "a,b", "--dry-run", "--json").json["seats"]) == 2
    assert len(cli("argue", "Which?", "--dry-run", "--json").json["seats"]) == 2


def test_a_default_model_never_makes_a_host_bill(api, cli):
    configure("model: openai:llama")
    assert len(cli("start", "Which?", *SETTLED, "--json").json["tasks"]) == 3


def test_models_says_what_is_ready_and_spends_nothing(api, cli):
    listed = {each["name"].partition(":")[0]: each for each in cli("models", "--json").json}
    assert not listed["gemini"]["ready"] and "GEMINI_API_KEY" in listed["gemini"]["needs"]
    assert any(each["ready"] and "sonnet" in name for name, each in listed.items()) and not api.calls
