"""Reads a reply once, as it arrives. Formatting is tolerated, and prose is never interpreted."""

import re
from collections.abc import Callable

from chatroom.engine.catalog import keyword
from chatroom.engine.mode import Field
from chatroom.engine.records import Reading, Reply
from chatroom.engine.state import NEW, NONE, Task, lettered
from chatroom.masking import mask
from chatroom.reading import votes
from chatroom.reading.fields import Labelled, list_items, split_fields, without_thinking

_STOPS = {"refusal": "refused", "max_tokens": "cut off", "model_context_window_exceeded": "cut off", "failed": "failed"}
_UNCLEAR = "unclear"
_VOTE_KINDS = {"option", "confidence", "ranking"}


def read(reply: Reply, task: Task) -> Reading:
    spoken = without_thinking("\n".join(reply.text.lstrip("\ufeff").splitlines())).strip()
    reading = Reading(spoken=spoken if spoken != reply.text else None)
    written = split_fields(spoken, task.form)
    for field in task.form:
        texts = [text for labelled, text in written if labelled == field]
        if texts and not field.each:
            _READERS.get(field.kind, _read_text)(reading, field, texts, task)
    reading.records = _records(written, task)
    reading.disputed += _doubts_about(reading.records)

    missing = [field for field in task.form if field.required and not _is_given(reading, field, written, task)]
    if reply.stop_reason in _STOPS:
        reading.problem = _STOPS[reply.stop_reason]
    elif not spoken:
        reading.problem = "empty"
    elif missing:
        reading.problem = "no clear " + " or ".join(field.label for field in missing)
        reading.unclear = _to_ask_alone(reading, missing, task)
    elif task.form and not written:
        reading.problem = "no labelled fields"
    for label, expected in task.expected.items():
        if reading.choices.get(label, expected) != expected:
            reading.disputed.append(label)
    return reading


def _records(written: Labelled, task: Task) -> list[dict[str, str]]:
    """The first of the fields that are given for `each` finding opens a new record."""
    opener = next((field for field in task.form if field.each), None)
    records: list[dict[str, str]] = []
    for field, text in written:
        if not field.each:
            continue
        if field == opener or not records or field.label in records[-1]:
            records.append({})
        text = re.sub(r"\n+(?:-{3,}|\*{3,})$", "", text.strip())
        if field.choices:
            text = votes.read_choice(text, field.choices) or _UNCLEAR
        if text and not _says_only_none(text):
            records[-1][field.label] = text
    # A finding that lost its title is still a finding.
    return [{"FINDING": "…", **record} for record in records if len(record) > 1 or _has_title(record)]


def _doubts_about(records: list[dict[str, str]]) -> list[str]:
    """A bare title may be a way to say that nothing was found."""
    unclear = [label for record in records for label, text in record.items() if text == _UNCLEAR]
    bare = ["FINDING" for record in records if len(record) == 1]
    return list(dict.fromkeys(unclear + bare))


def _has_title(record: dict[str, str]) -> bool:
    return "FINDING" in record and not _opens_with_none(record["FINDING"])


def _is_given(reading: Reading, field: Field, written: Labelled, task: Task) -> bool:
    if field.each:
        return any(labelled.each for labelled, _ in written)
    if field.kind == "ranking":
        return field.label in reading.choices or not task.options
    if field.kind == "confidence":
        return reading.confidence is not None
    if field.kind == "option":
        return field.label in reading.choices
    return bool(reading.fields.get(field.label))


def _to_ask_alone(reading: Reading, missing: list[Field], task: Task) -> list[str]:
    """The vote's fields, if the reply argues something and lacks only a plain vote."""
    argues = any(reading.fields.get(field.label) for field in task.form if field.kind not in _VOTE_KINDS)
    if argues and all(field.kind in _VOTE_KINDS for field in missing):
        return [field.label for field in missing]
    return []


def _says_only_none(text: str) -> bool:
    return bool(re.fullmatch(rf"\W*(?:{keyword('none')}\W*)?", text[:200]))


