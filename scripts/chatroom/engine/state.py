"""A debate as loaded from disk, and what the engine derives from it."""

from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Literal

from chatroom.engine.context import Context, Excerpt
from chatroom.engine.mode import Field, Form
from chatroom.engine.models import Model
from chatroom.engine.records import Charge, Config, Followup, Halt, Hit, Reading, Remark, Reply, Seat

NEW = "NEW"  # a vote for an option that is not listed
NONE = "none"
OFF_TOPIC = "off topic"
CHECKER = Seat("Checker", "", "The checker", letter="check")  # looks things up as a seat does, but has no turn


def lettered(options: tuple[str, ...] | list[str]) -> dict[str, str]:
    return dict(zip(ascii_uppercase, options, strict=False))


@dataclass
class Debate:
    config: Config
    context: Context
    replies: dict[str, Reply] = field(default_factory=dict)
    charges: dict[str, Charge] = field(default_factory=dict)
    halt: Halt | None = None
    former_models: list[Model] = field(default_factory=list)  # those that `resume` replaced
    remarks: list[Remark] = field(default_factory=list)
    followups: list[Followup] = field(default_factory=list)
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
class Answer:
    """What a task was told: a reply as it was read, with any field that was then asked for again."""

    reply: Reply
    reading: Reading
    addition: Reply | None = None

    @property
    def raw(self) -> str:
        if self.addition:
            return f"{self.reply.text}\n\n{self.addition.text}"
        return self.reply.text

    @property
    def spoken(self) -> str:
        """The text that other seats read."""
        return self.reading.spoken if self.reading.spoken is not None else self.reply.text

    @property
    def problem(self) -> str | None:
        return self.reading.problem

    def items(self, label: str) -> list[str]:
        """Nothing if the field is missing, or was answered with "none"."""
        if self.choice(label) == NONE:
            return []
        return self.reading.fields.get(label, [])

    def text(self, *labels: str) -> str:
        """The first of these fields that says anything."""
        for label in labels:
            if items := self.items(label):
                return "\n\n".join(items)
        return ""

    def choice(self, label: str) -> str | None:
        return self.reading.choices.get(label)


@dataclass(frozen=True)
class Block:
    """A piece of prompt that is the same bytes for every reader."""

    template: str
    key: tuple[object, ...]  # equal keys mean equal text
    values: dict[str, object] = field(default_factory=dict)
    turns: tuple["Turn", ...] = ()
    lookups: tuple["Lookup", ...] = ()
    is_material: bool = False  # the user's files, rather than the debate about them


@dataclass
class Task:
    key: str
    kind: str  # also names its template
    round: int
    model: Model
    form: tuple[Field, ...] = ()
    usual_tokens: int = 0  # of its reply
    answered_by: Literal["seat", "moderator", "code", "user"] = "seat"
    seat: Seat | None = None
    speaker: str = ""  # tasks with the same speaker may share one conversation
    shared: tuple[Block, ...] = ()
    read_again: bool = True  # another call to this model will read the newest shared block
    options: tuple[str, ...] = ()
    subjects: tuple["Turn", ...] = ()  # the turns to file, judge or sum up
    values: dict[str, Any] = field(default_factory=dict)  # for its template
    expected: dict[str, str] = field(default_factory=dict)  # the choices that the count implies
    earlier: Answer | None = None  # the attempt that this one follows
    source: str = ""  # of a look-up
    query: str = ""
    searches_web: bool = False
    is_closing: bool = False  # it writes the answer, so money is kept back for it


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
        return None if self.excluded else self.answer.reading.confidence

    @property
    def condition(self) -> str:
        return self.answer.text("ONLY IF") or self.answer.reading.rider

    @property
    def is_heard(self) -> bool:
        """A turn whose vote stayed unclear counts for nothing, but its arguments are still read."""
        return not self.answer.problem or bool(self.answer.reading.unclear)

    def came_before(self, other: "Turn") -> bool:
        return (self.round, self.step) < (other.round, other.step)


@dataclass
class Result:
    """One thing that a persona's research found."""

    id: str
    round: int
    seat: Seat
    source: str
    hit: Hit


@dataclass
class Lookup:
    task: Task
    seat: Seat
    results: list[Result]
    error: str
    excerpts: list[Excerpt]
    note: str  # for the seat: a refusal, a miss, or what was cut
    is_shared: bool


@dataclass
class Round:
    number: int
    turns: list[Turn] = field(default_factory=list)
    complete: bool = False
    judgement: Answer | None = None
    check: Answer | None = None
    shared: tuple[Block, ...] = ()  # all that had been said when it ended

    @property
    def usable(self) -> list[Turn]:
        return [turn for turn in self.turns if not turn.excluded]


@dataclass
class Stuck:
    """Why nothing is due although the debate is not done."""

    trouble: str
    key: str  # the record that `resume` writes to ask afresh
    is_closing: bool


@dataclass
class State:
    debate: Debate
    options: list[str]
    language: str
    seats: list[Seat] = field(default_factory=list)
    assumption: str = ""
    clarification: str = ""
    shared: list[Block] = field(default_factory=list)  # what everyone has been shown so far
    rounds: list[Round] = field(default_factory=list)
    lookups: list[Lookup] = field(default_factory=list)
    solo: Answer | None = None
    synthesis: Answer | None = None
    followups: list[tuple[Followup, Answer]] = field(default_factory=list)
    stop_reason: str | None = None
    answered: list[tuple[Task, Reply]] = field(default_factory=list)
    due: list[Task] = field(default_factory=list)
    done: bool = False
    stuck: Stuck | None = None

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
    def results(self) -> list[Result]:
        return [result for lookup in self.lookups for result in lookup.results]

    def form(self, name: str) -> Form:
        """The frozen form, with the fields that apply to this debate."""
        form = self.config.mode.forms[name]
        applies = ("", *self.config.conditions)
        return Form(tuple(each for each in form.fields if each.when in applies), form.tokens)

    def models_heard_from(self, seat: Seat) -> list[str]:
        """The names of the models that gave this seat's turns, or that will."""
        asked = self.model_of(seat).name
        names = [turn.answer.reply.model for each in self.rounds for turn in each.turns if turn.seat == seat]
        return list(dict.fromkeys(asked if name == "host" else name for name in names)) or [asked]

    def model_of(self, seat: Seat) -> Model:
        """The model for this seat's next call. Who gave an earlier reply is in that reply."""
        models = self.config.models
        if seat is CHECKER:
            return models[0]
        return models[ascii_uppercase.index(seat.letter) % len(models)]
