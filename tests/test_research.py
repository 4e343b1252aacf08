import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from chatroom.lookups import researcher, services
from conftest import OPPONENTS, SETTLED, folder, put, report, section
from support.documents import epub, pdf
from support.fake_api import Say
from support.scripted import Script, vote

ARGUE = ("argue", "Which queue?", *OPPONENTS, "--rounds", 2)
FEED = '<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title>{}</feed>'
ENTRY = "<entry><id>{}</id><title>Queue\n  theory</title><summary>{}</summary></entry>"
SHAPES = {
    "arxiv": lambda text: FEED.format(ENTRY.format("http://arxiv.org/abs/2401.00001v1", text) * 5),
    "github": lambda text: {
        "total_count": 900,
        "items": [
            {"full_name": "a/q", "html_url": "https://github.com/a/q", "description": text, "stargazers_count": 3}
        ],
    },
    "brave": lambda text: {
        "web": {
            "results": [
                {"title": "Q &amp; A", "url": "https://example.org/b", "description": f"<strong>{text}</strong>"}
            ]
        }
    },
    "perplexity": lambda text: {
        "id": "1",
        "results": [{"title": "P", "url": "https://example.org/p", "snippet": text}],
    },
    "youtube": lambda text: {
        "nextPageToken": "n",
        "items": [{"id": {"videoId": "v1"}, "snippet": {"title": "Talk", "description": text}}],
    },
}
EMPTY = {
    "arxiv": FEED.format(""),
    "github": {"items": []},
    "brave": {"type": "search"},
    "perplexity": {"results": []},
    "youtube": {"items": []},
}


