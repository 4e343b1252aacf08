"""A model that runs on this machine: an embedded one, or the user's own GGUF file."""

import os
from pathlib import Path

from chatroom import extras
from chatroom.backends import base
from chatroom.backends.prices import FREE
from chatroom.engine.catalog import data
from chatroom.engine.models import Model
from chatroom.errors import BadInput

LARGEST_WINDOW = 32768  # a larger cache takes more memory than most laptops have


class Backend(base.Backend):
    def model(self, name: str) -> Model:
        embedded = data("models")["embedded"].get(f"local:{name}".removesuffix(":"))
        if embedded:
            repository = embedded["repository"]
            title = repository.split("/")[1]
            return Model(title, self.name, repository, embedded["window"], FREE, weak=True, takes_grammar=True)
        path = Path(os.path.expanduser(name))
        return Model(path.stem, self.name, str(path.resolve()), _window_of(path), FREE, takes_grammar=True)

    def check(self, model: Model) -> None:
        extras.need("local")

    def connect(self, model: Model) -> base.Connection:
        from chatroom.backends.embedded import Embedded

        return Embedded(model)

    def availability(self) -> base.Availability:
        from chatroom.backends.weights import converted_path

        if converted_path(self.model("")).exists():
            return base.Availability(self.name, True)
        download = data("models")["embedded"]["local"]["download"]
        return base.Availability(self.name, True, f"a {download} download on first use")

    def notice(self, model: Model) -> str:
        for embedded in data("models")["embedded"].values():
            if model.id == embedded["repository"]:
                return (
                    f"Using the embedded model {model.id}, a {embedded['download']} download on first use. "
                    "Its advice is weak. For Claude, set ANTHROPIC_API_KEY, or use the skill in Claude Code."
                )
        return ""


def _window_of(path: Path) -> int:
    if not path.is_file():
        raise BadInput(f"--model local:{path}: no such file. Give the path of a GGUF file.")
    extras.need("local")
    import gguf

    try:
        fields = gguf.GGUFReader(path).fields
        architecture = fields["general.architecture"].contents()
        window = int(fields[f"{architecture}.context_length"].contents())
    except (ValueError, KeyError, IndexError) as error:
        raise BadInput(f"{path} is not a whole GGUF model ({error}).") from error
    return min(window, LARGEST_WINDOW)
