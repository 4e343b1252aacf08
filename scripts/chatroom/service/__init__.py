"""The one way in. The command line, the Python interface, the scripts and the hooks all call these functions."""

from chatroom.service.batches import BatchPlan, plan_batch, run_batch
from chatroom.service.debates import Plan, begin, is_review, plan, plan_reopening, play_round, resume, run, stop
from chatroom.service.followups import ask, deliver, say, write_document
from chatroom.service.hosting import Step, hook, step, submit
from chatroom.service.records import convergence, find, read, render, summaries
from chatroom.service.shelves import add_books, books, models, personas, remove_books, search_books

__all__ = [
    "BatchPlan",
    "Plan",
    "Step",
    "add_books",
    "ask",
    "begin",
    "books",
    "convergence",
    "deliver",
    "find",
    "hook",
    "is_review",
    "models",
    "personas",
    "plan",
    "plan_batch",
    "plan_reopening",
    "play_round",
    "read",
    "remove_books",
    "render",
    "resume",
    "run",
    "run_batch",
    "say",
    "search_books",
    "step",
    "stop",
    "submit",
    "summaries",
    "write_document",
]
