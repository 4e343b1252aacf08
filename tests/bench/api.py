"""Dollars and simulated seconds on the metered fake API, with default options."""

import sys

from bench.harness import LAUNCHER, QUESTION, bill, finish, notes, start
from support.fake_api import FakeApi
from support.scripted import Script

# Agents, rounds, tokens of context, and the target ratio to Floor's cost and to Plain's time.
WORKLOADS = {"bare": (3, 3, 0, 1.15), "repo": (3, 3, 30_000, 1.10), "large": (5, 5, 30_000, 1.10)}


def measure(command):
    with FakeApi(Script(padded=True), speed=10) as api:
        finish(start(command, api))
        return bill(api)


def reference(name, agents, rounds, *context):
    return measure([sys.executable, "-m", "bench.reference", name, agents, rounds, *context])


def run():
    yield (
        f"{'':<15}{'USD':>7}{'seconds':>9}{'calls':>7}{'cache hits':>12}{'cost/Floor':>12}{'time/Plain':>12}{'calls/Plain':>13}",
        True,
    )
    for workload, (agents, rounds, tokens, target) in WORKLOADS.items():
        context = [notes(tokens)] if tokens else []
        plain, floor = (reference(name, agents, rounds, *context) for name in ("Plain", "Floor"))
        ours = measure(
            [LAUNCHER, QUESTION, "--agents", agents, "--rounds", rounds, *(f"--context={each}" for each in context)]
        )
        for name, each in (("Plain", plain), ("Floor", floor), ("product", ours)):
            cost, wait = each.usd / floor.usd, each.seconds / plain.seconds
            figures = f"{each.usd:7.3f}{each.seconds:9.1f}{each.calls:7}{each.cache_hits:12.0%}{cost:12.2f}{wait:12.2f}"
            yield (
                f"{workload:<7}{name:<8}{figures}{each.calls / plain.calls:13.2f}",
                each is not ours or max(cost, wait) <= target,
            )
