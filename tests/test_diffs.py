import difflib
import subprocess
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatroom.documents import Unreadable
from chatroom.engine.context import Context
from chatroom.engine.lines import citable, removed, shown
from chatroom.intake.files import add_file
from support.repositories import commit, git, write

PAY = "--- a/pay.py\n+++ b/pay.py\n@@ -40,2 +50,2 @@\n def pay():\n-    check()\n+    charge()\n"
ENV = "diff --git a/.env b/.env\n--- /dev/null\n+++ b/.env\n@@ -0,0 +1,2 @@\n+PIN=hunter\n+WORD=hunter\n"
NAMES = ["a/inner.py", "app/pay.py", "my docs/a b/c.md", 'say "hi".txt', "señal/数据.py"]
BEFORE = dict.fromkeys(NAMES, "one\ntwo\n") | {".env": "PIN=hunter\n", "logo.png": b"\0one"}
AFTER = dict.fromkeys(NAMES, "one\nthree\n") | {".env": "PIN=hunter2\n", "logo.png": b"\0two"}


def read(content, name="change.txt"):
    context = Context([])
    add_file(context, name, content if isinstance(content, bytes) else content.encode())
    return context


def diffs(context):
    return {file.name: file for file in context.files if file.diff}


def assert_is_the_change(context):
    assert sorted(diffs(context)) == NAMES and "hunter" not in repr(context)
    for file in diffs(context).values():
        assert citable(file)[2] == "three" and removed(file) == {2: "two"}
    assert context.skipped == {
        ".env": "secret, changed by the diff and withheld",
        "logo.png": "binary, changed by the diff",
    }


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    commit(folder, BEFORE)
    commit(folder, AFTER)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "diff HEAD~",
        "diff HEAD~ --no-prefix",
        "diff HEAD~ --color=always",
        "diff HEAD~ -U0 --binary",
        "diff HEAD~ --stat --patch",
        "diff HEAD~ --src-prefix=old/ --dst-prefix=new/",
        "-c diff.mnemonicPrefix=true diff HEAD~",
        "-c core.quotePath=false diff HEAD~",
        "show",
        "show --color=always",
        "log -p -1 --oneline",
        "format-patch -1 --stdout",
    ],
)
def test_a_diff_however_git_made_it(history, command):
    assert_is_the_change(read(git(history, *command.split())))


@pytest.mark.parametrize("name", ["stdin", "/dev/fd/63", "notes.md", "fix.patch"])
@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
@pytest.mark.parametrize("command", ["show", "diff"])
def test_a_diff_however_it_was_saved(history, command, name, encoding, newline):
    text = git(history, command, "HEAD~..HEAD")
    assert_is_the_change(read(text.replace("\n", newline).encode(encoding), name))


def test_a_binary_file_with_a_diff_inside_is_binary():
    with pytest.raises(Unreadable, match="binary"):
        read(b"\x7fELF\0\0\n" + PAY.encode(), "program")


def compared(*words):
    write("old", BEFORE)
    write("new", AFTER)
    return subprocess.run(["diff", *words], capture_output=True, env={"LC_ALL": "C", "PATH": "/usr/bin:/bin"}).stdout


@pytest.mark.parametrize("options", ["-r", "-ru", "-ruN"])
def test_two_folders_compared(options):
    assert_is_the_change(read(compared(options, "old", "new")))


def test_two_files_compared():
    assert list(diffs(read(compared("-u", "old/app/pay.py", "new/app/pay.py")))) == ["app/pay.py"]


def test_other_styles_withhold_a_secret_too(history):
    styles = [git(history, "show", "--word-diff"), git(history, "log", "--graph", "-p"), compared("-rc", "old", "new")]
    for style in styles:
        context = read(style)
        assert context.skipped[".env"].startswith("secret") and "hunter" not in repr(context)
        assert "three" in repr(context)


def test_a_log_gives_each_file_once_and_keeps_the_messages(history):
    context = read(git(history, "log", "-p", "--reverse"))
    assert [file.name for file in context.files] == ["change.txt", *NAMES]
    assert context.files[0].text.count("    Change") == 2
    assert citable(diffs(context)["app/pay.py"]) == {1: "one", 2: "three"}


@pytest.mark.parametrize("old, new", [(".env", "settings.txt"), ("settings.txt", "prod/.env")])
def test_a_rename_from_or_to_a_secret_name_is_withheld(old, new):
    commit(".", {old: "PIN=hunter\n" * 9})
    Path(old).unlink()
    write(".", {new: "PIN=hunter\n" * 9 + "MORE=1\n"})
    git(".", "add", "--all", "--force")
    context = read(git(".", "diff", "--cached"))
    assert not context.files and context.skipped == {new: f"secret, renamed from {old} by the diff and withheld"}


