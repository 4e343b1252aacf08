"""Addresses, keys and proxies as people really set them."""

import os
import select
import socket
import socketserver
import threading

import pytest

from chatroom.backends.base import AccountError
from chatroom.errors import BadInput
from support.asking import SHORT, ask
from support.fake_api import Say

KEYS = pytest.mark.parametrize("model, variable", [("sonnet", "ANTHROPIC_API_KEY"), ("openai:x", "OPENAI_API_KEY")])


@pytest.fixture(autouse=True)
def no_proxies(api, monkeypatch):
    api.script = lambda call: "Yes."
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def socks(api):
    """A SOCKS5 proxy that takes every connection to the fake, and keeps the names that it was asked for."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            client.recv(16)
            client.sendall(b"\5\0")
            proxy.hosts.append(client.recv(300)[5:-2].decode())
            client.sendall(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(("127.0.0.1", api.server_port)) as server:
                while True:
                    source = select.select([client, server], [], [])[0][0]
                    if not (data := source.recv(65536)):
                        return
                    (server if source is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.hosts, proxy.daemon_threads = [], True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.mark.parametrize(
    "form", ["http://{}", "http://{}/", "{}/v1", " http://{}/v1/\n", "http://{}/v1/chat/completions"]
)
def test_an_address_works_in_its_usual_forms(api, monkeypatch, form):
    monkeypatch.setenv("OPENAI_BASE_URL", form.format(f"127.0.0.1:{api.server_port}"))
    assert [reply.text for reply in ask("openai:x", SHORT, SHORT, SHORT, at_once=True)] == ["Yes."] * 3
    assert {call.path for call in api.calls} == {"/v1/chat/completions"}


@pytest.mark.parametrize("address", ["models", "ftp://127.0.0.1", "http://127.0.0.1:port", "http://[::1", "http://"])
def test_a_bad_address_names_its_setting(monkeypatch, address):
    monkeypatch.setenv("OPENAI_BASE_URL", address)
    with pytest.raises(BadInput, match="Set OPENAI_BASE_URL to an address"):
        ask("openai:x")


def test_a_local_server_that_is_not_running_is_said_at_once(monkeypatch, closed_port):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{closed_port}/v1")
    with pytest.raises(AccountError, match=f"nothing answers at http://127.0.0.1:{closed_port}; start the server"):
        ask("openai:x")


@KEYS
@pytest.mark.parametrize("pasted", ["the-test-key\n", " the-test-key\r\n", "“the-test-key”", "the-test-key\u200b"])
def test_a_pasted_key_is_trimmed(api, monkeypatch, model, variable, pasted):
    monkeypatch.setenv(variable, pasted)
    ask(model)
    assert api.calls[0].headers["authorization"] == "Bearer the-test-key"


@KEYS
@pytest.mark.parametrize("pasted", ["secret\nhalves", "secret’halves", "secret…halves"])
def test_a_broken_key_names_its_variable_and_is_not_shown(api, cli, monkeypatch, model, variable, pasted):
    monkeypatch.setenv(variable, pasted)
    message = cli("Which?", "--model", model, status=2).err
    assert variable in message and "secret" not in message and not api.calls and not os.listdir()


@KEYS
def test_a_key_that_the_server_quotes_is_hidden(api, monkeypatch, model, variable):
    monkeypatch.setenv(variable, "the-test-key")
    api.script = lambda call: Say(fault=401, message="the-test-key is wrong")
    with pytest.raises(AccountError, match=rf"\(\[key\] is wrong\); check {variable}"):
        ask(model)


@pytest.mark.parametrize("model", ["sonnet", "openai:x"])
def test_a_socks_proxy_carries_the_calls(monkeypatch, socks, model):
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{socks.server_address[1]}")
    monkeypatch.setenv("NO_PROXY", "::1,[::1]:80,fd00::/8,fe80::/10,10.0.0.0/8")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://models.invalid")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://models.invalid/v1")
    assert ask(model)[0].text == "Yes." and socks.hosts == ["models.invalid"]


@pytest.mark.parametrize("model", ["sonnet", "openai:x"])
def test_a_server_on_this_machine_is_reached_without_the_proxy(monkeypatch, closed_port, model):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{closed_port}")
    assert ask(model)[0].text == "Yes."


@pytest.mark.parametrize("model", ["sonnet", "openai:x"])
@pytest.mark.parametrize(
    "variable, value",
    [("ALL_PROXY", "socks4://me:secret@127.0.0.1:1"), ("https_proxy", "http://127.0.0.1:secret"), ("SSL_CERT_FILE", "gone")],
)  # fmt: skip
def test_an_unusable_setting_is_named_before_anything_is_written(cli, monkeypatch, model, variable, value):
    monkeypatch.setenv(variable, value)
    message = cli("Which?", "--model", model, status=2).err
    assert variable in message and "secret" not in message and not os.listdir()
