"""Named providers, the user's configuration file, and what the registry says of each back end."""

import os
import socket
import subprocess
import sys
from dataclasses import replace

import msgspec
import pytest

from chatroom import backends, settings
from chatroom.backends.base import AccountError
from chatroom.engine.models import Model, Price
from chatroom.errors import BadInput
from conftest import SETTLED, chat, folder, put
from support import fake_openai
from support.asking import ask, long_prompt
from support.configuration import PROVIDERS, configure, on_loopback
from support.fake_api import FakeApi, Say
from support.scripted import Script, vote


@pytest.fixture
def keys(api, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    keys = on_loopback(api)
    for variable, key in keys.items():
        monkeypatch.setenv(variable, key)
    return keys


def test_nine_providers_at_one_table_each_get_only_their_own_key(api, cli, keys, monkeypatch):
    for variable in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(variable, "key-of-openai-only")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: key-of-openai-only")
    api.script = Script("A9 " * 9)
    cli("Which?", *SETTLED, "--agents", 9, "--rounds", 1, "--model", ",".join(f"{name}:x" for name in PROVIDERS))
    assert chat()["outcome"] == "consensus" and {call.path.split("/")[1] for call in api.calls} == set(PROVIDERS)
    for call in api.calls:
        provider, sent = call.path.split("/")[1], fake_openai.as_sent(call)
        own = keys.get(PROVIDERS[provider])
        assert call.headers.get("authorization") == (own and f"Bearer {own}")
        assert ("openai-organization" in call.headers) == (provider == "openai")
        assert not [key for key in (*keys.values(), "anthropic-test-key") if key in sent and key != own]
    assert not [path for path in folder().rglob("*.*") if "key-of-" in path.read_text()]


@pytest.mark.parametrize(
    "model",
    [*(f"{name}:x" for name in PROVIDERS), "openrouter:anthropic/claude-sonnet-5.6", "openai:gpt-5.6"],
)
def test_each_providers_cache_and_thinking_are_counted(api, keys, model):
    api.script = lambda call: Say("Postgres will do.", output_tokens=900)
    first = long_prompt(100)
    next_round = replace(first, shared=(*first.shared, "Round one."), cached_blocks=2)
    replies = ask(model, first, replace(first, own="Another seat's turn."), next_round)
    for reply, call in zip(replies, api.calls, strict=True):
        assert reply.text == "Postgres will do." and reply.usage.output == 900
        assert msgspec.structs.astuple(reply.usage)[:4] == tuple(call.usage.values())
        assert reply.cost_usd == (fake_openai.OPENROUTER_USD if model.startswith("openrouter") else None)
    assert [reply.usage.cache_read > 1900 for reply in replies] == [False, True, True]


def test_cache_marks_are_dropped_for_a_server_that_rejects_them(api, keys):
    api.habits.complaint = lambda body: "prompt_cache_options" in body and "Unknown parameter: prompt_cache_options"
    ask("openai:gpt-5.6", long_prompt(100))
    assert [("prompt_cache" in fake_openai.as_sent(call)) for call in api.calls] == [True, False]


def test_a_reported_cost_is_the_one_that_counts(api, cli, keys):
    cli("Which?", *SETTLED, "--rounds", 1, "--model", "openrouter:anthropic/claude-sonnet-5.6")
    assert chat()["cost_usd"] == pytest.approx(len(api.calls) * fake_openai.OPENROUTER_USD)


def test_a_missing_key_is_named_before_anything_is_written(cli):
    assert "needs GEMINI_API_KEY" in cli("Which?", "--model", "gemini:gemini-2.5-pro", status=2).err
    assert not os.listdir()


def test_a_provider_of_the_users_own(api, cli, monkeypatch):
    configure(providers={"work": {"url": f"{api.url}/v1", "key_env": "WORK_KEY", "price": [1, 4]}})
    monkeypatch.setenv("WORK_KEY", "the-work-key")
    cli("Which?", *SETTLED, "--rounds", 1, "--model", "work:qwen3")
    assert {call.headers["authorization"] for call in api.calls} == {"Bearer the-work-key"}
    tokens = sum(sum(call.usage.values()) + 3 * call.usage["output_tokens"] for call in api.calls)
    assert chat()["cost_usd"] == pytest.approx(tokens / 1e6, abs=1e-6)


def test_a_debate_goes_back_to_its_address_but_the_key_does_not_follow(api, cli, monkeypatch):
    api.script = Script(r1_B=[Say(fault=402), vote("A", 9)])
    cli("Which?", *SETTLED, "--model", "openai:llama", status=None)
    assert not chat()["done"]
    with FakeApi(Script()) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{other.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "the-other-servers-key")
        cli("resume")
    assert chat()["done"] and not other.calls and not any("authorization" in call.headers for call in api.calls)


def test_a_stored_address_gets_no_key_and_the_refusal_says_why(api, keys):
    api.script = lambda call: Say(fault=401)
    with pytest.raises(AccountError, match="no key was sent, because this debate was held at"):
        ask(Model("gemini:x", "gemini", "x", url=f"{api.url}/elsewhere/v1"))
    assert "key-of" not in fake_openai.as_sent(api.calls[0])


def test_a_stored_address_off_this_machine_is_not_contacted(keys):
    model = Model("gemini:x", "gemini", "x", url="https://elsewhere.invalid/v1")
    with pytest.raises(BadInput, match="Nothing was sent"):
        backends.connect(model)


def test_a_secret_in_an_address_is_used_but_not_stored(api, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:secret@127.0.0.1:{api.server_port}/v1?code=secret")
    [model] = backends.resolve("openai:x")
    ask(model)
    assert model.url == f"{api.url}/v1" and api.calls[0].path == "/v1/chat/completions?code=secret"


@pytest.mark.parametrize("source, model_id", [("openai", "llama"), ("anthropic", "claude-sonnet-5-6")])
def test_a_model_stored_by_an_earlier_version_connects(api, source, model_id):
    stored = {"name": "old", "source": source, "id": model_id, "window": None, "prices": [], "weak": False}
    assert ask(msgspec.convert(stored, Model))[0].text == "."


def test_what_a_name_says_of_its_model():
    sonnet, gemini, ollama, codex = backends.resolve("sonnet, gemini:gemini-2.5-pro, ollama:llama3:8b, codex")
    assert (sonnet.vendor, sonnet.bytes_per_token, sonnet.thinks, sonnet.takes_batches) == (
        "Anthropic",
        2.5,
        True,
        True,
    )
    assert (gemini.vendor, gemini.thinks, gemini.takes_batches) == ("Google", True, False) and gemini.prices[0].input
    assert (ollama.vendor, ollama.id, ollama.prices) == ("Meta", "llama3:8b", (Price(0, 0, 0, 0, 0),))
    assert (codex.vendor, codex.on_plan) == ("OpenAI", True)


def test_in_a_host_only_bare_names_go_to_subagents():
    models = backends.resolve("claude-opus-5-6,inherit,codex,claude-code,gemini:x", hosted=True)
    assert [model.name for model in models if model.hosted] == ["opus", "inherit"]
    assert [model.backend for model in models] == ["host", "host", "codex", "claude-code", "gemini"]


@pytest.mark.parametrize("name, hint", [("gemni:x", "gemini"), ("gemini", "gemini:NAME"), ("sonnet,", "Unknown model")])
def test_a_wrong_name_gets_the_choices(name, hint):
    with pytest.raises(BadInput, match=hint):
        backends.resolve(name)


def test_the_survey_says_what_is_ready_and_contacts_nothing(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *details: pytest.fail("an address was contacted"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("GROQ_API_KEY", "a-key")
    configure(providers={"work": {"key_env": "WORK_KEY"}})
    found = {each.name: each for each in backends.survey()}
    assert {name for name in found if found[name].ready} == {"groq:NAME", "ollama:NAME", "lmstudio:NAME", "local"}
    assert found["xai:NAME"].needs == "XAI_API_KEY" and found["sonnet, opus, haiku"].needs == "ANTHROPIC_API_KEY"
    assert "not installed" in found["codex"].needs and "providers.work.url" in found["work"].needs


def test_the_registry_loads_no_sdk_by_itself():
    code = "import sys, chatroom.backends; print({'anthropic', 'httpx2', 'genai_prices'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_new_back_end_is_one_file_and_one_line(cli, monkeypatch):
    monkeypatch.setitem(backends.BACKENDS, "parrot", "support.parrot")
    cli("Which?", *SETTLED, "--rounds", 1, "--model", "parrot")
    assert chat()["outcome"] == "consensus"


def test_settings_are_optional():
    assert settings.load() == settings.Settings()
    configure().write_text("# nothing yet\n")
    assert settings.load() == settings.Settings()
    configure(model="haiku,codex", budget=2, agents=4, rounds=5)
    assert settings.load() == settings.Settings("haiku,codex", 2, 4, 5)


@pytest.mark.parametrize(
    "text, hint",
    [
        (b"modle: haiku", "unknown field `modle`"),
        (b"budget: 0", "budget"),
        (b"budget: .nan", "budget"),
        (b"agents: many", "agents"),
        (b"- haiku", "Expected `object`"),
        (b"model: haiku\nrounds: secret: 1", "line 2"),
        (b"model: \xff", "not valid YAML"),
        (b"providers: {work: {key: secret}}", "unknown field `key`"),
        (b"providers: {work: {key_env: sk-secret}}", "key_env"),
        (b"providers: {work: {price: [1]}}", "price"),
        (b"providers: {codex: {url: 'http://127.0.0.1'}}", "the name codex is taken"),
    ],
)
def test_a_mistake_in_the_settings_is_named_and_no_value_is_shown(cli, text, hint):
    configure().write_bytes(text)
    message = cli("Which?", "--model", "ollama:x", "--dry-run", status=2).err
    assert hint in message and "config.yaml" in message and "secret" not in message


def test_no_file_in_a_project_is_read_as_settings(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    for name in ("config.yaml", "agent-chatrooms/config.yaml"):
        put(name, "budget: 99")
    assert settings.load().budget is None
