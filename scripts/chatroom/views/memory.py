"""What later debates, and `list`, can find of a finished one."""

from chatroom.engine import rules
from chatroom.engine.records import Document, Passage
from chatroom.views.report import Report


def memory(report: Report) -> Document:
    """Only published words: the conclusion, and each persona's arguments that another seat accepted."""
    debate_id, turns = report.config.id, report.evidence.turns
    accepted = {}
    for turn in turns.values():
        for label in ("CONCESSION", "STRONGEST POINT"):
            cited = rules.cited_turn(turn, label, turns)
            if cited and cited.seat.persona:
                argument = cited.answer.text("ARGUMENTS", "POSITION")
                accepted[cited.id] = Passage(f"{debate_id} {cited.id}", argument, cited.seat.group)
    titles = [finding.title for finding in report.review.findings]
    conclusion = Passage(debate_id, " ".join([report.outcome, report.recommendation, *report.state.options, *titles]))
    return Document(report.config.question[:300], [conclusion, *accepted.values()])
