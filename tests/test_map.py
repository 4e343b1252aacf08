import importlib.util
import re

import pytest

from chatroom.repository.definitions import definitions
from chatroom.repository.mapping import map_folder
from support.repositories import commit, write

SOURCES = {
    "a.py": (
        "@cache\ndef load():\n    def inner(): ...\nif X:\n    class Queue:\n        async def push(self): ...\nx = 1",
        "load:2 Queue:5 Queue.push:6",
    ),
    "a.js": (
        "export const LIMIT = 3\nconst x = 1, run = () => { function inner() {} }\nclass A {\n go() {}\n on = () => 1 }\nexports.stop = function () {}",
        "LIMIT:1 run:2 A:3 A.go:4 A.on:5 exports.stop:6",
    ),
    "a.ts": (
        "export interface Job { id: string }\ntype Id = string\nexport default abstract class Pool<T> {\n take(): T {} }\nenum Kind { A }\nnamespace N { export function f() {} }",
        "Job:1 Id:2 Pool:3 Pool.take:4 Kind:5 f:6",
    ),
    "a.tsx": ("export const Row = () => <li>{x}</li>\nfunction List() { return <ul /> }", "Row:1 List:2"),
    "a.go": (
        "package a\ntype Pool[T any] struct{}\nfunc (p *Pool[T]) Take() {}\nfunc New() {}",
        "Pool:2 Pool.Take:3 New:4",
    ),
    "a.rs": (
        "struct Pool<T>(T);\nimpl<T> Drop for Pool<T> {\n fn drop(&mut self) {} }\ntrait Take { fn take(); }\nmod tests { fn t() {} }",
        "Pool:1 Pool.drop:3 Take:4 Take.take:4",
    ),
    "A.java": (
        "class Pool {\n int size = 1;\n @Override\n void take() {}\n record Job(int id) {} }",
        "Pool:1 Pool.take:4 Pool.Job:5",
    ),
    "a.c": (
        "#ifdef X\nstruct pool { int n; };\n#endif\ntypedef void (*hook)(int);\nstatic char *\ntake(void) { return 0; }\nint give(int);\nint n;",
        "pool:2 hook:4 take:6 give:7",
    ),
}


def ranked(folder):
    entries = folder.map.partition("\nFiles, the most relevant first")[2].partition("\n\n")[0]
    return re.findall(r"(?m)^\S+", entries)[1:]


def crowd(count):
    return {f"pkg{n % 9}/módulo_{n}.py": f"def handle_request_{n}():\n    return {n}\n" for n in range(count)}


@pytest.mark.parametrize("name", SOURCES)
def test_main_definitions(name):
    source, expected = SOURCES[name]
    found = [f"{each.owner}.{each.name}:{each.line}".lstrip(".") for each in definitions(source, name)]
    assert found == expected.split()


def test_broken_and_deeply_nested_source_still_gives_what_it_can():
    assert definitions("def fine(): ...\ndef broken(:\n", "a.py")[0].name == "fine"
    assert definitions("function top() {}\n" + "{" * 3000 + "}" * 3000, "a.js")[0].name == "top"


def test_rare_words_lead_and_source_comes_before_its_tests():
    evicting = "class Cache:\n    def evict_oldest(self): ...\n"
    write("repo", crowd(300) | {"store/lru.py": evicting, "tests/test_lru.py": evicting, "notes.txt": "request"})
    folder = map_folder("repo", "repo", "Should eviction happen on each request?")
    assert ranked(folder)[:2] == ["repo/store/lru.py", "repo/tests/test_lru.py"]
    assert "repo/store/lru.py (2 lines)\n Cache:1 {evict_oldest:2}\n" in folder.map
    assert folder == map_folder("repo", "repo", "Should eviction happen on each request?")


def test_a_question_without_spaces_finds_its_file():
    write(".", crowd(30) | {"z.py": "# 消息队列的重试\n"})
    assert ranked(map_folder(".", "", "我们应该更换消息队列吗？"))[0] == "z.py"


def test_a_change_brings_its_users_and_neighbours_first():
    change = {"pay/charge.py": "def bill_card(): ...", "pay/refund.py": "x = 1", "web/cart.py": "pay.bill_card()"}
    write(".", crowd(100) | change)
    folder = map_folder(".", "", "Is the request handled?", near=["pay/charge.py", "pay/deleted.py"])
    assert ranked(folder)[:3] == ["pay/charge.py", "web/cart.py", "pay/refund.py"]


@pytest.mark.parametrize("most_tokens", [0, 50, 400, 3000])
def test_the_map_keeps_to_its_limit(most_tokens):
    write(".", crowd(500) | {f"<file{n}/<file.py": "x" for n in range(50)})
    folder = map_folder(".", "", "file", most_tokens=most_tokens)
    assert 2 * most_tokens <= len(folder.map.encode()) <= 2.5 * most_tokens


def test_the_map_accounts_for_what_it_does_not_name():
    bulk = {f"vendor/big/{n}.txt": "filler\n" * 500 for n in range(200)}
    write(".", crowd(200) | bulk | {".env": "A=1", "yarn.lock": "x", "blob": bytes(99), "skip.py": "x", "key.csv": "x"})
    text = map_folder(".", "", "request", exclude=["skip.py"], leave_out=["key.csv"], most_tokens=800).map
    assert "vendor/big/ (200, 233k)" in text
    assert "1 binary, 1 excluded, 1 generated, 1 secret." in text and "key.csv" not in text
    named = len(re.findall(r"\d\.(?:py|txt)", text))
    assert f"{400 - named} files are not named" in text


def test_a_revision_is_read_from_its_commit():
    first = commit(".", {"src/a.py": "def before(): ...", "top.py": "x"})
    commit(".", {"src/a.py": "def after(): ...", "src/b.py": "x"})
    folder = map_folder("src", "src", "", revision="HEAD~")
    assert (folder.revision, folder.files) == (first, 1)
    assert "src/a.py (1 lines)\n before:1" in folder.map


def test_without_the_parsers_files_are_named_and_the_map_says_why(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    folder = map_folder(write(".", {"a.py": "def load(): ..."}), "", "")
    assert ranked(folder) == ["a.py"] and "[map] extra" in folder.map and "load" not in folder.map
