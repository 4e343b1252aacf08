import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatroom.engine.context import Excerpt, MappedFolder
from chatroom.repository import matching, reach, searching
from chatroom.repository.contents import contents
from chatroom.repository.listing import list_folder
from chatroom.repository.lookups import read, search
from chatroom.repository.mapping import map_folder
from support.documents import pdf
from support.repositories import commit, git, write

KEY = "sk-ant-api03-" + "aB3" * 12
NUMBERED = "".join(f"line {number}\n" for number in range(1, 501))


def mapped(files, name="repo"):
    return [MappedFolder(name, str(write(name or ".", files).resolve()), "", 0, 0)]


def paths(found):
    return [excerpt.path for excerpt in found.excerpts]


def size(found):
    lines = [f"{number}|{line}" for excerpt in found.excerpts for number, line in excerpt.lines.items()]
    return len("\n".join([*paths(found), *lines, found.note]).encode())


@pytest.mark.parametrize(
    "query",
    [
        "repo/src/a.py:3-4",
        "`repo/src/a.py:3-4`",
        "'./repo/src/a.py':3-4",
        "src/a.py#L3-L4",
        "a.py: 4–3",
        "a.py (lines 3 to 4)",
        "repo\\src\\a.py:3-4 to see the loop",
    ],
)
def test_a_range_is_read_however_it_is_written(query):
    found = read(mapped({"src/a.py": NUMBERED, "src/data.py": "x"}), query)
    assert found.excerpts == [Excerpt("repo/src/a.py", {3: "line 3", 4: "line 4"})] and not found.note


@pytest.mark.parametrize("name", ["app/[id]/page.tsx", "notes 1-2.md", "log:12", "it's.md", "数据.py"])
def test_an_odd_name_is_read(name):
    folders = mapped({name: "x"}, name="")
    assert paths(read(folders, name)) == paths(read(folders, f"{name}:1-1")) == [name]


def test_a_read_says_where_it_was_cut_and_how_to_go_on():
    folders = mapped({"a.py": NUMBERED, "wide.txt": ("数" * 5000 + "\n") * 20})
    found = read(folders, "a.py")
    assert list(found.excerpts[0].lines) == list(range(1, 201)) and "read repo/a.py:201-500" in found.note
    assert list(read(folders, "a.py:499-").excerpts[0].lines) == [499, 500]
    assert {299, 300, 301} < set(read(folders, "a.py:300").excerpts[0].lines)
    assert read(folders, "a.py:900-950").note == "repo/a.py has 500 lines."
    wide = read(folders, "wide.txt")
    assert size(wide) < 9300 and wide.excerpts[0].lines[1].endswith("…") and "Long lines are cut" in wide.note


def test_a_miss_a_tie_and_a_folder_give_real_paths():
    folders = mapped({"src/queue.py": "x", "src/db/index.js": "x", "web/index.js": "x"})
    assert read(folders, "repo/lib/queues.py").note.endswith("Nearest: repo/src/queue.py")
    assert read(folders, "index.js").note.endswith("repo/src/db/index.js, repo/web/index.js")
    assert read(folders, "src/").note == "The folder repo/src/ holds: db/ (1), queue.py"
    assert "empty" in read(folders, " ").note


def test_a_search_puts_definitions_first_and_counts_the_rest():
    files = {f"src/use{number}.py": "drain_queue()\n" * 30 for number in range(30)}
    files |= {"tests/test_a.py": "drain_queue()\n" * 99, "src/z.py": "# Empties it.\ndef drain_queue():\n    pass\n"}
    found = search(mapped(files), "`drain_queue`")
    assert found.excerpts[0] == Excerpt("repo/src/z.py", {1: "# Empties it.", 2: "def drain_queue():", 3: "    pass"})
    assert len(found.excerpts) > 10 and "repo/tests/test_a.py" not in paths(found) and size(found) <= 4000
    shown = sum("drain_queue" in line for excerpt in found.excerpts for line in excerpt.lines.values())
    assert f"{1000 - shown} more matching lines" in found.note


def test_a_search_is_literal_and_smart_about_case():
    folders = mapped({"a.py": "Pool.get(*args)", "b.py": "pool = 1", "pool_notes.md": "x"})
    assert paths(search(folders, "Pool")) == paths(search(folders, ".get(*")) == ["repo/a.py"]
    assert len(paths(search(folders, "pool"))) == 2 and "repo/pool_notes.md" in search(folders, "pool").note
    assert "case is ignored" in search(folders, "POOL").note
    assert "literal text" in search(folders, "po+l").note


def test_a_search_reads_other_encodings_documents_and_long_lines():
    text = "Нужно ли переносить базу данных в этом месяце?"
    files = {
        "a.txt": text.upper(),
        "b.txt": text.encode("utf-16"),
        "c.txt": text.encode("cp1251"),
        "d.pdf": pdf("Rare word"),
    }
    folders = mapped(files | {"wide.json": "x " * 9000 + "needle" + " y" * 9000})
    assert len(paths(search(folders, "базу данных"))) == 3
    assert paths(search(folders, "rare word")) == ["repo/d.pdf"]
    found = search(folders, "needle")
    assert "needle" in found.excerpts[0].lines[1] and size(found) < 400 and "Long lines are cut" in found.note


