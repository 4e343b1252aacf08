"""Jinja set-up for prompts. Every value is inserted as text that cannot open or close one of our tags."""

import re
from functools import cache
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment

from chatroom.engine import lines
from chatroom.engine.catalog import PROMPTS

_TAGS = "question|context|file|round|turn|finding|earlier|fact|task|lookups|remark|answer|messages"
# In one case only, so that code such as List<File> or <Context.Provider> reaches the seats as it is.
_STRUCTURE = re.compile(rf"<(?=/?(?:{_TAGS}|{_TAGS.upper()})(?![\w.-])|\|\w+\|>)")


class _Verbatim(str):
    """A finished prompt, shown inside other text."""


def _inert(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:g}"
    return _STRUCTURE.sub("&lt;", value) if type(value) is str else value


@cache
def environment() -> SandboxedEnvironment:
    # Sandboxed, because a mode's template can come from the user's project.
    jinja = SandboxedEnvironment(
        loader=FileSystemLoader(PROMPTS),
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=_inert,
        auto_reload=False,
    )
    jinja.filters["attribute"] = lambda text: " ".join(text.replace('"', "'").split())
    jinja.filters["by_reason"] = lambda skipped: by_reason(skipped).items()
    jinja.globals |= {"numbered": lines.shown, "merged": lines.merged}
    jinja.filters["verbatim"] = _Verbatim
    jinja.filters["any_of"] = lambda texts: " | ".join(_gbnf_literal(text) for text in texts)
    return jinja


def by_reason(skipped: dict[str, str]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name, reason in skipped.items():
        names.setdefault(reason, []).append(name)
    return names


def _gbnf_literal(text: str) -> str:
    return '"' + re.sub(r'[\x00-\x1f"\\<]', lambda found: f"\\x{ord(found[0]):02X}", text) + '"'


def render(name: str, **values: Any) -> str:
    return environment().get_template(name).render(values).strip()


@cache
def from_source(source: str) -> Template:
    return environment().from_string(source)
