"""The data files in `prompts/`."""

import re
from functools import cache
from pathlib import Path
from typing import Any

CJK = "\u3040-\u30ff\u3400-\u9fff"  # scripts that put no spaces between words

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the prompts inside the package; a checkout has them at its top.
PROMPTS = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parents[1] / "prompts"


@cache
def data(name: str) -> Any:
    import yaml

    return yaml.load((PROMPTS / f"{name}.yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def names(folder: str) -> list[str]:
    return sorted(path.stem for path in (PROMPTS / folder).glob("*.yaml"))


@cache
def languages() -> dict[str, Any]:
    return {code: data(f"languages/{code}") for code in names("languages")}


@cache
def keyword(name: str) -> str:
    """A pattern for one of the words that a reply may be asked to use, in any language."""
    spellings = {spelling for language in languages().values() for spelling in language["keywords"][name]}
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return "(?i:" + "|".join(map(re.escape, longest_first)) + ")"


def guess_language(text: str) -> str:
    sample = text[:2000]
    scores = {code: len(re.findall(each["markers"], sample, re.I)) for code, each in languages().items()}
    return max(scores, key=lambda code: (scores[code], code == "en"))
