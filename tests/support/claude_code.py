"""Runs the real Claude Code binary, cut off from the network, against the fake API and a scripted host.

Run as a script inside a new network namespace, it holds one debate and prints what happened as JSON.
"""

import fcntl
import json
import os
import re
import shutil
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from support import npm
from support.fake_api import Call, FakeApi, Say
from support.scripted import Script

REPOSITORY = Path(__file__).resolve().parents[2]
VERSION = "2.1.358"
UNSHARE = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-rn"]


def why_unavailable():
    if not shutil.which("npm"):
        return "npm is not installed"
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        return "this machine cannot create a network namespace"
    return None if binary() else "the Claude Code package could not be installed"


def binary():
    return npm.binary("@anthropic-ai/claude-code", VERSION, "claude")


def copy_bundle(target):
    skipped = shutil.ignore_patterns(".git", "active", ".venv", "__pycache__", ".*_cache", ".hypothesis", "dist")
    return Path(shutil.copytree(REPOSITORY, target, ignore=skipped))


def isolated(folder, **scenario):
    command = [
        *UNSHARE,
        sys.executable,
        "-m",
        "support.claude_code",
        json.dumps({"folder": str(folder), "binary": str(binary()), **scenario}),
    ]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert finished.returncode == 0, finished.stderr
    return SimpleNamespace(**json.loads(finished.stdout))


class Host:
    """Does what SKILL.md and each command's output say, and knows nothing else."""

    def __init__(self, seats, options, project):
        self.seats, self.options, self.project = seats, options, project
        self.outputs, self.launcher, self.count = [], None, 0

    def tools(self, *uses):
        self.count += len(uses)
        ids = range(self.count - len(uses), self.count)
        content = [
            {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": args}
            for n, (name, args) in zip(ids, uses, strict=True)
        ]
        return Say(content=content, stop_reason="tool_use")

    def own_answer(self, prompt):
        return self.seats(Call({"messages": [{"content": prompt}]}, {}, "", 0))

    def __call__(self, call):
        messages = call.body["messages"]
        last_said = max((index for index, each in enumerate(messages) if each["role"] == "assistant"), default=-1)
        new = [
            block
            for each in messages[last_said + 1 :]
            if isinstance(each["content"], list)
            for block in each["content"]
        ]
        results = [block["content"] for block in new if block["type"] == "tool_result"]
        results = [each if isinstance(each, str) else "\n".join(part["text"] for part in each) for each in results]
        self.outputs += results
        if not self.count:
            name = re.search(r"- ((?:agent-chatrooms:)?agent-chatrooms):", call.prompt)[1]
            return self.tools(("Skill", {"skill": name}))
        if not self.launcher:
            self.launcher = re.search(r"(/\S+/run\.sh) start --question-file", call.prompt)[1]
            question = {
                "file_path": f"{self.project}/active/inbox/queue.md",
                "content": "Postgres or Kafka for our event queue?",
            }
            text_option = "--focus-file" if "--mode review" in self.options else "--question-file"
            start = f"{self.launcher} start {text_option} active/inbox/queue.md {self.options}"
            return self.tools(("Write", question), ("Bash", {"command": start}))
        return self.follow(results[-1] if results else "")

    def follow(self, output):
        if spawns := re.findall(r"description: (\S+) \| model: (\S+) \| prompt: (.+)", output):
            agents = [
                (
                    "Agent",
                    {"subagent_type": "agent-chatrooms:debater", "description": key, "model": model, "prompt": path},
                )
                for key, model, path in spawns
            ]
            return self.tools(*agents, ("Bash", {"command": re.search(r"then run: (.+ --wait)", output)[1]}))
        if own := re.search(r"Write your answer to (\S+), then run: (.+)", output):
            self.own = own
            if unread := re.search(r"Read the prompt in (.+)", output):
                return self.tools(("Read", {"file_path": f"{self.project}/{unread[1]}"}))
        if "<task kind=" in output:
            answer = {"file_path": f"{self.project}/{self.own[1]}", "content": self.own_answer(output)}
            return self.tools(("Write", answer), ("Bash", {"command": self.own[2]}))
        if waiting := re.search(r"still working. Run: (.+)", output):
            return self.tools(("Bash", {"command": waiting[1]}))
        return Say(content=[{"type": "text", "text": output.partition("Tell the user:")[2].strip() or "Stuck."}])


def _loopback_up():
    with socket.socket() as probe:
        fcntl.ioctl(probe, 0x8914, struct.pack("16sH22x", b"lo", 0x41))  # SIOCSIFFLAGS: up and running


def _interactive(command, environment, project, finished):
    """The same debate in the terminal UI, through tmux. Returns each screen that it showed."""
    config = {"hasCompletedOnboarding": True, "projects": {str(project): {"hasTrustDialogAccepted": True}}}
    config["customApiKeyResponses"] = {"approved": [environment["ANTHROPIC_API_KEY"][-20:]], "rejected": []}
    path = Path(environment["CLAUDE_CONFIG_DIR"], ".claude.json")
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | config))
    tmux = ["tmux", "-S", str(project.parent / "tmux")]
    subprocess.run([*tmux, "new", "-d", "-x", "160", "-y", "100", *command], env=environment, cwd=project, check=True)
    screens, deadline = [], time.monotonic() + 120
    while time.monotonic() < deadline and not finished():
        time.sleep(0.5)
        screens.append(subprocess.run([*tmux, "capture-pane", "-p"], capture_output=True, text=True).stdout)
    subprocess.run([*tmux, "kill-server"])
    return "\n".join(dict.fromkeys(screens))


