"""Each measurement is a fresh process: python -m bench.maps map|wave FOLDER."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.harness import timed
from chatroom.engine.context import MappedFolder
from chatroom.intake.context import gather
from chatroom.repository import lookups

NOUNS = ["order", "invoice", "queue", "session", "account", "report", "ledger", "cache", "event", "shipment"]
VERBS = ["load", "store", "check", "merge", "retry", "publish", "cancel", "expire"]


def generate(folder, count):
    """Source files of 9 KB, so that 5,000 of them are 15 million tokens."""
    choose = random.Random(0).choice
    for number in range(count):
        text = ""
        while len(text) < 9_000:
            verb, noun = choose(VERBS), choose(NOUNS)
            text += f"def {verb}_{noun}_{number}_{len(text)}({noun}, limit):\n"
            text += f"    rows = {choose(VERBS)}({noun}.{choose(NOUNS)}, limit=limit)\n" * 6 + "    return rows\n\n\n"
        path = Path(folder, f"service{number % 20}", f"part{number // 400}", f"module{number}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def make_map(folder):
    (mapped,) = gather([folder], "Should we retry a failed shipment from the queue, or cancel the order?").folders
    assert "retry_shipment" in mapped.map


def wave(folder):
    """Three seats with eight look-ups each: half are reads, and half searches for rare and common text."""
    folders = [MappedFolder(folder, str(Path(folder).resolve()), "", 0, 0)]
    asked = [(lookups.read, f"module{number}.py:1-80") for number in range(12)]
    asked += [(lookups.search, f"_{number}_0(") for number in range(4000, 4008)]
    asked += [(lookups.search, f"retry_{noun}") for noun in NOUNS[:4]]
    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(lambda each: each[0](folders, each[1]), asked):
            assert found.excerpts and "time limit" not in found.note


def run():
    for count in (5_000, 50_000):
        folder, scale = f"files{count}", count / 5_000
        generate(folder, count)
        for step, title in (("map", "the map"), ("wave", "24 look-ups")):
            seconds, memory = timed([sys.executable, "-m", "bench.maps", step, folder])
            met = seconds <= 5 * scale and memory <= 400 * scale
            yield f"{count:,} files, {title}: {seconds:.1f} s, {memory:.0f} MB", met


if __name__ == "__main__":
    {"map": make_map, "wave": wave}[sys.argv[1]](sys.argv[2])
