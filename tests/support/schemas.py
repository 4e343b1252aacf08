"""Generates `schemas/` from the stored types: ./run.sh --python -m support.schemas"""

import json
from pathlib import Path

import msgspec

from chatroom.engine import records
from chatroom.engine.context import Context
from chatroom.runner.waves import Wave
from chatroom.views import chat, dossier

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
    "confidence": (dossier.Trajectory, ["*/confidence.json"]),
    "concessions": (dossier.Concessions, ["*/concessions.json"]),
    "research": (dossier.Research, ["*/research/*.json", "*/colleague_consults/*.json"]),
    "scores": (dossier.Scores, ["scoring/round_*.json"]),
    "score-summary": (dossier.ScoreSummary, ["scoring/summary.json"]),
    "wave": (Wave, []),
}


def generated(name):
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(FILES[name][0])
    return json.loads(json.dumps(schema))


if __name__ == "__main__":
    for name in FILES:
        path = Path(__file__).resolve().parents[2] / "schemas" / f"{name}.schema.json"
        path.write_text(json.dumps(generated(name), indent=2) + "\n")
