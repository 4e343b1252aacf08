import json

import pytest

from chatroom.documents import Unreadable, as_text, books, decode, sections
from support.documents import archive, docx, pdf, xlsx

PROSE = {
    "cp1250": "Az adatbázis költöztetése előtt mentést kell készíteni, és ellenőrizni kell a visszaállítást is.",
    "cp1251": "Нужно ли переносить базу данных в этом месяце?",
    "cp1252": "The café’s queue – “small” for now.",
    "koi8-r": "Нужно ли переносить базу данных в этом месяце?",
    "euc-kr": "이번 달에 데이터베이스를 이전해야 할까요?",
    "big5": "我們應該在這個月遷移資料庫嗎？這是一個重要的決定。",
    "gb18030": "我们应该在这个月迁移数据库吗？这是一个重要的决定。",
    "shift_jis": "今月データベースを移行すべきでしょうか。",
    "utf-16": "The café’s queue, 消息队列",
    "utf-16-be": "The café’s queue, 消息队列",
}
ENGLISH = "The service writes each order to the table, and then it tells the other services that there is one.\n" * 20
CODE = "def handler(request):\n    return render(request, 'index.html')\n" * 40


@pytest.mark.parametrize("encoding", PROSE)
def test_prose_is_read_in_its_own_encoding(encoding):
    assert decode(PROSE[encoding].encode(encoding), "a.txt") == PROSE[encoding]


@pytest.mark.parametrize("encoding", PROSE)
@pytest.mark.parametrize("before", ["", ENGLISH, CODE], ids=["alone", "after English", "after code"])
@pytest.mark.parametrize("length", [5, 100])
def test_text_is_right_or_refused_by_name(encoding, before, length):
    text = before + PROSE[encoding][:length]
    try:
        assert decode(text.encode(encoding), "a.txt") == text
    except Unreadable as error:
        assert "a.txt" in str(error) and "save it as UTF-8" in str(error)


@pytest.mark.parametrize("encoding", PROSE)
@pytest.mark.parametrize("before", ["", ENGLISH], ids=["alone", "after English"])
@pytest.mark.parametrize("stray", [b"\x92 and\n", b"\xe9"])
def test_one_stray_byte_does_not_garble_the_rest(encoding, before, stray):
    with pytest.raises(Unreadable, match="a.txt.*save it as UTF-8"):
        decode((before + PROSE[encoding]).encode() + stray, "a.txt")


def test_a_declared_encoding_is_believed():
    text = "# -*- coding: windows-1252 -*-\nname = 'café’s'\n"
    assert decode(text.encode("cp1252"), "a.py") == text


@pytest.mark.parametrize("name", ["Plan.DOCX", "stdin"])
def test_a_word_document_is_its_paragraphs(name):
    assert as_text(docx("Move the café", "", "R&amp;D agrees"), name) == "Move the café\n\nR&D agrees"


@pytest.mark.parametrize("name", ["costs.xlsx", "stdin"])
def test_a_spreadsheet_is_a_table_for_each_sheet(name):
    book = xlsx("Costs", ["Item", "USD"], ["Kafka, managed", 1200], ["Postgres", 0.1 + 0.2])
    assert as_text(book, name) == '[sheet Costs]\nItem,USD\n"Kafka, managed",1200\nPostgres,0.3'


def test_a_pdf_that_opens_without_a_password_is_read():
    assert sections(pdf("Locked against printing", password=""), "a.pdf") == [("page 1", "Locked against printing")]


def test_a_notebook_is_its_cells():
    picture = "iVBORw0K" * 50
    cells = [
        {"cell_type": "markdown", "source": f"# Load ![](data:image/png;base64,{picture})"},
        {"cell_type": "code", "source": ["x = 1\n", "plot(x)"], "outputs": [{"data": {"image/png": picture}}]},
    ]
    text = as_text(json.dumps({"cells": cells}).encode(), "a.ipynb")
    assert text == "[cell 1, markdown]\n# Load ![](data:image/png;base64,...)\n[cell 2, code]\nx = 1\nplot(x)"


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("shot.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", r"a picture \(PNG\)"),
        ("stdin", b"\xff\xd8\xff\xe0\0\x10JFIF\0", r"a picture \(JPEG\)"),
        ("talk.mp3", b"ID3\x04\0\0\0\0\0\0\xff\xfb", "a recording"),
        ("code.zip", archive({"a.py": "x = 1"}), "zip"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "password-protected"),
        ("a.docx", docx(""), "no text"),
        ("a.docx", b"", "empty"),
        ("a.csv", b"question\nWhich?\0\n", "NUL"),
        ("a.xlsx", archive({"a.py": "x = 1"}), "damaged"),
        ("a.ipynb", b'{"cells": [\n<<<<<<< HEAD', "damaged"),
        ("a.pdf", pdf("Hidden", password="x"), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named_with_its_cause(name, content, cause):
    with pytest.raises(Unreadable, match=f"^{name}: .*{cause}"):
        as_text(content, name)


def test_an_archive_that_swells_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(books, "_MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(Unreadable, match="unpacks to more"):
        as_text(docx("a" * 2000), "a.docx")
