import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import chatroom
from chatroom.commands.arguments import COMMANDS, parser_for
from chatroom.commands.cli import parse
from chatroom.engine import catalog
from conftest import OPPONENTS, REPOSITORY, SETTLED, chat, folder, put, report, spawn
from support.claude_code import copy_bundle
from support.npm import cache_folder
from support.schemas import FILES, generated
from support.scripted import Script, vote


@pytest.mark.parametrize(
    "words, hint",
    [
        ([" "], "empty"),
        (["Q?", "--rounds", "0"], "from 1 to 20"),
        (["Q?", "--agents", "21"], "from 2 to 20"),
        (["Q?", "--agents", "many"], "invalid int"),
        (["Q?", "--rounds", "2", "--min-rounds", "3"], "--min-rounds"),
        (["Q?", "--budget", "nan"], "above 0"),
        (["Q?", "--model", "gpt"], "Unknown model"),
        (["Q?", "--model", "local:missing.gguf"], "no such file"),
        (["Q?", "--context", "missing.md"], "missing.md"),
        (["Q?", "--option", "x", "--option", "X"], "its own text"),
        (["Q?", "--domain", "cooking"], "software"),
        (["Q?", "--agents", "20", "--rounds", "20", "--model", "opus"], "--budget"),
        (["should", "we", "split"], "in quotes"),
        (["stauts"], "`status`"),
        (["resum", "chat_1"], "`resume`"),
        (["resume"], "no debates"),
        (["argue", "Q?", "--persona-a", "nobody"], "embry"),
        (["argue", "Q?", "--personas", "embry,horus", "--advocate", "brandon"], "not seated"),
        (["argue", "Q?", "--personas", "embry,embry"], "twice"),
        (["argue", "Q?", "--mode", "duel"], "socratic"),
        (["argue", "Q?", "--research", "brave"], "BRAVE_API_KEY"),
    ],
)
def test_bad_input_is_one_line_before_anything_is_written_or_spent(api, cli, words, hint):
    result = cli(*words, status=2)
    assert hint in result.err and result.err.count("\n") == 1
    assert not api.calls and not os.listdir()


def test_a_named_model_is_never_swapped(cli):
    assert "ANTHROPIC_API_KEY" in cli("Q?", "--model", "sonnet", status=2).err
    assert cli("Q?", "--dry-run", "--json").json["seats"][0]["model"] == "SmolLM2-1.7B-Instruct"
    assert not os.listdir()


def test_status_list_and_transcript(api, cli):
    first = cli("First question?", *SETTLED, "--json").json["id"]
    second = cli("argue", "Second question?", *OPPONENTS, "--json").json["id"]
    assert [each["id"] for each in cli("list", "--json").json] == [second, first]
    assert re.search(r"\$0\.0\d+ +First question\?\n +Postgres \(majority\)", cli("list").out)
    assert cli("status", "--json").json["id"] == second and "done" in cli("status", "chat").out
    assert "Point 3 of seat C" in cli("--dir", "active", "transcript", "chat").out
    assert "not running" in cli("stop").out
    for bad in ("../x", "nothing"):
        assert "fits no debate" in cli("status", bad, "--json", status=2).json["error"]


def test_the_folder_can_be_moved(api, cli, monkeypatch):
    monkeypatch.setenv("CHATROOM_DIR", "elsewhere")
    cli("Which?", *SETTLED)
    cli("Which?", *SETTLED, "--dir", "third")
    assert sorted(os.listdir()) == ["elsewhere", "third"]


def test_files_that_we_did_not_write_are_moved_aside(api, cli):
    put("active/chatroom/chat.json", "mine")
    cli("One?", *SETTLED)
    put("active/chatroom/chatroom_report.md", report() + "my notes")
    cli("Two?", *SETTLED)
    cli("Three?", *SETTLED)
    aside = [path.read_text() for path in sorted(Path("active/chatroom").glob("chat*.2*"))]
    assert len(aside) == 2 and aside[0] == "mine" and aside[1].endswith("my notes") and "Three?" in report()


@pytest.mark.slow
def test_any_text_travels_whole_under_the_c_locale(api):
    question = "数据库 🙂 ≈ {{ 7*7 }} $(id) " + "why " * 50_000
    api.script = Script(r1_A=vote("A", 5, "很好 " * 30_000))
    process = spawn(
        "--question-file", str(put("q.txt", question)), *SETTLED, "--json", env=os.environ | {"LC_ALL": "C"}
    )
    record = json.loads(process.communicate()[0])
    assert record["problem"] == question.strip() and question.strip() in api.calls[0].prompt
    assert record["rounds"][0]["entries"][0]["response"].count("很好") == 30_000


@pytest.mark.slow
def test_the_four_scripts_from_a_linked_read_only_folder_with_spaces(api, tmp_path, monkeypatch):
    monkeypatch.setenv("CHATROOM_CACHE", str(cache_folder()))
    bundle = copy_bundle(tmp_path / "my skills" / "agent chatrooms")
    subprocess.run(["chmod", "-R", "a-w", bundle], check=True)
    before = sorted(bundle.rglob("*"))
    Path("link").symlink_to(os.path.relpath(bundle / "run.sh"))

    def script(name, *words):
        return subprocess.check_output([sys.executable, bundle / "scripts" / f"{name}.py", *words], text=True)

    script("init_chat", "Which?", *SETTLED, "--rounds", "2")
    assert not api.calls and chat()["rounds"] == []
    script("run_round")
    assert len(api.calls) == 3 and "Continue" in script("check_convergence")
    script("run_round")
    assert "max_rounds" in script("check_convergence", "active/chatroom/chat.json")
    assert "Measure the write rate" in Path(script("render_report").strip()).read_text()
    assert "done" in subprocess.check_output(["./link", "status"], text=True) and sorted(bundle.rglob("*")) == before


