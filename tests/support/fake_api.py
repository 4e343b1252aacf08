"""A metered fake of the Messages and Message Batches APIs, on loopback. fake_openai.py adds the others."""

import base64
import json
import re
import struct
import sys
import threading
import time
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import fake_openai, meter

_ERROR_TYPES = {400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 404: "not_found_error"}


@dataclass
class Say:
    """A reply that is more than plain text. `fault` is an HTTP status, or "error", "cut", "drop" or "stall"."""

    text: str = ""
    stop_reason: str = "end_turn"
    content: list | None = None
    fault: int | str | None = None
    code: str | int | None = None
    message: str = "scripted"  # of the error
    headers: dict = field(default_factory=dict)  # of the error
    stop_details: dict | None = None
    retry_after: float | None = None
    output_tokens: int | None = None
    wait: threading.Event | threading.Barrier | None = None
    pause: float = 0  # real seconds between two events of the stream


@dataclass
class Call:
    body: dict
    headers: dict
    path: str
    began: float
    ended: float = 0
    first_words: float = 0
    usage: dict = field(default_factory=dict)
    usd: float = 0
    whole: bool = False

    @cached_property
    def prompt(self):
        return "\n".join(text for text, _ in meter.blocks(self.body))

    @cached_property
    def task(self):
        """The last task block."""
        return self.prompt[self.prompt.rfind("<task kind=") :]

    @cached_property
    def _header(self):
        found = re.match(r'<task kind="(\w+)" round="(\d+)"(?: seat="(\w)")?', self.task)
        return (found[1], int(found[2]), found[3]) if found else (None, 0, None)

    kind = property(lambda self: self._header[0])
    round = property(lambda self: self._header[1])
    seat = property(lambda self: self._header[2])
    name = property(lambda self: f"r{self.round}.{self.seat}" if self.kind == "turn" else self.kind)


class FakeApi(ThreadingHTTPServer):
    """`script` answers each Call with text or a Say. With a `speed`, replies take their metered time divided by it."""

    request_queue_size = 256

    def __init__(self, script, speed=None, port=0, listener=None):
        super().__init__(("127.0.0.1", port), _Handler, bind_and_activate=not listener)
        if listener:
            self.socket.close()
            self.socket, self.server_port = listener, listener.getsockname()[1]
        self.habits = fake_openai.Habits()
        self.script, self.speed = script, speed
        self.calls, self.batches = [], {}
        self.on_batch = lambda: None
        self.hold_batches = False
        self.cache = meter.Cache()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError | json.JSONDecodeError):  # tests kill clients mid-request
            super().handle_error(request, client_address)

    def now(self):
        return time.monotonic() * (self.speed or 1)

    def sleep_until(self, moment):
        if self.speed:
            time.sleep(max(moment - self.now(), 0) / self.speed)

    @property
    def usd(self):
        return sum(call.usd for call in self.calls)

    def named(self, name):
        return [call for call in self.calls if call.name == name]

    def answer(self, body, headers, path):
        call = Call(body, headers, path, self.now())
        self.calls.append(call)
        if "temperature" in body:
            return call, Say(fault=400)
        if complaint := self.habits.complaint(body):
            return call, Say(fault=400, message=complaint)
        said = self.script(call)
        return call, Say(said) if isinstance(said, str) else said

    def message(self, call, said):
        """The whole message, cut to `max_tokens`, and the function that publishes its cache writes."""
        usage, publish = self.cache.admit(call.body, call.began)
        content = said.content or [{"type": "text", "text": said.text}]
        size = sum(meter.tokens(block.get("text") or json.dumps(block.get("input", ""))) for block in content)
        wanted, limit = said.output_tokens or size, call.body.get("max_tokens", 10**6)
        call.usage = usage | {"output_tokens": min(wanted, limit)}
        if searches := sum(block["type"] == "server_tool_use" for block in content):
            call.usage["server_tool_use"] = {"web_search_requests": searches, "web_fetch_requests": 0}
        message = {"id": f"msg_{id(call)}", "type": "message", "role": "assistant", "model": call.body["model"]}
        stop_reason = "max_tokens" if wanted > limit else said.stop_reason
        return message | {"content": content, "stop_reason": stop_reason, "usage": call.usage}, publish


def _error(status, code=None, message="scripted"):
    details = {"details": {"error_code": code}} if code else {}
    kind = code if code == "usage_limit_reached" else _ERROR_TYPES.get(status, "overloaded_error")
    return {"type": "error", "error": {"type": kind, "message": message, **details}}


def _block_events(index, block):
    empty = {"text": {"text": "", "citations": None}, "tool_use": {"input": {}}}.get(block["type"], {})
    yield {"type": "content_block_start", "index": index, "content_block": block | empty}
    deltas = [{"type": "citations_delta", "citation": each} for each in block.get("citations", [])]
    if block["type"] == "text":
        deltas += [{"type": "text_delta", "text": text} for text in meter.pieces(block["text"])]
    elif block["type"] == "tool_use":
        deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
    yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop", "index": index}


