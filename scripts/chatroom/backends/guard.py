"""Runs a program, and ends it and its children when a pipe from the parent closes, as it does even at kill -9.

Usage, as the leader of a new session: python guard.py DESCRIPTOR PROGRAM [ARGUMENT ...]
"""

import os
import signal
import subprocess
import sys
import threading
import time

GRACE_SECONDS = 2  # for the program to finish writing its own files


def end_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: None)  # unlike SIG_IGN, a handler is not inherited
    try:
        program = subprocess.Popen(sys.argv[2:])
        threading.Thread(target=end_with_parent, args=(int(sys.argv[1]),)).start()
        if status := program.wait():
            print(f"exit status {status}", file=sys.stderr, flush=True)
    except OSError as error:
        print(error, file=sys.stderr, flush=True)
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
