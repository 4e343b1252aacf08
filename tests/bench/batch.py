import json
import time
from pathlib import Path

from bench.api import reference
from bench.harness import LAUNCHER, finish, start
from support.fake_api import FakeApi
from support.scripted import Script

DEBATES = 1000


def run():
    rows = (
        {"question": f"Is plan {number} sound?", "options": ["yes", "no"], "answer": "yes"} for number in range(DEBATES)
    )
    Path("questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command, began = [LAUNCHER, "batch", "questions.jsonl", "--budget", 100], time.monotonic()
    with FakeApi(Script(padded=True)) as api:
        process = start(command, api)
        api.on_batch = lambda: len(api.batches) == 4 and process.kill()  # accepted, but its id never arrives
        memory = max(finish(process, status=-9), finish(start(command, api)))
    repeated = len(api.calls) - len({hash(call.prompt) for call in api.calls})
    yield (
        f"{len(api.calls)} calls in {len(api.batches)} waves and {time.monotonic() - began:.0f} real seconds, {repeated} repeated",
        not repeated,
    )
    yield f"peak memory {memory:.0f} MB", memory < 500
    ratio = api.usd / DEBATES / reference("Plain", 3, 3).usd
    yield f"${api.usd / DEBATES:.4f} a debate, lone agent included: {ratio:.2f} of Plain", ratio <= 0.6