def test_a_foreign_chat_json_gets_nothing_invented(cli):
    entries = [{"agent": "Agent A", "role": "Critic", "response": "We all agree! CONFIDENCE: 9 <b>"}]
    basic = {"problem": "Tabs?", "context": "", "agents": [{"name": "Agent A", "role": "Critic"}], "final_output": None}
    path = put("theirs/chat.json", json.dumps(basic | {"rounds": [{"round": 1, "entries": entries}]}))
    put("theirs/chatroom_report.md", "their report")
    assert cli("check", path, "--json").json["outcome"] is None
    written = Path(cli("render", path).out.strip()).read_text()
    assert "does not record votes" in written and "does not record a synthesis" in written and "\\<b>" in written
    assert [each.read_text() for each in Path("theirs").glob("chatroom_report.2*")] == ["their report"]
    assert "rounds" in cli("check", put("short.json", json.dumps(basic)), status=2).err


def test_stored_files_match_their_schemas(api, cli):
    cli("argue", "Which?", *OPPONENTS)
    cli("resume", "--budget", 9)
    cli("library", "add", put("book.md", "Queues fill up."))
    for name, (_, patterns) in FILES.items():
        schema = json.loads((REPOSITORY / "schemas" / f"{name}.schema.json").read_text())
        assert schema == generated(name), "regenerate with: ./run.sh --python -m support.schemas"
        paths = [path for pattern in patterns for path in folder().glob(pattern)]
        assert paths or not patterns
        for path in paths:
            for text in path.read_text().split() if path.suffix == ".jsonl" else [path.read_text()]:
                jsonschema.validate(json.loads(text), schema)
                assert json.loads(text)["format_version"] == 2
    covered = {path for _, patterns in FILES.values() for pattern in patterns for path in folder().glob(pattern)}
    assert covered == set(folder().rglob("*.json*"))


@pytest.mark.parametrize(
    "question, reply, heading",
    [
        ("¿Deberíamos usar Kafka?", "POSICIÓN: Sí.\nOPCIÓN: A\nCONFIANZA: 9/10", "## Participantes"),
        ("我们应该用 Kafka 吗？", "立场：可以。\n选项：A\n置信度：9", "## 参与者"),
    ],
)
@pytest.mark.parametrize("style", [["debate", *SETTLED], ["argumentar", *OPPONENTS, "--rondas", "2"]])
def test_labels_and_headings_follow_the_question(api, cli, question, reply, heading, style):
    api.script = Script(turn=reply)
    cli(*style, question)
    assert chat()["outcome"] == "consensus" and heading in report()


def test_other_languages_get_english_headings(api, cli):
    cli("Which?", *SETTLED, "--lang", "French")
    assert "in French" in api.calls[0].task and "## Participants" in report()


def test_spanish_aliases(api, cli):
    cli("argumentar", "¿Es seguro el plan?", "--modo", "socrático", "--preguntador", "embry", "--defensor", "horus")
    cli("argumentar", "¿estado?", "--modo=abogado-del-diablo", "--abogado", "vesper")
    assert (chat()["mode"], chat()["problem"]) == ("devils-advocate", "¿estado?")
    assert all(cli(word).out for word in ("estado", "transcripción", "sintetizar", "reanudar", "detener"))
    assert "argumentar" not in cli("--help").out


def test_every_language_has_every_word():
    for language in catalog.languages().values():
        for part in ("words", "keywords", "openings"):
            english = catalog.languages()["en"][part]
            assert language[part].keys() == english.keys()
        assert all(
            set(re.findall("{.*?}", text)) == set(re.findall("{.*?}", language["words"][key]))
            for key, text in catalog.languages()["en"]["words"].items()
        )


def test_the_python_interface(api):
    result = chatroom.debate("Which?", options=["Postgres", "Kafka"], rounds=2, context=[put("a.md", "Low load.")])
    assert isinstance(result, chatroom.Chat) and (result.outcome, result.options[result.option]) == (
        "majority",
        "Postgres",
    )
    assert result.recommendation == chat()["recommendation"] and result.rounds[1].entries[1].option == "B"
    with pytest.raises(chatroom.BadInput, match="takes a list"):
        chatroom.debate("Which?", context="a.md")


def test_every_command_in_the_docs_parses_and_every_option_is_documented():
    pages = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    manual = "\n".join(page.read_text() for page in pages)
    lines = re.findall(r"(?m)^(?:git diff \| )?\./run\.sh (?!test|bench|--python|--help)(.+)", manual)
    assert len(lines) > 15
    for line in lines:
        parse(shlex.split(line, comments=True))
    options = {option for name in COMMANDS for option in re.findall(r"--[a-z-]+", parser_for(name).format_usage())}
    assert not [option for option in options if option not in manual]


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(api, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=REPOSITORY, check=True
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    process = spawn("argue", "Which?", "--json", env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert json.loads(process.communicate()[0])["done"]
    assert all(
        (tmp_path / "site/chatroom" / name).exists() for name in ("SKILL.md", "schemas/chat.schema.json", "py.typed")
    )
