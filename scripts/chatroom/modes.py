"""Loads a mode from its folder, or from a short file that lists only who speaks when."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from chatroom.engine import catalog
from chatroom.engine.mode import File, Form, Frame, Judge, LookUp, Mode, Part, SeatCount, Speak, Stage, TakePart, Write
from chatroom.engine.records import Review, Seat
from chatroom.errors import BadInput
from chatroom.yaml_files import converted, read_yaml

_SHIPPED = catalog.PROMPTS / "modes"
_MODERATORS_FORMS = ("frame", "solo", "filing", "judge", "plan", "ask", "web")


class Step(msgspec.Struct, forbid_unknown_fields=True):
    first: str
    later: str = ""
    parts: list[str] = []


class ShortMode(msgspec.Struct, forbid_unknown_fields=True):
    """NAME.yaml with NAME.j2 beside it. Format 1 stored every mode in this shape."""

    name: str
    template: str
    seats: SeatCount
    steps: Annotated[list[Step], msgspec.Meta(min_length=1)]
    parts: list[Part] = []
    style: Literal["chatroom", "argue"] = "argue"
    outcome: Literal["examined"] | None = None


def shipped() -> list[str]:
    folders = [path.parent.name for path in _SHIPPED.glob("*/mode.yaml")]
    return sorted([*folders, *catalog.names("modes")])


def load(name: str) -> Mode:
    path = _locate(name)
    settings = converted(read_yaml(path), dict[str, Any], path)
    if path.name == "mode.yaml" and "steps" not in settings:
        templates = {each.name.removesuffix(".j2"): _text(each) for each in sorted(path.parent.glob("*.j2"))}
        mode = converted({**settings, "name": path.absolute().parent.name, "templates": templates}, Mode, path)
    else:
        short = {**settings, "name": path.stem, "template": _text(path.with_suffix(".j2"))}
        mode = in_full(converted(short, ShortMode, path))
    try:
        freeze_forms(mode)
        _check_stages(mode)
        _check_template(mode)
    except ValueError as error:
        raise BadInput(f"{path}: {error}.") from error
    return mode


def renewed(mode: Mode) -> Mode:
    """Today's version of a shipped mode. A user's own stays as it was frozen, since its files may be gone."""
    if mode.name in shipped() and (today := load(mode.name)).parts == mode.parts:
        return today
    return mode


def _locate(name: str) -> Path:
    given = Path(os.path.expanduser(name))
    places = [given / "mode.yaml", given]
    if name.lower() in shipped():
        places = [_SHIPPED / name.lower() / "mode.yaml", _SHIPPED / f"{name.lower()}.yaml"]
    for place in places:
        if os.path.isfile(place):
            return place
    raise BadInput(f"Unknown mode {name!r}. Use one of {', '.join(shipped())}, or the path of a mode.")


def _text(path: Path) -> str:
    from chatroom.documents import read_text

    return read_text(path)


def in_full(short: ShortMode) -> Mode:
    """The stages that a short file stands for."""
    rounds: list[Stage] = []
    for step in short.steps:
        rounds += [LookUp(step.parts), Speak(step.first, step.later, step.parts)]
    mode = Mode(short.name, short.seats, [*rounds, File()], [Frame()], parts=short.parts)
    mode.templates = {"turn": short.template}
    mode.stop = ["converged", "settled", "stable"]
    if short.outcome:
        mode.decided_by = "gaps"
    if short.style == "chatroom":
        mode.cast, mode.id_prefix, mode.layout = "roles", "chat", "chatroom"
        mode.after = [Write("synthesis")]
    else:
        mode.each_round.append(Judge())
        mode.stop += ["nothing_new", "synthesis_ready"]
        mode.min_rounds = 2
        mode.after = [Write("conclusion")]
    return mode


def freeze_forms(mode: Mode) -> None:
    """Copies into the mode every form that it uses and does not declare itself."""
    used = list(_MODERATORS_FORMS)
    for stage in (*mode.before, *mode.each_round, *mode.after):
        used += [getattr(stage, setting, "") for setting in ("first", "later", "form")]
    for name in filter(None, used):
        if name in mode.forms:
            continue
        if name not in catalog.data("forms"):
            raise ValueError(f"it names the form {name!r}, which neither it nor forms.yaml has")
        mode.forms[name] = msgspec.convert(catalog.data("forms")[name], Form)


def _check_stages(mode: Mode) -> None:
    parts = [part.name for part in mode.parts]
    speaking = [part for stage in mode.speaking_stages for part in stage.parts]
    open_stages = [stage for stage in mode.speaking_stages if not stage.parts]
    if (mode.decided_by == "findings") != any(isinstance(stage, TakePart) for stage in mode.each_round):
        raise ValueError("the take_part stage and `decided_by: findings` go together")
    if mode.before != [Frame()] or not all(isinstance(stage, Write) for stage in mode.after):
        raise ValueError("`before` takes the frame stage, and `after` only write stages")
    if any(isinstance(stage, Frame | Write) for stage in mode.each_round):
        raise ValueError("the frame and write stages cannot be part of a round")
    if len(set(speaking)) < len(speaking) or set(speaking) - set(parts) or len(open_stages) > 1:
        raise ValueError("steps may name each of the mode's parts once, and only one step may name none")
    if not open_stages and len(speaking) < mode.seats.most:
        raise ValueError("its steps leave some seats with no turn; add one that names no parts")
    if not len(parts) <= mode.seats.least <= mode.seats.usual <= mode.seats.most:
        raise ValueError("seats needs least <= usual <= most, and a seat for every part")


def _check_template(mode: Mode) -> None:
    from jinja2 import TemplateError

    from chatroom.engine.templates import from_source

    for part in ["", *(part.name for part in mode.parts)]:
        for number in (1, 2):
            values: dict[str, object] = {
                "seat": Seat("", "", part=part),
                "round": number,
                "options": {"A": "", "B": ""},
            }
            values["review"] = Review("", False, "", "", [], None, None)
            try:
                from_source(mode.templates.get("turn", "")).render(values)
            except TemplateError as error:
                raise ValueError(f"its template for turns fails: {error}") from error
