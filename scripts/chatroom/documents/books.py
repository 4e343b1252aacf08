"""Readers for what is cited by page, chapter or time: PDF, EPUB, subtitles and headed text."""

import io
import logging
import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import unquote

from chatroom.documents.plain import MOST_BYTES, Unreadable, decode

Section = tuple[str, str]  # where it is (a page, chapter or time), and its text

_MOST_UNPACKED_BYTES = 5 * MOST_BYTES
_HEADING = r"(?mi)^(?:#{1,4} +(.{1,120})|((?:chapter|cap[ií]tulo) \w+.{0,80}|第.{1,6}章.{0,40}))$"


def pages(content: bytes, name: str) -> Iterator[Section]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    for number, page in enumerate(PdfReader(io.BytesIO(content)).pages, 1):
        yield f"page {number}", page.extract_text().encode(errors="replace").decode()


def refuse_if_it_swells(content: bytes, name: str) -> None:
    """A small archive can unpack to more text than memory holds."""
    import zipfile

    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    size = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if not member.filename.lower().endswith((".jpg", ".jpeg", ".png", ".gif")):
                size += member.file_size
    if size > _MOST_UNPACKED_BYTES:
        raise Unreadable(name, f"unpacks to more than {_MOST_UNPACKED_BYTES // 10**6} MB")


def chapters(content: bytes, name: str) -> Iterator[Section]:
    import zipfile
    from xml.etree import ElementTree

    refuse_if_it_swells(content, name)
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if "META-INF/rights.xml" in book.namelist():
            raise Unreadable(name, "is locked with DRM")
        container = ElementTree.fromstring(book.read("META-INF/container.xml"))
        package_path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(book.read(package_path))
        files = {item.get("id"): unquote(item.get("href", "")) for item in package.findall(".//{*}item")}
        for number, entry in enumerate(package.findall(".//{*}itemref"), 1):
            path = posixpath.join(posixpath.dirname(package_path), files[entry.get("idref")])
            body = decode(book.read(posixpath.normpath(path)), name).rpartition("</head>")[2]
            title = f"chapter {number}"
            if heading := re.search(r"<h[1-3][^>]*>(.{1,300}?)</h", body, re.S):
                title = " ".join(without_tags(heading[1]).split())
            yield title, without_tags(body)


def without_tags(markup: str) -> str:
    from html import unescape

    with_breaks = re.sub(r"</(?:p|div|li|h\d|tr)>|<br ?/?>", "\n", markup)
    return unescape(re.sub(r"<[^<>]*>", "", with_breaks))


def minutes(content: bytes, name: str) -> Iterator[Section]:
    import webvtt

    trimmed = "\n".join(line.strip() for line in decode(content, name).lstrip().split("\n"))
    subtitles = webvtt.from_buffer(io.StringIO(trimmed), format=PurePath(name).suffix[1:].lower())
    by_minute: dict[str, tuple[str, list[str]]] = {}
    previous = ""
    for caption in subtitles.captions:
        _, spoken = by_minute.setdefault(caption.start[:5], (caption.start[:8], []))
        for line in map(str.strip, caption.text.splitlines()):
            if line and line != previous:  # automatic captions repeat each line as it scrolls
                spoken.append(line)
                previous = line
    for start, spoken in by_minute.values():
        yield start, " ".join(spoken)


def headings(content: bytes, name: str) -> Iterator[Section]:
    pieces = re.split(_HEADING, decode(content, name))
    yield "", pieces[0]
    for heading, chapter, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        title = heading or chapter
        yield title.strip(), title + body