def _aws_frame(event):
    fields = {":message-type": "event", ":event-type": "chunk", ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(k)]) + k.encode() + b"\7" + struct.pack(">H", len(v)) + v.encode() for k, v in fields.items()
    )
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *details):
        pass

    def send(self, status, document, headers=()):
        content = document if isinstance(document, bytes) else json.dumps(document).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **dict(headers),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def begin_stream(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def chunk(self, content):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))

    def event(self, event):
        if "invoke-with-response-stream" in self.path:
            return self.chunk(_aws_frame(event))
        name = f"event: {event['type']}\n" if "type" in event else ""
        return self.chunk(f"{name}data: {json.dumps(event)}\n\n".encode())

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/batches"):
            return self.create_batch(body)
        if "count_tokens" in self.path:
            return self.send(200, {"input_tokens": sum(meter.tokens(text) for text, _ in meter.blocks(body))})
        if "/chat/completions" in self.path and "/v1/" not in self.path or self.path.startswith("/chatgpt"):
            return self.send(404, b"404 page not found")
        body.setdefault("model", self.path)  # Bedrock and Vertex put it in the path
        call, said = self.server.answer(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        if isinstance(said.fault, int):
            waits = {"retry-after": said.retry_after} if said.retry_after is not None else {}
            return self.send(said.fault, _error(said.fault, said.code, said.message), waits | said.headers)
        if "/chat/completions" in self.path:
            return fake_openai.complete(self, call, said)
        if self.path.endswith("/responses"):
            return fake_openai.respond(self, call, said)
        return self.stream(call, said)

    def stream(self, call, said):
        server = self.server
        message, publish = server.message(call, said)
        call.usd = meter.dollars(message["model"], call.usage)
        first_token = call.began + meter.seconds_to_first_token(call.usage)
        server.sleep_until(first_token)
        publish()
        if call.body.get("stream") is False:
            return self.send(200, message)
        self.begin_stream()
        opening = message | {"content": [], "stop_reason": None, "usage": call.usage | {"output_tokens": 1}}
        self.event({"type": "message_start", "message": opening})
        thinking = [{"type": "thinking", "thinking": "CONFIDENCE: 1", "signature": "s"}] * (not said.content)
        visible = sum(meter.tokens(block.get("text", "")) for block in message["content"])
        written = max(call.usage["output_tokens"] - visible, 0)  # the thinking comes first
        for index, block in enumerate([*thinking, *message["content"]]):
            for event in _block_events(index, block):
                if text := event.get("delta", {}).get("text"):
                    written += len(text) / 3
                    server.sleep_until(first_token + written / meter.TOKENS_PER_SECOND)
                    call.first_words = call.first_words or server.now()
                self.event(event)
                time.sleep(said.pause)
        if said.wait:
            said.wait.wait(20)
        server.sleep_until(first_token + call.usage["output_tokens"] / meter.TOKENS_PER_SECOND)
        call.ended, call.whole = server.now(), not said.fault
        if said.fault == "error":
            self.event(_error(said.code or 529))
        elif not said.fault:
            ending = {"stop_reason": message["stop_reason"], "stop_details": said.stop_details}
            self.event({"type": "message_delta", "delta": ending, "usage": call.usage})
            self.event({"type": "message_stop"})
        return self.end_stream(said)

    def end_stream(self, said):
        if said.fault == "stall":
            self.rfile.read(1)  # until the client gives up
        if said.fault in ("stall", "drop"):
            self.close_connection = True
        else:
            self.chunk(b"")

    def create_batch(self, body):
        lines = []
        for request in body["requests"]:
            assert re.fullmatch(r"[\w-]{1,64}", request["custom_id"])
            call, said = self.server.answer(request["params"], {}, self.path)
            if said.fault:
                result = (
                    {"type": "expired"} if said.fault == "cut" else {"type": "errored", "error": _error(said.fault)}
                )
            else:
                # Nothing is published to the cache: the calls of a batch run in any order.
                result = {"type": "succeeded", "message": self.server.message(call, said)[0]}
                call.usd, call.whole = meter.dollars(call.body["model"], call.usage) / 2, True
            lines.append(json.dumps({"custom_id": request["custom_id"], "result": result}).encode())
        batch_id = f"msgbatch_{len(self.server.batches)}"
        self.server.batches[batch_id] = (datetime.now(UTC).isoformat(), lines[::-1])
        self.server.on_batch()
        self.send(200, self.batch(batch_id))

    def batch(self, batch_id):
        created, lines = self.server.batches[batch_id]
        return {
            "id": batch_id,
            "type": "message_batch",
            "created_at": created,
            "processing_status": "in_progress" if self.server.hold_batches else "ended",
            "request_counts": {"processing": 0, "succeeded": len(lines), "errored": 0, "canceled": 0, "expired": 0},
            "results_url": f"{self.server.url}/v1/messages/batches/{batch_id}/results",
        }

    def do_GET(self):
        found = re.match(r"/v1/messages/batches(?:/(\w+))?(/results)?", self.path)
        if self.path.endswith("/responses"):
            self.send(426, _error(426))  # Codex then falls back from a WebSocket to HTTP
        elif not found:
            self.send(404, _error(404))
        elif found[2]:
            self.send(200, b"\n".join(self.server.batches[found[1]][1]) + b"\n")
        elif found[1]:
            self.send(200, self.batch(found[1]))
        else:
            self.send(200, {"data": [self.batch(each) for each in reversed(self.server.batches)], "has_more": False})
