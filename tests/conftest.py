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
from support.fake_api import FakeApi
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


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the machine's credentials, endpoints or debates."""
    prefixes = (
        "ANTHROPIC_",
        "CLAUDE",
        "OPENAI_",
        "AWS_",
        "GOOGLE_",
        "GITHUB_TOKEN",
        "BRAVE_",
        "PERPLEXITY_",
        "YOUTUBE_",
    )
    for name in [name for name in os.environ if name.startswith(prefixes)]:
        monkeypatch.delenv(name)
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
