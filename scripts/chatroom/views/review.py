"""What a review's report says, beyond what every report does."""

from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from chatroom.engine import findings
from chatroom.engine.places import Place
from chatroom.engine.records import Finding
from chatroom.engine.state import State
from chatroom.views.wording import words

if TYPE_CHECKING:
    from chatroom.views.report import Report


def worded_findings(state: State) -> list[Finding]:
    """The findings, with words for those that code made."""
    worded = []
    for finding in findings.findings(state):
        if findings.BY_CODE in finding.raised_by:
            texts = {part: words(state.language, f"secret_{part}") for part in ("title", "detail", "fix")}
            finding = replace(finding, **texts)
        worded.append(finding)
    return worded


class ReviewReport:
    def __init__(self, report: "Report") -> None:
        self.report = report
        self.state = report.state

    @cached_property
    def findings(self) -> list[Finding]:
        return worded_findings(self.state)

    @property
    def standing(self) -> list[Finding]:
        return [each for each in self.findings if each.status != "refuted"]

    @property
    def to_fix(self) -> list[Finding]:
        return [each for each in self.standing if not each.is_optional]

    @property
    def optional(self) -> list[Finding]:
        return [each for each in self.standing if each.is_optional]

    @property
    def fixed(self) -> list[Finding]:
        return [each for each in self.findings if each.since == "fixed"]

    @property
    def ruled_out(self) -> list[Finding]:
        return [each for each in self.findings if each.status == "refuted" and each.since != "fixed"]

    @property
    def counts(self) -> str:
        context = self.state.debate.context
        if not context.files and not context.skipped:
            return self.report.t("empty_change")
        standing = [each.severity for each in self.standing]
        counts = [f"{standing.count(each)} {self.report.t(each)}" for each in findings.SEVERITIES if each in standing]
        return self.report.t("found", counts=", ".join(counts)) if counts else self.report.t("found_nothing")

    @property
    def lacks(self) -> list[str]:
        return [self.report.t(key) for key in findings.lacks(self.state)]

    @property
    def summaries(self) -> list[str]:
        checks = [played.check for played in self.state.played if played.check and not played.check.problem]
        return [check.text("SUMMARY") for check in checks if check.text("SUMMARY")]

    @property
    def checked_and_sound(self) -> list[str]:
        """Where no checker was needed, what each reviewer says that it checked."""
        turns = [turn for played in self.state.played if not played.check for turn in played.usable]
        return [turn.answer.text("CHECKED") for turn in turns if turn.answer.text("CHECKED")]

    def where(self, finding: Finding) -> str:
        side = "old " if finding.was_removed else ""
        return f"{finding.path}:{side}{finding.line}" if finding.line else finding.path

    def place(self, finding: Finding) -> Place:
        return findings.place_of(finding, self.report.evidence.places)

    def is_own_place(self, finding: Finding) -> bool:
        """Whether its evidence only names the line that is printed anyway."""
        return self.where(finding).endswith(finding.evidence.strip("`. "))

    def found_by(self, finding: Finding) -> str:
        seats = [seat for seat in self.state.seats if seat.name in finding.raised_by]
        if not seats:
            return self.report.t("by_code" if findings.BY_CODE in finding.raised_by else "by_checker")
        return self.report.t("found_by", count=len(seats), seats=len(self.state.seats))
