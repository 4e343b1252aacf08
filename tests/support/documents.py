"""Small PDF and EPUB files for tests."""

import io
import zipfile

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def _names(**entries):
    return DictionaryObject(
        {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in entries.items()}
    )


def pdf(*pages, password=None):
    writer, out = PdfWriter(), io.BytesIO()
    for text in pages:
        page, stream = writer.add_blank_page(400, 400), DecodedStreamObject()
        stream.set_data(f"BT /F1 12 Tf 20 300 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = _names(
            Font=_names(F1=_names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica"))
        )
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(out)
    return out.getvalue()


def epub(title, text):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as book:
        book.writestr(
            "META-INF/container.xml", '<container xmlns="urn:c"><rootfile full-path="OPS/book.opf"/></container>'
        )
        book.writestr(
            "OPS/book.opf",
            '<package xmlns="urn:p"><item id="one" href="ch%201.xhtml"/><itemref idref="one"/></package>',
        )
        book.writestr(
            "OPS/ch 1.xhtml",
            f"<html><head><style>p {{}}</style></head><body><h1>{title}</h1><p>{text}</p></body></html>",
        )
    return out.getvalue()
