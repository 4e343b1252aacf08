#!/usr/bin/env python3
"""Says whether a debate, or any chat.json, has converged."""

import os
import sys
from pathlib import Path

launcher = str(Path(__file__).resolve().parents[1] / "run.sh")
os.execv(launcher, [launcher, "check", *sys.argv[1:]])
