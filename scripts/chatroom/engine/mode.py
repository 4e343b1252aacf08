"""A mode: the stages that a debate goes through, and the forms of its replies. Each debate keeps a copy."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

StopRule = Literal["converged", "settled", "stable", "nothing_new", "synthesis_ready"]


class Field(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One labelled part of a reply. The head of forms.yaml explains the settings."""

    label: str
    ask: str
    kind: str = "line"
    items: tuple[int, int] | None = None
    local_items: int | None = None
    choices: tuple[str, ...] = ()
    required: bool = False
    optional: bool = False
    when: str = ""
    each: bool = False


class Form(Struct, frozen=True, forbid_unknown_fields=True):
    fields: tuple[Field, ...]
    tokens: int = 600


class _Stage(Struct, tag_field="stage", forbid_unknown_fields=True):
    pass


class Frame(_Stage, tag="frame"):
    """The moderator settles what the user left open, and the seats are filled."""


class LookUp(_Stage, tag="look_up"):
    """The seats that are about to speak do their research."""

    parts: list[str] = []
    shared: bool = False  # everyone sees the results, not only the seat that asked


class Speak(_Stage, tag="speak"):
    """Seats take their turns, all at once."""

    first: str  # the form for round 1
    later: str = ""
    parts: list[str] = []  # none means every seat that no other stage names


class File(_Stage, tag="file"):
    """The moderator files the votes for unlisted options."""


class Judge(_Stage, tag="judge"):
    """The judge rates the round's turns."""


class TakePart(_Stage, tag="take_part"):
    """The seats are given this round's part of what is under review, and nothing from earlier rounds."""


class Check(_Stage, tag="check"):
    """A checker merges the round's findings, and tries to refute each."""

    form: str


class Write(_Stage, tag="write"):
    """The answer is written."""

    form: str


Stage = Frame | LookUp | Speak | File | Judge | TakePart | Check | Write


class Part(Struct, forbid_unknown_fields=True):
    name: str
    assigned: bool = False


class SeatCount(Struct, forbid_unknown_fields=True):
    least: Annotated[int, Meta(ge=2)]
    usual: int
    most: Annotated[int, Meta(le=20)]


class Mode(Struct, forbid_unknown_fields=True):
    name: str
    seats: SeatCount
    each_round: Annotated[list[Stage], Meta(min_length=1)]
    before: list[Stage] = []
    after: list[Stage] = []
    parts: list[Part] = []
    cast: Literal["personas", "roles"] = "personas"
    lenses: dict[str, dict[str, str]] = {}  # a review's roles, for a "change" and for a "document"
    decided_by: Literal["votes", "gaps", "findings"] = "votes"
    stop: list[StopRule] = []
    min_rounds: int = 1
    quorum: int = 2  # the fewest usable turns that make a round
    id_prefix: Literal["chat", "argue", "review"] = "argue"
    layout: str = "argue"  # the report's template, unless the mode has its own
    forms: dict[str, Form] = {}
    templates: dict[str, str] = {}  # the text of the mode's own .j2 files, by name

    @property
    def speaking_stages(self) -> list[Speak]:
        return [stage for stage in self.each_round if isinstance(stage, Speak)]

    @property
    def is_judged(self) -> bool:
        return Judge() in self.each_round
