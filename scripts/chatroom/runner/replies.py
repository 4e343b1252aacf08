"""Every reply is stored through here, together with who gave it and how it was read."""

from chatroom.engine.records import Reply
from chatroom.engine.state import Debate, Task
from chatroom.reading import read
from chatroom.store import Folder


def keep(folder: Folder, debate: Debate, task: Task, reply: Reply) -> None:
    reply.task = task.key
    reply.text = reply.text.encode(errors="replace").decode()  # JSON from a server can hold lone surrogates
    reply.reading = read(reply, task)
    folder.put(debate, reply)
