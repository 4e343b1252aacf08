"""Personas: the shipped ones, and the user's own files."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from chatroom.documents import read_text
from chatroom.engine import catalog
from chatroom.engine.records import Colleague, Persona, Seat
from chatroom.errors import BadInput
from chatroom.masking import mask
from chatroom.yaml_files import converted, parse_yaml

T = TypeVar("T")
Filled = Annotated[str, msgspec.Meta(pattern=r"\S")]

_RESERVED_FOLDERS = {"replies", "changes", "scoring", "tasks", "relay", "halt", "remarks", "followups"}


class PersonaFile(msgspec.Struct, forbid_unknown_fields=True):
    name: Filled
    role: Filled
    lens: Filled
    colleagues: list[str | Colleague] | str | None = None
    beliefs: list[str] | str | None = None
    desires: list[str] | str | None = None
    intentions: list[str] | str | None = None
    bridges: dict[str, Any] | None = None


def _locate(name: str) -> Path:
    shipped = catalog.names("personas")
    if name.lower() in shipped:
        return catalog.PROMPTS / "personas" / f"{name.lower()}.yaml"
    if os.path.isfile(path := os.path.expanduser(name)):
        return Path(path)
    raise BadInput(f"Unknown persona {name!r}. Use one of {', '.join(shipped)}, or the path of a persona file.")


def _listed(value: list[T] | str | None) -> list[T | str]:
    return [value] if isinstance(value, str) else list(value or [])


def _read(path: Path) -> PersonaFile:
    text = mask(read_text(path))[0].strip()
    if path.suffix.lower() in (".yaml", ".yml"):
        fields = parse_yaml(text, path)
        lowered = {str(key).lower(): value for key, value in fields.items()} if isinstance(fields, dict) else fields
        return converted(lowered, PersonaFile, path)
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
    path = _locate(name)
    file = _read(path)
    bridges = {}
    for bridge, weight in (file.bridges or {}).items():
        if bridge.title() not in catalog.data("bridges"):
            raise BadInput(f"{path}: bridges.{bridge} is not one of {', '.join(catalog.data('bridges'))}.")
        bridges[bridge.title()] = converted(weight, float, path, f"bridges.{bridge}: ")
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
