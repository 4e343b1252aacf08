"""A batch's results table, and how accurate each way of answering was."""

import csv
import io
from dataclasses import astuple, dataclass, fields
from math import sqrt

from chatroom.engine import rules
from chatroom.engine.state import State
from chatroom.engine.votes import lettered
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

    def name(letter: str | None) -> str:
        return options.get(letter or "", "")

    def spent(*prefixes: str) -> float | None:
        replies = [
            reply for key, reply in state.debate.replies.items() if key.startswith(prefixes) and "synthesis" not in key
        ]
        return None if record.cost_usd is None else round(sum(reply.cost_usd or 0 for reply in replies), 6)

    return Result(
        question=state.config.question,
        status="done"
        if state.done
        else f"failed: {failure or state.stuck}"
        if failure or state.stuck
        else "unfinished",
        outcome=record.outcome or "",
        final_vote=name(record.option),
        opening_vote=name(rules.tally(state.played[0], state.config).option) if state.played else "",
        lone_agent=name(state.solo.option) if state.solo and not state.solo.problem else "",
        answer=name(answer),
        recommendation=record.recommendation or "",
        cost_usd=record.cost_usd,
        lone_agent_usd=spent("solo"),
        opening_vote_usd=spent("frame", "r1."),
        debate=state.config.id,
    )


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