def _opens_with_none(text: str) -> bool:
    return bool(re.match(rf"\W{{0,8}}{keyword('none')}[*_]* ?(?:[.(—–。（]|- |\n)", text))


def _read_text(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    text = "\n\n".join(dict.fromkeys(texts))
    items = list_items(text) if field.items else [text]
    reading.fields[field.label] = [item for item in items if not _says_only_none(item)]


def _read_text_or_none(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    """The word for none is an answer here, and may have a remark after it."""
    _read_text(reading, field, texts, task)
    if _opens_with_none(texts[0]):
        reading.choices[field.label] = NONE
    elif re.match(rf"\W{{0,8}}{keyword('none')}[*_]*[,;，]", texts[0]):
        reading.disputed.append(field.label)  # "None, it stands" or "None, except ..."


def _read_option(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    """A vote may be repeated, but two different votes are no vote."""
    reading.fields[field.label] = texts
    found = [vote for text in texts if (vote := votes.read_option(text, task.options))]
    if len({vote.letter for vote in found}) == 1:
        reading.choices[field.label] = found[0].letter
        reading.rider = found[0].rider


def _read_recommended(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    """Like a vote, except that declining to choose, or choosing something unlisted, is an answer too."""
    reading.fields[field.label] = texts
    vote = votes.read_option(texts[0], task.options)
    if vote:
        reading.choices[field.label] = vote.letter
    elif texts[0].strip():
        reading.choices[field.label] = NONE


def _read_ranking(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    """The options' letters in order, if each is there exactly once."""
    reading.fields[field.label] = items = list_items(texts[-1])
    if len(items) == 1:
        items = re.split(r"\s*[>;]\s*" if re.search("[>;]", items[0]) else r",\s*", items[0])
    ranked = [votes.read_option(item, task.options) for item in items]
    letters = [vote.letter for vote in ranked if vote and vote.letter != NEW]
    if sorted(letters) == list(lettered(task.options)):
        reading.choices[field.label] = "".join(letters)


def _read_confidence(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    reading.fields[field.label] = texts
    values = {votes.read_confidence(text) for text in texts} - {None}
    if len(values) == 1:
        reading.confidence = values.pop()


def _read_yes_or_no(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    reading.fields[field.label] = texts
    for word in ("no", "yes"):
        if re.match(rf"\W*{keyword(word)}(?![a-z])", texts[0][:100]):
            reading.choices.setdefault(field.label, word)


def _read_language(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    if code := re.fullmatch(r"([a-z]{2})(?:[-_. ].*)?", votes.first_line(texts[0]).lower()):
        reading.choices[field.label] = code[1]


def _read_names(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    _read_text_or_none(reading, field, texts, task)
    items = reading.fields[field.label]
    if len(items) == 1 and not texts[0].lstrip().startswith(("-", "*")):
        items = votes.split_names(items[0])
    reading.fields[field.label] = [votes.tidy_name(item) for item in items]


def _read_filings(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    reading.fields[field.label] = texts
    reading.choices |= votes.read_filings("\n".join(texts), task.options)


def _read_lookups(reading: Reading, field: Field, texts: list[str], task: Task) -> None:
    """Each as "name: query". A query may leave the machine, so it is masked."""
    lookups = []
    for item in list_items("\n".join(texts)):
        line = re.sub(r"^`([^`]*)`$", r"\1", item.partition("\n")[0].strip())
        name, _, query = line.replace("：", ":", 1).partition(":")
        if query := query.removeprefix("**").strip():
            lookups.append(f"{name.strip(' `*')}: {mask(query)[0]}")
    reading.fields[field.label] = lookups


_READERS: dict[str, Callable[[Reading, Field, list[str], Task], None]] = {
    "line-or-none": _read_text_or_none,
    "none": _read_text_or_none,
    "concession": _read_text_or_none,
    "option": _read_option,
    "recommended": _read_recommended,
    "ranking": _read_ranking,
    "confidence": _read_confidence,
    "yes-or-no": _read_yes_or_no,
    "language": _read_language,
    "name": _read_names,
    "filings": _read_filings,
    "lookup": _read_lookups,
}
