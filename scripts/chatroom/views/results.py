"""A batch's results table, and how accurate each way of answering was."""

import csv
import io
from dataclasses import astuple, dataclass, fields
from math import sqrt

from chatroom.engine import rules
from chatroom.engine.state import State, lettered
from chatroom.views.chat import chat
from chatroom.views.text import cell

WAYS = ("lone_agent", "opening_vote", "final_vote")


@dataclass
class Result:
    question: str
    status: str
    outcome: str
    final_vote: str
    opening_vote: str
    lone_agent: str
    answer: str
    recommendation: str
    cost_usd: float | None
    lone_agent_usd: float | None
    opening_vote_usd: float | None
    debate: str


def result(state: State, answer: str | None, failure: str) -> Result:
    options, record = lettered(state.options), chat(state)
    opening_vote = rules.tally(state, state.played[0]).option if state.played else None
    lone_vote = state.solo.choice("OPTION") if state.solo and not state.solo.problem else None

    def spent_on(*kinds: str) -> float | None:
        replies = [reply for task, reply in state.answered if task.kind in kinds and task.round <= 1]
        return None if record.cost_usd is None else round(sum(reply.cost_usd or 0 for reply in replies), 6)

    return Result(
        question=state.config.question,
        status=_status(state, failure),
        outcome=record.outcome or "",
        final_vote=options.get(record.option or "", ""),
        opening_vote=options.get(opening_vote or "", ""),
        lone_agent=options.get(lone_vote or "", ""),
        answer=options.get(answer or "", ""),
        recommendation=record.recommendation or "",
        cost_usd=record.cost_usd,
        lone_agent_usd=spent_on("solo"),
        opening_vote_usd=spent_on("frame", "plan", "turn", "filing"),
        debate=state.config.id,
    )


def _status(state: State, failure: str) -> str:
    if state.done:
        return "done"
    if state.stuck and not failure:
        failure = state.stuck.trouble
    return f"failed: {failure}" if failure else "unfinished"


def table(results: list[Result]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(field.name for field in fields(Result))
    writer.writerows([cell(value) if isinstance(value, str) else value for value in astuple(each)] for each in results)
    return out.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


@dataclass
class Accuracy:
    right: int
    of: int
    low: float
    high: float
    cost_usd: float | None


def wilson(right: int, total: int) -> tuple[float, float]:
    """The 95% interval of a proportion."""
    z, share = 1.96, right / total
    centre, spread = share + z * z / (2 * total), z * sqrt(share * (1 - share) / total + z * z / (4 * total * total))
    return round(abs(centre - spread) / (1 + z * z / total), 3), round((centre + spread) / (1 + z * z / total), 3)


def accuracies(results: list[Result]) -> dict[str, Accuracy]:
    """Over the finished debates that have an answer. No majority counts as wrong."""
    marked = [each for each in results if each.answer and each.status == "done"]
    costs = {
        "lone_agent": sum(each.lone_agent_usd or 0 for each in marked),
        "opening_vote": sum(each.opening_vote_usd or 0 for each in marked),
        "final_vote": sum((each.cost_usd or 0) - (each.lone_agent_usd or 0) for each in marked),
    }
    priced = all(each.cost_usd is not None for each in marked)
    right = {way: sum(getattr(each, way) == each.answer for each in marked) for way in WAYS if marked}
    return {
        way: Accuracy(count, len(marked), *wilson(count, len(marked)), round(costs[way], 6) if priced else None)
        for way, count in right.items()
    }
