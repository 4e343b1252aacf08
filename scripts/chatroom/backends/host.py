"""A host's subagents. The host makes these calls, so there is nothing to connect to."""

from chatroom.backends import base
from chatroom.engine.catalog import data
from chatroom.engine.models import Model
from chatroom.errors import BadInput


class Backend(base.Backend):
    def model(self, name: str) -> Model:
        for alias, model_id in data("models")["aliases"].items():
            if name.lower() in (alias, model_id):
                name = alias
        model = Model(name, self.name, name, data("models")["host_window"], hosted=True, searches_web=True)
        if name in data("models")["aliases"] or name.startswith("claude-"):
            return base.as_claude(model)
        return model

    def connect(self, model: Model) -> base.Connection:
        raise BadInput(f"{model.name} is answered by a host's subagents. Use `next` and `submit`.")
