"""What a user asks for, from any interface."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import get_args

from chatroom.engine.records import Effort
from chatroom.errors import BadInput

DEFAULT_BUDGET = 5.0
DOMAINS = ("software", "product", "strategy")
MOST_SEATS = 20
MOST_ROUNDS = 20


@dataclass
class Request:
    question: str = ""
    mode: str | None = None
    argue: bool = False
    agents: int | None = None
    rounds: int | None = None
    min_rounds: int | None = None
    model: str | None = None
    price: Sequence[float] | None = None  # USD per million tokens in and out, for a model that has no known price
    roles: Sequence[str] = ()
    domain: str | None = None
    personas: Sequence[str] = ()
    persona_a: str | None = None
    persona_b: str | None = None
    parts: dict[str, str] = field(default_factory=dict)
    options: Sequence[str] = ()
    context: Sequence[str] = ()
    exclude: Sequence[str] = ()
    whole: bool = False
    rank: bool = False
    target: str | None = None  # of a review
    repo: str | None = None
    focus: str = ""
    research: Sequence[str] = ()
    budget: float | None = None
    lang: str | None = None
    effort: Effort | None = None
    hosted: bool = False
    can_ask_user: bool = False

    def __post_init__(self) -> None:
        _check_range("--agents", self.agents, MOST_SEATS)
        _check_range("The number of roles", len(self.roles) or None, MOST_SEATS)
        _check_range("--rounds", self.rounds, MOST_ROUNDS)
        _check_range("--min-rounds", self.min_rounds, self.rounds or MOST_ROUNDS)
        _check_choice("--domain", self.domain, DOMAINS)
        _check_choice("--effort", self.effort, get_args(Effort))
        if self.budget is not None and not 0 < self.budget < math.inf:
            raise BadInput("--budget must be an amount of US dollars above 0.")
        if self.price is not None and (len(self.price) != 2 or not all(0 <= usd < math.inf for usd in self.price)):
            raise BadInput("--price takes US dollars per million tokens as IN,OUT, such as 2,10 or 0,0.")

    @property
    def named_personas(self) -> list[str]:
        return [name for name in (self.persona_a, self.persona_b, *self.personas) if name]

    @property
    def wants_research(self) -> bool:
        return bool(set(self.research) - {"none"})


def _check_range(name: str, value: int | None, most: int) -> None:
    if value is not None and not 1 <= value <= most:
        raise BadInput(f"{name} must be from {2 if name == '--agents' else 1} to {most}, not {value}.")


def _check_choice(name: str, value: str | None, known: Sequence[str]) -> None:
    if value and value not in known:
        raise BadInput(f"{name} must be one of {', '.join(known)}, not {value!r}.")
