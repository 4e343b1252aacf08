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
from chatroom.engine.state import Debate, State, Task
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
    writer = debate.config.models[0]
    tokens = cost.most_prompt_tokens(debate, writer, prompt.shared_bytes, (debate.config.agents + 1) * _TURN_BYTES)
    return cost.worst_case(writer, tokens, cost.FEWEST_REPLY_TOKENS)


def kept_for_synthesis(debate: Debate, task: Task, prompt: Prompt) -> float:
    """What a call must leave, beyond its own hold for a cache miss, which nearly always comes back."""
    if task.is_closing or not debate.replies:
        return 0
    own_hold = call_price(debate, task.model, prompt)(0)
    return max(synthesis_price(debate, prompt) - 0.9 * own_hold, 0)


def last_round_price(state: State) -> float:
    """What a round like the last one costs, with the context cached."""
    number = len(state.played)
    total = 0.0
    for task, reply in state.answered:
        usage = reply.usage
        if task.round != number or not usage:
            continue
        if number == 1:
            usage = replace(usage, cache_write=0, cache_read=usage.cache_read + usage.cache_write)
        total += cost.cost(task.model, usage) or 0
    return total


@dataclass
class Hold:
    """Money set aside for one call."""

    folder: Folder
    debate: Debate
    call: str
    usd: float
    reply_tokens: int


class Budget:
    def __init__(self, cap: float | None, spent: float) -> None:
        self.cap = math.inf if cap is None else cap
        self.spent = spent
        self.holds: dict[str, float] = {}
        self.released = asyncio.Event()

    @property
    def room(self) -> float:
        return self.cap - self.spent - sum(self.holds.values())

    async def hold(self, folder: Folder, debate: Debate, task: Task, prompt: Prompt) -> Hold:
        """Waits while other calls hold the money. Alone, it shortens the reply's allowance before it gives up."""
        reply_tokens = prompt.most_reply_tokens
        while True:
            price = call_price(debate, task.model, prompt)
            room = max(self.room - kept_for_synthesis(debate, task, prompt), 0)
            if price(reply_tokens) <= room:
                break
            if not self.holds:
                reply_tokens = _affordable_tokens(price, room)
                break
            self.released.clear()
            await self.released.wait()
        hold = Hold(folder, debate, secrets.token_hex(6), price(reply_tokens), reply_tokens)
        if hold.usd:
            folder.charge(debate, Charge(hold.call, 0, hold.usd))
            self.holds[hold.call] = hold.usd
        return hold

    def release(self, hold: Hold, paid: float = 0) -> None:
        """The call cost nothing, or its stored reply accounts for what was `paid`."""
        self._settle(hold, paid, Charge(hold.call, 0, 0))

    def forfeit(self, hold: Hold, known: float) -> None:
        """Nobody can tell what the call cost beyond the `known` part, so it counts at its worst case."""
        self._settle(hold, hold.usd, Charge(hold.call, known, hold.usd))

    def _settle(self, hold: Hold, usd: float, charge: Charge) -> None:
        if self.holds.pop(hold.call, None) is not None:
            self.spent += usd
            self.released.set()
            hold.folder.charge(hold.debate, charge)


def _affordable_tokens(price: Callable[[int], float], room: float) -> int:
    per_token = price(1) - price(0)
    tokens = math.floor((room - price(0)) / per_token) if per_token else 0
    if tokens < cost.FEWEST_REPLY_TOKENS:
        raise OverBudget
    return tokens
