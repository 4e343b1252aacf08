"""What the architecture promises."""

import ast
import json
import os
from pathlib import Path

import pytest

from conftest import OPPONENTS, REPOSITORY, SETTLED, chat, put, report, spawn
from support.claude_code import copy_bundle
from support.fake_api import Say
from support.scripted import Script

PREMORTEM = """
seats: {least: 2, usual: 2, most: 6}
cast: roles
before: [{stage: frame}]
each_round: [{stage: speak, first: obituary}]
after: [{stage: write, form: synthesis}]
stop: [converged]
forms:
  obituary:
    fields:
      - {label: CAUSE, ask: what killed the plan}
      - {label: OPTION, kind: option, required: true, ask: a listed name}
      - {label: CONFIDENCE, kind: confidence, required: true, ask: 1 to 10}
"""


def test_a_new_mode_is_one_folder_and_no_python(api, cli):
    put("premortem/mode.yaml", PREMORTEM)
    put("premortem/turn.j2", "It is a year later, and the plan has failed.")
    put(
        "premortem/report.md.j2",
        '{{ parts.outcome() }}\n{% for turn in state.played[-1].usable %}\n- {{ turn.answer.text("CAUSE") | line }}\n{% endfor %}',
    )
    api.script = Script(turn="CAUSE: Nobody was on call.\nOPTION: Kafka\nCONFIDENCE: 9")
    cli("Which?", *SETTLED, "--mode", "premortem")
    assert "a year later" in api.calls[0].task and "CAUSE: (what killed the plan)" in api.calls[0].task
    assert chat()["mode"] == "premortem" and report().startswith("**Consensus") and "- Nobody was on call." in report()


@pytest.mark.slow
def test_ruining_every_prompt_changes_no_finished_debate(api, cli, tmp_path):
    api.script = Script("A7 NEW7 A7", r1_A=["POSITION: Hm."])
    held = [cli("Which?", "--json").json, cli("argue", "Which?", *OPPONENTS, "--json").json]
    bundle = copy_bundle(tmp_path / "bundle")
    for path in bundle.glob("prompts/**/*.*"):
        path.write_text("{}")
    for before in held:
        process = spawn("transcript", before["id"], "--json", env=os.environ | {"PYTHONPATH": str(bundle / "scripts")})
        assert json.loads(process.communicate()[0]) == before


def test_resuming_on_another_model_does_not_rewrite_who_spoke(api, cli):
    api.script = Script(r2_A=[Say(fault=400)])
    cli("Which?", *SETTLED, status=3)
    cli("resume", "--model", "haiku")
    assert ["sonnet" in played["entries"][0]["model"] for played in chat()["rounds"]] == [True, False, False]
    assert "claude-sonnet-5-6, claude-haiku-5-5" in report() and "same model" not in report()


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_interfaces_go_through_the_service_and_the_engine_stays_pure():
    package = Path(REPOSITORY, "scripts/chatroom")
    inner = (
        "chatroom.engine.replay",
        "chatroom.backends",
        "chatroom.lookups",
        "chatroom.runner.live",
        "chatroom.runner.steps",
    )
    for path in [package / "api.py", *package.glob("commands/*.py")]:
        assert not [name for name in imports_of(path) if name.startswith(inner)], path
    for path in package.glob("engine/**/*.py"):
        assert not [
            name for name in imports_of(path) if name.startswith("chatroom.") and not name.startswith("chatroom.engine")
        ], path
