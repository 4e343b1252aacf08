import io
import os
import sys
from pathlib import Path

import pytest

from chatroom.engine.lines import citable, removed
from chatroom.errors import BadInput
from chatroom.intake import changes
from chatroom.intake.changes import read_change
from conftest import put
from support.repositories import commit, git, write

KEY = "ghp_" + "a1" * 18


@pytest.fixture(autouse=True)
def no_personal_settings(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def branch_off(default="main"):
    """The branch `feature` changes src/pay.py, and meanwhile the default branch gains later.py."""
    git(".", "init", "--initial-branch", default)
    commit(".", {"src/pay.py": "check()\n", "old.py": "moved\n", "gone.py": "dead\n"})
    git(".", "branch", "feature")
    commit(".", {"later.py": "later\n"})
    git(".", "checkout", "feature")
    return commit(".", {"src/pay.py": "charge()\n"})


def files(target=None, repo=None):
    return {file.name: file for file in read_change(target, repo).context.files}


def test_by_default_it_is_the_branch_and_the_working_tree(monkeypatch):
    branch_off()
    root = Path.cwd()
    git(".", "mv", "old.py", "new name.py")
    Path("gone.py").unlink()
    write(".", {"src/señal.py": "fresh\n", "-": "dash\n", "--stat": "option\n", ".env": "PIN=hunter\n", "a.png": b"\0"})
    write(".", {"uv.lock": "x\n", "active/.gitignore": "*", "active/a.json": "{}", "node_modules/a.js": "x"})
    os.utime("src/pay.py", (1, 1))
    index = Path(".git/index").read_bytes()
    monkeypatch.chdir("src")
    change = read_change(None, None)
    found = {file.name: file for file in change.context.files}
    assert (change.title, change.root, change.revision) == ("main...HEAD and the working tree", root, "")
    assert set(found) == {"src/pay.py", "new name.py", "gone.py", "src/señal.py", "-", "--stat"}
    assert citable(found["src/señal.py"]) == {1: "fresh"} and removed(found["gone.py"]) == {1: "dead"}
    assert "rename from old.py" in found["new name.py"].text and citable(found["-"]) == {1: "dash"}
    assert change.context.skipped == {
        ".env": "secret, added by the diff and withheld",
        "a.png": "binary, added by the diff",
        "uv.lock": "generated, touched by the diff",
    }
    assert (root / ".git/index").read_bytes() == index and "hunter" not in repr(change)


def test_links_and_nested_repositories_are_not_followed(tmp_path):
    branch_off()
    Path("notes.txt").symlink_to(put(tmp_path / "outside/notes.txt", "private"))
    Path("folder").symlink_to(tmp_path / "outside")
    commit("nested", {"a.py": "private"})
    change = read_change(None, None)
    assert "private" not in repr(change)
    assert change.context.skipped == {"folder": "link to a folder", "nested/": "another repository"}


@pytest.mark.parametrize("target", ["main...feature", "main..", "feature", "HEAD^!", "HEAD~..HEAD"])
def test_a_range_or_revision_leaves_out_the_working_tree_and_the_other_branch(target):
    head = branch_off()
    write(".", {"src/pay.py": "uncommitted()\n", "new.py": "x\n"})
    change = read_change(target, None)
    assert [citable(file) for file in change.context.files] == [{1: "charge()"}]
    assert (change.revision, change.messages, change.is_document) == (head, f"{head[:7]} Change", False)


@pytest.mark.parametrize("target", [None, "HEAD"])
def test_attributes_cannot_hide_source_from_the_review(target):
    branch_off()
    commit(".", {".gitattributes": "* binary\n", "app/[id].py": "hidden()\n", "table.dat": b"\0\1", "uv.lock": "x\n"})
    assert citable(files(target)["app/[id].py"]) == {1: "hidden()"}
    assert read_change(target, None).context.skipped == {
        "table.dat": "binary, added by the diff",
        "uv.lock": "generated, touched by the diff",
    }


def test_a_merge_commit_is_what_it_brought_in():
    branch_off()
    git(".", "checkout", "main")
    git(".", "merge", "feature", "--message", "Merge the feature")
    assert list(files("HEAD")) == ["src/pay.py"] and "Merge the feature" in read_change("HEAD", None).messages


def test_before_and_at_the_first_commit():
    git(".", "init", "--initial-branch", "anything")
    write(".", {"staged.py": "a\n", "loose.py": "b\n"})
    git(".", "add", "staged.py")
    assert set(files()) == {"staged.py", "loose.py"}
    git(".", "commit", "--message", "Start")
    assert list(files("HEAD")) == ["staged.py"] and list(files()) == ["loose.py"]


def test_a_detached_head():
    branch_off("master")
    git(".", "checkout", "--detach")
    assert list(files()) == ["src/pay.py"]


def clone(tmp_path, *options):
    git(tmp_path, "clone", *options, Path.cwd().as_uri(), "clone")
    return str(tmp_path / "clone")


def test_the_remote_names_the_default_branch_and_unpushed_commits_count(tmp_path):
    branch_off("release/stable")
    git(".", "checkout", "release/stable")
    copy = clone(tmp_path)
    commit(copy, {"unpushed.py": "x\n"})
    assert list(files(None, copy)) == ["unpushed.py"]
    git(copy, "checkout", "-b", "next")
    commit(copy, {"next.py": "x\n"})
    assert list(files(None, copy)) == ["next.py"]


def test_a_default_branch_that_nothing_names_is_asked_for():
    branch_off("stable")
    with pytest.raises(BadInput, match="default branch.*Name the range"):
        read_change(None, None)


@pytest.mark.parametrize("target", [None, "HEAD", "HEAD~3..HEAD", "origin/main...HEAD", "origin/main..HEAD"])
@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_says_what_is_missing(tmp_path, target, branches):
    branch_off()
    git(".", "checkout", "main")
    with pytest.raises(BadInput, match="shallow.*fetch-depth"):
        read_change(target, clone(tmp_path, "--depth=1", "--branch=feature", branches))


def test_an_empty_change():
    commit(".", {"a.py": "x\n"})
    for target in (None, "HEAD..HEAD", os.devnull):
        assert read_change(target, None).context == changes.Context([])


def test_messages_are_masked_and_bounded():
    branch_off()
    git(".", "commit", "--allow-empty", "--message", f"Rotate {KEY}\n\n" + "Many words. " * 2000)
    change = read_change(None, None)
    messages = change.messages
    assert change.context.masks == {"commit messages": 1}
    assert "Rotate [masked]" in messages and messages.endswith("left out]") and len(messages) < 8100


def test_a_diff_on_standard_input_gives_its_messages(monkeypatch):
    branch_off()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(git(".", "show").encode())))
    change = read_change("-", None)
    assert [file.name for file in change.context.files] == ["src/pay.py"] and "    Change" in change.messages
    assert not change.is_document and change.root == Path.cwd()


