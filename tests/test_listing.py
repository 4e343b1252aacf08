import os
import shutil
from pathlib import Path

import pytest

from chatroom.errors import BadInput
from chatroom.repository import git as safe_git
from chatroom.repository import listing
from chatroom.repository.kinds import is_generated
from chatroom.repository.listing import list_folder
from support.repositories import commit, git, write


def files(folder=".", **options):
    return list(list_folder(folder, **options).files)


def test_nothing_that_a_repository_configures_is_run(tmp_path):
    commit(".", {"a.txt": "old\n", ".gitattributes": "*.txt filter=a=b diff=own\n"})
    program = write(tmp_path, {"program": f"#!/bin/sh\ntouch {tmp_path}/ran\n"}) / "program"
    program.chmod(0o755)
    shutil.copy(program, ".git/hooks/post-index-change")
    keys = ("core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "diff.own.command")
    for key in (*keys, "filter.a=b.clean", "filter.a=b.process"):
        git(".", "config", key, str(program))
    git(".", "config", "filter.a=b.required", "true")
    write(".", {"a.txt": "new\n"})
    assert b"+new" in safe_git.run(".", "diff", "HEAD")
    assert b"+old" in safe_git.run(".", "show")
    assert files() == [".gitattributes", "a.txt"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["git-crypt", "git-crypt-live", "crypt", "sops"])
def test_files_that_git_encrypts_are_secret(name):
    commit("inner", {"conf/live.txt": "marmalade\n", "conf/a.py": "", ".gitattributes": f"live.txt filter={name}\n"})
    git("inner", "config", f"filter.{name}.clean", "false")
    for folder, path in [(".", "inner/conf/live.txt"), ("inner", "conf/live.txt"), ("inner/conf", "live.txt")]:
        found = list_folder(folder)
        assert found.skipped[path] == "secret" and path.replace("live.txt", "a.py") in found.files


def test_the_variables_of_a_git_hook_do_not_mislead(monkeypatch, tmp_path):
    commit(tmp_path / "other", {"a.log": "x"})
    commit(".", {".gitignore": "*.log"})
    write(".", {"a.log": "x"})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "other/.git/index"))
    assert files() == [".gitignore"]


def test_a_failure_and_a_missing_git_are_explained(monkeypatch):
    commit(".", {"a": "x"})
    with pytest.raises(BadInput, match="git log failed.*nowhere"):
        safe_git.run(".", "log", "nowhere")
    with pytest.raises(BadInput, match="--all is not a commit"):
        files(revision="--all")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BadInput, match="needs git"):
        files()


def test_a_folder_holds_what_git_would_track(monkeypatch, tmp_path):
    commit(".", {".gitignore": "*.log\nbuild/", "tracked.log": "x", "deleted.py": "x", "lib/venv/a.py": "x"})
    write(tmp_path, {"config": f"[core]\nexcludesFile = {tmp_path}/ignore", "ignore": "*.swp"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    write(
        ".",
        {".git/info/exclude": "mine.md", "mine.md": "x", "a.swp": "x", "a.log": "x", "build/a": "x", "né w.py": "x"},
    )
    os.remove("deleted.py")
    os.mkdir("empty")
    found = list_folder(".")
    assert list(found.files) == [".gitignore", "lib/venv/a.py", "né w.py", "tracked.log"]
    assert found.skipped == dict.fromkeys(["a.log", "a.swp", "build/", "mine.md"], "ignored")


def test_submodules_and_nested_repositories_keep_their_own_rules(tmp_path):
    commit(tmp_path / "library", {".gitignore": "*.tmp"})
    commit(".", {".gitignore": "*.log"})
    for name in ("sub", "absent"):
        git(".", "submodule", "add", str(tmp_path / "library"), name)
    git(".", "submodule", "deinit", "--force", "absent")
    commit("nested", {".gitignore": "*.tmp"})
    write(".", dict.fromkeys(["sub/a.log", "sub/a.tmp", "nested/a.log", "nested/a.tmp"], "x"))
    assert files() == [".gitignore", ".gitmodules", "nested/.gitignore", "nested/a.log", "sub/.gitignore", "sub/a.log"]


def test_a_second_working_tree_shares_the_repositorys_excludes(tmp_path):
    commit(".", {"a.py": "x"})
    git(".", "worktree", "add", str(tmp_path / "second"))
    write(tmp_path, {"project/.git/info/exclude": "mine.md", "second/mine.md": "x"})
    assert files(tmp_path / "second") == ["a.py"]


@pytest.mark.parametrize("rule", ["out/", "out", "out/*", "/*"])
def test_a_named_folder_is_wanted_though_git_ignores_it(rule):
    commit(".", {".gitignore": rule, "out/.gitkeep": ""})
    write(".", {"out/deep/a.txt": "x"})
    assert files("out") == [".gitkeep", "deep/a.txt"]
    assert files("out/deep") == ["a.txt"]


def test_a_folder_outside_any_repository_keeps_its_rules_and_is_untouched():
    write(".", {".gitignore": "*.log", "a.log": "x", "a.py": "x", "py311/pyvenv.cfg": "x", "py311/bin/activate": "x"})
    before = sorted(os.listdir())
    assert files() == [".gitignore", "a.py"]
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize("revision", ["", "HEAD"])
def test_committed_files_are_left_out_with_a_reason(revision):
    reasons = {".env": "secret", "yarn.lock": "generated", "logo.PNG": "binary", "docs/a.md": "excluded"}
    Path("alias").symlink_to("a.py")
    git(".", "init")
    git(".", "add", "alias")
    commit(".", dict.fromkeys([*reasons, "a.py", "web/node_modules/x/a.js", "answers.csv", "two\nlines"], "x"))
    found = list_folder(".", exclude=["docs/"], leave_out=["answers.csv"], revision=revision)
    assert found.files == {"a.py": 1}
    assert found.skipped == reasons | {"alias": "link", "web/node_modules/": "ignored", "two?lines": "unreadable name"}


def test_a_tracked_folder_that_became_a_link_is_not_followed(tmp_path):
    commit(".", {"src/deep/a.py": "x", "b.py": "x"})
    shutil.move("src", tmp_path / "moved")
    Path("src").symlink_to(tmp_path / "moved")
    found = list_folder(".")
    assert list(found.files) == ["b.py"] and found.skipped == {"src": "link"}


def test_the_git_folder_is_withheld_even_when_named():
    commit(".", {"a.py": "x"})
    assert files(".git") == []


def test_too_many_files_are_refused(monkeypatch):
    monkeypatch.setattr(listing, "MOST_FILES", 2)
    with pytest.raises(BadInput, match="more than 2 files"):
        files(write(".", dict.fromkeys("abc", "x")))


def test_generated_files_are_known_by_name():
    generated = (
        "package-lock.json web/pnpm-lock.yaml Cargo.lock go.sum .terraform.lock.hcl a.min.js a.css.map a.d.ts.map"
    )
    written = "lock.py src/lock.json file-lock.ts admin.js world.map go.mod bundle.js cargo.summary"
    assert [path for path in f"{generated} {written}".split() if is_generated(path)] == generated.split()
