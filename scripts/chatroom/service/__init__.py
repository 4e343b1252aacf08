"""The one way in. The command line, the Python interface, the scripts and the hooks all call these functions."""

from chatroom.service.batches import BatchPlan, plan_batch, run_batch
from chatroom.service.debates import Plan, begin, plan, plan_reopening, play_round, resume, run, stop
from chatroom.service.hosting import Step, hook, step, submit
from chatroom.service.records import convergence, find, read, render, summaries
from chatroom.service.shelves import add_books, books, personas, remove_books, search_books

__all__ = [
    "BatchPlan",
    "Plan",
    "Step",
    "add_books",
    "begin",
    "books",
    "convergence",
    "find",
    "hook",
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
    "search_books",
    "step",
    "stop",
    "submit",
    "summaries",
]
