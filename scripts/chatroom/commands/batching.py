"""`batch`."""

import math
from argparse import Namespace
from pathlib import Path

from chatroom import backends
from chatroom.commands.holding import request_from
from chatroom.commands.output import show, warn
from chatroom.engine import cost
from chatroom.engine.replay import replay
from chatroom.errors import BadInput, Paused
from chatroom.intake.admission import notices
from chatroom.intake.request import DEFAULT_BUDGET, check_budget
from chatroom.intake.rows import read_rows
from chatroom.runner.batch import Batch
from chatroom.store import Store, write
from chatroom.views import results
from chatroom.views.progress import TerminalProgress
from chatroom.views.text import dollars


def batch(args: Namespace) -> None:
    path, request = Path(args.file), request_from(args, "")
    check_budget(args.budget)
    job = Batch(
        Store(args.dir), path, read_rows(path, request.options), request, backends.resolve(args.model), args.live
    )
    debates = list(job.debates())
    new = [debate for debate, folder in zip(debates, job.stored(debates), strict=True) if not folder]
    estimates = [cost.estimate(debate, job.in_waves) for debate in new]
    expected, calls = sum(each.priced_usd for each in estimates), sum(each.calls for each in estimates)
    usd = round(expected, 4) if all(each.all_priced for each in estimates) else None
    plan = f"Debates: {len(debates)} ({len(new)} new). About {calls} calls, at an estimated cost of {dollars(usd)}."
    if job.in_waves and (live := sum(cost.estimate(debate).priced_usd for debate in new)) < expected:
        plan += f" With --live the prompt cache would make it about {dollars(live)}."
    if args.dry_run:
        return show(args, {"debates": len(debates), "calls": calls, "estimated_usd": usd}, plan)
    budget = args.budget or job.budget or DEFAULT_BUDGET
    if new and (total := job.store.most_spent() + expected) > budget:
        enough = math.ceil(total * 1.25 + estimates[0].budget_to_finish)
        raise BadInput(f"{plan} That would pass the budget of ${budget:g}; allow it with --budget {enough}.")
    backends.check(job.models)
    for line in (plan, *notices(debates[0], request)):
        warn(line)
    cause = job.run(debates, budget, TerminalProgress())
    return _report(args, job, cause)


def _report(args: Namespace, job: Batch, cause: str) -> None:
    rows = [
        results.result(replay(folder.load()), row.answer, job.failures.get(folder.id, ""))
        for folder, row in zip(job.folders, job.rows, strict=True)
    ]
    table = job.store.root / "results.csv"
    write(table, results.table(rows))
    done, accuracies = sum(row.status == "done" for row in rows), results.accuracies(rows)
    spent = None if any(row.cost_usd is None for row in rows) else round(sum(row.cost_usd or 0 for row in rows), 6)
    lines = [
        f"{done} of {len(rows)} debates finished, cost {dollars(spent)}.",
        *(
            f"{way.replace('_', ' '):<13} {each.right} of {each.of} right, {each.right / each.of:.0%} "
            f"(95% interval {each.low:.0%} to {each.high:.0%}), cost {dollars(each.cost_usd)}"
            for way, each in accuracies.items()
        ),
        f"Results: {table}",
    ]
    document = {"debates": len(rows), "done": done, "cost_usd": spent, "accuracy": accuracies, "results": str(table)}
    show(args, document, "\n".join(lines))
    if done < len(rows):
        pause = Paused(f"The batch is unfinished: {cause or 'some debates failed'}. Run the same command to continue.")
        pause.shown = True
        raise pause
