"""What the Messages API would bill, and how long it would take. Independent of the product's own arithmetic."""

import hashlib
import json
import math
import threading

# USD per million tokens: input, output, cache write, cache read.
PRICES = {"sonnet": (2, 10, 2.5, 0.1), "opus": (4, 20, 5, 0.2), "haiku": (0.1, 0.5, 0.125, 0.01)}
PIECES = 8  # in which a reply is streamed
SMALLEST_ENTRY = 512
MOST_BREAKPOINTS = 4
LOOKBACK = 20
CACHE_SECONDS = 300
TOKENS_PER_SECOND = 70


def tokens(text):
    return math.ceil(len(text) / 3)


def pieces(text):
    """The text as it streams."""
    size = len(text) // PIECES + 1
    return [text[start : start + size] for start in range(0, len(text), size)]


def blocks(body):
    """The text of each block of a request, in cache order, and whether it is a breakpoint."""

    def listed(content):
        return [{"type": "text", "text": content}] if isinstance(content, str) else content

    found = [*(body.get("tools") or []), *listed(body.get("system", []))]
    for message in body.get("messages") or body["input"]:
        found += listed(message.get("content") or [message])
    result = []
    for block in found:
        bare = {key: value for key, value in block.items() if key not in ("cache_control", "prompt_cache_breakpoint")}
        is_text = bare.get("type") in ("text", "input_text", "output_text")
        result.append((bare["text"] if is_text else json.dumps(bare), bare != block))
    return result


def usage(plain, output, written, read):
    return {
        "input_tokens": plain,
        "output_tokens": output,
        "cache_creation_input_tokens": written,
        "cache_read_input_tokens": read,
    }


def dollars(model, usage):
    family = next(name for name in PRICES if name in model)
    counts = [
        usage[name]
        for name in ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    ]
    long_haiku = family == "haiku" and sum(counts) - counts[1] > 100_000
    searches = usage.get("server_tool_use", {}).get("web_search_requests", 0)
    return (
        sum(map(math.prod, zip(counts, PRICES[family], strict=True))) / 1e6 * (5 if long_haiku else 1) + searches * 0.01
    )


def seconds_to_first_token(usage):
    return 0.8 + (usage["input_tokens"] + usage["cache_creation_input_tokens"]) / 20_000


class Cache:
    def __init__(self):
        self.expiry = {}
        self.lock = threading.Lock()

    def admit(self, body, now):
        """The request's input usage, and a function to call at its first token, when its writes become readable."""
        digest = hashlib.sha256(json.dumps([body["model"], body.get("output_config"), body.get("thinking")]).encode())
        prefixes, total, marks = [], 0, []
        for index, (text, marked) in enumerate(blocks(body)):
            digest.update(text.encode(errors="replace") + b"\0")
            total += tokens(text)
            prefixes.append((digest.digest(), total))
            marks += [index] if marked and total >= SMALLEST_ENTRY else []
        assert len(marks) <= MOST_BREAKPOINTS
        with self.lock:
            nearby = {index for mark in marks for index in range(max(mark - LOOKBACK + 1, 0), mark + 1)}
            hit = max((index for index in nearby if self.expiry.get(prefixes[index][0], -1) > now), default=None)
            if hit is not None:
                self.expiry[prefixes[hit][0]] = now + CACHE_SECONDS
        read = 0 if hit is None else prefixes[hit][1]
        cached = prefixes[marks[-1]][1] if marks else 0

        def publish():
            with self.lock:
                self.expiry |= {prefixes[mark][0]: now + CACHE_SECONDS for mark in marks}

        usage = {
            "input_tokens": total - cached,
            "cache_creation_input_tokens": cached - read,
            "cache_read_input_tokens": read,
        }
        return usage, publish
