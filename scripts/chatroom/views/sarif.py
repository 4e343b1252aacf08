"""A review as SARIF 2.1.0, for code scanning tools."""

from typing import Any
from urllib.parse import quote

from chatroom.engine import findings
from chatroom.engine.records import Finding
from chatroom.engine.state import State
from chatroom.views import markup
from chatroom.views.review import worded_findings
from chatroom.views.text import printable

_LEVELS = {"blocker": "error", "major": "error", "minor": "note"}
_RULES = {
    "blocker": "A fault that must not ship.",
    "major": "A fault that should be fixed before merging.",
    "minor": "A small fault.",
}


def sarif(state: State) -> dict[str, Any]:
    standing = [finding for finding in worded_findings(state) if finding.status != "refuted"]
    run = {
        "tool": {"driver": {"name": "Agent Chatrooms", "rules": [_rule(severity) for severity in _RULES]}},
        "invocations": [{"executionSuccessful": state.done and not findings.lacks(state)}],
        "results": [_result(finding, state) for finding in standing],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(severity: str) -> dict[str, Any]:
    about = {"text": _RULES[severity]}
    return {"id": severity, "shortDescription": about, "fullDescription": about, "help": about}


def _result(finding: Finding, state: State) -> dict[str, Any]:
    text = "\n\n".join(filter(None, (finding.title, finding.detail, finding.fix)))
    # Code scanning rejects a result without a place, so one that names none points to the first file.
    path = finding.path or next((file.name for file in state.debate.context.files), ".")
    place = {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": finding.line or 1}}
    return {
        "ruleId": finding.severity,
        "level": _LEVELS[finding.severity] if finding.status == "confirmed" else "warning",
        "message": {
            "text": _without_placeholders(printable(text)),
            "markdown": _without_placeholders(markup.block(text)),
        },
        "locations": [{"physicalLocation": place}],
        "properties": {"status": finding.status, "raisedBy": finding.raised_by},
    }


def _without_placeholders(text: str) -> str:
    """In a SARIF message, a brace that is meant as itself is doubled."""
    return text.replace("{", "{{").replace("}", "}}")
