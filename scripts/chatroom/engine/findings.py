"""A review's findings and its verdict. Every finding that was raised is accounted for: kept, merged or refuted."""

import re

from msgspec.structs import replace

from chatroom.engine.places import Place, Places
from chatroom.engine.records import Finding
from chatroom.engine.state import CHECKER, Round, State

SEVERITIES = ("blocker", "major", "minor")
BY_CODE = "code"
_NIT = "nit"  # a model may say so of a minor finding that the author could fairly leave

_RAISED_ID = re.compile(r"(?<![A-Za-z0-9])(?:[A-T]|OLD)\d{1,3}(?!\d)")
_PLACE = re.compile(r"[\s`*]*([^`*\n]+?)(?::(old )?L?(\d{1,8})|[`*\n]|$)")
_NOTHING_TO_READ = ("binary", "generated", "empty", "secret", "link", "excluded")


def earlier_in(state: State, number: int) -> list[Finding]:
    """What the previous review left open in this part. Any that no part holds go with the first."""
    review, files = state.config.review, state.debate.context.files
    assert review
    if not review.parts:
        return []
    first_part: dict[str, int] = {}
    for part_number, part in reversed(list(enumerate(review.parts, 1))):
        first_part |= {files[piece.file].name: part_number for piece in part}
    return [finding for finding in review.earlier if first_part.get(finding.path, 1) == number]


def raised_in(state: State, played: Round) -> list[Finding]:
    """Each under the id by which the checker knows it."""
    raised = earlier_in(state, played.number)
    for turn in played.usable:
        for number, record in enumerate(turn.answer.reading.records, 1):
            raised.append(_from_record(record, f"{turn.seat.letter}{number}", [turn.seat.name]))
    return raised


def _from_record(record: dict[str, str], finding_id: str, raised_by: list[str]) -> Finding:
    place = _PLACE.match(record.get("PLACE", ""))
    return Finding(
        id=finding_id,
        path=place[1].strip() if place else "",
        line=int(place[3]) if place and place[3] else None,
        was_removed=bool(place and place[2]),
        severity=_severity(record),
        status=record["STATUS"] if record.get("STATUS") in ("confirmed", "refuted") else "unconfirmed",
        title=record["FINDING"],
        detail=record.get("FAILURE", ""),
        fix=record.get("FIX", ""),
        raised_by=raised_by,
        evidence=record.get("EVIDENCE", ""),
        is_optional=_is_nit(record),
    )


def _severity(record: dict[str, str]) -> str:
    """A fault that nobody rated clearly must not pass for minor."""
    if record.get("SEVERITY") in SEVERITIES:
        return record["SEVERITY"]
    return "minor" if _is_nit(record) else "major"


def _is_nit(record: dict[str, str]) -> bool:
    """A bare title counts as one, since it names no fault."""
    return record.get("SEVERITY") == _NIT or len(record) == 1


def place_of(finding: Finding, places: Places) -> Place:
    return places.find(finding.path, finding.line or 0, finding.line or 0, finding.was_removed)


def findings(state: State) -> list[Finding]:
    """Those that stand, worst first, and then those that were refuted."""
    if not state.config.review:
        return []
    places = Places(state)
    found = _withheld_secrets(state)
    if not state.config.review.parts:  # the change is gone, and with it whatever was wrong in it
        found += [replace(each, status="refuted", since="fixed", evidence="") for each in state.config.review.earlier]
    for played in state.played:
        found += _checked(state, played, places)
    found.sort(key=_worst_first)
    # A seat may have given only the end of a path.
    return [replace(each, id=f"F{number}", path=place_of(each, places).path) for number, each in enumerate(found, 1)]


def _worst_first(finding: Finding) -> tuple[bool, int, bool]:
    return finding.status == "refuted", SEVERITIES.index(finding.severity), finding.is_optional


def _withheld_secrets(state: State) -> list[Finding]:
    """The report's template has the words for these."""
    found = []
    for path, reason in state.debate.context.skipped.items():
        if reason.startswith("secret") and "by the diff" in reason:
            severity = "minor" if "deleted" in reason else "major"
            found.append(Finding("", path, None, severity, "confirmed", "", "", "", [BY_CODE]))
    return found


def _checked(state: State, played: Round, places: Places) -> list[Finding]:
    raised = {finding.id: finding for finding in raised_in(state, played)}
    records = played.check.reading.records if played.check and not played.check.problem else []
    forgotten = dict(raised)
    found = []
    for record in records:
        merged = [raised[each] for each in _RAISED_ID.findall(record.get("MERGES", "")) if each in raised]
        finding = _merged(record, merged)
        if finding.status != "unconfirmed" and not _is_shown(finding, places):
            finding.status, finding.doubt = "unconfirmed", "no_evidence"
        found.append(_dated(state, finding, merged))
        for each in merged:
            forgotten.pop(each.id, None)
    for each in forgotten.values():
        found.append(_dated(state, replace(each, status="unconfirmed", doubt="unchecked"), [each]))
    return found


def _merged(record: dict[str, str], merged: list[Finding]) -> Finding:
    """What the checker leaves out is taken from the worst of the findings that it merges."""
    names = dict.fromkeys(name for each in merged for name in each.raised_by)
    finding = _from_record(record, "", list(names) or [CHECKER.name])
    if merged:
        worst = min(merged, key=_worst_first)
        if "SEVERITY" not in record:
            finding.severity, finding.is_optional = worst.severity, worst.is_optional
        finding.detail = finding.detail or worst.detail
        finding.fix = finding.fix or worst.fix
        if not finding.path:
            finding.path, finding.line, finding.was_removed = worst.path, worst.line, worst.was_removed
    return finding


def _is_shown(finding: Finding, places: Places) -> bool:
    """A refutation needs a line of its own. A confirmation may rest on the finding's place."""
    if any(place.lines for place in places.cited_in(finding.evidence)):
        return True
    return finding.status == "confirmed" and bool(place_of(finding, places).lines)


def _dated(state: State, finding: Finding, merged: list[Finding]) -> Finding:
    if any(each.id.startswith("OLD") for each in merged):
        finding.since = "fixed" if finding.status == "refuted" else "still_open"
    elif state.config.parent and finding.status != "refuted":
        finding.since = "new"
    return finding


def lacks(state: State) -> list[str]:
    """What keeps the review from being complete, as keys of the languages' words."""
    review, context = state.config.review, state.debate.context
    assert review
    unread = [reason for reason in context.skipped.values() if not reason.startswith(_NOTHING_TO_READ)]
    missing = []
    if any(len(played.usable) < state.config.agents for played in state.played):
        missing.append("lacks_seat")
    if any(played.check and played.check.problem for played in state.played):
        missing.append("lacks_checker")
    if unread or len(state.played) < len(review.parts) or (context.skipped and not context.files):
        missing.append("lacks_part")
    return missing


def any_as_severe_as(severity: str, found: list[Finding]) -> bool:
    severe = SEVERITIES[: SEVERITIES.index(severity) + 1]
    return any(each.severity in severe and each.status != "refuted" for each in found)


def verdict(state: State) -> str:
    if any_as_severe_as("major", findings(state)):
        return "request_changes"
    return "incomplete" if lacks(state) else "approve"
