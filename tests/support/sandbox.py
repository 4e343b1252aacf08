"""Runs the product with the real Claude Code and Codex, cut off from the network, against the fake API.

    with Sandbox(tmp_path) as box:
        box.api.script = Script("A9 A9 A9")
        box.run("Which?", "--model", "claude-code,codex,gemini:gemini-2.5-pro")
        assert box.api.calls and box.chat()["done"]

Commands run in `box.project`, in a network namespace that has only loopback, with an empty home and dummy sign-ins.
The fake's socket is opened in that namespace and served from the test's process, so it is scripted as usual.
"""

import base64
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from support import claude_code, configuration, npm
from support.fake_api import FakeApi
from support.scripted import Script

CODEX_VERSION = "0.177.4"
CLAUDE_TOKEN = "dummy-token-of-the-claude-plan"
_TOOLS = ("git", "sh", "bash", "env", "cat", "sleep")


def codex_binary():
    return npm.binary("@openai/codex", CODEX_VERSION, "vendor/*/bin/codex")


def why_unavailable():
    if reason := claude_code.why_unavailable():
        return reason
    return None if codex_binary() else "the Codex package could not be installed"


def _unsigned_token(claims):
    parts = [base64.urlsafe_b64encode(json.dumps(each).encode()).decode().rstrip("=") for each in ({}, claims)]
    return ".".join([*parts, "dummy"])


CODEX_TOKEN = _unsigned_token(
    {"exp": 4 * 10**9, "https://api.openai.com/auth": {"chatgpt_plan_type": "plus", "chatgpt_account_id": "dummy"}}
)


class Sandbox(ExitStack):
    def __init__(self, folder, script=None, speed=None):
        super().__init__()
        self.home, self.project, self.bin, self.temporary = (
            Path(folder, "sandbox", name).absolute() for name in ("home", "project", "bin", "tmp")
        )
        for each in (self.home, self.project, self.bin, self.temporary):
            each.mkdir(parents=True)
        self.api = self.enter_context(FakeApi(script or Script(), speed, listener=self._open_namespace()))
        self.environment = {
            "HOME": str(self.home),
            "PATH": str(self.bin),  # nothing else, so that no program of this machine's user can be reached
            "TMPDIR": str(self.temporary),
            "LANG": "C.UTF-8",
            "PYTHONPATH": str(claude_code.REPOSITORY / "scripts"),
            "PYTHONPYCACHEPREFIX": sys.pycache_prefix or "",
            "ANTHROPIC_API_KEY": "dummy-anthropic-key",
            "ANTHROPIC_BASE_URL": self.api.url,
            **configuration.on_loopback(self.api, self.home / ".config"),
        }
        for name in _TOOLS:
            (self.bin / name).symlink_to(shutil.which(name))
        install_claude(claude_code.binary(), self.bin, self.home, self.api.url)
        install_codex(codex_binary(), self.bin, self.home, self.api.url)

    def spawn(self, *words, **options):
        """The product's command line, started in the sandbox."""
        enter = [shutil.which("nsenter"), f"--target={self.holder.pid}", "--net"]
        if os.geteuid():
            enter += ["--user", "--preserve-credentials"]
        command = [*enter, sys.executable, "-m", "chatroom", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL, "encoding": "utf-8"}
        process = subprocess.Popen(command, cwd=self.project, env=self.environment, **pipes | options)
        self.callback(process.kill)
        return process

    def run(self, *words, status=0, input=""):
        process = self.spawn(*words, stdin=subprocess.PIPE if input else subprocess.DEVNULL)
        out, err = process.communicate(input or None, timeout=600)
        assert status in (None, process.returncode) and "Traceback" not in err, err
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def chat(self):
        return json.loads((self.project / "active/chatroom/chat.json").read_bytes())

    def put(self, name, text):
        """Writes a file under the home folder."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def processes(self):
        """The ids of all that is running in the sandbox."""
        namespace = os.readlink(f"/proc/{self.holder.pid}/ns/net")
        found = []
        for link in Path("/proc").glob("[0-9]*/ns/net"):
            try:
                if os.readlink(link) == namespace and int(link.parts[2]) != self.holder.pid:
                    found.append(int(link.parts[2]))
            except OSError:
                continue
        return found

    def before(self, program, line):
        """Has a line of shell run each time that `claude` or `codex` is started, to play a faulty version."""
        path = self.bin / program
        path.write_text(path.read_text().replace("\n", f"\n{line}\n", 1))

    def _open_namespace(self):
        ours, theirs = socket.socketpair()
        self.enter_context(ours)
        with theirs:
            command = [*claude_code.UNSHARE, sys.executable, "-m", "support.sandbox"]
            self.holder = subprocess.Popen(command, stdin=theirs, env={"PATH": os.defpath, **_python_variables()})
        self.callback(self.holder.wait)
        self.callback(self.holder.kill)
        return socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])


def _write(path, text, mode=0o600):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def install_claude(binary, folder, home, url):
    """With a dummy sign-in. The product passes a program no address, so it is wrapped in a script that does."""
    _write(
        folder / "claude",
        f'#!/bin/sh\nANTHROPIC_BASE_URL={url}/claude-code exec {shlex.quote(str(binary))} "$@"\n',
        0o755,
    )
    plan = {"accessToken": CLAUDE_TOKEN, "refreshToken": "dummy", "expiresAt": 4 * 10**12}
    plan |= {"scopes": ["user:inference"], "subscriptionType": "max"}
    _write(home / ".claude/.credentials.json", json.dumps({"claudeAiOauth": plan}))


def install_codex(binary, folder, home, url):
    addresses = f"""--config='openai_base_url="{url}/codex/v1"' --config='chatgpt_base_url="{url}/chatgpt"'"""
    script = f"#!/bin/sh\nexport CODEX_REFRESH_TOKEN_URL_OVERRIDE={url}/chatgpt/token\nfirst=$1; shift\n"
    script += f'exec {shlex.quote(str(binary))} "$first" {addresses} --disable=enable_request_compression "$@"\n'
    _write(folder / "codex", script, 0o755)
    tokens = {"id_token": CODEX_TOKEN, "access_token": CODEX_TOKEN, "refresh_token": "dummy", "account_id": "dummy"}
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    _write(home / ".codex/auth.json", json.dumps({"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": now}))


def _python_variables():
    folders = [str(claude_code.REPOSITORY / name) for name in ("scripts", "tests")]
    return {"PYTHONPATH": os.pathsep.join(folders), "PYTHONPYCACHEPREFIX": sys.pycache_prefix or ""}


def _hold_namespace():
    """Hands a listening socket to the test, and keeps the namespace alive until the test ends."""
    claude_code._loopback_up()
    test = socket.socket(fileno=0)
    listener = socket.create_server(("127.0.0.1", 0), backlog=256)
    socket.send_fds(test, [b"."], [listener.fileno()])
    test.recv(1)


if __name__ == "__main__":
    _hold_namespace()
