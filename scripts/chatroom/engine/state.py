"""A debate as loaded from disk, and what the engine derives from it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from chatroom.engine.catalog import Field
from chatroom.engine.context import Context
from chatroom.engine.models import Model
from chatroom.engine.parse import Answer
from chatroom.engine.records import Charge, Colleague, Config, Halt, Hit, Reply, Seat

Kind = Literal["frame", "clarify", "turn", "filing", "plan", "lookup", "ask", "web", "judge", "synthesis", "solo"]


@dataclass
class Debate:
    config: Config
    context: Context
    replies: dict[str, Reply] = field(default_factory=dict)
    charges: dict[str, Charge] = field(default_factory=dict)
    halt: Halt | None = None
    # Results that follow from write-once data, so they never go stale.
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def cost(self) -> float | None:
        """None if any price is unknown."""
        if any(reply.cost_usd is None for reply in self.replies.values()):
            return None
        return round(self._replies_cost + sum(charge.known_usd for charge in self.charges.values()), 6)

    @property
    def most_spent(self) -> float:
        """Counts calls that failed or were cut short at their worst case."""
        return self._replies_cost + sum(charge.most_usd for charge in self.charges.values())

    @property
    def _replies_cost(self) -> float:
        return sum(reply.cost_usd or 0 for reply in self.replies.values())


@dataclass
class Task:
    key: str
    kind: Kind
    round: int
    model: Model
    form: tuple[Field, ...] = ()
    seat: Seat | None = None
    seen: int = 0  # how many finished steps it may read
    options: tuple[str, ...] = ()
    subjects: tuple["Turn", ...] = ()  # the turns to file, judge or count
    problem: str | None = None  # why the last attempt was unusable
    lookups: tuple[str, ...] = ()
    source: str = ""
    query: str = ""
    colleague: Colleague | None = None


@dataclass
class Turn:
    round: int
    step: int
    seat: Seat
    answer: Answer
    option: str | None
    excluded: str | None
    filed: bool = False

    @property
    def id(self) -> str:
        return f"r{self.round}.{self.seat.letter}"

    @property
    def confidence(self) -> float | None:
        return None if self.excluded else self.answer.confidence


@dataclass
class Finding:
    id: str
    round: int
    seat: Seat
    source: str
    hit: Hit


@dataclass
class Lookup:
    task: Task
    findings: list[Finding]
    error: str


@dataclass
class Round:
    number: int
    turns: list[Turn] = field(default_factory=list)
    complete: bool = False
    judgement: Answer | None = None

    @property
    def usable(self) -> list[Turn]:
        return [turn for turn in self.turns if not turn.excluded]


@dataclass
class State:
    debate: Debate
    options: list[str]
    language: str
    seats: list[Seat] = field(default_factory=list)
    assumption: str = ""
    clarification: str = ""
    rounds: list[Round] = field(default_factory=list)
    lookups: list[Lookup] = field(default_factory=list)
    solo: Answer | None = None
    synthesis: Answer | None = None
    stop_reason: str | None = None
    due: list[Task] = field(default_factory=list)
    done: bool = False
    stuck: str = ""  # why nothing is due although the debate is not done
    unstick_key: str = ""  # the record that `resume` writes to ask afresh

    @property
    def config(self) -> Config:
        return self.debate.config

    @property
    def played(self) -> list[Round]:
        return [each for each in self.rounds if each.complete]

    @property
    def turns(self) -> dict[str, Turn]:
        return {turn.id: turn for each in self.rounds for turn in each.turns}

    @property
    def findings(self) -> list[Finding]:
        return [finding for lookup in self.lookups for finding in lookup.findings]
