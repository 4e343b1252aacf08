"""Wall time of the embedded model under different server settings, on the same prompts and reply lengths."""

import asyncio
import time

from chatroom.backends.base import Listener
from chatroom.backends.embedded import Embedded
from chatroom.engine import prompts
from chatroom.engine.context import Context, ContextFile
from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.intake.preparing import prepare
from chatroom.intake.request import Request
from chatroom.reading import read
from chatroom.store import Store
from support.scripted import FILLER, vote

REPLY_TOKENS = 120
SETTINGS = {
    "baseline: 3 slots in parallel": {"slots": 3},
    "1 slot, no prefix reuse": {"reuse": False},
    "1 slot, prefix reuse, 1 thread": {"threads": 1},
    "1 slot, prefix reuse (the default)": {},
}


class FixedLength(Embedded):
    reuse = True

    def request(self, model, prompt, max_tokens):
        body = self.dialect.request(model, prompt, REPLY_TOKENS)
        return body | {"ignore_eos": True, "cache_prompt": self.reuse}


async def seconds(reuse=True, **server):
    request = Request("Postgres or Kafka?", rounds=2, model="local", domain="software", options=["Postgres", "Kafka"])
    debate = prepare(request, Store(), context=Context([ContextFile("notes.md", "\n".join([FILLER] * 30))]))
    source = FixedLength(debate.config.models[0], **server)
    source.reuse, began = reuse, time.monotonic()
    while (state := replay(debate)).due[0].kind == "turn":
        calls = [source.reply(task.model, prompts.build(state, task), 0, Listener()) for task in state.due]
        await asyncio.gather(*calls)
        for task in state.due:
            debate.replies[task.key] = reply = Reply(task.key, vote("A", 5, FILLER * 7))
            reply.reading = read(reply, task)
    await source.close()
    return time.monotonic() - began


def run():
    for name, settings in SETTINGS.items():
        yield f"{name:<40} {asyncio.run(seconds(**settings)):5.0f} s", True
