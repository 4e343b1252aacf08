"""The whole requests of one debate in each mode. After changing a prompt: UPDATE_SNAPSHOTS=1 ./run.sh test -k prompts"""

import os

import pytest

from conftest import OPPONENTS, REPOSITORY, put
from support import meter
from support.scripted import Script

DEBATES = {
    "chatroom": ["Postgres or Kafka?"],
    "adversarial": ["argue", "Which queue?", *OPPONENTS],
    "panel": ["argue", "Which queue?", "--mode", "panel", "--research", "none"],
    "socratic": ["argue", "Is the design sound?", "--mode", "socratic", "--research", "none"],
    "devils-advocate": ["argue", "Ship on Friday?", "--advocate", "vesper", "--research", "none"],
}


def written_out(calls):
    """Every block of every request. A block that was sent before is shown by its number."""
    numbers, lines = {}, []
    for call in sorted(calls, key=lambda call: (call.round, len(call.prompt) - len(call.task), call.task)):
        lines.append(f"======== {call.name}: {call.body['model']}, max_tokens {call.body['max_tokens']}")
        for text, cached in meter.blocks(call.body):
            is_new = text not in numbers
            numbers.setdefault(text, len(numbers) + 1)
            lines.append(f"---- block {numbers[text]}" + (", cache breakpoint" if cached else ""))
            if is_new:
                lines.append(text)
    return "\n".join(lines) + "\n"


def assert_snapshot(name, calls):
    path = REPOSITORY / "tests/snapshots" / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(written_out(calls))
    assert written_out(calls) == path.read_text()


@pytest.mark.parametrize("mode", DEBATES)
def test_the_requests_of_a_debate(api, cli, mode):
    api.script = Script("A7 NEW7 A7", "A6 B7 A8")
    cli(*DEBATES[mode], "--rounds", 2, "--context", put("notes.md", "All events are kept for seven days."))
    assert_snapshot(mode, api.calls)