@pytest.mark.parametrize("options", [[], ["--no-prefix"]])
def test_files_without_hunks_keep_their_names(options):
    commit(".", {"old name.py": "x = 1\n", "gone b/for good.py": "y = 2\n"})
    git(".", "mv", "old name.py", "the new name.py")
    git(".", "rm", "gone b/for good.py")
    commit(".", {"b/empty file.py": "", "this and that.bin": b"\0"})
    context = read(git(".", "show", *options))
    assert list(diffs(context)) == ["b/empty file.py", "gone b/for good.py", "the new name.py"]
    assert context.skipped == {"this and that.bin": "binary, added by the diff"}


def test_each_file_has_its_own_encoding():
    russian = "Нужно ли переносить базу данных в этом месяце? " * 9
    content = b""
    for text, encoding in [("señal 数据", "utf-8"), ("café au lait", "latin-1"), (russian, "cp1251")]:
        content += f"--- a/{encoding}\n+++ b/{encoding}\n@@ -0,0 +1 @@\n+{text}\n".encode(encoding)
    assert [citable(file)[1] for file in read(content).files] == ["señal 数据", "café au lait", russian]


@pytest.mark.parametrize("margin", ["", "    ", "> "])
@pytest.mark.parametrize("name", ["plan.md", "stdin"])
def test_a_document_that_quotes_a_diff_stays_whole(margin, name):
    text = "# Plan\n\n" + textwrap.indent(f"```diff\n{ENV}{PAY}```\n", margin) + "\n- Then deploy."
    context = read(text, name)
    (file,) = context.files
    assert (file.name, file.diff) == (name, False) and "hunter" not in file.text and "charge()" in file.text
    assert citable(file)[text.count("\n") + 1] == "- Then deploy."
    assert context.skipped == {".env": f"secret, quoted in {name} and withheld"}


@pytest.mark.parametrize("counts", ["+1", "+1,9"])
def test_a_miscounted_hunk_is_still_withheld(counts):
    context = read(ENV.replace("+1,2", counts) + PAY)
    assert list(diffs(context)) == ["pay.py"] and "hunter" not in repr(context)


def test_a_removed_line_has_its_old_number():
    (file,) = read(PAY + "\\ No newline at end of file\n").files
    assert shown(file).endswith("50| def pay():\nold 41|-    check()\n51|+    charge()\n\\ No newline at end of file")
    assert (citable(file), removed(file)) == ({50: "def pay():", 51: "    charge()"}, {41: "    check()"})


def test_a_merge_is_numbered_against_its_first_parent():
    header = "diff --cc a.py\nindex 1,2..3\n--- a/a.py\n+++ b/a.py\n@@@ -1,2 -1,2 +1,2 @@@\n"
    (file,) = read(header + "- ours\n -theirs\n++both\n  same\n").files
    assert (file.name, citable(file), removed(file)) == ("a.py", {1: "both", 2: "same"}, {1: "ours"})


def test_masks_are_counted_under_the_real_name():
    context = read(PAY.replace("charge()", f"charge('ghp_{'a1' * 18}')"))
    assert context.masks == {"pay.py": 1} and "a1a1" not in repr(context)


def test_a_notebooks_pictures_are_left_out_of_its_diff():
    (file,) = read(PAY.replace("pay.py", "a.ipynb").replace("charge()", f'"image/png": "{"iVBO" * 99}"')).files
    assert citable(file)[51] == '    "image/png": "..."'


AWKWARD = ["", " ", "x", "é数", "- ", "-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a/x b/x", "\\", "a\fb", "```"]
LINES = st.lists(st.sampled_from(AWKWARD), max_size=12)


def unified(name, old, new):
    return "".join(line + "\n" for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""))


@given(LINES, LINES, st.sampled_from(["", "-- \n2.39.5\n\n"]))
def test_every_number_points_at_its_line(old, new, signature):
    new = [*new, "last"]
    file = diffs(read(unified("a b.py", old, new) + signature))["a b.py"]
    assert citable(file)[len(new)] == "last"
    assert citable(file).items() <= dict(enumerate(new, 1)).items()
    assert removed(file).items() <= dict(enumerate(old, 1)).items()


@given(LINES, LINES, st.permutations(["a.py", ".env", "b.py"]), st.sampled_from(["", "Notes:\n```\n"]), st.integers(1))
def test_a_secret_never_passes_even_in_a_diff_cut_short(old, new, names, opening, length):
    text = opening
    for name in names:
        text += unified(name, old, [*new, "hunter" if name == ".env" else "plain"])
    assert "hunter" not in repr(read(text)) + repr(read(text[: length % len(text)]))


@given(st.lists(st.sampled_from([*(ENV + PAY).encode().splitlines(True), b"\xe9", b'"\\', b"\0", b"\r", b"1c1\n"])))
def test_scrambled_input_is_read_or_refused(pieces):
    try:
        context = read(b"".join(pieces))
    except Unreadable as error:
        assert "change.txt" in str(error)
    else:
        assert all(shown(file).encode() for file in context.files)
