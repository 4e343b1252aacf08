"""Servers that depart from the Chat Completions protocol, and calls that fail."""

import threading
from dataclasses import replace

import pytest

from chatroom.backends import base, compatible
from chatroom.backends.base import AccountError, CallError, Listener
from chatroom.engine.models import Usage
from conftest import SETTLED, chat, put
from support.asking import SHORT, ask, long_prompt
from support.configuration import configure
from support.fake_api import Say
from support.scripted import Script

MODEL = "openai:llama"
TEXT = "The queue is small enough for Postgres."


@pytest.fixture(autouse=True)
def answers(api):
    api.script = lambda call: TEXT


def with_content(wrap):
    def reshape(chunk):
        for choice in chunk["choices"]:
            if choice["delta"].get("content"):
                choice["delta"] = wrap(choice["delta"]["content"])
        return chunk

    return reshape


@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: {"content": [{"type": "text", "text": text}]},
        lambda text: {"content": [{"type": "reasoning", "text": "hidden"}, text, None]},
        lambda text: {"content": {"type": "output_text", "text": text}},
        lambda text: {"content": text, "reasoning_content": "hidden", "tool_calls": None, "refusal": None},
    ],
)
def test_only_the_visible_text_is_read_whatever_its_shape(api, wrap):
    api.habits.reshape = with_content(wrap)
    assert ask(MODEL)[0].text == TEXT


@pytest.mark.parametrize("model", ["sonnet", MODEL])
def test_the_listener_hears_the_start_and_then_each_piece(model):
    heard = []
    ask(model, listener=Listener(lambda usage: heard.append(None), heard.append))
    assert heard[0] is None and len(heard) > 5 and "".join(heard[1:]) == TEXT


