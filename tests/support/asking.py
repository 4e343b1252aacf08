"""Calls a back end directly, without the runner's retries."""

import asyncio

from chatroom import backends
from chatroom.backends.base import Listener
from chatroom.engine.prompts import Prompt

SHORT = Prompt("Be brief.", ("The question.",), "Your turn.", 0)


def long_prompt(lines, own="Your turn."):
    """About 9 words and 20 of the fake's tokens a line."""
    notes = "".join(f"Service {number:06} writes its events to the shared queue hourly\n" for number in range(lines))
    return Prompt("Be brief.", (notes,), own, 1)


def ask(model, *prompts, max_tokens=8000, listener=None, at_once=False):
    """The replies to the prompts, over one connection. `model` is a Model or a name."""
    if isinstance(model, str):
        [model] = backends.resolve(model)

    async def ask_all():
        backends.check([model])
        connection = backends.connect(model)

        def reply_to(prompt):
            return connection.reply(model, prompt, max_tokens, listener or Listener())

        try:
            if at_once:
                return await asyncio.gather(*map(reply_to, prompts))
            return [await reply_to(prompt) for prompt in prompts or [SHORT]]
        finally:
            await connection.close()

    return asyncio.run(ask_all())
