"""Dollars and simulated seconds for the work that a debate can save: settling, mapping, reviewing and asking."""

import math
import os
import pty
import subprocess
import time
from unittest.mock import patch

from bench.harness import LAUNCHER, QUESTION, bill, finish, modules, notes, start
from support import meter
from support.fake_api import FakeApi
from support.scripted import Script


def row(name, api, most_usd, most_seconds=None):
    each = bill(api)
    line = f"{name:<52} ${each.usd:.3f}, {each.seconds:.0f} s, {each.calls} calls (target ${most_usd}"
    line += f", {most_seconds} s)" if most_seconds else ")"
    # Compared to the cent and the second, as the targets are given.
    return line, round(each.usd, 2) <= most_usd and round(each.seconds) <= (most_seconds or math.inf)


def metered(name, words, *targets, script=None, speed=10):
    with FakeApi(script or Script(padded=True), speed=speed) as api:
        finish(start([LAUNCHER, *words], api))
        return row(name, api, *targets)


def changed_repository():
    """A repository of 5,000 files whose last commit is a diff of 10,000 tokens."""
    folder = modules("large", 5000)

    def git(*words):
        subprocess.run(["git", "-c", "user.name=b", "-c", "user.email=b@example.org", *words], cwd=folder, check=True)

    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Begin")
    for path in sorted(folder.rglob("*.py"))[:10]:
        path.write_text(
            path.read_text()
            + "".join(f"LIMIT_{n:02} = queue_limit_for('service {n:02}', hourly=True)\n" for n in range(48))
        )
    git("commit", "-qam", "Add limits")
    return folder


def first_words():
    """Real seconds from the synthesis's request to its first words on a terminal."""
    script = Script(
        "A9 A9 A9", synthesis="FOR: Postgres\nRECOMMENDATION: Measure first. " + "Then keep the queue. " * 110
    )
    ours, theirs = pty.openpty()
    with FakeApi(script, speed=1) as api, patch.object(meter, "PIECES", 160):  # five tokens each
        process = start([LAUNCHER, QUESTION, "--context", notes(30_000)], api, stdout=theirs)
        screen = b""
        while b"Measure first" not in screen:
            screen += os.read(ours, 4096)
        seconds = time.monotonic() - api.named("synthesis")[0].began
        process.kill()
    return f"{'first words of the answer on a terminal':<52} {seconds:.1f} s (target 2 s)", seconds <= 2


def run():
    context = ["--context", notes(30_000)]
    settling = Script("A7 B7 A7", "A7 A7 A7", padded=True)
    yield metered("30,000 tokens; the seats agree at 7 from round 2", [QUESTION, *context], 0.16, 37, script=settling)
    with FakeApi(Script(padded=True), speed=10) as api:
        finish(start([LAUNCHER, QUESTION, *context], api))
        api.calls.clear()
        finish(start([LAUNCHER, "ask", "What would it cost?"], api))
        yield row("ask, just after a debate with 30,000 tokens", api, 0.02)
    # In real time, since a faster clock would multiply the time that look-ups really take.
    yield metered("a folder of 300,000 tokens", [QUESTION, "--context", modules("small", 330)], 0.30, 60, speed=1)
    repository = changed_repository()
    yield metered("a repository of 4.5 million tokens", [QUESTION, "--context", repository], 0.30, 60, speed=1)
    yield metered("a review of 10,000 tokens in it", ["review", "HEAD", "--repo", repository], 0.25, 60, speed=1)
    yield first_words()