@pytest.mark.parametrize(
    "usage, expected",
    [
        (None, None),
        ({}, None),
        ("n/a", None),
        ({"prompt_tokens": None, "completion_tokens": None, "total_tokens": None}, None),
        ({"prompt_tokens": 0, "completion_tokens": 0}, None),
        ({"prompt_tokens": 90, "completion_tokens": None}, None),
        ({"prompt_tokens": 90, "total_tokens": 100, "prompt_tokens_details": None}, Usage(90, 10)),
        (
            {"prompt_tokens": 90, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": None}},
            Usage(90, 10),
        ),
        (
            {"prompt_tokens": 9, "completion_tokens": 1, "prompt_tokens_details": {"cached_tokens": 80}},
            Usage(9, 1, 0, 80),
        ),
        ({"prompt_tokens": 90, "completion_tokens": 10, "cost": 0}, Usage(90, 10)),
    ],
)
def test_usage_is_read_or_unknown(api, usage, expected):
    api.habits.reshape = lambda chunk: chunk | {"usage": usage}
    [reply] = ask(MODEL)
    assert (reply.text, reply.usage, reply.cost_usd) == (TEXT, expected, None)


def test_a_debate_runs_on_blocks_and_null_counts(api, cli):
    in_blocks = with_content(lambda text: {"content": [{"type": "text", "text": text}]})
    api.habits.reshape = lambda chunk: in_blocks(chunk) | {"usage": {"prompt_tokens": None}}
    api.script = Script("A9 A9 A9")
    cli("Which?", *SETTLED, "--rounds", 1, "--model", MODEL)
    assert chat()["outcome"] == "consensus" and len(api.calls) == 4


def test_a_character_that_is_split_between_chunks_is_joined(api):
    api.script = lambda call: "\ud83d\ude00 \ud83d"
    assert ask(MODEL)[0].text == "😀 \ufffd"


def test_a_server_that_does_not_stream_is_read(api):
    api.habits.streams = False
    assert ask(MODEL)[0].text == TEXT


@pytest.mark.parametrize("chunk", [{"choices": "none"}, {"choices": [{"delta": "text"}]}, [1]])
def test_another_format_is_named_and_not_retried(api, chunk):
    api.habits.reshape = lambda _: chunk
    with pytest.raises(CallError, match="not in the Chat Completions format") as caught:
        ask(MODEL)
    assert not caught.value.retry


@pytest.mark.parametrize("window, kept, lines", [(4096, 0.5, 300), (4096, 1, 220), (4096, 1, 2000), (6000, 1, 1000)])
def test_a_cut_prompt_is_noticed(api, window, kept, lines):
    api.habits.window, api.habits.kept = window, kept
    with pytest.raises(AccountError, match=f"read only {int(window * kept):,} tokens"):
        ask(MODEL, long_prompt(lines))


def test_a_prompt_that_is_cut_by_varying_amounts_is_noticed(api):
    api.habits.count = lambda text: 2500 + 300 * len(api.calls)
    with pytest.raises(AccountError, match="read only 2,800 tokens"):
        ask(MODEL, long_prompt(1000))


def test_a_cut_prompt_pauses_the_debate_and_names_the_setting(api, cli):
    configure(providers={"ollama": {"url": api.url}})
    api.script, api.habits.window = Script(), 4096
    put("notes.md", long_prompt(400).shared[0])
    result = cli("Which?", *SETTLED, "--model", "ollama:llama", "--context", "notes.md", status=None)
    assert result.status and "is paused" in result.err and "raise OLLAMA_CONTEXT_LENGTH on the server to" in result.err
    api.habits.window = None
    cli("resume")
    assert chat()["done"]


def test_text_that_compresses_well_is_counted_again_once_and_accepted(api):
    api.habits.count = lambda text: len(text.split()) * 2 // 3
    first, second = ask(MODEL, long_prompt(1000), long_prompt(1010))
    assert len(api.calls) == 3 and first.usage.prompt > 2 * second.usage.prompt * 0.95


def test_a_count_that_leaves_out_the_cache_is_no_alarm(api):
    api.habits.counts_cached = False
    replies = ask(MODEL, long_prompt(1000), long_prompt(1050))
    assert [reply.text for reply in replies] == [TEXT, TEXT] and api.calls[1].usage["input_tokens"] < 1500


@pytest.mark.parametrize("text", ["the and of " * 3000, "-" * 30000, " " * 30000, "数据库很慢" * 3000, "0" * 30000])
def test_an_honest_count_costs_no_second_call(api, text):
    ask(MODEL, replace(SHORT, shared=(text,)))
    assert len(api.calls) == 1


@pytest.mark.parametrize(
    "refuses, complaint, rejections",
    [
        (lambda body: "stream_options" in body, "Extra inputs are not permitted: stream_options", 1),
        (lambda body: body["max_tokens"] > 4096, "max_tokens is 8000, and must be at most 4,096", 1),
        (lambda body: body["max_tokens"] > 4096, "Unsupported max_tokens: reasoning models allow 4096", 1),
        (lambda body: body["max_tokens"] > 3000, "max_tokens is too large", 2),
        (lambda body: body["max_tokens"] > 2896, "The maximum context length is 4096, with 1200 in the messages and more in the completion", 2),
        (lambda body: "max_tokens" in body, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'", 1),
        (lambda body: body["reasoning_effort"] == "max", "reasoning_effort must be low, medium or high", 1),
        (lambda body: "reasoning_effort" in body, '"llama" does not support thinking', 2),
        (lambda body: body["messages"][0]["role"] == "system", "System role not supported", 1),
    ],
)  # fmt: skip
def test_a_rejected_setting_is_changed_and_remembered(api, refuses, complaint, rejections):
    api.habits.complaint = lambda body: refuses(body) and complaint
    prompt = replace(SHORT, effort="max")
    assert [reply.text for reply in ask(MODEL, prompt, prompt)] == [TEXT, TEXT]
    assert len(api.calls) == rejections + 2 and "Be brief." in api.calls[-1].prompt


def test_calls_that_are_rejected_together_all_adapt(api):
    api.habits.complaint = lambda body: body["max_tokens"] > 4096 and "max_tokens must be at most 4096"
    ask(MODEL, *[SHORT] * 6, at_once=True)
    assert [call.body["max_tokens"] for call in api.calls if call.whole] == [4096] * 6


@pytest.mark.parametrize("complaint", ["max_tokens is wrong", "max_tokens or max_completion_tokens: unsupported", "no"])
def test_adapting_is_bounded(api, complaint):
    api.habits.complaint = lambda body: complaint
    with pytest.raises(CallError, match=complaint) as caught:
        ask(MODEL)
    assert not caught.value.retry and len(api.calls) <= compatible.MOST_ADAPTATIONS + 1


@pytest.mark.slow
def test_a_long_wait_for_the_first_token_is_not_a_stall(api, monkeypatch):
    monkeypatch.setattr(base, "STALL_SECONDS", 1)
    api.habits.reading_seconds = 1.5
    assert ask(MODEL)[0].text == TEXT and base.FIRST_TOKEN_SECONDS > 180


@pytest.mark.slow
def test_a_queue_behind_a_working_server_is_not_a_stall(api, monkeypatch):
    monkeypatch.setattr(base, "FIRST_TOKEN_SECONDS", 1.5)
    api.habits.turnstile, api.script = threading.Lock(), lambda call: Say(TEXT, pause=0.06)
    assert [reply.text for reply in ask(MODEL, *[SHORT] * 5, at_once=True)] == [TEXT] * 5


def test_a_server_that_never_begins_is_a_stall(api, monkeypatch):
    monkeypatch.setattr(base, "FIRST_TOKEN_SECONDS", 0.2)
    api.script = lambda call: Say("", fault="stall")
    with pytest.raises(CallError, match="sent nothing") as caught:
        ask(MODEL)
    assert caught.value.retry


@pytest.mark.parametrize(
    "model, said, cause",
    [
        ("sonnet", Say("", "refusal", stop_details={"type": "refusal", "category": "cyber", "explanation": "No."}), "cyber: No"),
        ("sonnet", Say("", "refusal"), "no reason given"),
        (MODEL, Say(TEXT, "refusal"), "content_filter"),
        (MODEL, Say(TEXT, "content_filter: PROHIBITED_CONTENT"), "prohibited_content"),
    ],
)  # fmt: skip
def test_a_refusal_names_its_cause_and_what_to_try(api, model, said, cause):
    api.script = lambda call: said
    [reply] = ask(model)
    assert reply.stop_reason == "refusal" and cause in reply.error and "--model" in reply.error


def test_a_refusal_in_its_own_field_is_quoted(api):
    api.habits.reshape = with_content(lambda text: {"refusal": text})
    [reply] = ask(MODEL)
    assert (reply.stop_reason, reply.text) == ("refusal", "") and TEXT[:-1] in reply.error


@pytest.mark.parametrize("finish, stop_reason", [("STOP", "end_turn"), ("model_length", "max_tokens"), ("odd", "odd")])
def test_only_a_known_ending_is_a_whole_reply(api, finish, stop_reason):
    api.script = lambda call: Say(TEXT, finish)
    assert ask(MODEL)[0].stop_reason == stop_reason


@pytest.mark.parametrize(
    "model, said, message, retry, billed",
    [
        (MODEL, Say(TEXT, "insufficient_system_resource"), "insufficient_system_resource", True, True),
        (MODEL, Say(TEXT, "aborted"), "aborted", True, True),
        (MODEL, Say(TEXT, fault="error", message="Upstream fell over"), "Upstream fell over", True, True),
        (MODEL, Say(TEXT, fault="error", code=402), "add credit", False, True),
        ("sonnet", Say(TEXT, fault="error", code=402), "add credit", False, True),
        (MODEL, Say(fault=402, message="Insufficient Balance"), "add credit", False, False),
        (MODEL, Say(fault=400, message="API key not valid."), "check OPENAI_API_KEY", False, False),
        (MODEL, Say(fault=400, message="The request exceeds the context size"), "larger window", False, False),
        (MODEL, Say(fault=404, message="model not found, try pulling it"), "try pulling it", False, False),
        (MODEL, Say(fault=404, message="Not Found"), "check the provider's address", False, False),
    ],
)
def test_a_failure_is_named(api, model, said, message, retry, billed):
    api.script = lambda call: said
    with pytest.raises(CallError, match=message) as caught:
        ask(model)
    assert (caught.value.retry, caught.value.billed, len(api.calls)) == (retry, billed, 1)
