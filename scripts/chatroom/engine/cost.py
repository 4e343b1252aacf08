"""What a call cost, and the most that one could cost."""

from math import ceil

from chatroom.engine.models import Model, Price, Usage
from chatroom.engine.state import Debate

BYTES_PER_TOKEN = 3  # for sizes that no particular model is meant by
SMALLEST_CACHED_PROMPT = 512
SEARCH_USD = 0.01
BATCH_DISCOUNT = 0.5
FEWEST_REPLY_TOKENS = 2000  # below this, thinking can leave no room for an answer
SEARCH_RESULT_TOKENS = 100_000  # reserved for pages that a web search adds to its own prompt


def tokens(text: str) -> int:
    return ceil(len(text.encode()) / BYTES_PER_TOKEN)


def _price(model: Model, prompt_tokens: int) -> Price:
    return [price for price in model.prices if prompt_tokens > price.above or not price.above][-1]


def cost(model: Model, usage: Usage) -> float | None:
    if not model.prices:
        return None
    price = _price(model, usage.prompt)
    per_million = usage.input * price.input + usage.output * price.output
    per_million += usage.cache_write * price.cache_write + usage.cache_read * price.cache_read
    return per_million / 1e6 + usage.searches * SEARCH_USD


def most_prompt_tokens(debate: Debate, model: Model, shared_bytes: int, own_bytes: int) -> int:
    """A true upper bound: a token is at least a byte, and shared text that the model has counted stays counted."""
    most_shared = shared_bytes
    for reply in debate.replies.values():
        if reply.model == model.name and reply.shared_bytes and reply.usage:
            added_since = max(0, shared_bytes - reply.shared_bytes)
            most_shared = min(most_shared, reply.usage.prompt + added_since)
    return most_shared + own_bytes + 100


def worst_case(model: Model, prompt_tokens: int, reply_tokens: int, web_search: bool = False) -> float:
    usage = Usage(cache_write=prompt_tokens, output=reply_tokens)
    if web_search:
        usage = Usage(cache_write=prompt_tokens + SEARCH_RESULT_TOKENS, output=reply_tokens, searches=3)
    return cost(model, usage) or 0.0