@pytest.mark.slow
def test_a_search_stops_at_its_time_limit_even_inside_one_file(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(searching, "SECONDS", 0.2)
    monkeypatch.setattr(matching, "text_of", lambda content, path: released.wait() and "")
    found = search(mapped({"a.py": "needle"}), "needle")
    released.set()
    assert "time limit" in found.note


def test_a_search_cannot_confirm_a_masked_secret():
    folders = mapped({f"{number}.py": f"client('{KEY}')" for number in range(120)})
    right, wrong = KEY[:20], KEY[:19] + "z"
    assert not search(folders, right).excerpts
    assert search(folders, right).note.replace(right, wrong) == search(folders, wrong).note
    assert read(folders, "7.py").excerpts[0].lines == {1: "client('[masked]')"}


def test_a_range_inside_a_key_is_masked():
    body = "MIIE" * 16 + "\n"
    folders = mapped({"a.txt": f"-----BEGIN RSA PRIVATE KEY-----\n{body * 5}-----END RSA PRIVATE KEY-----\nlast"})
    lines = read(folders, "a.txt:3-8").excerpts[0].lines
    assert "MIIE" not in str(lines) and lines[8] == "last"


def test_a_secret_file_inside_a_patch_is_withheld():
    folders = mapped({"fix.patch": "diff --git a/.env b/.env\n--- /dev/null\n+++ b/.env\n@@ -0,0 +1 @@\n+PIN=hunter\n"})
    assert "hunter" not in str(read(folders, "fix.patch").excerpts[0])
    assert not search(folders, "hunter").excerpts


@pytest.mark.parametrize("swapped", ["repo/src/a.py", "repo/src", "repo"])
def test_what_is_swapped_for_a_link_after_listing_is_not_followed(tmp_path, swapped):
    folders = mapped({"src/a.py": "inside"})
    listing = list_folder("repo")
    write(tmp_path, {"repo/src/a.py": "outside"})
    shutil.move(swapped, tmp_path / "moved")
    Path(swapped).symlink_to(tmp_path / swapped)
    assert not list(contents(listing, ["src/a.py"]))
    assert not read(folders, "a.py").excerpts and not search(folders, "outside").excerpts


def test_a_file_swapped_for_a_pipe_is_passed_over():
    listing = list_folder(write(".", {"a.py": "x"}))
    os.remove("a.py")
    os.mkfifo("a.py")
    assert not list(contents(listing, ["a.py"]))


def test_a_wave_lists_once_and_a_change_is_noticed(monkeypatch):
    folders, listed = mapped({"src/a.py": "x", ".gitignore": ""}), []
    monkeypatch.setattr(reach, "list_folder", lambda *arguments: listed.append(1) or list_folder(*arguments))
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: read(folders, "a.py").excerpts, range(24))) and len(listed) == 1
    write("repo", {"src/b.py": "x"})
    assert read(folders, "b.py").excerpts
    write("repo", {".gitignore": "b.py"})
    assert "left out (ignored)" in read(folders, "repo/src/b.py").note


def test_a_revision_is_read_and_searched_as_it_was():
    commit(".", {"a.py": "before"})
    folders = [map_folder(".", "", "", revision="HEAD")]
    commit(".", {"a.py": "after", "b.py": "before"})
    assert read(folders, "a.py").excerpts == search(folders, "before").excerpts == [Excerpt("a.py", {1: "before"})]


def test_each_folder_answers_under_its_own_name():
    folders = mapped({"a.py": "one"}, "api") + mapped({"a.py": "one more"}, "web")
    assert paths(search(folders, "one")) == ["api/a.py", "web/a.py"]
    assert read(folders, "web/a.py").excerpts[0].lines == {1: "one more"}


ALLOWED = {"a.py": "open text", "src/b.py": "open text", ".gitignore": "*.log"}
WITHHELD = [".env", "src/id_rsa", "yarn.lock", "node_modules/c.js", "private/d.md", "answers.csv", "active/e.json"]
PARTS = [
    *ALLOWED,
    *WITHHELD,
    "repo",
    "src",
    "..",
    ".",
    "",
    "~",
    "*",
    ".git",
    "note",
    "f.log",
    "link",
    "door",
    "out.txt",
]


@pytest.fixture(scope="module", params=["", "HEAD"])
def guarded(request, tmp_path_factory):
    """Every file that must not be reached holds the word `forbidden`."""
    outside = write(tmp_path_factory.mktemp("guarded"), {"out.txt": "forbidden text"})
    root = outside / "repo"
    commit(root, ALLOWED)
    (root / "link").symlink_to(outside / "out.txt")
    (root / "door").symlink_to(outside)
    git(root, "add", "link", "door")
    commit(root, dict.fromkeys(WITHHELD, "forbidden text"))
    write(root, {"f.log": "forbidden text", ".git/note": "forbidden text"})
    leave_out = [str(root / "answers.csv"), str(root / "active")]
    return [map_folder(root, "repo", "", ["private/"], request.param, leave_out=leave_out)]


@given(st.lists(st.sampled_from(PARTS), max_size=4), st.sampled_from(["", ":1-9", "#L1", "/", "\0"]), st.booleans())
def test_nothing_outside_the_listing_is_ever_read(guarded, parts, ending, absolute):
    query = "/".join([guarded[0].root] * absolute + parts) + ending
    found = read(guarded, query)
    assert set(paths(found)) <= {f"repo/{path}" for path in ALLOWED} and "forbidden" not in str(found)
    assert not (absolute and found.excerpts)
    for name in ("answers.csv", "e.json", "out.txt"):
        assert name in query or name not in found.note


@given(st.text(max_size=12) | st.sampled_from(["forbidden", "text", "t", "e", ".", *PARTS]))
def test_a_search_answers_as_if_nothing_else_were_there(guarded, tmp_path_factory, query):
    clean = tmp_path_factory.getbasetemp().resolve() / "clean"
    if not clean.exists():
        write(clean, ALLOWED)
    assert search(guarded, query) == search([MappedFolder("repo", str(clean), "", 0, 0)], query)
