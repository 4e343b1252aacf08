"""Reads the user's files as text: the one place where bytes are decoded."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from chatroom.errors import BadInput

MOST_BYTES = 20_000_000
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030"]

Section = tuple[str, str]  # where it is (a page, chapter or time), and its text


class Unreadable(BadInput):
    def __init__(self, name: object, cause: str) -> None:
        super().__init__(f"{name}: {cause}.")
        self.cause = cause


def read_bytes(path: Path | str, limit: int = MOST_BYTES) -> bytes:
    """A file, or standard input for "-"."""
    try:
        if path == "-":
            content = sys.stdin.buffer.read(limit + 1)
        else:
            with open(os.path.expanduser(path), "rb") as file:
                content = file.read(limit + 1)
    except OSError as error:
        raise Unreadable(path, (error.strerror or "unreadable").lower()) from error
    if len(content) > limit:
        raise Unreadable("standard input" if path == "-" else path, f"larger than the limit of {limit // 10**6} MB")
    return content


def decode(content: bytes, name: object) -> str:
    import chardet

    encoding = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeError as error:
        raise Unreadable(name, "binary, or text in an unknown encoding (save it as UTF-8)") from error
    if "\0" in text:
        raise Unreadable(name, "binary, or text in an unknown encoding (save it as UTF-8)")
    return re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip("\ufeff"))


def read_text(path: Path | str) -> str:
    return decode(read_bytes(path), path)


def as_text(content: bytes, name: str) -> str:
    """Any supported file as text."""
    if content.startswith(b"%PDF") or name.lower().endswith((".pdf", ".epub")):
        return "\n".join(f"[{place}]\n{text}" for place, text in sections(content, name))
    return decode(content, name)


def sections(content: bytes, name: str) -> list[Section]:
    """A book or a talk, cut where a citation can point."""
    suffix = Path(name).suffix.lower()
    try:
        if content.startswith(b"%PDF") or suffix == ".pdf":
            found = list(_pages(content))
        elif suffix == ".epub":
            found = list(_chapters(content, name))
        elif suffix in (".vtt", ".srt"):
            found = list(_minutes(decode(content, name), suffix))
        else:
            found = list(_headings(decode(content, name)))
    except BadInput:
        raise
    except Exception as error:  # each format's library has its own exception types
        raise Unreadable(name, f"damaged or password-protected ({type(error).__name__}: {error})") from error
    if not any(text.strip() for _, text in found):
        raise Unreadable(name, "has no text (a scan needs OCR first)")
    return found


def _pages(content: bytes) -> Iterator[Section]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    for number, page in enumerate(PdfReader(io.BytesIO(content)).pages, 1):
        yield f"page {number}", page.extract_text().encode(errors="replace").decode()


def _chapters(content: bytes, name: str) -> Iterator[Section]:
    import posixpath
    import zipfile
    from xml.etree import ElementTree

    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if "META-INF/rights.xml" in book.namelist():
            raise Unreadable(name, "is locked with DRM")
        container = ElementTree.fromstring(book.read("META-INF/container.xml"))
        package_path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(book.read(package_path))
        files = {item.get("id"): unquote(item.get("href", "")) for item in package.findall(".//{*}item")}
        base = str(PurePosixPath(package_path).parent)
        paths = [posixpath.normpath(f"{base}/{files[ref.get('idref')]}") for ref in package.findall(".//{*}itemref")]
        if sum(book.getinfo(path).file_size for path in paths) > 5 * MOST_BYTES:
            raise Unreadable(name, f"unpacks to more than {5 * MOST_BYTES // 10**6} MB of text")
        for number, path in enumerate(paths, 1):
            body = decode(book.read(path), name).rpartition("</head>")[2]
            heading = re.search(r"<h[1-3][^>]*>(.{1,300}?)</h", body, re.S)
            yield " ".join(without_tags(heading[1]).split()) if heading else f"chapter {number}", without_tags(body)


def without_tags(markup: str) -> str:
    from html import unescape

    return unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</(?:p|div|li|h\d|tr)>|<br ?/?>", "\n", markup)))


def _minutes(text: str, suffix: str) -> Iterator[Section]:
    import webvtt

    minutes: dict[str, tuple[str, list[str]]] = {}
    last = ""
    for caption in webvtt.from_buffer(
        io.StringIO("\n".join(map(str.strip, text.lstrip().split("\n")))), format=suffix[1:]
    ).captions:
        _, lines = minutes.setdefault(caption.start[:5], (caption.start[:8], []))
        for line in filter(None, map(str.strip, caption.text.splitlines())):
            # Automatic captions repeat each line as it scrolls.
            lines += [] if line == last else [line]
            last = line
    for start, lines in minutes.values():
        yield start, " ".join(lines)


def _headings(text: str) -> Iterator[Section]:
    pieces = re.split(r"(?mi)^(?:#{1,4} +(.{1,120})|((?:chapter|cap[ií]tulo) \w+.{0,80}|第.{1,6}章.{0,40}))$", text)
    yield "", pieces[0]
    for heading, chapter, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        yield (heading or chapter).strip(), (heading or chapter) + body
