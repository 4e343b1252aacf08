"""Notices a server that cuts the prompt to its own window and answers as if it had read all of it.

A low count of prompt tokens is only a suspicion: the text may compress well, or the server may leave out what it had
cached. So the prompt is counted again behind a random line. That defeats the cache, and an honest count must grow.
"""

import re
import secrets
from dataclasses import replace

from chatroom.engine.prompts import Prompt

SMALLEST_WINDOW = 500  # a count below this is a placeholder, not a window
PADDING_WORDS = 40
_TOKEN_OR_MORE = re.compile(r"[A-Za-z]+|\d{1,3}|[^\W\x00-\x7f]{1,3}|[!-/:-@\[-`{-~]+(?=\s)")


def fewest_tokens(prompt: Prompt) -> int:
    """About the least that a tokenizer makes of the prompt."""
    return len(_TOKEN_OR_MORE.findall(prompt.system)) + len(_TOKEN_OR_MORE.findall(prompt.message))


def is_suspicious(counted: int, fewest: int) -> bool:
    if counted < SMALLEST_WINDOW:
        return False
    usual_window = 1 << (counted - 3).bit_length()
    return counted < 0.85 * fewest or abs(counted - usual_window) <= 2


def padded(prompt: Prompt) -> Prompt:
    padding = " ".join(secrets.token_hex(2) for _ in range(PADDING_WORDS))
    return replace(prompt, system=f"{padding}\n{prompt.system}", cached_blocks=0)


def was_cut(counted: int, counted_with_padding: int, fewest: int) -> bool:
    did_not_grow = counted_with_padding < counted + PADDING_WORDS // 2
    return did_not_grow or counted_with_padding < 0.4 * fewest  # some servers cut by varying amounts
