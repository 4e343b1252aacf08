from pathlib import Path

from support.chaos import storm


def run():
    tally = storm(range(200), Path.cwd())
    yield "200 debates matched their twins: {calls} calls, {faults} faults, {kills} kills".format(**tally), True
