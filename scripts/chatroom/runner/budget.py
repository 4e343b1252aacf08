"""The hard cap. A call's worst case is written to the ledger before it is sent, so it survives a crash."""

import asyncio
import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from chatroom.engine import cost
from chatroom.engine.models import Model
from chatroom.engine.prompts import Prompt
from chatroom.engine.records import Charge
from chatroom.engine.state import Debate, Task
from chatroom.store import Folder

_TURN_BYTES = 2500  # room kept for each turn that the synthesis will read, and for its instructions


class OverBudget(Exception):
    pass


def call_price(debate: Debate, model: Model, prompt: Prompt) -> Callable[[int], float]:
    """The worst case of a call, by the reply tokens that it is allowed."""
    tokens = cost.most_prompt_tokens(debate, model, prompt.shared_bytes, prompt.own_bytes)
    return lambda reply_tokens: cost.worst_case(model, tokens, reply_tokens, prompt.web_search)


def synthesis_price(debate: Debate, prompt: Prompt) -> float:
    """The worst case of a synthesis after the round that this prompt belongs to."""
    chair = debate.config.models[0]
    tokens = cost.most_prompt_tokens(debate, chair, prompt.shared_bytes, (debate.config.agents + 1) * _TURN_BYTES)
    return cost.worst_case(chair, tokens, cost.FEWEST_REPLY_TOKENS)


def kept_for_synthesis(debate: Debate, task: Task, prompt: Prompt) -> float:
    """What a call must leave, beyond its own hold for a cache miss, which nearly always comes back."""
    if task.kind == "synthesis" or not debate.replies:
        return 0
    return max(synthesis_price(debate, prompt) - 0.9 * call_price(debate, task.model, prompt)(0), 0)


def round_price(debate: Debate, number: int) -> float:
    """What a round like this one costs with the context cached."""
    models = {model.name: model for model in debate.config.models}
    total = 0.0
    for key, reply in debate.replies.items():
        if key.startswith(f"r{number}.") and (usage := reply.usage) and reply.model in models:
            if number == 1:
                usage = replace(usage, cache_write=0, cache_read=usage.cache_read + usage.cache_write)
            total += cost.cost(models[reply.model], usage) or 0
    return total


@dataclass
class Hold:
    call: str
    usd: float
    reply_tokens: int


class Purse:
    def __init__(self, cap: float | None, spent: float) -> None:
        self.cap = math.inf if cap is None else cap
        self.spent = spent
        self.holds: dict[str, float] = {}
        self.released = asyncio.Event()

    @property
    def room(self) -> float:
        return self.cap - self.spent - sum(self.holds.values())

    async def hold(self, folder: Folder, debate: Debate, model: Model, prompt: Prompt, most: int, keep: float) -> Hold:
        """Waits while other calls hold the money. Alone, it shortens the reply's allowance before it gives up."""
        while (price := call_price(debate, model, prompt))(most) > max(self.room - keep, 0):
            if not self.holds:
                per_token = price(1) - price(0)
                most = math.floor((self.room - keep - price(0)) / per_token) if per_token else 0
                if most < cost.FEWEST_REPLY_TOKENS:
                    raise OverBudget
                break
            self.released.clear()
            await self.released.wait()
        hold = Hold(secrets.token_hex(6), price(most), most)
        if hold.usd:
            folder.charge(debate, Charge(hold.call, 0, hold.usd))
            self.holds[hold.call] = hold.usd
        return hold

    def settle(self, folder: Folder, debate: Debate, hold: Hold, stored: float = 0, lost: float | None = None) -> None:
        """`stored` is the cost of a reply on disk. `lost` is what a failed call is known to have cost at least."""
        if self.holds.pop(hold.call, None) is not None:
            self.spent += stored if lost is None else hold.usd
            self.released.set()
            folder.charge(debate, Charge(hold.call, lost or 0, 0 if lost is None else hold.usd))
