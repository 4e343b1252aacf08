"""What a debate should cost: the engine, played to its last round over imagined replies."""

from dataclasses import dataclass, field
from math import ceil

from msgspec.structs import replace

from chatroom.engine import cost, prompts
from chatroom.engine.catalog import data
from chatroom.engine.context import Excerpt
from chatroom.engine.models import Model, Usage
from chatroom.engine.records import Hit, Reading, Reply
from chatroom.engine.replay import replay
from chatroom.engine.stages.look_up import FOLDER_SOURCES
from chatroom.engine.state import Debate, State, Task

GRAMMAR_SHARE = 0.6  # a grammar holds replies to this share of their usual length
SEARCHED_PAGE_TOKENS = 15_000
_PASSAGE = "x" * 400


@dataclass
class Estimate:
    calls: int = 0
    priced_usd: float = 0.0  # of the calls whose price is known
    all_priced: bool = True
    # A call's worst case has to fit on top of what is spent, so these are more than the cost.
    budget_to_start: float = 0.0  # the first calls, and a synthesis
    budget_to_finish: float = 0.0
    largest: dict[Model, int] = field(default_factory=dict)  # the most tokens in one call to each model

    @property
    def usd(self) -> float | None:
        return round(self.priced_usd, 4) if self.all_priced else None


def estimate(debate: Debate, batched: bool = False) -> Estimate:
    config = replace(debate.config, min_rounds=debate.config.rounds)
    meter = _Meter(batched)
    replay(Debate(config, debate.context), meter.imagine)
    return meter.estimate


class _Meter:
    def __init__(self, batched: bool) -> None:
        self.batched = batched
        self.estimate = Estimate()
        self.cached_tokens: dict[Model, int] = {}

    def imagine(self, state: State, task: Task) -> Reply:
        if task.source in FOLDER_SOURCES:
            return Reply(task.key, "", excerpts=[Excerpt(task.key, dict.fromkeys(range(1, 51), "x" * 50))])
        if task.answered_by == "code":
            return Reply(task.key, "", hits=[Hit("", "", _PASSAGE)])
        reply_tokens = task.usual_tokens
        if task.model.takes_grammar:
            reply_tokens = int(reply_tokens * GRAMMAR_SHARE)
        self._count(state, task, reply_tokens)
        return Reply(task.key, "x" * int(reply_tokens * task.model.bytes_per_token), reading=_usual_reading(task))

    def _count(self, state: State, task: Task, reply_tokens: int) -> None:
        model, total = task.model, self.estimate
        prompt = prompts.build(state, task)
        shared = ceil(prompt.shared_bytes / model.bytes_per_token)
        own = ceil(prompt.own_bytes / model.bytes_per_token)
        if model.thinks:
            reply_tokens += data("models")["thinking_tokens"][prompt.effort or "medium"]
        total.calls += 1
        total.largest[model] = max(total.largest.get(model, 0), shared + own + reply_tokens)
        if model.hosted or model.on_plan:
            return

        # Only a model's first call is bounded by its bytes. After it, the shared text has been counted.
        most_shared = shared if model in self.cached_tokens else prompt.shared_bytes
        worst = cost.worst_case(model, most_shared + prompt.own_bytes, cost.FEWEST_REPLY_TOKENS)
        total.budget_to_finish = max(total.budget_to_finish, total.priced_usd + worst)
        if total.calls <= state.config.agents + 2:
            total.budget_to_start = total.budget_to_finish

        usd = cost.cost(model, self._usage(task, shared, own, reply_tokens))
        if usd is None:
            total.all_priced = False
        else:
            total.priced_usd += usd * cost.BATCH_DISCOUNT if self.batched else usd

    def _usage(self, task: Task, shared: int, own: int, reply_tokens: int) -> Usage:
        cached = min(self.cached_tokens.setdefault(task.model, 0), shared)
        if task.searches_web:
            return Usage(input=SEARCHED_PAGE_TOKENS, output=reply_tokens, searches=1)
        if self.batched or shared < cost.SMALLEST_CACHED_PROMPT:
            return Usage(input=shared + own, output=reply_tokens)
        self.cached_tokens[task.model] = shared
        return Usage(input=own, output=reply_tokens, cache_read=cached, cache_write=shared - cached)


def _usual_reading(task: Task) -> Reading:
    """Two options, a vote for the first, one finding, and the usual look-ups."""
    fields = {"OPTIONS": ["One option", "Another"], "LOOKUPS": _usual_lookups(task), "ANSWER": [_PASSAGE]}
    choices = {"OPTION": "A"} if task.options else {}
    return Reading(fields, choices, confidence=5, records=[{"FINDING": "A usual title"}])


def _usual_lookups(task: Task) -> list[str]:
    """Three in a folder, and one of each other sort that is offered."""
    offers = task.values.get("offers", [])
    sorts = {offer.split()[0]: f"{offer}: a few words" for offer in reversed(offers)}
    if "read" in sorts:
        sorts["another read"] = "read: another file"
    return list(sorts.values())
