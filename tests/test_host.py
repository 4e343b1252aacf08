import json
import subprocess
import sys
from pathlib import Path

import pytest

from bench.harness import modules
from conftest import OPPONENTS, REPOSITORY, SETTLED, chat, folder, put, report, skip_for
from support import claude_code, npm, sandbox
from support.fake_api import Call
from support.scripted import Script, vote

MODES = [
    ["Which?"],
    ["Which?", *OPPONENTS],
    ["Which?", "--mode", "panel", "--research", "none"],
    ["Which?", "--mode", "socratic"],
    ["Which?", "--advocate", "vesper"],
]


def play(cli, script):
    while not (step := cli("next", "--json").json)["done"]:
        for task in step["tasks"]:
            call = Call({"messages": [{"content": Path(task["prompt_file"]).read_text()}]}, {}, "", 0)
            cli("submit", task["id"], "--file", put("active/inbox/reply.md", script(call)))


@pytest.mark.parametrize("words", MODES)
def test_the_same_replies_give_the_same_debate_through_either_route(api, cli, words):
    def script():
        return Script("A7 B8 NEW6", "A8 A8 C6", "A9 A9 A9", r2_A=["unusable"])

    api.script = script()
    direct, calls = cli(*words, "--json").json, len(api.calls)
    cli("start", *words)
    play(cli, script())
    assert chat()["id"] != direct["id"] and len(api.calls) == calls
    hosted = chat()
    for record in (hosted, direct):
        for entry in (entry for each in record["rounds"] for entry in each["entries"]):
            del entry["model"]
    assert all(hosted[key] == direct[key] for key in ("rounds", "outcome", "stop_reason", "final_output"))
    assert (folder() / "report.html").exists() and "is done" in cli("next").out


def test_every_step_is_safe_to_repeat(cli):
    started = cli("start", "Which?", *SETTLED, "--json")
    assert "No budget cap" in started.err
    assert started.json == cli("start", "Which?", *SETTLED, "--json").json == cli("next", "--json").json
    first, second, _ = (task["id"] for task in started.json["tasks"])
    assert {"id", "kind", "round", "agent", "model", "prompt_file"} <= started.json["tasks"][0].keys()
    for _ in range(2):
        assert "Still due: r1.B, r1.C" in cli("submit", first, "--file", put("a", vote("A", 5))).out
    assert "different reply" in cli("submit", first, "--file", put("a", vote("B", 5)), status=2).err
    for task in (first.replace("r1", "r2"), first + "/../../x", "../x.r1.A"):
        cli("submit", task, "--file", "a", status=2)
    assert "unusable" in cli("submit", second, "--file", put("a", "")).out
    assert cli("next", "--json").json["tasks"][0]["id"] == f"{second}.2"


def test_a_hosted_debate_never_reaches_the_api(api, cli):
    tasks = cli("start", "Which?", *SETTLED, "--context", put("a.md", "Private notes.\n" * 900), "--json").json["tasks"]
    cli("stop")
    for task in tasks:
        cli("submit", task["id"], "--file", put("a", vote("A", 5)))
    assert "resume" in cli("next", status=3).err
    summing_up = cli("synthesize").out
    assert (
        "Do r1.synthesis yourself" in summing_up and "context.md" in summing_up and "Private notes." not in summing_up
    )
    assert "description: r2.A" in cli("resume").out and not api.calls


def test_a_host_answers_web_look_ups_itself(cli):
    found = "RESULTS:\n- https://example.org/q | Queue study | Queues fail when full.\n- no address | x | y"
    cli("start", "Which?", *OPPONENTS, "--research", "web")
    play(cli, Script(plan="LOOKUPS:\n- dogpile: queues", web=found, r1_A=vote("A", 5, "See [S1].")))
    assert "S1 · web · Queue study · https://example.org/q" in report()


@pytest.mark.parametrize(
    "event", ['{"tool_input":{"subagent_type":"Explore"}}', '{"agent_type":"agent-chatrooms:debater" broken']
)
def test_a_hook_says_nothing_outside_a_debate_and_never_blocks(event, monkeypatch):
    monkeypatch.setenv("CHATROOM_CACHE", str(npm.cache_folder()))
    done = subprocess.run(["sh", REPOSITORY / "hooks/relay.sh"], input=event, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "") and not Path("active").exists()


def test_the_skill_is_valid(tmp_path):
    bundle = claude_code.copy_bundle(tmp_path / "agent-chatrooms")
    assert subprocess.run([Path(sys.executable).with_name("agentskills"), "validate", bundle]).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("install, rate_limited", [("plugin", "r2.B"), ("folder", "")])
def test_a_whole_debate_in_claude_code(tmp_path, monkeypatch, install, rate_limited):
    skip_for(claude_code.why_unavailable())
    options = " ".join(SETTLED) if rate_limited else "--context notes.md"
    run = claude_code.isolated(
        tmp_path / "run",
        options=options,
        install=install,
        rate_limited=rate_limited,
        context=str(put(tmp_path / "c", "Forty a second.")),
    )
    monkeypatch.chdir(tmp_path / "run/project")
    assert run.denials == [] and set(run.debater_tools) == {0} and "Measure the write rate" in run.result
    assert {entry["id"]: entry["response"] for each in chat()["rounds"] for entry in each["entries"]} == run.spoken
    assert len(run.spoken) == 9 and len(run.debater_tools) == 9 + bool(rate_limited) and "Majority" in report()
    assert all(f"Point {number} of seat {seat}" in run.turn_prompts["r3.A"] for number in (1, 2) for seat in "ABC")
    assert not any("project rules" in prompt for prompt in run.turn_prompts.values())
    assert rate_limited or "Forty a second." in run.turn_prompts["r3.C"]
    assert all(json.loads(path.read_text())["usage"]["output"] > 600 for path in folder().glob("replies/r?.?.json"))


@pytest.mark.slow
def test_claude_and_codex_debate_in_claude_code(tmp_path, monkeypatch):
    skip_for(sandbox.why_unavailable())
    run = claude_code.isolated(
        tmp_path / "run",
        options=" ".join(SETTLED) + " --agents 2 --model sonnet,codex",
        codex=str(sandbox.codex_binary()),
    )
    monkeypatch.chdir(tmp_path / "run/project")
    assert run.denials == [] and chat()["done"] and "codex" in chat()["agents"][1]["model"]
    assert "".join(run.outputs).count("description: ") == 1 and "Point 2 of seat B" in run.turn_prompts["r3.A"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "options, spawns", [(" ".join(SETTLED) + " --context .", 3), ("--mode review --repo . plan.md", 4)]
)
def test_the_host_is_not_called_between_waves_of_look_ups(tmp_path, monkeypatch, options, spawns):
    skip_for(claude_code.why_unavailable())
    put(modules(tmp_path / "run/project", 130) / "plan.md", "1. Drop the table.")
    run = claude_code.isolated(tmp_path / "run", options=options)
    monkeypatch.chdir(tmp_path / "run/project")
    assert run.denials == [] and chat()["done"] and "".join(run.outputs).count("description: ") == spawns
    assert "def drain_" in run.turn_prompts["r1.A"] and "Read: package_" in report()
