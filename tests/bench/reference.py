"""The reference clients. Plain sends the full history with no cache. Floor adds ideal caching."""

import asyncio
import sys
from pathlib import Path

import anthropic

SYSTEM = "You are one of several agents in a debate. Argue from your role, be concrete, and end with your vote. " * 3
INSTRUCTIONS = (
    "Give your position, arguments, proposal, concerns, option and confidence, each under its own label. " * 3
)


async def hold(cached, agents, rounds, context):
    client = anthropic.AsyncAnthropic()
    shared = [f"{context}Postgres or Kafka for our event queue?"]

    async def ask(header, marked, begun=None):
        blocks = [{"type": "text", "text": text} for text in (*shared, f"<task {header}>{INSTRUCTIONS}</task>")]
        if cached:
            blocks[marked]["cache_control"] = {"type": "ephemeral"}
        request = {"system": SYSTEM, "messages": [{"role": "user", "content": blocks}]}
        async with client.messages.stream(model="claude-sonnet-5-6", max_tokens=8000, **request) as stream:
            async for _ in stream:
                if begun:
                    begun.set()
            return await stream.get_final_text()

    for number in range(1, rounds + 1):
        begun, turns = asyncio.Event(), []
        for seat in "ABCDE"[:agents]:
            turns.append(asyncio.create_task(ask(f'kind="turn" round="{number}" seat="{seat}"', -2, begun)))
            if cached and len("".join(shared)) > 3 * 512:
                await begun.wait()
        shared.append(f"Round {number}\n" + "\n".join(await asyncio.gather(*turns)))
    await ask(f'kind="synthesis" round="{rounds}"', -3)


if __name__ == "__main__":
    name, agents, rounds, *context = sys.argv[1:]
    asyncio.run(hold(name == "Floor", int(agents), int(rounds), "".join(Path(each).read_text() for each in context)))
