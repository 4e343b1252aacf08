"""The data files in `prompts/`."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

CJK = "\u3040-\u30ff\u3400-\u9fff"  # scripts that put no spaces between words

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the prompts inside the package; a checkout has them at its top.
PROMPTS = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parents[1] / "prompts"


class Field(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    ask: str
    kind: str = "line"
    items: tuple[int, int] | None = None
    local_items: int = 0
    choices: tuple[str, ...] = ()
    required: bool = False
    optional: bool = False


class Form(msgspec.Struct, frozen=True):
    tokens: int
    fields: tuple[Field, ...]


@cache
def data(name: str) -> Any:
    return yaml.load((PROMPTS / f"{name}.yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def names(folder: str) -> list[str]:
    return sorted(path.stem for path in (PROMPTS / folder).glob("*.yaml"))


@cache
def form(name: str) -> Form:
    return msgspec.convert(data("forms")[name], Form)


@cache
def languages() -> dict[str, Any]:
    return {code: data(f"languages/{code}") for code in names("languages")}


@cache
def phrase(name: str) -> str:
    """A pattern that matches this entry of `patterns` in any language."""
    return "(?:" + "|".join(language["patterns"][name] for language in languages().values()) + ")"


def guess_language(text: str) -> str:
    sample = text[:2000]
    scores = {code: len(re.findall(each["markers"], sample, re.I)) for code, each in languages().items()}
    return max(scores, key=lambda code: (scores[code], code == "en"))


def yes_or_no(question: str) -> list[str]:
    """The two answers, if the question plainly asks for one of them."""
    closed = (each["closed_question"] for each in languages().values())
    return next((each["answers"] for each in closed if re.fullmatch(each["pattern"], question[:500], re.I)), [])
