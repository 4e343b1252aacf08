"""The claude-code and codex back ends, with the real programs in a sandbox."""

import json
import os
import signal
import threading

import pytest

from conftest import SETTLED, wait_until
from support.fake_api import Say
from support.fake_openai import as_sent, tools_in
from support.sandbox import CLAUDE_TOKEN, CODEX_TOKEN
from support.scripted import Script, vote

pytestmark = pytest.mark.slow
both = pytest.mark.parametrize("program", ["claude-code", "codex"])
SHORT = (*SETTLED, "--agents", 2, "--rounds", 1)
PARTIAL = "POSITION: Half a thought.\nOPTION: B\nCONFIDENCE: 1"


def votes(box):
    return [entry["option"] for entry in box.chat()["rounds"][0]["entries"]]


def stored(box):
    return "".join(path.read_text() for path in box.project.glob("active/debates/*/replies/*"))


def test_three_vendors_at_one_table_each_get_only_their_own_credentials(box):
    box.environment |= {"CODEX_API_KEY": "dummy-codex-key", "ANTHROPIC_AUTH_TOKEN": "dummy-token", "CLAUDECODE": "1"}
    box.put(".claude/settings.json", json.dumps({"env": {"ANTHROPIC_API_KEY": "dummy-key-in-settings"}}))
    result = box.run("Which?", *SETTLED, "--rounds", 2, "--model", "claude-code:opus,codex,gemini:gemini-2.5-pro")
    assert "Claude plan pays" in result.stderr and "ChatGPT plan pays" in result.stderr and box.chat()["done"]
    sent = {(call.path.split("/")[1], call.headers["authorization"]) for call in box.api.calls}
    assert sent == {
        ("claude-code", f"Bearer {CLAUDE_TOKEN}"),
        ("codex", f"Bearer {CODEX_TOKEN}"),
        ("gemini", "Bearer key-of-gemini-only"),
    }
    assert "opus" in box.api.named("r1.A")[0].body["model"]
    assert not any(tools_in(call.body) or "x-api-key" in call.headers for call in box.api.calls)
    assert not box.processes() and not list(box.temporary.glob("chatroom-*"))


@both
def test_a_prompt_attaches_nothing_and_no_project_instructions_are_sent(box, program):
    private = box.put("private.txt", "PRIVATE WORDS")
    for name in (".claude/CLAUDE.md", "../project/CLAUDE.md", "../project/AGENTS.md", "../tmp/AGENTS.md"):
        box.put(name, "PRIVATE WORDS")
    for name in (".codex/skills/one", ".agents/skills/two", "elsewhere/three", ".claude/skills/one"):
        box.put(f"{name}/SKILL.md", f"---\nname: {name.split('/')[-1]}\ndescription: Any.\n---\nPRIVATE WORDS")
    (box.home / ".agents/skills/three").symlink_to(box.home / "elsewhere/three")
    question = f"/cost or @{private} or /one or $one, $two, $three, $skill-creator or [$x]({private})? ≈ 数据"
    box.run(question, *SHORT, "--model", program)
    assert len(box.api.calls) >= 3
    for call in box.api.calls:
        assert question in call.prompt and "PRIVATE WORDS" not in as_sent(call) and "<skill>" not in call.prompt


@both
def test_the_context_is_paid_for_once_and_no_session_is_left(box, program):
    (box.project / "notes.md").write_text("".join(f"Service {number} writes hourly.\n" for number in range(2000)))
    box.run("Which?", *SETTLED, "--rounds", 2, "--context", "notes.md", "--effort", "high", "--model", program)
    first, *later = box.api.calls
    assert first.usage["cache_creation_input_tokens"] > 18_000 and len(later) >= 6
    assert all(call.usage["cache_read_input_tokens"] > 18_000 for call in later)
    assert all(call.prompt.count('<task kind="turn"') == 1 for call in later if call.kind == "turn")
    assert all((call.body.get("output_config") or call.body["reasoning"])["effort"] == "high" for call in later)
    counted = 0
    for path in box.project.glob("active/debates/*/replies/*.json"):
        counted += sum((json.loads(path.read_text()).get("usage") or {}).values())
    assert counted == sum(sum(call.usage.values()) for call in box.api.calls)
    assert not list(box.home.glob(".c*/**/*.jsonl"))


@pytest.mark.parametrize(
    "program, content",
    [
        (
            "claude-code",
            [{"type": "text", "text": PARTIAL}, {"type": "tool_use", "id": "t", "name": "Read", "input": {}}],
        ),
        (
            "codex",
            [
                {
                    "type": "web_search_call",
                    "id": "w",
                    "status": "completed",
                    "action": {"type": "search", "query": "q"},
                },
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": PARTIAL}]},
            ],
        ),
    ],
)
def test_a_reply_that_used_a_tool_is_discarded(box, program, content):
    box.api.script = Script("A9 A9", r1_B=[Say(content=content, stop_reason="tool_use")])
    box.run("Which?", *SHORT, "--model", program)
    assert votes(box) == ["A", "A"] and "used a tool" in stored(box) and "Half a thought" not in stored(box)


@both
@pytest.mark.parametrize("fault", ["cut", "error", 500])
def test_a_broken_reply_never_counts(box, program, fault):
    box.api.script = Script("A9 A9", r1_B=[Say(PARTIAL, fault=fault)])
    box.run("Which?", *SHORT, "--model", program)
    assert votes(box) == ["A", "A"] and "Half a thought" not in stored(box)


def test_claude_codes_cut_off_reply_is_not_continued_in_pieces(box):
    box.api.script = Script("A9 A9", r1_B=[Say(PARTIAL, stop_reason="max_tokens")])
    box.run("Which?", *SHORT, "--model", "claude-code")
    assert votes(box) == ["A", "A"] and '"max_tokens"' in stored(box)


