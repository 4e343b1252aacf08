"""Small PDF, EPUB, Word and Excel files for tests."""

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
    if password is not None:
        writer.encrypt(password, "the owner's", algorithm="AES-128")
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


def archive(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return out.getvalue()


def docx(*paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return archive({"word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'})


def xlsx(title, *rows):
    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    table = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def link(kind, target):
        return f'<Relationships><Relationship Id="r1" Type="{links}/{kind}" Target="{target}"/></Relationships>'

    return archive(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{links}"><sheets><sheet name="{title}" r:id="r1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/one.xml"),
            "xl/worksheets/one.xml": f"<worksheet><sheetData>{table}</sheetData></worksheet>",
        }
    )
