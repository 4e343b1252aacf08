"""Reads a batch file, as CSV or JSON Lines. A bad row is named by its line."""

import csv
import difflib
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chatroom.documents import MOST_BYTES, read_text
from chatroom.engine.state import lettered
from chatroom.errors import BadInput

_COLUMNS = ("question", "context", "options", "answer")


@dataclass
class Row:
    line: int = field(repr=False)
    question: str
    context: str
    options: list[str]
    answer: str | None  # the letter of the right option


def read_rows(path: Path, default_options: Sequence[str] = ()) -> list[Row]:
    text = read_text(path)
    is_json = text.lstrip().startswith("{") or path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    records = _json_lines(text, path) if is_json else _table(text, path)
    rows = [_row(line, record, path, default_options) for line, record in records]
    if not rows:
        raise BadInput(f"{path} has no questions.")
    return rows


def _json_lines(text: str, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, content in enumerate(text.split("\n"), 1):
        if content.strip():
            try:
                record = json.loads(content)
                _refuse_misspelling(record.keys(), f"{path}, line {line}")
                yield line, {key.strip().lower(): value for key, value in record.items()}
            except (ValueError, AttributeError) as error:
                raise BadInput(f"{path}, line {line}: each line must be one JSON object ({error}).") from error


def _table(text: str, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    csv.field_size_limit(MOST_BYTES)
    lines = text.split("\n")
    # Spreadsheets put titles above the header, and choose the separator by locale.
    for start, line in enumerate(lines[:30]):
        for separator in ",;\t":
            names = [cell.strip(' "\xa0') for cell in line.split(separator)]
            header = [name.lower() for name in names]
            if "question" in header:
                _refuse_misspelling(names, f"{path}, line {start + 1}")
                yield from _records(header, "\n".join(lines[start + 1 :]), separator, start + 2, path)
                return
    _refuse_misspelling(re.split(r'[,;\t"]', lines[0]), f"{path}, line 1")
    raise BadInput(f"{path} has no `question` column. Give CSV with a header row, or JSON Lines.")


def _refuse_misspelling(names: Iterable[str], place: str) -> None:
    """Other columns are ignored, so a slip in a known one would drop its cells unnoticed."""
    written = {name.strip().lower(): name.strip() for name in names}
    for column in _COLUMNS:
        if column not in written and (close := difflib.get_close_matches(column, written, n=1, cutoff=0.82)):
            found = written[close[0]]
            raise BadInput(f"{place}: the column `{found}` looks like a slip for `{column}`. Rename it.")


def _records(
    header: list[str], body: str, separator: str, first: int, path: Path
) -> Iterator[tuple[int, dict[str, Any]]]:
    if any(header.count(name) > 1 for name in _COLUMNS):
        raise BadInput(f"{path}, line {first - 1}: a column name is used twice.")
    reader = csv.reader(io.StringIO(body), delimiter=separator, strict=True, skipinitialspace=True)
    line = first
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"more cells than columns; put text that holds {separator!r} in double quotes")
            if any(map(str.strip, cells)) and [cell.strip().lower() for cell in cells] != header:
                yield line, dict(zip(header, cells, strict=False))
            line = first + reader.line_num
    except csv.Error as error:
        raise BadInput(f"{path}, line {line}: {error}.") from error


def _row(line: int, record: dict[str, Any], path: Path, default_options: Sequence[str]) -> Row:
    def bad(cause: str) -> BadInput:
        return BadInput(f"{path}, line {line}: {cause}.")

    def text(value: Any, name: str) -> str:
        if isinstance(value, list | dict):
            raise bad(f"`{name}` must be text")
        return "" if value is None else str(value).strip()

    question, context, answer = (text(record.get(name), name) for name in ("question", "context", "answer"))
    listed = record.get("options") or list(default_options)
    if isinstance(listed, str):
        try:
            listed = json.loads(listed) if listed.lstrip().startswith("[") else listed.split("|")
        except ValueError as error:
            raise bad("`options` is neither a JSON list nor text with | between the options") from error
    if not isinstance(listed, list):
        raise bad("`options` must be a list")
    options = list(filter(None, (text(option, "options") for option in listed)))
    if not any(map(str.isalnum, question)):
        raise bad("the question is empty")
    if len(options) == 1:
        raise bad("there is only one option; put | between them")
    letters = {letter.lower(): letter for letter in lettered(options)}
    letters |= {name.casefold(): letter for letter, name in lettered(options).items()}
    if answer and answer.casefold() not in letters:
        raise bad(f"the answer {answer!r} is not one of the row's options")
    return Row(line, question, context, options, letters.get(answer.casefold()))
