import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from chatroom.commands.cli import main
from chatroom.runner import calls
from support.configuration import is_model_variable
from support.fake_api import FakeApi
from support.sandbox import Sandbox, why_unavailable
from support.scripted import Script

REPOSITORY = Path(__file__).resolve().parents[1]
SETTLED = (
    "--domain",
    "software",
    "--option",
    "Postgres",
    "--option",
    "Kafka",
)  # leaves the moderator nothing to decide
OPPONENTS = ("--personas", "embry,horus", "--option", "Postgres", "--option", "Kafka")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def decoys(tmp_path_factory):
    """A folder for the front of PATH, so that no test can start this machine's own `claude` or `codex`."""
    folder = tmp_path_factory.mktemp("decoys")
    for name in ("claude", "codex"):
        (folder / name).write_text("#!/bin/sh\necho 'only a sandbox may run this' >&2\nexit 127\n")
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, decoys):
    """No test sees the machine's credentials, endpoints or debates."""
    for name in list(os.environ):
        if is_model_variable(name) or name.startswith(("GITHUB_TOKEN", "BRAVE_", "PERPLEXITY_", "YOUTUBE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "configuration"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    monkeypatch.setenv("PATH", f"{decoys}{os.pathsep}{os.environ['PATH']}")
    for name in ("CHATROOM_DIR", "CHATROOM_LAUNCHER", "CHATROOM_COMMAND"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", f"{REPOSITORY / 'scripts'}{os.pathsep}{REPOSITORY / 'tests'}")
    monkeypatch.setattr(calls, "FIRST_DELAY_SECONDS", 0.002)


@pytest.fixture
def api(monkeypatch):
    with FakeApi(Script()) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "anthropic-test-key")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        yield server


def skip_for(reason):
    """CI has to run everything, so there a reason to skip is a failure."""
    if reason:
        assert not os.environ.get("CI"), reason
        pytest.skip(reason)


@pytest.fixture
def box(tmp_path):
    """A sandbox with the real Claude Code and Codex."""
    skip_for(why_unavailable())
    with Sandbox(tmp_path) as sandbox:
        yield sandbox


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def run(*words, status=0):
        capsys.readouterr()
        result = Run(main([str(word) for word in words]), *capsys.readouterr())
        assert status is None or result.status == status, result.err
        return result

    return run


def spawn(*words, **options):
    """The command line in a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, "-m", "chatroom", *words], **pipes | options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def chat():
    return json.loads(Path("active/chatroom/chat.json").read_bytes())


def folder():
    return Path("active/debates", chat()["id"])


def report():
    return Path("active/chatroom/chatroom_report.md").read_text("utf-8")


def section(title):
    return report().partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def put(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
