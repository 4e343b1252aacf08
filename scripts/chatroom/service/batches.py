"""Planning and running a batch."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from chatroom.engine.replay import replay
from chatroom.engine.state import Debate
from chatroom.errors import BadInput
from chatroom.files import write
from chatroom.intake.request import DEFAULT_BUDGET, Request
from chatroom.store import Store
from chatroom.views.progress import Progress
from chatroom.views.text import dollars

if TYPE_CHECKING:
    from chatroom.engine.estimate import Estimate
    from chatroom.intake.rows import Row
    from chatroom.runner.batch import Batch
    from chatroom.views.results import Result


@dataclass
class BatchPlan:
    batch: "Batch"
    rows: list["Row"]
    request: Request
    estimates: list["Estimate"]  # of the debates that no earlier run began
    live_usd: float

    @property
    def calls(self) -> int:
        return sum(each.calls for each in self.estimates)

    @property
    def priced_usd(self) -> float:
        return sum(each.priced_usd for each in self.estimates)

    @property
    def usd(self) -> float | None:
        return round(self.priced_usd, 4) if all(each.all_priced for each in self.estimates) else None

    def __str__(self) -> str:
        text = f"Debates: {len(self.rows)} ({len(self.estimates)} new). "
        text += f"About {self.calls} calls, at an estimated cost of {dollars(self.usd)}."
        if self.live_usd < self.priced_usd:
            text += f" With --live the prompt cache would make it about {dollars(self.live_usd)}."
        return text


def plan_batch(store: Store, path: Path, request: Request, live: bool) -> BatchPlan:
    from chatroom.engine.estimate import estimate
    from chatroom.intake.admission import check_window
    from chatroom.intake.preparing import with_user_defaults
    from chatroom.intake.rows import read_rows
    from chatroom.runner.batch import Batch

    request = with_user_defaults(request)
    rows = read_rows(path, request.options)
    batch = Batch(store, path, _debates(store, path, rows, request), live)
    planned = BatchPlan(batch, rows, request, [], 0)
    for row, debate, folder in zip(rows, batch.debates, batch.stored(), strict=True):
        if folder:
            continue
        if_live = estimate(debate)
        try:
            check_window(debate, if_live)
        except BadInput as error:
            raise BadInput(f"{path}, line {row.line}: {error}") from error
        planned.live_usd += if_live.priced_usd
        planned.estimates.append(estimate(debate, batched=True) if batch.in_waves else if_live)
    return planned


def _debates(store: Store, path: Path, rows: list["Row"], request: Request) -> list[Debate]:
    from chatroom.intake import pricing
    from chatroom.intake.files import add_file
    from chatroom.intake.preparing import material, prepare

    models = pricing.models_for(request)
    about = replace(request, question=" ".join(row.question for row in rows[:20]))
    shared = material(about, store, models, path)  # without the batch file, which may hold the answers
    debates = []
    for row in rows:
        context = msgspec.structs.replace(
            shared, files=list(shared.files), skipped=dict(shared.skipped), masks=dict(shared.masks)
        )
        try:
            if row.context:
                add_file(context, "context", row.context.encode(errors="replace"))
            debate = prepare(replace(request, question=row.question, options=row.options), store, models, context)
        except BadInput as error:
            raise BadInput(f"{path}, line {row.line}: {error}") from error
        debate.config.solo = row.answer is not None
        debates.append(debate)
    return debates


def run_batch(planned: BatchPlan, progress: Progress) -> tuple[list["Result"], Path, str]:
    """Each row's result, the table of them, and why the batch was stopped, if it was."""
    from chatroom import backends
    from chatroom.intake.admission import notices
    from chatroom.views import results

    batch = planned.batch
    budget = planned.request.budget or batch.last_budget or DEFAULT_BUDGET
    total = batch.store.most_spent() + planned.priced_usd
    if planned.estimates and total > budget:
        enough = math.ceil(total * 1.25 + planned.estimates[0].budget_to_finish)
        raise BadInput(f"{planned} That would pass the budget of ${budget:g}; allow it with --budget {enough}.")
    backends.check(batch.models)
    for line in (str(planned), *notices(batch.debates[0], planned.request)):
        progress.note(line)
    cause = batch.run(budget, progress)
    found = []
    for folder, row in zip(batch.folders, planned.rows, strict=True):
        found.append(results.result(replay(folder.load()), row.answer, batch.failures.get(folder.id, "")))
    table = batch.store.root / "results.csv"
    write(table, results.table(found))
    return found, table, cause