@pytest.fixture
def outside(monkeypatch):
    """Every outside service on one loopback server. A result repeats its query, with "found" before it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            fields = {key: value[0] for key, value in parse_qs(url.query).items()}
            fields |= json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            name, query = url.path[1:], next(fields[key] for key in ("q", "query", "search_query") if key in fields)
            server.seen.append((name, self.command, self.path, dict(self.headers)))
            answer = server.answers.get(name)
            if isinstance(answer, list):
                answer = answer.pop() if answer else None
            status, body = answer or (200, SHAPES[name](f"found {query}"))
            if status is None:
                self.rfile.read(1)  # until the client gives up
                return
            self.send_response(status)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_POST = do_GET

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.answers = [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name, service in services.SERVICES.items():
            monkeypatch.setenv(f"CHATROOM_{name.upper()}_URL", f"http://127.0.0.1:{server.server_port}/{name}")
            monkeypatch.setenv(service.key or "UNUSED", f"key-of-{name}")
            monkeypatch.setitem(
                services.SERVICES, name, replace(service, seconds_between=service.seconds_between / 100)
            )
        monkeypatch.setattr(researcher, "THROTTLED_WAITS", (0.01, 0.01))
        yield server
        server.shutdown()


def embry_plans(*lookups):
    return lambda call: (
        "LOOKUPS:\n" + "".join(f"- {each}\n" for each in lookups)
        if (call.seat, call.round) == ("A", 1)
        else "LOOKUPS: none"
    )


def test_every_service_is_asked_once_and_only_what_was_retrieved_is_a_source(api, cli, outside):
    api.script = Script(
        plan=embry_plans("dogpile: backlog"), r1_A=vote("A", 7, "ARGUMENTS:\n- See [S1, S4, S5, S6, S7] and [S8]")
    )
    cli(*ARGUE, "--research", ",".join(SHAPES))
    assert sorted(name for name, *_ in outside.seen) == sorted(SHAPES)
    for name, method, path, headers in outside.seen:
        assert (
            "key-of" not in path
            and (f"key-of-{name}" in str(headers)) == (name != "arxiv")
            and (method == "POST") == (name == "perplexity")
        )
    for address in (
        "arxiv · Queue theory · http://arxiv.org/abs/2401.00001v1",
        "github.com/a/q",
        "Q & A",
        "example.org/p",
        "watch?v=v1",
    ):
        assert address in section("Sources")
    assert "S8" not in section("Sources") and "S8 was not retrieved" in section("Notes")


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.slow
def test_empty_failed_and_slow_sources_are_noted_and_the_debate_goes_on(api, cli, outside, monkeypatch, name):
    api.script = Script(plan=embry_plans("dogpile: backlog"))
    for answer, note in [
        ((200, EMPTY[name]), ""),
        ((429, "Rate exceeded."), "HTTP 429"),
        ((200, "<oops"), "unreadable"),
        ((None, ""), "timed out"),
    ]:
        monkeypatch.setattr(services, "TIMEOUT_SECONDS", 20 if answer[0] else 0.3)
        outside.answers[name] = answer
        cli(*ARGUE, "--research", name)
        assert note in report() and ("look-up by Embry failed" in report()) == bool(note)


def test_an_arxiv_error_entry_is_not_a_paper(api, cli, outside):
    outside.answers["arxiv"] = (200, FEED.format(ENTRY.format("http://arxiv.org/api/errors#bad", "malformed query")))
    api.script = Script(plan=embry_plans("dogpile: backlog"))
    cli(*ARGUE, "--research", "arxiv")
    assert "malformed query" in section("Notes")


def test_nothing_goes_out_without_the_option_and_three_look_ups_is_the_most(api, cli, outside):
    api.script = Script(plan=embry_plans("ask Vesper: Not my colleague?", *(f"dogpile: topic {n}" for n in range(5))))
    cli(*ARGUE)
    assert not outside.seen and not api.named("ask") and not any("tools" in call.body for call in api.calls)
    cli(*ARGUE, "--research", "github")
    assert len(outside.seen) == 3


def test_research_stays_private_through_ask_and_memory(api, cli, outside):
    def plan(call):
        return (
            "LOOKUPS:\n- ask Embry: What did you find?\n- memory: queue found"
            if call.seat == "B"
            else "LOOKUPS:\n- dogpile: marker77\n- ask Horus: Why?"
        )

    api.script = Script(plan=plan, r2_B=vote("B", 5, "STRONGEST POINT: [r1.A]\nARGUMENTS:\n- I cite [S1]"))
    for _ in range(2):
        cli(*ARGUE, "--research", "github")
    saw = {(call.kind, call.seat) for call in api.calls if "marker77" in call.prompt}
    assert saw == {("turn", "A"), ("plan", "A")} and "S1 was not retrieved" in section("Notes")
    assert (
        "only from your published turns" in api.named("ask")[0].task
        and "opinion, not evidence" in api.named("r1.B")[0].task
    )
    recalled = api.named("r1.B")[1].task
    assert "Measure the write rate" in recalled and "Point 1 of seat A" not in recalled
    api.script = Script(plan=embry_plans("memory: queue load"))
    cli(*ARGUE)
    assert "Point 1 of seat A" in api.named("r1.A")[-1].task


def test_resume_repeats_no_look_up(api, cli, outside):
    api.script = Script(plan=embry_plans("dogpile: backlog", "ask Marta: Why?"), r1_A=[Say(fault=400)])
    cli(*ARGUE, "--research", "github", status=3)
    cli("resume")
    assert len(outside.seen) == len(api.named("ask")) == 1 and len({call.prompt for call in api.named("r1.A")}) == 1
    assert len([*folder().glob("embry/research/*"), *folder().glob("embry/colleague_consults/*")]) == 2


def test_web_search_continues_a_paused_turn_and_keeps_only_cited_passages(api, cli):
    page = {"url": "https://example.org/w", "title": "Study"}
    use = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "backlog"}}
    result = {
        "type": "web_search_tool_result",
        "tool_use_id": "srvtoolu_1",
        "content": [{"type": "web_search_result", "encrypted_content": "e", **page}],
    }
    cited = {
        "type": "text",
        "text": "My own gloss.",
        "citations": [
            {"type": "web_search_result_location", "cited_text": "Backlogs grow.", "encrypted_index": "i", **page}
        ],
    }
    failed = result | {"content": {"type": "web_search_tool_result_error", "error_code": "too_many_requests"}}
    api.script = Script(
        plan=embry_plans("dogpile: backlog"),
        web=[Say(content=[use], stop_reason="pause_turn"), Say(content=[result, cited]), Say(content=[use, failed])],
    )
    assert cli(*ARGUE, "--research", "web", "--json").json["cost_usd"] == pytest.approx(api.usd, abs=1e-6)
    assert api.named("web")[1].body["messages"][-1] == {"role": "assistant", "content": [use]}
    assert "Backlogs grow." in api.named("r1.A")[0].task and "gloss" not in api.named("r1.A")[0].prompt
    assert {call.kind for call in api.calls if "tools" in call.body} == {"web"}
    cli(*ARGUE, "--research", "web")
    assert "too_many_requests" in section("Notes")


TEXTS = {
    "a.md": ("Preface.\n\n## Backpressure\n\nCafé queues overflow.\n", "Backpressure"),
    "a.txt": ("Chapter 2\n\nCafé queues overflow.\n", "Chapter 2"),
    "a.vtt": (
        "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\nHello.\n\n00:12:05.000 --> 00:12:09.000\n<v Ann>Café queues overflow.\n",
        "00:12:05",
    ),
    "a.srt": ("1 \n00:12:05,000 --> 00:12:09,000\nCafé queues\noverflow.\n", "00:12:05"),
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    "encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
def test_library_texts_however_they_were_saved(cli, name, encoding, newline):
    text, place = TEXTS[name]
    cli("library", "add", put(name, text.replace("\n", newline).encode(encoding)))
    (hit,) = cli("library", "search", "overflowing queue", "--json").json
    assert hit["address"] == place and hit["text"].endswith("Café queues overflow.")


def test_the_library_serves_debates_and_its_index_can_be_rebuilt(api, cli):
    books = [put("a.pdf", pdf("Intro", "Brokers need care")), put("b.epub", epub("Logs", "消息队列需要维护。R&amp;D"))]
    cli("library", "add", *books, books[0])
    assert len(cli("library", "list", "--json").json) == 2
    assert "damaged" in cli("library", "add", put("c.md", "Fine."), put("d.epub", "no zip"), status=2).err
    Path("active/index/search.sqlite").write_text("ruined")
    api.script = Script(
        plan=embry_plans('library: broker" OR (*', "library: 队列怎么维护"), r1_A=vote("A", 7, "See [S1] [S2].")
    )
    cli(*ARGUE)
    assert "a.pdf · page 2" in section("Sources") and "b.epub · Logs" in section("Sources")
    cli("library", "remove", "a.pdf")
    assert cli("library", "search", "brokers", "--json").json == [] and "b.epub" in cli("library", "list").out


def test_list_searches_past_debates(api, cli):
    for question in ("Which cache?", "我们需要消息队列吗？"):
        cli(question, *SETTLED, "--rounds", 1)
    assert [[each["question"] for each in cli("list", words, "--json").json] for words in ("caches", "队列")] == [
        ["Which cache?"],
        ["我们需要消息队列吗？"],
    ]


def test_a_throttled_search_is_tried_again(api, cli, outside):
    outside.answers["arxiv"] = [(429, "Rate exceeded.")]
    api.script = Script(plan=embry_plans("dogpile: backlog"))
    cli(*ARGUE, "--research", "arxiv")
    assert len(outside.seen) == 2 and "Queue theory" in api.named("r1.A")[0].task
