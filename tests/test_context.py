import io
import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatroom.documents import decode
from chatroom.engine.lines import shown
from chatroom.errors import BadInput
from chatroom.intake.context import gather
from conftest import SETTLED, put
from support.documents import pdf
from support.repositories import commit, git, write

KEY = "sk-ant-api03-" + "aB3" * 12
DIFF = (
    "diff --git a/app/pay.py b/app/pay.py\n--- a/app/pay.py\n+++ b/app/pay.py\n@@ -40,2 +40,2 @@\n def pay():\n-    check()\n+    charge()\n"
    "diff --git a/.env b/.env\n--- /dev/null\n+++ b/.env\n@@ -0,0 +1 @@\n+PIN=hunter\n"
)


def names(*specs):
    return [file.name for file in gather(specs).files]


def test_a_folder_skips_and_lists_what_must_not_leave(api, cli, tmp_path):
    for name in (
        "app.py",
        "sub/keep.log",
        ".env",
        "deploy/id_rsa",
        "tls.pem",
        "node_modules/x.js",
        "a.log",
        "build/out.txt",
    ):
        put(f"repo/{name}", f"text of {name}")
    put("repo/.gitignore", "*.log\r\nbin\\\nbuild/\n".encode("utf-8-sig"))
    put("repo/sub/.gitignore", "!keep.log")
    put("repo/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    Path("repo/out").symlink_to(put(tmp_path / "outside.txt", "text of outside"))
    Path("repo/alias.txt").symlink_to(".env")
    os.mkfifo("repo/pipe")
    plan = cli("Which?", "--context", "repo", "--dry-run", "--json").json
    assert set(plan["files"]) == {"repo/.gitignore", "repo/app.py", "repo/sub/.gitignore", "repo/sub/keep.log"}
    assert len(plan["skipped"]) == 10 and plan["skipped"]["repo/out"] == "link" and not api.calls
    assert "repo/.env (secret)" in cli("Which?", *SETTLED, "--context", "repo").err
    assert api.calls[0].prompt.count("text of ") == 2


def test_globs_and_subfolders_keep_the_repositorys_ignore_rules():
    git(".", "init")
    for name in ("src/a.py", "src/deep/b.py", "src/gen.py", "src/c.txt", "out/d.py"):
        put(name, "x = 1")
    put(".gitignore", "gen.py\nout/")
    assert names("src/*.py") == ["src/a.py"] and names("**/*.py") == ["src/a.py", "src/deep/b.py"]
    assert names("src", "src/a.py") == ["src/a.py", "src/c.txt", "src/deep/b.py"]
    assert names("out", "src/gen.py") == ["out/d.py", "src/gen.py"]


def test_a_glob_matches_under_a_folder_with_brackets():
    write(".", dict.fromkeys(["app/[id]/page.tsx", "app/[id]/edit/[tab]/form.tsx", "app/other/a1.ts"], "x"))
    assert names("app/[id]/*.tsx") == ["app/[id]/page.tsx"]
    assert names("app/**/[tab]/*.tsx") == ["app/[id]/edit/[tab]/form.tsx"]
    assert names("app/*/a[0-9].ts") == ["app/other/a1.ts"]


def test_a_generated_file_is_sent_only_if_it_is_named():
    write("web", {"app.js": "x", "yarn.lock": "x"})
    assert gather(["web"]).skipped == {"web/yarn.lock": "generated"}
    context = gather(["web", "web/yarn.lock"])
    assert len(context.files) == 2 and not context.skipped


@pytest.mark.parametrize("glob", ["tests", "tests/", "/tests", "repo/tests", "./repo/tests/**", "test_*.py"])
@pytest.mark.parametrize("spec", ["repo", "repo/**/*.py"])
def test_an_exclusion_may_be_written_from_the_folder_or_from_here(spec, glob):
    write("repo", {"a.py": "x", "tests/test_a.py": "x"})
    context = gather([spec], exclude=[glob])
    assert [file.name for file in context.files] == ["repo/a.py"]
    assert context.skipped == {"repo/tests/test_a.py": "excluded"}


def test_what_is_left_out_is_neither_sent_nor_listed():
    write(".", {"a.py": "x", "answers.csv": "x", "active/debates/chat.json": "x", "active/.env": "x", "active.md": "x"})
    context = gather(["."], leave_out=["answers.csv", "active"])
    assert [file.name for file in context.files] == ["a.py", "active.md"] and not context.skipped
    assert gather(["a.py", "answers.csv"], leave_out=["answers.csv"]).skipped == {"answers.csv": "excluded"}


def test_a_folder_is_mapped_past_100_000_tokens():
    write("repo", {"a.txt": "line\n" * 60_000, "model.bin": bytes(400_000), ".env": "A=1", "yarn.lock": "x"})
    assert not gather(["repo"]).folders
    write("repo", {"b.txt": "x"})
    context = gather(["repo", "repo/b.txt"])
    assert [(folder.name, folder.files, folder.tokens) for folder in context.folders] == [("repo", 2, 100_000)]
    assert [file.name for file in context.files] == ["repo/b.txt"] and context.skipped == {"repo/.env": "secret"}
    assert len(gather(["repo"], whole=True).files) == len(gather(["repo/*.txt"]).files) == 2


def test_folders_count_together_and_once_and_get_distinct_names(tmp_path):
    half = {"src/a.txt": "line\n" * 40_000}
    commit(".", half)
    assert not gather([".", "src"]).folders
    others = [str(write(tmp_path / owner / "api", half)) for owner in ("ours", "theirs")]
    assert [folder.name for folder in gather(["src", ".", *others]).folders] == ["src", "api", "api-2"]


def test_keys_are_masked_before_anything_is_stored_or_sent(api, cli):
    cli(f"Rotate {KEY}?", *SETTLED, "--role", f"Ops: holds {KEY}", "--context", put("a.py", f"client('{KEY}')"))
    assert "client('[masked]')" in api.calls[0].prompt
    assert not any(
        KEY in text
        for text in [
            *(call.prompt for call in api.calls),
            *(path.read_text() for path in Path("active").rglob("*.*") if path.is_file()),
        ]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_diff_on_standard_input_has_real_paths_and_lines(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DIFF.encode(encoding))))
    context = gather(["-"])
    assert [file.name for file in context.files] == ["app/pay.py"] and context.skipped[".env"].startswith("secret")
    assert shown(context.files[0]).endswith("40| def pay():\nold 41|-    check()\n41|+    charge()")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    text = "The café’s queue – “small” for now.\n\nIt costs £40 a month."
    assert gather([str(put("a.md", text.replace("\n", newline).encode(encoding)))]).files[0].text == text


@given(st.text("ab \n≈🙂é数ñ{}+-~\x1b“§", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_misread(text, encoding):
    assert decode(text.encode(encoding), "a") == text


def test_a_pdf_is_read_by_page():
    assert gather([str(put("a.pdf", pdf("First", "Second")))]).files[0].text == "[page 1]\nFirst\n[page 2]\nSecond"


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.pdf", b"%PDF-1.4 broken", "damaged"),
        ("a.pdf", pdf("Hidden", password="x"), "password"),
        ("a.pdf", pdf(""), "no text"),
        ("a.bin", bytes(range(256)), "binary"),
        (".env", b"A=1", "secret"),
        ("a.txt", b"", "empty"),
        ("a.log", None, "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_its_cause(name, content, cause):
    with pytest.raises(BadInput, match=cause) as caught:
        gather([str(put(name, b"x" * 20_000_001 if content is None else content))])
    assert name in str(caught.value)


def test_context_past_the_window_is_refused_and_the_largest_file_named(cli):
    put("docs/small.md", "Short.")
    put("docs/large.md", "Many words here.\n" * 1000)
    assert "files: docs/large.md" in cli("Which?", "--model", "local", "--context", "docs", status=2).err
    assert not Path("active").exists()
