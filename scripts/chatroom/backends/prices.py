"""A model's window and prices, from the genai-prices list that is installed with the program."""

from functools import cache
from typing import Any, NamedTuple

from chatroom.engine.models import Price

FREE = (Price(0, 0, 0, 0, 0),)


class Listing(NamedTuple):
    window: int | None = None
    prices: tuple[Price, ...] = ()


@cache
def listing(model_id: str, **provider: Any) -> Listing:
    """`provider` is genai-prices' `provider_id` or `provider_api_url`."""
    import genai_prices

    try:
        found = genai_prices.calc_price(genai_prices.Usage(input_tokens=1), model_id, **provider)
    except LookupError:
        return Listing()
    return Listing(found.model.context_window, _tiers(vars(found.model_price)))


def _tiers(listed: dict[str, Any]) -> tuple[Price, ...]:
    """One Price for each prompt size at which any rate changes."""
    plain, output = listed.get("input_mtok"), listed.get("output_mtok")
    if plain is None or output is None:
        return ()
    rates = [plain, output, listed.get("cache_write_mtok") or plain, listed.get("cache_read_mtok") or plain]
    starts = {0}
    for rate in rates:
        starts.update(tier.start for tier in getattr(rate, "tiers", []))
    prices = []
    for start in sorted(starts):
        prices.append(Price(start, *[_rate_above(start, rate) for rate in rates]))
    return tuple(prices)


def _rate_above(start: int, rate: Any) -> float:
    usd = getattr(rate, "base", rate)
    for tier in getattr(rate, "tiers", []):
        if tier.start <= start:
            usd = tier.price
    return float(usd)