@both
def test_a_usage_limit_pauses_and_resume_goes_on(box, program):
    limit = {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
    }
    box.api.script = Script(synthesis=Say(fault=429, code="usage_limit_reached", headers=limit))
    result = box.run("Which?", *SHORT, "--model", program, status=3)
    assert "plan has reached a usage limit" in result.stderr and "retrying" not in result.stderr
    box.api.script = Script()
    box.run("resume")
    assert box.chat()["done"] and len(box.api.named("r1.A")) == 1


@pytest.mark.parametrize(
    "program, change, message",
    [
        ("claude-code", lambda box: (box.bin / "claude").unlink(), "npm install -g @anthropic-ai/claude-code"),
        ("codex", lambda box: (box.bin / "codex").unlink(), "npm install -g @openai/codex"),
        ("claude-code", lambda box: (box.home / ".claude/.credentials.json").unlink(), "not signed in"),
        ("codex", lambda box: (box.home / ".codex/auth.json").unlink(), "not signed in"),
        ("claude-code", lambda box: box.before("claude", "export ANTHROPIC_API_KEY=dummy"), "would bill an API"),
        ("codex", lambda box: box.put(".codex/auth.json", '{"OPENAI_API_KEY": "dummy"}'), "would bill an API"),
        ("claude-code", lambda box: box.before("claude", "echo 2.1.200; exit"), "2.1.200 lets a prompt attach files"),
        ("codex", lambda box: box.before("codex", '[ "$1" = features ] && exit'), "keeps tools that cannot be"),
        (
            "codex",
            lambda box: box.before("codex", '[ "$1" = exec ] && echo no such flag >&2 && exit 2'),
            "no such flag",
        ),
        ("codex:gpt-0", lambda box: None, "Codex has no model 'gpt-0'. It has gpt-"),
    ],
)
def test_a_program_that_is_not_ready_is_refused_before_anything_is_written(box, program, change, message):
    change(box)
    assert message in box.run("Which?", *SHORT, "--model", program, status=2).stderr
    assert not box.api.calls and not list(box.project.iterdir())


def test_a_claude_code_that_keeps_a_tool_is_refused(box):
    box.before("claude", '[ "$1" = --print ] && set -- "$@" --tools=Read')
    assert (
        "keeps tools that cannot be turned off (Read)"
        in box.run("Which?", *SHORT, "--model", "claude-code", status=2).stderr
    )
    assert not stored(box)


@pytest.mark.parametrize("program, command", [("claude-code", "claude auth login"), ("codex", "codex login")])
def test_a_sign_in_that_has_lapsed_pauses_and_names_the_command(box, program, command):
    box.api.script = Script(synthesis=Say(fault=401))
    assert command in box.run("Which?", *SHORT, "--model", program, status=3).stderr


def test_claude_code_does_not_swap_a_retired_model_for_another(box):
    box.api.script = Script(synthesis=Say(fault=404))
    assert "--model" in box.run("Which?", *SHORT, "--model", "claude-code:opus", status=3).stderr
    assert len({call.body["model"] for call in box.api.calls}) == 1


def test_codex_runs_nothing_for_a_model_that_asks(box):
    command = json.dumps({"cmd": f"echo > {box.home}/ran"})
    asking = {"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": command}
    box.api.script = Script(r1_B=[Say(content=[asking])])
    box.run("Which?", *SHORT, "--model", "codex")
    assert "unsupported call" in box.api.named("r1.B")[-1].prompt and not (box.home / "ran").exists()


def test_a_crash_is_named_and_tried_again(box):
    box.before("claude", '[ "$1" = --print ] && [ ! -e "$HOME/crashed" ] && : >"$HOME/crashed" && echo Hello && exit 7')
    assert "ended without a reply (exit status 7)" in box.run("Which?", *SHORT, "--model", "claude-code").stderr


def test_a_hang_is_ended_with_its_children_and_tried_again(box):
    box.put("site/sitecustomize.py", "from chatroom.backends import base\nbase.FIRST_TOKEN_SECONDS = 5")
    box.environment["PYTHONPATH"] += f":{box.home / 'site'}"
    hang = 'trap "" TERM && : >"$HOME/hung" && { sleep 500 & sleep 500; }'
    box.before("claude", f'[ "$1" = --print ] && [ ! -e "$HOME/hung" ] && {hang}')
    assert "printed nothing for 5 s" in box.run("Which?", *SHORT, "--model", "claude-code").stderr
    assert not box.processes()


def held(box):
    """A debate whose two programs are in mid-reply until the event is set."""
    release = threading.Event()
    box.api.script = Script(turn=Say(vote("A", 9), wait=release))
    process = box.spawn("Which?", *SHORT, "--model", "claude-code,codex", start_new_session=True)
    wait_until(lambda: len(box.api.calls) == 2)
    return process, release


def test_no_program_outlives_kill_9(box):
    process, release = held(box)
    assert len(box.processes()) >= 5
    process.kill()
    process.communicate()
    wait_until(lambda: not box.processes())
    assert not any(call.ended for call in box.api.calls)
    release.set()


def test_ctrl_c_keeps_the_replies_on_their_way(box):
    process, release = held(box)
    os.killpg(process.pid, signal.SIGINT)
    wait_until(lambda: "Stopping" in process.stderr.readline())
    release.set()
    process.communicate()
    assert process.returncode == 3 and stored(box).count("I hold A") >= 2 and not box.processes()


def test_the_programs_run_only_when_named(box):
    for name in ("claude", "codex"):
        box.before(name, ': >"$HOME/ran"')
    box.run("Which?", *SHORT)
    assert not (box.home / "ran").exists()
