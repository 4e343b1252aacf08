import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from support import meter

LAUNCHER = str(Path(__file__).resolve().parents[2] / "run.sh")
QUESTION = "Postgres or Kafka for our event queue?"


def notes(tokens):
    """A file of this many tokens, in lines of 60 characters."""
    path = Path(f"notes{tokens}.md").absolute()
    path.write_text(
        "".join(f"Service {number:06} writes its events to the shared queue hourly\n" for number in range(tokens // 20))
    )
    return path


def modules(name, count):
    """A folder of Python files. Each is about 900 tokens, and 1,000 with its line numbers."""
    folder = Path(name).absolute()
    for number in range(count):
        path = folder / f"package_{number % 40}" / f"service_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        body = "    total = write_events_to_the_shared_queue(total, hourly=True)\n" * 7
        path.write_text(
            "".join(f"def drain_{number}_{step}(total):\n{body}    return total\n\n\n" for step in range(5))
            + "# end\n" * 30
        )
    return folder


def start(command, api=None, **options):
    endpoint = {"ANTHROPIC_BASE_URL": api.url, "ANTHROPIC_API_KEY": "bench"} if api else {}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([str(word) for word in command], env=os.environ | endpoint, **quiet | options)


def finish(process, status=0):
    """Waits, and returns the peak memory in MB."""
    peak = 0
    while process.poll() is None:
        with suppress(OSError, IndexError):
            peak = int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
        time.sleep(0.005)
    assert process.returncode == status, f"{process.args} exited with {process.returncode}"
    return peak


def timed(command, api=None, repeats=1):
    """The least real seconds of a few runs, and the peak memory."""
    runs = []
    for _ in range(repeats):
        began = time.perf_counter()
        peak = finish(start(command, api))
        runs.append((time.perf_counter() - began, peak))
    return min(runs)


@dataclass
class Bill:
    usd: float
    seconds: float
    calls: int
    cache_hits: float
    paid_twice: int  # shared tokens that some model paid for in full more than once


def bill(api):
    def total(name, calls):
        return sum(call.usage.get(name, 0) for call in calls)

    read = total("cache_read_input_tokens", api.calls)
    paid = total("input_tokens", api.calls) + total("cache_creation_input_tokens", api.calls)
    answered = [call for call in api.calls if call.usage]
    distinct = {(call.body["model"], text) for call in answered for text, _ in meter.blocks(call.body)[:-1]}
    needed = sum(meter.tokens(text) for _, text in distinct) + sum(
        meter.tokens(meter.blocks(call.body)[-1][0]) for call in answered
    )
    seconds = max(call.ended for call in api.calls) - api.calls[0].began
    return Bill(api.usd, seconds, len(api.calls), read / (read + paid), paid - needed)
