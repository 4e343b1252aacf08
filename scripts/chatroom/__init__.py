"""Agent Chatrooms: `from chatroom import debate`."""

from typing import TYPE_CHECKING

from chatroom.errors import BadInput, ChatroomError, Paused

if TYPE_CHECKING:
    from chatroom.api import Chat, ask, debate, review, write

__all__ = ["BadInput", "Chat", "ChatroomError", "Paused", "ask", "debate", "review", "write"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line starts quickly.
    if name in __all__:
        from chatroom import api

        return getattr(api, name)
    raise AttributeError(name)
