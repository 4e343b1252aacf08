"""What is stored. These types validate files as they load, and `schemas/` is generated from them."""

from typing import Literal

from msgspec import Struct

from chatroom.engine.context import Excerpt
from chatroom.engine.mode import Mode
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

    @property
    def title(self) -> str:
        """What readers and other seats know it by."""
        return self.name if self.persona else self.role


class Parent(Struct):
    """What a reopened debate knows of the one before it."""

    id: str
    facts: list[str]
    conclusion: str
    crux: str
    dissent: list[str]
    option: str | None
    votes: dict[str, str | None]  # each seat's final option, by its letter


class Finding(Struct):
    id: str
    path: str
    line: int | None
    severity: str
    status: str
    title: str
    detail: str
    fix: str
    raised_by: list[str]
    evidence: str = ""
    was_removed: bool = False  # `line` is the old number of a line that the change removes
    doubt: str = ""  # why code did not take the checker's word, as a key of the languages' words
    since: str = ""  # in a reopened review: fixed, still_open or new
    is_optional: bool = False  # a minor finding that the author could fairly leave


class Slice(Struct):
    """Some rows of one context file, as seats are shown it."""

    file: int
    start: int
    end: int


class Review(Struct):
    """What a review examines."""

    title: str
    is_document: bool
    messages: str
    focus: str
    parts: list[list[Slice]]  # one for each round
    target: str | None  # with `repo`, how to read it again
    repo: str | None
    exclude: list[str] = []
    earlier: list[Finding] = []  # those that the review before this one left open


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
    conditions: list[str] = []  # a field with `when` is asked only if its condition is here
    language: str = ""  # as the user named it
    guessed_language: str = "en"
    effort: Effort | None = None
    research: list[str] = []
    hosted: bool = False
    can_ask_user: bool = False
    solo: bool = False  # also ask one agent alone, as a baseline
    parent: Parent | None = None
    review: Review | None = None


class Remark(Stored):
    """Something that the user said in mid-debate. Every seat reads it from this round on."""

    text: str
    round: int


class Followup(Stored):
    """A question about a finished debate, or a document to be written from it."""

    kind: str  # names its template in prompts/followups
    question: str
    model: Model
    seat: str = ""  # the letter of the seat that is asked
    out: str = ""  # where the document is to be saved


class Change(Stored):
    """A setting that was replaced after the start. It applies to later calls only."""

    budget: float | None = None
    models: list[Model] | None = None
    solo: bool = False


class Hit(Struct, frozen=True):
    title: str
    address: str
    text: str


class Reading(Struct, omit_defaults=True):
    """How a reply was read when it arrived. Replay goes by this, and never parses the reply again."""

    fields: dict[str, list[str]] = {}  # a list's items, or else the one text, as written
    choices: dict[str, str] = {}  # what code acts on: a vote's letter, a yes or no, where a turn was filed
    records: list[dict[str, str]] = []  # the fields that are given once for each finding
    confidence: float | None = None
    rider: str = ""  # words that followed the vote on its line
    spoken: str | None = None  # the text without private thinking, where that differs
    problem: str | None = None  # why it cannot be used
    unclear: list[str] = []  # the fields to ask for again, if the rest is sound
    disputed: list[str] = []  # the fields that are ambiguous, or that the count contradicts


class Reply(Stored):
    task: str
    text: str
    model: str = ""
    stop_reason: str = "end_turn"
    usage: Usage | None = None
    cost_usd: float | None = 0.0
    shared_bytes: int = 0  # with `usage`, this bounds the tokens of later prompts
    hits: list[Hit] = []
    excerpts: list[Excerpt] = []
    error: str = ""
    reading: Reading | None = None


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
