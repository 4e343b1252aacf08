"""Reads a labelled reply into its fields. Tolerant of layout, and linear in the length of the text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from typing import TypeVar

from chatroom.engine.catalog import Field, data, languages, phrase
from chatroom.engine.records import Reply
from chatroom.engine.votes import read_confidence, read_option

T = TypeVar("T")

TURN_ID = re.compile(r"(?<![A-Za-z0-9])[rR](\d{1,2})\.([A-Ta-t])(?![A-Za-z0-9])")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*$")
_BULLET = re.compile(r"\s*(?:[-*•+]\s|\d{1,2}[.)]\s|\d{1,2}、)\s*")
_SPEAKER = re.compile(r"\W{0,8}(?:Agent [A-T]\b(?: ?\([^)]{1,60}\))?\W{0,4}(?::|$)|turn id=)")
_STOPS = {"refusal": "refused", "max_tokens": "cut off", "model_context_window_exceeded": "cut off", "failed": "failed"}


@dataclass
class Answer:
    reply: Reply
    spoken: str = ""  # the text without a model's private thinking
    fields: dict[str, list[str]] = field(default_factory=dict)
    option: str | None = None
    confidence: float | None = None
    problem: str | None = None

    def text(self, label: str) -> str:
        """The field on one line; empty if it is missing or says "none"."""
        return " ".join(self.items(label))

    def items(self, label: str) -> list[str]:
        items: list[list[str]] = []
        depth = None  # of the bullet that is open; deeper bullets and plain lines continue it
        for line in "\n".join(self.fields.get(label, [])).split("\n"):
            bullet = _BULLET.match(line)
            words = line[bullet.end() if bullet else 0 :].replace("**", "").split()
            indent = len(line) - len(line.lstrip())
            if not any(character.isalnum() for word in words for character in word):
                depth = None
            elif depth is not None and (not bullet or indent > depth + 1):
                items[-1] += words
            else:
                items.append(words)
                depth = indent if bullet else None
        joined = [" ".join(words) for words in items]
        says_none = re.compile(rf"\W*{phrase('none')}\s*(?:$|[.,;:()!—–。，（]|- )", re.I)
        # What follows "none" is its explanation.
        return list(takewhile(lambda item: not says_none.match(item[:80]), joined))


def turn_ids(text: str) -> list[str]:
    return list(dict.fromkeys(f"r{int(number)}.{letter.upper()}" for number, letter in TURN_ID.findall(text)))


def read(reply: Reply, form: tuple[Field, ...], options: tuple[str, ...] = ()) -> Answer:
    spoken = _without_thinking("\n".join(reply.text.lstrip("\ufeff").splitlines())).strip()
    answer = Answer(reply, spoken, _fields(spoken, form))
    if len(form) == 1 and not answer.fields:
        answer.fields = {form[0].label: [spoken]}  # with one field, its label adds nothing
    answer.option = _agreed(answer.fields.get("OPTION", []), lambda text: read_option(text, options))
    answer.confidence = _agreed(answer.fields.get("CONFIDENCE", []), read_confidence)
    votes = {"OPTION": answer.option, "CONFIDENCE": answer.confidence}
    missing = [each.label for each in form if each.required and not votes.get(each.label, answer.text(each.label))]
    if reply.stop_reason in _STOPS:
        answer.problem = _STOPS[reply.stop_reason]
    elif not spoken:
        answer.problem = "empty"
    elif missing:
        answer.problem = "no clear " + " or ".join(missing)
    elif not answer.fields:
        answer.problem = "no labelled fields"
    return answer


def _agreed(texts: list[str], reader: Callable[[str], T | None]) -> T | None:
    """A vote may be repeated, but two different votes are no vote."""
    values = {reader(text) for text in texts} - {None}
    return values.pop() if len(values) == 1 else None


def _without_thinking(text: str) -> str:
    """Only thinking that opens the reply or a line counts, so that a reply may mention the tag."""
    kept: list[str] = []
    thinking = False
    for index, piece in enumerate(re.split(r"(^ {0,4}<think(?:ing)?>|</think(?:ing)?>)", text, flags=re.M)):
        if index % 2 == 0:
            kept += [] if thinking else [piece]
        elif "/" not in piece:
            thinking = True
        elif thinking:
            thinking = False
        else:
            # Some chat templates open the tag themselves, so the reply has only its end.
            kept = [] if index == 1 and kept[0].endswith("\n") else [*kept, piece]
    return "".join(kept)


@cache
def _labels(form: tuple[Field, ...]) -> dict[str, str]:
    return {
        spelling.casefold(): each.label
        for each in form
        for language in languages().values()
        for spelling in [each.label, *language["labels"].get(each.label, [])]
    }


@cache
def _every_label() -> set[str]:
    return {each["label"] for form in data("forms").values() for each in form["fields"]}


def _label(line: str, labels: dict[str, str]) -> tuple[str, str] | None:
    name, *value = re.split("[:：]", line, maxsplit=1)
    if len(name) > 80:
        return None
    bare = re.sub(r"^[\s#*_`+•-]*(?:\d{1,2}[.)])?|[(（].*[)）]|[*_`#]+(?!\w)|^\W+", "", name)
    label = labels.get(" ".join(bare.replace("_", " ").replace("-", " ").strip("* ").split()).casefold())
    return (label, "".join(value).lstrip("*_ \t")) if label else None


def _own_lines(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it may hold a label: quoted and fenced lines may not."""
    fence = ""
    for line in lines:
        found = _FENCE.match(line)
        if found and (not fence or found[1].startswith(fence)):
            fence = "" if fence else found[1]
        else:
            yield line, not fence and not line.lstrip().startswith(">")


def _fields(text: str, form: tuple[Field, ...]) -> dict[str, list[str]]:
    lines = text.split("\n")
    fields = _split(lines, form)
    fences = [index for index, line in enumerate(lines) if _FENCE.match(line)]
    # With no field outside it, the outermost fence is wrapping and not a quotation.
    return _split(lines[fences[0] + 1 : fences[-1]], form) if len(fences) > 1 and not fields else fields


def _split(lines: list[str], form: tuple[Field, ...]) -> dict[str, list[str]]:
    labels = _labels(form)
    found: dict[str, list[list[str]]] = {}
    current: list[str] = []
    closed: set[str] = set()
    for line, may_label in _own_lines(lines):
        if may_label and (labelled := _label(line, labels)):
            label, value = labelled
            current = [value]
            if label not in closed:
                found.setdefault(label, []).append(current)
        elif may_label and line.lstrip("*# ").partition(":")[0].rstrip("*") in _every_label():
            current = []  # a field that was not asked for is no part of the one before it
        else:
            if _SPEAKER.match(line):
                # What follows may be written in another seat's name, so it cannot replace a field already given.
                closed = set(found)
            current.append(line)
    return {label: ["\n".join(value).strip("\n") for value in values] for label, values in found.items()}
