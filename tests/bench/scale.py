"""Real seconds and memory, with a fake API that answers at once."""

import itertools
import random
import shutil
import sys
import time
from pathlib import Path

from bench.harness import LAUNCHER, QUESTION, notes, timed
from chatroom import modes
from chatroom.engine.citations import quotations, searchable
from chatroom.engine.records import Document, Passage, Reply
from chatroom.engine.state import Task
from chatroom.files import as_json
from chatroom.lookups import index, library
from chatroom.masking import mask
from chatroom.reading import read
from chatroom.store import Store
from chatroom.views import markup
from support.fake_api import FakeApi
from support.scripted import Script

_chance = random.Random(1)
_WORDS = ["".join(_chance.choices("etaoinshrdlu", k=_chance.randint(3, 9))) for _ in range(20_000)]
_WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))  # as in real text


def prose(words):
    return " ".join(_chance.choices(_WORDS, cum_weights=_WEIGHTS, k=words))


def start_up():
    sdk = timed([sys.executable, "-c", "import anthropic"], repeats=5)[0]
    timed([LAUNCHER, "start", QUESTION, "--domain", "software", "--option", "x", "--context", notes(30_000)])
    for command in ("--help", "status", "next"):
        seconds = timed([LAUNCHER, command], repeats=5)[0]
        yield (
            f"{command:<8} {seconds * 1000:4.0f} ms, {seconds / sdk:.2f} of `import anthropic` ({sdk:.2f} s)",
            seconds < sdk / 4,
        )
    hook = f"""for i in $(seq 100); do echo '{{"subagent_type":"Explore"}}' | sh "{Path(LAUNCHER).parent}/hooks/relay.sh"; done"""
    seconds = timed(["sh", "-c", hook])[0] / 100
    yield f"a hook on an unrelated call: {seconds * 1000:.1f} ms", seconds < 0.01


def growth():
    pairs = {
        "5 by 5, then 20 by 20": (["--agents", 5, "--rounds", 5], ["--agents", 20, "--rounds", 20]),
        "30,000, then 300,000 tokens": (["--context", notes(30_000)], ["--context", notes(300_000)]),
    }
    for name, pair in pairs.items():
        runs = []
        for words in pair:
            with FakeApi(Script(padded=True)) as api:
                runs.append(
                    (
                        *timed([LAUNCHER, QUESTION, "--budget", 100, *words], api),
                        sum(len(call.prompt) for call in api.calls),
                    )
                )
        seconds, memory, sent = (large / small for small, large in zip(*runs, strict=True))
        figures = ", then ".join(f"{each[0]:.1f} s and {each[1]:.0f} MB" for each in runs)
        yield f"{name}: {figures}, for {sent:.0f} times the bytes", max(seconds, memory) <= sent


def repositories():
    times = []
    for count in (200, 2000):
        for number in range(count):
            path = Path(f"repo{count}/package{number % 50}/module{number}.py")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"    {prose(2)} = call('{prose(3)}')\n" for _ in range(15)))
        Path(f"repo{count}/.gitignore").write_text("*.log\nbuild/\n")
        times.append(timed([LAUNCHER, "start", QUESTION, "--context", f"repo{count}", "--whole", "--dir", "repos"])[0])
    yield f"taking in 200 files: {times[0]:.2f} s; 2,000 files: {times[1]:.2f} s", times[1] < min(3, 10 * times[0])


def shelves():
    with FakeApi(Script(padded=True)) as api:
        timed([LAUNCHER, QUESTION, "--dir", "one"], api)
    times = []
    for debates, books in ((100, 1), (1000, 10)):
        store = Store(f"shelf{debates}")
        for number in range(debates):
            copy = shutil.copytree(Store("one").find().path, store.folder(f"chat_20270101_120000_{number + 1}").path)
            (copy / "memory.json").write_bytes(as_json(Document(prose(10), [Passage(copy.name, prose(120))])))
        for number in range(books):
            Path(f"book{number}.md").write_text("".join(f"## Part {part}\n{prose(5000)}\n" for part in range(20)))
            library.add(store, library.document(Path(f"book{number}.md")))
        searches = []
        for query in [prose(6) for _ in range(21)]:
            began = time.perf_counter()
            for shelf in ("memory", "library"):
                index.search(store, shelf, query)
            searches.append(time.perf_counter() - began)
        times.append(max(searches[1:]))
        listing, status = (
            timed([LAUNCHER, command, "--dir", store.root], repeats=3)[0] for command in ("list", "status")
        )
        figures = f"slowest of 20 searches {times[-1] * 1000:.0f} ms (indexing {searches[0]:.1f} s), list {listing:.2f} s, status {status:.2f} s"
        yield f"{debates} debates and {books} books: {figures}", times[-1] < min(0.1, 12 * times[0])


def hostile_text():
    worst, task = (0, ""), Task("r1.A", "turn", 1, None, modes.load("chatroom").forms["opening"].fields)
    for piece in [
        *" \n*\"“'1-.:(`>#数",
        "a ",
        "OPTION: A\n",
        "CONFIDENCE: 1→",
        "<think>\n",
        "```\n",
        "sk-",
        "token=",
        "://",
        "eyJ",
        "a-\n",
    ]:
        times = []
        for size in (20_000, 200_000):
            text, began = "POSITION: " + piece * (size // len(piece)), time.perf_counter()
            (
                read(Reply("", text.replace("POSITION", "ARGUMENTS")), task),
                markup.block(text),
                mask(text),
                searchable(text),
                quotations(text),
            )
            times.append(time.perf_counter() - began)
        worst = max(worst, (times[1] / times[0], piece))
    yield (
        f"ten times the repeated text takes at worst {worst[0]:.0f} times as long to read, mask, check and lay out ({worst[1]!r})",
        worst[0] < 20,
    )


def run():
    for part in (start_up, growth, repositories, shelves, hostile_text):
        yield from part()
