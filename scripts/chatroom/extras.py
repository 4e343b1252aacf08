"""Heavy dependencies, which `run.sh` installs when they are first needed."""

import importlib
import importlib.util
import os
import subprocess

from chatroom.errors import BadInput

_MODULES = {"local": "xllamacpp", "bedrock": "boto3", "vertex": "google", "map": "tree_sitter"}


def need(extra: str) -> None:
    if launcher := os.environ.get("CHATROOM_LAUNCHER"):
        if subprocess.run([launcher, "--install", extra], stdin=subprocess.DEVNULL).returncode:
            raise BadInput(f"The {extra} packages could not be installed.")
        importlib.invalidate_caches()
    elif not importlib.util.find_spec(_MODULES[extra]):
        raise BadInput(f"This model needs the [{extra}] extra: install Agent Chatrooms again with it.")


def available(extra: str) -> bool:
    """For an extra that the work can go on without."""
    try:
        need(extra)
    except BadInput:
        return False
    return True