def main(
    folder, binary, options, install="plugin", speed=None, context="", rate_limited="", interactive=False, codex=""
):
    _loopback_up()
    home, project = Path(folder, "home"), Path(folder, "project")
    project.mkdir(parents=True, exist_ok=True)
    (project / "notes.md").write_text(Path(context).read_text() if context else "")
    if not speed:
        (project / "CLAUDE.md").write_text("These project rules are for the host alone.")
    seats = Script(padded=True)
    host, spoken = Host(seats, options, project), {}

    def script(call):
        if any(tool.get("name") == "Skill" for tool in call.body.get("tools") or []):
            return host(call)
        if call.name == rate_limited and len([each for each in api.calls if each.name == call.name]) == 1:
            return Say(fault=429, retry_after=0)
        text = seats(call) if speed else seats(call) + '\n\n# "é" ≈ 数据 {"$(id)": `x`} \\n'
        spoken[call.name] = text
        return Say(content=[{"type": "text", "text": text}]) if "claude" in call.body["model"] else text

    with FakeApi(script, speed) as api:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "CHATROOM_CACHE": str(npm.cache_folder()),
            "ANTHROPIC_API_KEY": "dummy-key-for-the-fake-server",
            "ANTHROPIC_BASE_URL": api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
        }

        if codex:
            from support import sandbox

            sandbox.install_codex(Path(codex), Path(folder, "bin"), home, api.url)
            environment["PATH"] = f"{folder}/bin{os.pathsep}{environment['PATH']}"

        def claude(*words):
            done = subprocess.run(
                [binary, *words], env=environment, cwd=project, capture_output=True, text=True, stdin=subprocess.DEVNULL
            )
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        (home / ".claude/skills").mkdir(parents=True)
        bundle = copy_bundle(home / ("agent-chatrooms" if install == "plugin" else ".claude/skills/agent-chatrooms"))
        if install == "plugin":
            claude("plugin", "validate", "--strict", str(bundle))
            claude("plugin", "validate", "--strict", str(bundle / ".claude-plugin/plugin.json"))
            claude("plugin", "marketplace", "add", str(bundle))
            claude("plugin", "install", "agent-chatrooms@agent-chatrooms")
        # Only using the skill is approved. Anything else that needs a dialog is denied, and listed.
        words = [
            "Have agents debate Postgres or Kafka.",
            "--model",
            "opus",
            "--permission-mode",
            "default",
            "--allowedTools",
            "Skill",
        ]
        if interactive:
            result = {
                "result": _interactive(
                    [binary, *words], environment, project, lambda: "is done" in "".join(host.outputs)
                )
            }
        else:
            result = json.loads(claude("-p", *words, "--output-format", "json"))
    hosts = [call for call in api.calls if "opus" in call.body["model"]]
    return {
        "result": result["result"],
        "denials": result.get("permission_denials"),
        "outputs": host.outputs,
        "spoken": spoken,
        "debater_tools": [len(call.body.get("tools", [])) for call in api.calls if call.kind == "turn"],
        "turn_prompts": {call.name: call.prompt for call in api.calls if call.kind == "turn"},
        "usd": api.usd,
        "seconds": max(call.ended for call in api.calls) - api.calls[0].began,
        "host_tokens": sum(call.usage.get("output_tokens", 0) for call in hosts),
        "calls": [[call.body["model"], call.name, call.usage] for call in api.calls],
    }


if __name__ == "__main__":
    print(json.dumps(main(**json.loads(sys.argv[1]))))
