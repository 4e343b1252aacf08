"""The small print of a report: what was left out, what failed, and what did not check out. Each is said once."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from chatroom.engine.state import Turn
from chatroom.engine.templates import by_reason
from chatroom.views.text import one_line

if TYPE_CHECKING:
    from chatroom.views.report import Report


@dataclass
class Note:
    text: str
    turns: list[Turn]


def notes(report: "Report") -> list[Note]:
    about_turns: dict[str, list[Turn]] = {}
    for turn in report.evidence.turns.values():
        for text in _about_turn(report, turn):
            about_turns.setdefault(text, []).append(turn)
    general = [*_about_material(report), *_about_lookups(report), *_about_models(report)]
    return [Note(text, turns) for text, turns in about_turns.items()] + [Note(text, []) for text in general]


def _about_turn(report: "Report", turn: Turn) -> list[str]:
    if turn.excluded:
        cause = f" ({turn.answer.reply.error})" if turn.answer.reply.error else ""
        return [f"{report.name(turn.seat)}, {report.vote(turn)}{cause}"]
    flawed = [each for each in report.evidence.of_turn(turn) if each.flaw]
    return list(dict.fromkeys(report.t(each.flaw, text=one_line(each.text, 80)) for each in flawed))


def _about_material(report: "Report") -> list[str]:
    context = report.state.debate.context
    lines = []
    if report.state.assumption and not report.state.clarification:
        lines.append(report.t("assumed", text=report.state.assumption))
    for reason, names in by_reason(context.skipped).items():
        lines.append(report.t("withheld", reason=report.term(reason), names=report.listed(names)))
    if context.folders and not report.state.lookups:
        lines.append(report.t("no_lookups"))
    if context.masks:
        counts = [f"{name} ({count})" for name, count in context.masks.items()]
        lines.append(report.t("masked", names=", ".join(counts)))
    return lines


def _about_lookups(report: "Report") -> list[str]:
    failed = [lookup for lookup in report.state.lookups if lookup.error]
    lines = [
        report.t("lookup_failed", source=lookup.task.source, agent=report.name(lookup.seat), error=lookup.error)
        for lookup in failed
    ]
    return list(dict.fromkeys(lines))


def _about_models(report: "Report") -> list[str]:
    models = {name for seat in report.state.seats for name in report.state.models_heard_from(seat)}
    return [report.t("same_model")] if len(models) == 1 else []