def test_a_piped_diff_is_read_in_a_folder_named_like_a_secret(monkeypatch):
    branch_off()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(git(".", "show").encode())))
    Path("secrets").mkdir()
    monkeypatch.chdir("secrets")
    assert list(files("-")) == ["src/pay.py"]


@pytest.mark.parametrize("target", [None, "HEAD"])
@pytest.mark.parametrize("folder, name", [("secrets", "db.txt"), (".kube", "config")])
def test_the_repositorys_own_name_can_make_a_file_secret(monkeypatch, target, folder, name):
    commit(folder, {"README.md": "Hello\n"})
    git(folder, "checkout", "-b", "feature")
    commit(folder, {name: "marmalade\n"})
    monkeypatch.chdir(folder)
    for repo in (None, "none"):
        change = read_change(target, repo)
        assert "marmalade" not in repr(change) and change.context.skipped[name].startswith("secret")


def test_a_file_that_git_encrypts_is_withheld():
    branch_off()
    commit(".", {".gitattributes": "live/* filter=crypt\n", "live/old.txt": "U2FsdGVk\n"})
    git(".", "config", "filter.crypt.clean", "false")
    write(".", {"live/old.txt": "marmalade\n", "live/new.txt": "marmalade\n"})
    change = read_change(None, None)
    assert "marmalade" not in repr(change) and "src/pay.py" in files()
    assert change.context.skipped == dict.fromkeys(
        ["live/old.txt", "live/new.txt"], "secret, encrypted in git and withheld"
    )


