"""Providers that speak OpenAI's Chat Completions protocol."""

import os

from chatroom import extras
from chatroom.backends import base
from chatroom.backends.prices import listing
from chatroom.engine.models import Model
from chatroom.errors import BadInput


class Backend(base.Backend):
    def model(self, name: str) -> Model:
        if not name:
            raise BadInput(f"Name the model too, as in --model {self.name}:NAME.")
        url = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        return Model(f"{self.name}:{name}", self.name, name, *listing(name, provider_api_url=url))

    def check(self, model: Model) -> None:
        if not (os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_KEY")):
            raise BadInput("Set OPENAI_BASE_URL to your server, such as http://localhost:11434/v1 for Ollama.")
        extras.need("openai")

    def connect(self, model: Model) -> base.Connection:
        from chatroom.backends.compatible import Compatible

        return Compatible()
