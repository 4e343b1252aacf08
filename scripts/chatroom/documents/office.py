"""Readers for Word documents, spreadsheets and notebooks."""

import csv
import io
import json
import re
from collections.abc import Iterator

from chatroom.documents.books import Section, refuse_if_it_swells
from chatroom.documents.plain import decode


def paragraphs(content: bytes, name: str) -> Iterator[Section]:
    import docx2txt

    refuse_if_it_swells(content, name)
    yield "", re.sub(r"\n{3,}", "\n\n", docx2txt.process(io.BytesIO(content)))


def sheets(content: bytes, name: str) -> Iterator[Section]:
    """Each sheet as CSV. A formula gives the value that was saved with it."""
    from python_calamine import CalamineWorkbook

    refuse_if_it_swells(content, name)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for title in workbook.sheet_names:
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        for row in workbook.get_sheet_by_name(title, load_merged_cells=False).to_python():
            writer.writerow(map(_as_displayed, row))
        yield f"sheet {title}", table.getvalue().rstrip("\n")


def _as_displayed(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # a spreadsheet's own precision: 3, not 3.0, and 0.3, not 0.30000000000000004
    return str(value)


def cells(content: bytes, name: str) -> Iterator[Section]:
    """What the author wrote in a notebook, without outputs or pasted pictures."""
    for number, cell in enumerate(json.loads(decode(content, name))["cells"], 1):
        source = "".join(cell["source"]).encode(errors="replace").decode()
        yield f"cell {number}, {cell['cell_type']}", re.sub(r";base64,[\w+/=]{100,}", ";base64,...", source)
