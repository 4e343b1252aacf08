"""Debates under random faults and real kills, each compared with its fault-free twin.

A full run: ./run.sh bench chaos
"""

import contextlib
import json
import multiprocessing
import os
import random
import signal
import threading
from collections import Counter
from pathlib import Path

from bench.harness import modules
from support.fake_api import FakeApi, Say
from support.scripted import Script, vote

FAULTS = [429, 529, 500, "error", "cut", "drop", "stall"]
MODES = ["chatroom", "adversarial", "panel", "socratic", "devils-advocate", "review"]

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [
        "chatroom.api",
        "chatroom.commands.debates",
        "chatroom.backends.claude",
        "chatroom.intake.reviewing",
        "chatroom.runner.live",
        "genai_prices",
    ]
)


def _command(url, words):
    from chatroom.backends import base
    from chatroom.commands.cli import main
    from chatroom.runner import calls

    os.environ.update(ANTHROPIC_BASE_URL=url, ANTHROPIC_API_KEY="chaos")
    calls.FIRST_DELAY_SECONDS, base.STALL_SECONDS = 0.002, 1
    with open(os.devnull, "w") as quiet, contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
        raise SystemExit(main(words))


def _reply(call):
    """Depends on the whole prompt, so any difference in a resumed prompt shows in the transcript."""
    chance = random.Random(call.prompt)
    # Seats A and B always mend an unusable reply. If they never did, no resume could finish the debate.
    if call.kind == "turn" and chance.random() < 0.1 and (call.seat == "C" or "could not be used" not in call.task):
        return "No vote here."
    if call.kind == "turn" and "OPTION:" in call.task:
        return vote(
            chance.choice(["A", "A", "B", "NEW"]), chance.randint(6, 10), f"ARGUMENTS:\n- Reason {chance.random()}"
        )
    return Script()(call)


def _request(seed, project, chance):
    """Each mode in turn, and every other time round with a folder to look into."""
    mode = MODES[seed % len(MODES)]
    if mode == "review":
        return ["review", str(project / "plan.md"), "--repo", str(project), "--focus", f"Case {seed}"]
    folder = ["--context", str(project)] if (seed + seed // len(MODES)) % 2 else []
    return [f"Question {seed}?", "--mode", mode, "--rounds", str(chance.randint(2, 4)), *folder]


def _hold(seed, root, stormy, tally):
    chance, process, repeats = random.Random(seed), None, []
    attempts = Counter()

    def kill():
        if process.pid:  # a late timer can find the next process not yet started
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)

    def script(call):
        attempts[call.prompt] += 1
        luck = random.Random(f"{seed} {attempts[call.prompt]} {call.prompt}")
        text = _reply(call)
        tally["calls"] += stormy
        if stormy and luck.random() < 0.08:
            threading.Timer(luck.random() * 0.05, kill).start()
        if stormy and luck.random() < 0.2:
            tally["faults"] += 1
            return Say(vote("B", 1), fault=luck.choice(FAULTS))
        return text

    words = [*_request(seed, root.parent / "project", chance), "--budget", "50"]
    with FakeApi(script) as api:
        for _ in range(100):
            before = {path: path.read_bytes() for path in root.glob("debates/*/replies/*.json")}
            stored_texts, calls = {json.loads(content)["text"] for content in before.values()}, len(api.calls)
            process = _processes.Process(target=_command, args=(api.url, [*words, "--dir", str(root)]))
            process.start()
            process.join()
            tally["kills"] += process.exitcode < 0
            assert all(path.read_bytes() == content for path, content in before.items()), f"seed {seed} lost a reply"
            # Only a turn's text is unique to its prompt.
            repeats += [call for call in api.calls[calls:] if "Reason" in _reply(call) and _reply(call) in stored_texts]
            assert process.exitcode in (0, 3, -signal.SIGKILL), f"seed {seed} exited with {process.exitcode}"
            words = ["resume"]
            if process.exitcode == 0:
                break
    assert not repeats, f"seed {seed} asked again for a stored reply"
    record = json.loads((root / "chatroom/chat.json").read_bytes())
    assert record["done"], f"seed {seed} never finished"
    replies = {path.name: json.loads(path.read_bytes())["text"] for path in root.glob("debates/*/replies/*.json")}
    return replies, next(root.glob("debates/*/transcript.md")).read_text(), record["outcome"], record["stop_reason"]


def storm(seeds, folder):
    tally = Counter()
    (modules(Path(folder, "project"), 130) / "plan.md").write_text("1. Drop the table.")
    for seed in seeds:
        calm, stormy = (_hold(seed, Path(folder, f"{seed}-{each}"), each, tally) for each in (False, True))
        assert calm == stormy, f"seed {seed} differs from its twin"
    return tally
