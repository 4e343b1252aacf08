"""`batch`."""

from argparse import Namespace
from pathlib import Path

from chatroom import service
from chatroom.commands import guards
from chatroom.commands.debates import request_from
from chatroom.commands.output import show
from chatroom.errors import Paused
from chatroom.store import Store
from chatroom.views import results
from chatroom.views.progress import TerminalProgress
from chatroom.views.text import dollars


def batch(args: Namespace) -> None:
    plan = service.plan_batch(Store(args.dir), Path(args.file), request_from(args), args.live)
    guards.refuse_unread_input([args.file, *args.context], "--context -")
    if args.dry_run:
        show(args, {"debates": len(plan.rows), "calls": plan.calls, "estimated_usd": plan.usd}, str(plan))
        return
    rows, table, cause = service.run_batch(plan, TerminalProgress())
    done = sum(row.status == "done" for row in rows)
    costs = [row.cost_usd for row in rows]
    spent = None if None in costs else round(sum(filter(None, costs)), 6)
    accuracies = results.accuracies(rows)
    lines = [f"{done} of {len(rows)} debates finished, cost {dollars(spent)}."]
    for way, each in accuracies.items():
        score = f"{each.right} of {each.of} right, {each.right / each.of:.0%}"
        interval = f"95% interval {each.low:.0%} to {each.high:.0%}"
        lines.append(f"{way.replace('_', ' '):<13} {score} ({interval}), cost {dollars(each.cost_usd)}")
    lines.append(f"Results: {table}")
    document = {"debates": len(rows), "done": done, "cost_usd": spent, "accuracy": accuracies, "results": str(table)}
    show(args, document, "\n".join(lines))
    if done < len(rows):
        pause = Paused(f"The batch is unfinished: {cause or 'some debates failed'}. Run the same command to continue.")
        pause.shown = True
        raise pause
