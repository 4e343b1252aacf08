"""Reads a user's YAML into a type, with errors that name the file and the field."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from chatroom.errors import BadInput

T = TypeVar("T")


def read_yaml(path: Path) -> Any:
    from chatroom.documents import read_text

    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, path: Path) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{path} is not valid YAML: {error}".replace('in "<unicode string>", ', "at ")) from error


def converted(value: Any, kind: type[T], path: Path, field: str = "") -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"{path}: {field}{str(error).replace('$.', '')}.") from error
