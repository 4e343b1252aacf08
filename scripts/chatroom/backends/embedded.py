"""The embedded model: a Chat Completions connection to a llama.cpp server that we start and stop."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from chatroom.backends.compatible import Compatible, Endpoint
from chatroom.backends.failures import Credentials
from chatroom.backends.weights import gguf_for
from chatroom.engine.catalog import data
from chatroom.engine.models import Model
from chatroom.engine.prompts import Prompt
from chatroom.errors import BadInput

MOST_REPLY_TOKENS = 1500


class Embedded(Compatible):
    def __init__(self, model: Model, slots: int = 1, threads: int | None = None) -> None:
        """One slot keeps the shared prefix for each speaker in turn. More would each have to read it again."""
        key = secrets.token_hex(16)
        settings = {
            "path": str(gguf_for(model)),
            "key": key,
            "window": model.window,
            "slots": slots,
            "threads": threads,
        }
        with tempfile.TemporaryFile() as log:
            # Its own session, so that Ctrl-C lets the reply in progress finish.
            self.server = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("llama_server.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
                # By default idle threads spin for so long that a busy machine makes the model fifty times slower.
                env={"GOMP_SPINCOUNT": "1000", **os.environ},
                text=True,
            )
            assert self.server.stdin and self.server.stdout
            print(json.dumps(settings), file=self.server.stdin, flush=True)
            address = self.server.stdout.readline().strip()
            if not address.startswith("http://127.0.0.1:"):
                self.server.kill()
                log.seek(0)
                last_words = " ".join(log.read().decode(errors="replace").splitlines()[-2:])
                raise BadInput(f"llama.cpp could not load {settings['path']}: {last_words}")
        super().__init__(Endpoint(f"{address}/v1", Credentials("run the command again", key), slots=slots))

    def request(self, model: Model, prompt: Prompt, max_tokens: int) -> dict[str, Any]:
        body = super().request(model, prompt, min(max_tokens, MOST_REPLY_TOKENS))
        body.pop("reasoning_effort", None)
        body["grammar"] = prompt.grammar
        body["chat_template_kwargs"] = {"enable_thinking": False}
        body |= data("models")["sampling"]
        if prompt.is_clerical:
            body["temperature"] = 0
        return body

    async def close(self) -> None:
        await super().close()
        self.server.kill()
        self.server.communicate()
