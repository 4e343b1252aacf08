"""Other shapes of debate, with 30,000 tokens of context. No shared text should be paid for twice."""

import json
import subprocess
import sys

from bench.harness import LAUNCHER, QUESTION, bill, finish, notes, start
from chatroom.engine.catalog import data
from support.fake_api import FakeApi, Say
from support.meter import PRICES
from support.scripted import Script

SHAPES = {
    "argue, judge and colleagues": ["argue"],
    "Socratic": ["argue", "--mode", "socratic", "--research", "none"],
    "sonnet, opus and haiku": ["--model", "sonnet,opus,haiku"],
    "20 agents": ["--agents", 20],
    "Socratic, 12 rounds (24 blocks)": ["argue", "--mode", "socratic", "--research", "none", "--rounds", 12],
}
# The product, told that the cache's five minutes pass as quickly as the fake's clock makes them.
HURRIED = "import chatroom.backends.claude as c, chatroom.commands.cli as cli; c.Claude.cache_seconds /= 50; cli.main()"


def assumed_thinking(api):
    """What the estimate allows for thinking, which the fake never does."""
    tokens = data("models")["thinking_tokens"]
    usd = 0
    for call in api.calls:
        effort = call.body.get("output_config", {}).get("effort", "medium")
        output_price = next(prices[1] for family, prices in PRICES.items() if family in call.body["model"])
        usd += tokens[effort] * output_price / 1e6
    return usd


def row(name, api, estimate=None):
    each = bill(api)
    line = f"{name:<34}{each.usd:7.3f}{each.seconds:9.0f}{each.calls:7}{each.cache_hits:12.0%}{each.paid_twice:12}"
    if estimate:
        ratio = estimate / (each.usd + assumed_thinking(api))
        return f"{line}{ratio:14.2f}", not each.paid_twice and abs(ratio - 1) <= 0.25
    return line, not each.paid_twice


def run():
    yield f"{'':<34}{'USD':>7}{'seconds':>9}{'calls':>7}{'cache hits':>12}{'paid twice':>12}{'dry run/bill':>14}", True
    asked = [QUESTION, "--context", notes(30_000)]
    for name, words in SHAPES.items():
        with FakeApi(Script(padded=True), speed=10) as api:
            plan = start([LAUNCHER, *words, *asked, "--dry-run", "--json"], api, stdout=subprocess.PIPE).communicate()[
                0
            ]
            finish(start([LAUNCHER, *words, *asked], api))
            yield row(name, api, json.loads(plan)["estimated_usd"])
    slow = Script(
        padded=True,
        turn=lambda call: Say(Script(padded=True)(call), output_tokens=28_000 if call.seat == "A" else None),
    )
    with FakeApi(slow, speed=50) as api:
        finish(start([sys.executable, "-c", HURRIED, *asked, "--effort", "xhigh"], api))
        yield row("rounds of 400 s", api)
    with FakeApi(Script(padded=True, r2_B=[Say(fault=400)]), speed=10) as api:
        finish(start([LAUNCHER, *asked], api), status=3)
        finish(start([LAUNCHER, "resume"], api))
        yield row("paused in round 2, resumed", api)
