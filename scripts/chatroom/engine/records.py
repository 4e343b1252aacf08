"""What is stored. These types validate files as they load, and `schemas/` is generated from them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from chatroom.engine.models import Model, Usage
from chatroom.engine.stored import Stored

Effort = Literal["low", "medium", "high", "xhigh", "max"]
Halt = Literal["stopped", "closing", "budget"]


class Colleague(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    about: str = ""


class Persona(Struct):
    id: str
    colleagues: list[Colleague]
    beliefs: list[str]
    desires: list[str]
    intentions: list[str]
    bridges: dict[str, float]


class Seat(Struct):
    role: str
    framing: str
    name: str = ""
    persona: Persona | None = None
    group: str = ""  # what the moderator names to seat a candidate: its domain, or its persona id
    part: str = ""
    assigned: bool = False
    letter: str = ""


class Part(Struct, forbid_unknown_fields=True):
    name: str
    assigned: bool = False


class Step(Struct, forbid_unknown_fields=True):
    first: str
    later: str = ""
    parts: list[str] = []  # none means every seat that no other step names


class SeatCount(Struct, forbid_unknown_fields=True):
    least: Annotated[int, Meta(ge=2)]
    usual: int
    most: Annotated[int, Meta(le=20)]


class Mode(Struct, forbid_unknown_fields=True):
    name: str
    template: str
    seats: SeatCount
    steps: Annotated[list[Step], Meta(min_length=1)]
    parts: list[Part] = []
    style: Literal["chatroom", "argue"] = "argue"
    outcome: Literal["examined"] | None = None


class Parent(Struct):
    """What a reopened debate knows of the one before it."""

    id: str
    facts: list[str]
    conclusion: str
    crux: str
    dissent: list[str]
    option: str | None
    votes: dict[str, str | None]  # each seat's final option, by its letter


class Config(Stored):
    id: str
    created: str
    question: str
    mode: Mode
    agents: int
    rounds: int
    min_rounds: int
    models: list[Model]
    budget: float | None
    seats: list[Seat]
    candidates: list[Seat]  # for the seats that the user left open
    options: list[str]
    language: str = ""
    effort: Effort | None = None
    research: list[str] = []
    can_ask_user: bool = False
    solo: bool = False  # also ask one agent alone, as a baseline
    parent: Parent | None = None

    @property
    def hosted(self) -> bool:
        return self.models[0].backend == "host"


class Change(Stored):
    """A setting that `resume` replaced."""

    budget: float | None = None
    models: list[Model] | None = None


class Hit(Struct, frozen=True):
    title: str
    address: str
    text: str


class Reply(Stored):
    task: str
    text: str
    model: str = ""
    stop_reason: str = "end_turn"
    usage: Usage | None = None
    cost_usd: float | None = 0.0
    shared_bytes: int = 0  # with `usage`, this bounds the tokens of later prompts
    hits: list[Hit] = []
    error: str = ""


class Charge(Stored):
    """A ledger line, for spending that no reply accounts for. The last line of each call counts."""

    call: str
    known_usd: float
    most_usd: float


class Passage(Struct):
    place: str
    text: str
    owner: str = ""  # the only persona that may recall it


class Document(Stored):
    """A book in the library, or what memory keeps of a debate."""

    title: str
    passages: list[Passage]
