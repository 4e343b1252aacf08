"""The user's configuration file, and the variables that no test may inherit."""

import os
from pathlib import Path

import yaml

from chatroom.engine.catalog import data

PROVIDERS = {name: entry.get("key_env") for name, entry in data("providers")["providers"].items()}
_MODEL_PREFIXES = ("ANTHROPIC_", "CLAUDE", "OPENAI_", "CODEX_", "AWS_", "GOOGLE_", "CLOUD_ML_")


def is_model_variable(name):
    return name.startswith(_MODEL_PREFIXES) or name in PROVIDERS.values()


def configure(folder=None, **settings):
    """Writes config.yaml, by default in the test's own configuration folder."""
    path = Path(folder or os.environ["XDG_CONFIG_HOME"], "agent-chatrooms/config.yaml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(settings))
    return path


def on_loopback(api, folder=None):
    """Points every provider at the fake. Returns a key for each that takes one, by its variable."""
    configure(folder, providers={name: {"url": f"{api.url}/{name}/v1"} for name in PROVIDERS})
    return {variable: f"key-of-{name}-only" for name, variable in PROVIDERS.items() if variable}
