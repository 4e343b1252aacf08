"""A whole back end in one file. Every seat votes for option A."""

from chatroom.backends import base
from chatroom.backends.prices import FREE
from chatroom.engine.models import Model
from chatroom.engine.records import Reply
from support.fake_api import Call
from support.scripted import Script


class Backend(base.Backend):
    def model(self, name):
        return Model("parrot", self.name, name, prices=FREE)

    def connect(self, model):
        return Parrot()


class Parrot:
    slots = 1
    cache_seconds = None

    async def reply(self, model, prompt, max_tokens, listener):
        listener.started(None)
        call = Call({"messages": [{"content": prompt.message}]}, {}, "", 0)
        return Reply("", Script("A9 A9 A9")(call))

    async def close(self):
        """It holds nothing open."""
