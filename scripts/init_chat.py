#!/usr/bin/env python3
"""Creates a chatroom and calls no model; takes the options of debate."""

import os
import sys
from pathlib import Path

launcher = str(Path(__file__).resolve().parents[1] / "run.sh")
os.execv(launcher, [launcher, "init", *sys.argv[1:]])
