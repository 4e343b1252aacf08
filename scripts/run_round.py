#!/usr/bin/env python3
"""Plays one more round of a debate."""

import os
import sys
from pathlib import Path

launcher = str(Path(__file__).resolve().parents[1] / "run.sh")
os.execv(launcher, [launcher, "round", *sys.argv[1:]])
