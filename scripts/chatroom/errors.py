"""Expected faults. Each is shown as one line, and decides the exit status."""


class ChatroomError(Exception):
    status = 2
    shown = False  # standard output already has its JSON document


class BadInput(ChatroomError):
    """The request or the set-up is wrong. Nothing was spent."""


class Paused(ChatroomError):
    """The debate is unfinished, and can be resumed."""

    status = 3


class Busy(BadInput):
    """Another process is running the debate."""
