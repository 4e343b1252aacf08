"""Personas and modes: the shipped ones, and the user's own files."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import yaml

from chatroom.documents import read_text
from chatroom.engine import catalog
from chatroom.engine.records import Colleague, Mode, Persona, Seat
from chatroom.errors import BadInput
from chatroom.masking import mask

T = TypeVar("T")
Filled = Annotated[str, msgspec.Meta(pattern=r"\S")]

_RESERVED_FOLDERS = {"replies", "changes", "scoring", "tasks", "relay", "halt"}


class PersonaFile(msgspec.Struct, forbid_unknown_fields=True):
    name: Filled
    role: Filled
    lens: Filled
    colleagues: list[str | Colleague] | str | None = None
    beliefs: list[str] | str | None = None
    desires: list[str] | str | None = None
    intentions: list[str] | str | None = None
    bridges: dict[str, Any] | None = None


def _locate(name: str, kind: str) -> Path:
    shipped = catalog.names(f"{kind}s")
    if name.lower() in shipped:
        return catalog.PROMPTS / f"{kind}s" / f"{name.lower()}.yaml"
    if os.path.isfile(path := os.path.expanduser(name)):
        return Path(path)
    raise BadInput(f"Unknown {kind} {name!r}. Use one of {', '.join(shipped)}, or the path of a {kind} file.")


def _yaml(text: str, path: Path) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{path} is not valid YAML: {error}".replace('in "<unicode string>", ', "at ")) from error


def _checked(fields: Any, kind: type[T], path: Path, field: str = "") -> T:
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"{path}: {field}{str(error).replace('$.', '')}.") from error


def _listed(value: list[T] | str | None) -> list[T | str]:
    return [value] if isinstance(value, str) else list(value or [])


def _read(path: Path) -> PersonaFile:
    text = mask(read_text(path))[0].strip()
    if path.suffix.lower() in (".yaml", ".yml"):
        fields = _yaml(text, path)
        lowered = {str(key).lower(): value for key, value in fields.items()} if isinstance(fields, dict) else fields
        return _checked(lowered, PersonaFile, path)
    agent = re.match(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)", text, re.S)
    if not agent:
        raise BadInput(f"{path}: an agent file starts with front matter between two --- lines, with a `name` field.")
    # Claude Code accepts front matter that is not YAML, such as a colon in a description, so only `name` is read.
    name = re.search(r"(?mi)^name[ \t]*:[ \t]*(\S.*)", agent[1])
    if not name or not agent[2].strip():
        raise BadInput(f"{path}: {'the body, which gives the lens,' if name else 'the field `name`'} is missing.")
    title = name[1].strip().strip("\"'")
    return PersonaFile(title, re.sub(r"[-_]+", " ", title).title(), agent[2])


def _colleague(entry: str | Colleague) -> Colleague:
    if isinstance(entry, str) and entry.lower() in catalog.names("personas"):
        known = catalog.data(f"personas/{entry.lower()}")
        return Colleague(known["name"], f"{known['role']}. {known['lens']}")
    colleague = Colleague(entry) if isinstance(entry, str) else entry
    return Colleague(" ".join(colleague.name.replace(":", " ").split()), colleague.about)


def persona_seat(name: str) -> Seat:
    path = _locate(name, "persona")
    file = _read(path)
    bridges = {}
    for bridge, weight in (file.bridges or {}).items():
        if bridge.title() not in catalog.data("bridges"):
            raise BadInput(f"{path}: bridges.{bridge} is not one of {', '.join(catalog.data('bridges'))}.")
        bridges[bridge.title()] = _checked(weight, float, path, f"bridges.{bridge}: ")
        if not 0 <= bridges[bridge.title()] <= 1:
            raise BadInput(f"{path}: bridges.{bridge} must be from 0 to 1.")
    # The id names a folder, so it keeps only word characters.
    slug = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", file.name).lower()).strip("-")[:60] or "persona"
    persona = Persona(
        id=f"{slug}-persona" if slug in _RESERVED_FOLDERS else slug,
        colleagues=[_colleague(entry) for entry in _listed(file.colleagues)],
        beliefs=_listed(file.beliefs),
        desires=_listed(file.desires),
        intentions=_listed(file.intentions),
        bridges=bridges,
    )
    return Seat(" ".join(file.role.split()), file.lens.strip(), " ".join(file.name.split()), persona, persona.id)


def load_mode(name: str) -> Mode:
    """A mode is NAME.yaml and the template NAME.j2 beside it. The debate keeps a copy of both."""
    from jinja2 import TemplateError

    from chatroom.engine.templates import from_source

    path = _locate(name, "mode")
    fields = _checked(_yaml(read_text(path), path), dict[str, Any], path)
    mode = _checked({**fields, "name": path.stem, "template": read_text(path.with_suffix(".j2"))}, Mode, path)
    parts = [part.name for part in mode.parts]
    speaking = [part for step in mode.steps for part in step.parts]
    open_steps = sum(not step.parts for step in mode.steps)
    for form in (form for step in mode.steps for form in (step.first, step.later or step.first)):
        if form not in catalog.data("forms"):
            raise BadInput(f"{path}: steps names the form {form!r}, which forms.yaml does not have.")
    if len(set(speaking)) < len(speaking) or set(speaking) - set(parts) or open_steps > 1:
        raise BadInput(f"{path}: steps may name each of the mode's parts once, and only one step may name none.")
    if not open_steps and len(speaking) < mode.seats.most:
        raise BadInput(f"{path}: steps leaves some seats with no turn; add a step that names no parts.")
    if not len(parts) <= mode.seats.least <= mode.seats.usual <= mode.seats.most:
        raise BadInput(f"{path}: seats needs least <= usual <= most, and a seat for every part.")
    try:
        for part, number in ((part, number) for part in [*parts, ""] for number in (1, 2)):
            from_source(mode.template).render(seat=Seat("", "", part=part), round=number, options={"A": "", "B": ""})
    except TemplateError as error:
        raise BadInput(f"{path.with_suffix('.j2')}: {error}.") from error
    return mode
