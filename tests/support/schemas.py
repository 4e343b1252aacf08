"""Generates `schemas/` from the stored types: ./run.sh --python -m support.schemas"""

import json
from pathlib import Path

import msgspec

from chatroom.engine import records
from chatroom.engine.context import Context
from chatroom.migration import Upgrade
from chatroom.runner.waves import Wave
from chatroom.views import chat, persona_files

# Each schema's type, and the files in a debate's folder that follow it.
FILES = {
    "config": (records.Config, ["config.json"]),
    "context": (Context, ["context.json"]),
    "reply": (records.Reply, ["replies/*.json"]),
    "charge": (records.Charge, ["ledger.jsonl"]),
    "change": (records.Change, ["changes/*.json"]),
    "chat": (chat.Chat, ["chat.json"]),
    "summary": (chat.Summary, ["summary.json"]),
    "document": (records.Document, ["memory.json"]),
    "confidence": (persona_files.Trajectory, ["*/confidence.json"]),
    "concessions": (persona_files.Concessions, ["*/concessions.json"]),
    "research": (persona_files.Research, ["*/research/*.json", "*/colleague_consults/*.json"]),
    "scores": (persona_files.Scores, ["scoring/round_*.json"]),
    "score-summary": (persona_files.ScoreSummary, ["scoring/summary.json"]),
    "upgrade": (Upgrade, []),
    "wave": (Wave, []),
}


def generated(name):
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(FILES[name][0])
    return json.loads(json.dumps(schema))


if __name__ == "__main__":
    for name in FILES:
        path = Path(__file__).resolve().parents[2] / "schemas" / f"{name}.schema.json"
        path.write_text(json.dumps(generated(name), indent=2) + "\n")