def test_an_unignored_virtual_environment_is_no_part_of_the_change():
    branch_off()
    write(".", {"env/pyvenv.cfg": "home = /usr\n", "env/bin/activate": "export A=1\n", "environ.py": "x = 1\n"})
    assert sorted(files()) == ["environ.py", "src/pay.py"]


def test_a_document_and_the_folder_that_look_ups_may_read(tmp_path, monkeypatch):
    put("docs/plan.md", "# Plan\nShip it.")
    assert read_change("docs/plan.md", None).root is None
    assert read_change("docs/plan.md", "docs").root == Path("docs").resolve()
    branch_off()
    assert read_change("docs/plan.md", "docs").root == Path("docs").resolve()
    monkeypatch.chdir("docs")
    change = read_change("plan.md", None)
    assert (change.title, change.is_document, change.root) == ("docs/plan.md", True, tmp_path / "project")
    assert read_change("plan.md", "none").root is None and read_change("HEAD", "none").root is None


def test_a_name_that_is_both_a_file_and_a_revision():
    branch_off()
    put("feature", "A plan.")
    with pytest.raises(BadInput, match=r"\./feature or feature\^0"):
        read_change("feature", None)
    assert list(files("./feature")) == ["feature"] and list(files("feature^0")) == ["src/pay.py"]


@pytest.mark.parametrize(
    "target", ["--output=written", "--output=written..HEAD", "HEAD...--all", "^main", "src", "no.md"]
)
def test_a_target_is_never_an_option(target):
    branch_off()
    with pytest.raises(BadInput, match="neither a file nor a commit"):
        read_change(target, None)
    assert git(".", "status", "--short") == ""


@pytest.mark.parametrize(
    "target, repo, hint",
    [(None, None, "not in a git"), ("a.md", None, "not a file"), ("", None, "empty"), (None, "x", "no such folder")]
    + [(".env", None, "secret")],
)
def test_a_mistake_is_named(target, repo, hint):
    put(".env", "A=1")
    with pytest.raises(BadInput, match=hint):
        read_change(target, repo)


@pytest.mark.parametrize("limit, hint", [("MOST_NEW_FILES", "untracked files"), ("MOST_BYTES", "narrower")])
def test_too_much_is_refused_and_not_cut(monkeypatch, limit, hint):
    branch_off()
    write(".", {"a.py": "x", "b.py": "y"})
    monkeypatch.setattr(changes, limit, 1)
    with pytest.raises(BadInput, match=hint):
        read_change(None, None)


def test_nothing_that_the_repository_configures_is_run(tmp_path):
    branch_off()
    signed = git(".", "cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
    )
    git(".", "update-ref", "HEAD", git(".", "hash-object", "-w", "-t", "commit", put(tmp_path / "signed", signed)))
    witness = tmp_path / "ran"
    program = put(tmp_path / "hooks/post-index-change", f"#!/bin/sh\ntouch {witness}\n")
    program.chmod(0o755)
    write(".", {".gitattributes": "*.py diff=x filter=x\n*.txt filter=y\n", "old.py": "edited\n", "new.txt": "new\n"})
    settings = "diff.external diff.x.command diff.x.textconv filter.x.clean filter.y.process core.fsmonitor core.pager"
    for setting in [*settings.split(), "pager.log", "gpg.program"]:
        git(".", "config", setting, program)
    for setting, value in [("core.hooksPath", program.parent), ("log.showSignature", "1"), ("filter.x.required", "1")]:
        git(".", "config", setting, value)
    assert citable(files()["old.py"]) == {1: "edited"} and citable(files()["new.txt"]) == {1: "new"}
    assert list(files("HEAD")) == ["src/pay.py"] and not witness.exists()
    git(".", "ls-files")
    assert witness.exists()  # plain git does run it
