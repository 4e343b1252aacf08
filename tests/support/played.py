"""Debates played in memory, for tests of the engine."""

from chatroom.engine.records import Reply
from chatroom.engine.replay import replay
from chatroom.intake.preparing import prepare
from chatroom.intake.request import Request
from chatroom.reading import read
from chatroom.store import Store


def played_out(request, texts, context=None):
    """The state after these replies, given by task."""

    def supply(state, task):
        if task.key not in texts:
            return None
        reply = Reply(task.key, texts[task.key])
        reply.reading = read(reply, task)
        return reply

    return replay(prepare(request, Store(), context=context), supply)


def played(texts, context=None, **settings):
    request = Request("Which?", domain="software", options=["Postgres", "Kafka", "Redis"], hosted=True, **settings)
    return played_out(request, texts, context)
