"""The relay, driven by hook events in the shapes that Claude Code's types give."""

import json
import os
from pathlib import Path

import pytest

from chatroom import service
from chatroom.runner import claims
from conftest import SETTLED, folder, put
from support.scripted import vote

DEBATER = "agent-chatrooms:debater"


class Debater:
    def __init__(self, task):
        self.name = task["id"][-1]
        self.spawn = {
            "tool_name": "Agent",
            "tool_use_id": f"toolu_{self.name}",
            "tool_input": {"subagent_type": DEBATER, "prompt": task["prompt_file"]},
        }
        self.transcript = Path(f"session/subagents/agent-{self.name}.jsonl").absolute()
        self.prompt = self.event("PreToolUse", **self.spawn)["hookSpecificOutput"]["updatedInput"]["prompt"]

    def event(self, name, **fields):
        return service.hook(
            {"hook_event_name": name, "cwd": os.getcwd(), "transcript_path": os.path.abspath("session.jsonl"), **fields}
        )

    def begin(self):
        put(self.transcript, json.dumps({"message": {"role": "user", "content": self.prompt}}) + "\n")

    def hand_back(self, text):
        self.begin()
        handback = {"type": "tool_use", "name": "SubagentHandback", "input": {"message": text}}
        message = {
            "id": "m1",
            "role": "assistant",
            "model": "claude-sonnet-5-6",
            "content": [handback],
            "usage": {"output_tokens": 9},
        }
        put(self.transcript, self.transcript.read_text() + json.dumps({"message": message}) + "\n")
        return self.event(
            "SubagentStop",
            agent_type=DEBATER,
            agent_transcript_path=str(self.transcript),
            last_assistant_message="Done.",
        )


@pytest.fixture
def tasks(cli):
    return cli("start", "Which?", *SETTLED, "--agents", 2, "--json").json["tasks"]


@pytest.mark.parametrize("event", ["PermissionDenied", "PostToolUseFailure"])
def test_a_denied_spawn_is_offered_again(cli, tasks, event):
    debater = Debater(tasks[0])
    assert "still working" in cli("next").out
    debater.event(event, **debater.spawn)
    assert "description: r1.A" in cli("next", "--wait").out


def test_so_is_one_that_never_starts_although_no_event_says_so(cli, tasks, monkeypatch):
    monkeypatch.setattr(claims, "START_SECONDS", 0)
    debater = Debater(tasks[0])
    assert "description: r1.A" in cli("next", "--wait").out
    debater.begin()
    assert "still working" in cli("next").out


@pytest.mark.parametrize("is_reported", [True, False])
def test_a_handback_is_stored_and_a_seat_that_was_not_continued_is_spawned_afresh(cli, tasks, monkeypatch, is_reported):
    cli("submit", tasks[1]["id"], "--file", put("b", vote("B", 5)))
    debater, other = Debater(tasks[0]), Debater(tasks[0] | {"id": "X"})
    (path,) = (path for path in folder().glob("relay/*.claim") if path.stem in other.prompt)
    claims.save(path, claims.Claim("r1.B", "B", [], ""))
    assert "I hold B at 5" in debater.hand_back(vote("A", 7))["reason"]
    assert json.loads((folder() / "replies/r1.A.json").read_text())["text"] == vote("A", 7)
    path.unlink()
    if is_reported:
        debater.event("PostToolUse", **debater.spawn, tool_response={"status": "completed"})
    else:
        monkeypatch.setattr(claims, "START_SECONDS", 0)
    assert "description: r2.A" in cli("next", "--wait").out
