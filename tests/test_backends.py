import functools
import json
import os
import subprocess

import anthropic
import httpx2
import pytest

from chatroom.backends import resolve
from chatroom.backends.embedded import Embedded
from chatroom.backends.weights import gguf_for
from conftest import SETTLED, chat, put, report, spawn, wait_until


def test_an_openai_server_never_gets_the_anthropic_key(api, cli):
    cli("Which?", *SETTLED, "--model", "openai:llama3:8b,sonnet")
    theirs = [call for call in api.calls if "chat/completions" in call.path]
    assert {call.body["model"] for call in theirs} == {"llama3:8b"} and len(theirs) == 7
    assert "anthropic-test-key" not in json.dumps([[call.headers, call.body] for call in theirs])
    assert chat()["cost_usd"] is None


def test_effort_is_the_same_on_every_call(api, cli):
    cli("Which?", "--effort", "high")
    assert {call.body["output_config"]["effort"] for call in api.calls} == {"high"}


def test_a_token_counts_as_credentials(api, cli, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "a-token")
    cli("Which?", *SETTLED, "--rounds", 1)
    assert api.calls[0].headers["authorization"] == "Bearer a-token"


@pytest.mark.parametrize(
    "platform, variables, path",
    [
        (
            "bedrock",
            {"AWS_REGION": "us-east-1", "AWS_BEARER_TOKEN_BEDROCK": "x"},
            "/model/global.anthropic.claude-sonnet-5-6/",
        ),
        (
            "vertex",
            {"CLOUD_ML_REGION": "global", "ANTHROPIC_VERTEX_PROJECT_ID": "p"},
            "/models/claude-sonnet-5-6:streamRaw",
        ),
        ("foundry", {"ANTHROPIC_FOUNDRY_API_KEY": "x"}, "/v1/messages"),
    ],
)
def test_cloud_platforms_through_the_sdks_clients(api, cli, monkeypatch, platform, variables, path):
    for name, value in {**variables, f"ANTHROPIC_{platform.upper()}_BASE_URL": api.url}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    # Without a token of its own, the Vertex client would go looking for Google credentials.
    monkeypatch.setattr(
        anthropic, "AsyncAnthropicVertex", functools.partial(anthropic.AsyncAnthropicVertex, access_token="x")
    )
    cli("Which?", *SETTLED, "--model", f"{platform}:sonnet")
    assert all(path in call.path for call in api.calls) and chat()["cost_usd"] == pytest.approx(api.usd, abs=1e-6)


def test_a_cloud_that_is_not_set_up_is_refused_first(cli):
    assert "CLOUD_ML_REGION" in cli("Which?", "--model", "vertex:sonnet", status=2).err and not os.listdir()


def test_a_file_that_is_not_a_model_is_named(cli):
    assert "not a whole GGUF" in cli("Which?", "--model", f"local:{put('m.gguf', 'x' * 99)}", status=2).err


@pytest.mark.slow
def test_a_real_debate_on_the_smallest_embedded_model(cli):
    cli(
        "Postgres or Kafka for a small job queue?",
        *SETTLED,
        "--model",
        "local:tiny",
        "--agents",
        2,
        "--rounds",
        2,
        "--min-rounds",
        2,
    )
    entries = [entry for each in chat()["rounds"] for entry in each["entries"]]
    assert len(entries) == 4 and all(entry["option"] in "AB" and not entry["excluded"] for entry in entries)
    assert chat()["final_output"] and chat()["cost_usd"] == 0 and "its advice is weak" in report().split("\n")[2]


@pytest.mark.slow
def test_the_embedded_server_needs_its_key():
    source = Embedded(*resolve("local:tiny"))
    try:
        assert httpx2.post(f"{source.url}/chat/completions", json={}, trust_env=False).status_code == 401
    finally:
        source.server.kill()
        source.server.communicate()


@pytest.mark.slow
def test_a_users_gguf_runs_and_its_server_dies_with_the_debate():
    process = spawn("Which?", *SETTLED, "--model", f"local:{gguf_for(*resolve('local:tiny'))}")
    assert "(chatroom): Which?" in process.stderr.readline()
    server = subprocess.check_output(["pgrep", "-P", str(process.pid)], text=True).strip()
    process.kill()
    process.communicate()
    wait_until(
        lambda: subprocess.run(["ps", "-o", "stat=", "-p", server], capture_output=True, text=True).stdout[:1] in "Z"
    )
