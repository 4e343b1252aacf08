#!/usr/bin/env python3
"""Writes the report of a debate, or of any chat.json."""

import os
import sys
from pathlib import Path

launcher = str(Path(__file__).resolve().parents[1] / "run.sh")
os.execv(launcher, [launcher, "render", *sys.argv[1:]])
