"""What is stored. These types validate files as they load, and `schemas/` is generated from them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT_VERSION = 1

Effort = Literal["low", "medium", "high", "xhigh", "max"]
Halt = Literal["stopped", "closing", "budget"]


class Stored(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION


class Price(Struct, frozen=True):
    """USD per million tokens, for prompts of more than `above` tokens."""

    above: int
    input: float
    output: float
    cache_write: float
    cache_read: float


class Model(Struct, frozen=True):
    name: str
    source: Literal["anthropic", "bedrock", "vertex", "foundry", "openai", "local", "host"]
    id: str
    window: int | None = None
    prices: tuple[Price, ...] = ()  # none means unknown, never free
    weak: bool = False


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
        return self.models[0].source == "host"


class Change(Stored):
    """A setting that `resume` replaced."""

    budget: float | None = None
    models: list[Model] | None = None


class ContextFile(Struct):
    name: str
    text: str
    diff: bool = False


class Context(Stored):
    files: list[ContextFile]
    skipped: dict[str, str] = {}
    masked: int = 0


class Usage(Struct, frozen=True):
    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0
    searches: int = 0

    @property
    def prompt(self) -> int:
        return self.input + self.cache_write + self.cache_read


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
