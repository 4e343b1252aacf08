"""Whether a prepared debate can go ahead, and what the user should hear first."""

import math

from chatroom import backends
from chatroom.engine import cost
from chatroom.engine.context import Context
from chatroom.engine.estimate import Estimate
from chatroom.engine.stages.look_up import FIRST_WAVES, MOST_LOOKUPS
from chatroom.engine.state import Debate
from chatroom.errors import BadInput
from chatroom.intake.pricing import unpriced
from chatroom.intake.request import Request

MOST_LISTED = 20
_MOST_LOOKUP_TOKENS = 3600


def check_window(debate: Debate, estimate: Estimate) -> None:
    for model, needed in estimate.largest.items():
        if not model.window or needed <= model.window:
            continue
        message = (
            f"The last prompt would need about {needed:,} tokens, but {model.name} has room for {model.window:,}. "
            "Use fewer agents or rounds, less text, or a larger model."
        )
        if largest := sorted(debate.context.files, key=lambda file: -len(file.text))[:3]:
            sizes = [f"{file.name} ({cost.tokens(file.text):,} tokens)" for file in largest]
            message += f" The largest files: {', '.join(sizes)}."
        raise BadInput(message)


def check_affordable(debate: Debate, estimate: Estimate) -> None:
    budget = debate.config.budget
    if budget is None or max(estimate.priced_usd, estimate.budget_to_start) <= budget:
        return
    expected = f"This debate should cost about ${estimate.priced_usd:.2f}"
    if estimate.priced_usd <= budget:
        expected += f", but needs ${estimate.budget_to_start:.2f} to cover its first calls at their worst"
    enough = math.ceil(estimate.budget_to_finish * 1.25)
    raise BadInput(f"{expected}, which is over the budget of ${budget:g}. Raise it with --budget {enough}.")


def notices(debate: Debate, request: Request) -> list[str]:
    config = debate.config
    lines = []
    if request.agents == 1:
        lines.append("A chatroom needs two agents, so two are seated.")
    if request.model is None and config.models[0].weak and not config.parent:
        lines.append("No Anthropic credentials were found.")
    lines += backends.notices(config.models)
    if config.budget is None:
        lines.append("No budget cap applies, because the host makes the calls.")
    elif names := unpriced(config.models):
        lines.append(f"No budget cap applies to {', '.join(names)}, because its price is unknown. --price sets one.")
    return lines + material_notices(debate) + _context_notices(debate.context)


def material_notices(debate: Debate) -> list[str]:
    """How much the seats are given, and how much more they can fetch."""
    config, context = debate.config, debate.context
    lines = []
    if context.files:
        sent = sum(cost.tokens(file.text) for file in context.files)
        lines.append(f"Sent whole: {_files(len(context.files))}, about {sent:,} tokens.")
    for folder in context.folders:
        size = f"{_files(folder.files)}, about {folder.tokens:,} tokens"
        lines.append(f"Mapped, and open to look-ups: {folder.root} ({size}), in a map of {cost.tokens(folder.map):,}.")
    if context.folders:
        lookers = config.agents + 1 if config.review else config.agents
        waves = FIRST_WAVES * config.rounds if config.review else FIRST_WAVES + config.rounds - 1
        lines.append(f"Look-ups can add at most {lookers * waves * MOST_LOOKUPS * _MOST_LOOKUP_TOKENS:,} tokens.")
    if config.review and context.folders:
        lines.append("Reviewers can read the repository's files. --repo none prevents that.")
    if (context.folders or config.review) and any(model.takes_grammar for model in config.models):
        lines.append("The embedded model makes no look-ups.")
    return lines


def _context_notices(context: Context) -> list[str]:
    lines = []
    if context.skipped:
        listed = [f"{name} ({reason})" for name, reason in context.skipped.items()]
        if len(listed) > MOST_LISTED:
            listed[MOST_LISTED:] = ["... (--dry-run lists all)"]
        lines.append(f"Skipped {len(context.skipped)}: {', '.join(listed)}")
    if context.masks:
        lines.append(f"Secrets masked in the context: {sum(context.masks.values())}")
    return lines


def _files(count: int) -> str:
    return "1 file" if count == 1 else f"{count:,} files"
