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
from chatroom.masking import mask
from conftest import SETTLED, put
from support.documents import pdf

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
    put("repo/.gitignore", "*.log\nbin\\\nbuild/\n".encode("utf-16"))
    put("repo/sub/.gitignore", "!keep.log")
    put("repo/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    Path("repo/out").symlink_to(put(tmp_path / "outside.txt", "text of outside"))
    Path("repo/alias.txt").symlink_to(".env")
    os.mkfifo("repo/pipe")
    plan = cli("Which?", "--context", "repo", "--dry-run", "--json").json
    assert set(plan["files"]) == {"repo/.gitignore", "repo/app.py", "repo/sub/.gitignore", "repo/sub/keep.log"}
    assert len(plan["skipped"]) == 10 and plan["skipped"]["repo/out"] == "link that leads outside" and not api.calls
    assert "repo/.env (secret)" in cli("Which?", *SETTLED, "--context", "repo").err
    assert api.calls[0].prompt.count("text of ") == 2


def test_globs_and_subfolders_keep_the_repositorys_ignore_rules():
    for name in (".git/HEAD", "src/a.py", "src/deep/b.py", "src/gen.py", "src/c.txt", "out/d.py"):
        put(name, "x = 1")
    put(".gitignore", "gen.py\nout/")
    assert names("src/*.py") == ["src/a.py"] and names("**/*.py") == ["src/a.py", "src/deep/b.py"]
    assert names("src", "src/a.py") == ["src/a.py", "src/c.txt", "src/deep/b.py"]
    assert names("out", "src/gen.py") == ["out/d.py", "src/gen.py"]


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


@pytest.mark.parametrize(
    "template, secret",
    [
        ("id = {}", "AKIA" + "A1" * 8),
        ("{}", "ghp_" + "a1" * 18),
        ("postgres://app:{}@db/x", "hunter2"),
        ('DB_PASSWORD="{}"', "tr0ub4dor"),
        ('"password": "{}"', "correcthorse"),
        ("aws_secret_access_key = {}", "wJal/K7MDENG+bPxRfiCY"),
        ('{{"apiKey": "{}"}}', "9f8e7d6c5b4a"),
        ('API_KEY: str = "{}"', "a1b2c3d4e5f6"),
        ('os.environ["API_KEY"] = "{}"', "a1b2c3d4e5f6"),
        ("DB_PASS={}", "Xy$kLm.pQw"),
        ("POSTGRES_PASSWORD: {}", "hunter"),
        ("BOT_TOKEN={}", "abc123abc123.xyz.uvwxyz"),
        ("- name: DB_PASSWORD\n  value: {}", "hunter"),
        ("Server=db;Pwd={};", "hunter"),
        ("<password>{}</password>", "hunter"),
        ("Authorization: Bearer {}", "abc123" * 5),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", "MIIE" * 16 + "\n" + "AB" * 30),
    ],
)
def test_key_shapes(template, secret):
    masked, count = mask(template.format(secret))
    assert secret[-6:] not in masked and count == 1 and masked.count("\n") == template.format(secret).count("\n")


@pytest.mark.parametrize(
    "code",
    [
        "token = base64_token(x)",
        "max_token = 4096",
        "DB_PASSWORD = settings.password",
        "DB_PASSWORD=${PASSWORD}",
        'if s.startswith("-----BEGIN PRIVATE KEY-----"):\n' + "    go_on_with_the_rest_of_the_file\n" * 9,
        "task-runner-for-the-nightly-build-2",
        "password = os.environ['PW']",
        "sort_key = 'name'",
    ],
)
def test_ordinary_code_is_not_masked(code):
    assert mask(code) == (code, 0)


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
