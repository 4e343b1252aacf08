"""What a call cost, the most that one could cost, and what a whole debate should cost."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil

from chatroom.engine import lookups, moderator
from chatroom.engine.catalog import data, form
from chatroom.engine.models import Model, Price, Usage
from chatroom.engine.prompts import Prompt, brief
from chatroom.engine.state import Debate
from chatroom.engine.templates import render

BYTES_PER_TOKEN = 3
SMALLEST_CACHED_PROMPT = 512
SEARCH_USD = 0.01
BATCH_DISCOUNT = 0.5
FEWEST_REPLY_TOKENS = 2000  # below this, thinking can leave no room for an answer
SEARCH_RESULT_TOKENS = 100_000  # reserved for pages that a web search adds to its own prompt
LOCAL_REPLY_SHARE = 0.6  # the grammar holds an embedded model's replies to this share of the usual length


def _price(model: Model, prompt_tokens: int) -> Price:
    return [price for price in model.prices if prompt_tokens > price.above or not price.above][-1]


def cost(model: Model, usage: Usage) -> float | None:
    if not model.prices:
        return None
    price = _price(model, usage.prompt)
    per_million = usage.input * price.input + usage.output * price.output
    per_million += usage.cache_write * price.cache_write + usage.cache_read * price.cache_read
    return per_million / 1e6 + usage.searches * SEARCH_USD


def most_reply_tokens(prompt: Prompt) -> int:
    return int(data("models")["max_tokens"][prompt.effort or "medium"])


def most_prompt_tokens(debate: Debate, model: Model, shared_bytes: int, own_bytes: int) -> int:
    """A true upper bound: a token is at least a byte, and shared text that the model has counted stays counted."""
    counted = [reply for reply in debate.replies.values() if reply.model == model.name and reply.shared_bytes]
    bounds = [reply.usage.prompt + max(0, shared_bytes - reply.shared_bytes) for reply in counted if reply.usage]
    return min([shared_bytes, *bounds]) + own_bytes + 100


def worst_case(model: Model, prompt_tokens: int, reply_tokens: int, web_search: bool = False) -> float:
    prompt_tokens += SEARCH_RESULT_TOKENS * web_search
    return cost(model, Usage(cache_write=prompt_tokens, output=reply_tokens, searches=3 * web_search)) or 0.0


@dataclass
class Estimate:
    calls: int = 0
    priced_usd: float = 0.0  # of the calls whose price is known
    all_priced: bool = True
    # A call's worst case has to fit on top of what is spent, so these are more than the cost.
    budget_to_start: float = 0.0  # one round, and a synthesis
    budget_to_finish: float = 0.0
    largest: dict[Model, int] = field(default_factory=dict)  # the most tokens in one call to each model


def tokens(text: str) -> int:
    return ceil(len(text.encode()) / BYTES_PER_TOKEN)


def _planned_calls(debate: Debate) -> Iterator[tuple[Model, int, int, int]]:
    """Model, shared tokens, own tokens and reply tokens of each call, if every round is played."""
    config, chair = debate.config, debate.config.models[0]
    shared = tokens(render("system.j2")) + tokens(brief(debate))
    seats = moderator.seating(config, None)

    def call(model: Model, name: str, extra: int = 0) -> tuple[Model, int, int, int]:
        own = (
            130
            + extra
            + tokens(" ".join(config.options))
            + sum(tokens(f"{f.label} {f.ask}") for f in form(name).fields)
        )
        return model, shared, own, int(form(name).tokens * (LOCAL_REPLY_SHARE if model.backend == "local" else 1))

    if moderator.framing_fields(config):
        yield call(chair, "frame")
    if config.solo:
        yield call(chair, "solo")
    for number in range(1, config.rounds + 1):
        for index, step in enumerate(config.mode.steps):
            said = 0
            for seat in moderator.speakers(config, index, seats):
                model = moderator.model_of(seat, config)
                own = tokens(seat.framing) + (250 if seat.persona else 0)
                if allowed := lookups.available(seat, config):
                    yield call(model, "plan", own)
                    own += 400
                    if "ask" in config.research:
                        yield call(model, "ask")
                    if "web" in config.research and "dogpile" in allowed:
                        yield model, 0, 15_000, form("web").tokens
                turn = call(model, step.later if number > 1 and step.later else step.first, own)
                said += turn[3] + 25
                yield turn
            shared += said
        if config.mode.style == "argue":
            yield call(chair, "judge", 60)
    yield call(chair, "synthesis", 15 * config.agents)


def estimate(debate: Debate, batched: bool = False) -> Estimate:
    result = Estimate()
    cached: dict[Model, int] = {}
    for model, shared, own, reply in _planned_calls(debate):
        usage = Usage(input=shared + own, output=reply, searches=int(not shared))
        if shared >= SMALLEST_CACHED_PROMPT and not batched:
            known = cached.get(model, 0)
            usage = Usage(input=own, output=reply, cache_read=known, cache_write=shared - known)
            cached[model] = shared
        usd = cost(model, usage)
        # Only the first call is bounded by its bytes; after it the shared text has been counted.
        bound = (shared + own) * BYTES_PER_TOKEN if not result.calls else shared + own * BYTES_PER_TOKEN
        worst = worst_case(model, bound, FEWEST_REPLY_TOKENS)
        result.budget_to_finish = max(result.budget_to_finish, result.priced_usd + worst)
        if result.calls <= debate.config.agents + 1:
            result.budget_to_start = result.budget_to_finish
        result.calls += 1
        result.priced_usd += (usd or 0) * (BATCH_DISCOUNT if batched else 1)
        result.all_priced &= usd is not None
        result.largest[model] = max(result.largest.get(model, 0), shared + own + reply)
    return result
