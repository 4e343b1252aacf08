"""Whether a prepared debate can go ahead, and what the user should hear first."""

import math
from collections.abc import Iterator

from chatroom import backends
from chatroom.engine import cost
from chatroom.engine.state import Debate
from chatroom.errors import BadInput
from chatroom.intake.request import Request


def admit(debate: Debate) -> None:
    estimate = cost.estimate(debate)
    check_window(debate, estimate)
    check_affordable(debate, estimate)
    backends.check(debate.config.models)


def check_window(debate: Debate, estimate: cost.Estimate) -> None:
    for model, needed in estimate.largest.items():
        if model.window and needed > model.window:
            files = sorted(debate.context.files, key=lambda file: -len(file.text))[:3]
            largest = ", ".join(f"{file.name} ({cost.tokens(file.text):,} tokens)" for file in files)
            raise BadInput(
                f"The last prompt would need about {needed:,} tokens, but {model.name} has room for {model.window:,}. "
                "Use fewer agents or rounds, less text, or a larger model."
                + f" The largest files: {largest}."
                * bool(files)
            )


def check_affordable(debate: Debate, estimate: cost.Estimate) -> None:
    budget = debate.config.budget
    if budget is not None and max(estimate.priced_usd, estimate.budget_to_start) > budget:
        reserves = f", but needs ${estimate.budget_to_start:.2f} to cover its first calls at their worst"
        raise BadInput(
            f"This debate should cost about ${estimate.priced_usd:.2f}{reserves * (estimate.priced_usd <= budget)}, "
            f"which is over the budget of ${budget:g}. "
            f"Raise it with --budget {math.ceil(estimate.budget_to_finish * 1.25)}."
        )


def notices(debate: Debate, request: Request | None = None) -> Iterator[str]:
    config, context = debate.config, debate.context
    if request and request.agents == 1:
        yield "A chatroom needs two agents, so two are seated."
    if request and request.model is None and config.models[0].weak:
        yield "No Anthropic credentials were found."
    yield from backends.notices(config.models)
    if config.hosted:
        yield "No budget cap applies, because the host makes the calls."
    elif unpriced := [model.name for model in config.models if not model.prices]:
        yield f"No budget cap applies to {', '.join(unpriced)}, because its price is unknown."
    if context.skipped:
        listed = ", ".join(f"{name} ({reason})" for name, reason in list(context.skipped.items())[:20])
        yield f"Skipped {len(context.skipped)}: {listed}" + ", ... (--dry-run lists all)" * (len(context.skipped) > 20)
    if context.masks:
        yield f"Key-shaped strings masked in the context: {sum(context.masks.values())}"
