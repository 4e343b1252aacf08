"""What `--dry-run` shows."""

from typing import TYPE_CHECKING, Any

from chatroom.engine import cost
from chatroom.engine.stages.moderate import seating
from chatroom.engine.state import Debate, State
from chatroom.views.text import dollars, one_line

if TYPE_CHECKING:
    from chatroom.engine.estimate import Estimate


def document(debate: Debate, estimate: "Estimate") -> dict[str, Any]:
    state, context = State(debate, [], ""), debate.context
    seats = seating(debate.config)
    files: dict[str, int] = {}
    for file in context.files:
        files[file.name] = files.get(file.name, 0) + cost.tokens(file.text)
    return {
        "seats": [{"name": seat.name, "role": seat.role, "model": state.model_of(seat).name} for seat in seats],
        "files": files,
        "mapped": {folder.root: {"files": folder.files, "tokens": folder.tokens} for folder in context.folders},
        "skipped": context.skipped,
        "masked": sum(context.masks.values()),
        "research": debate.config.research,
        "calls": estimate.calls,
        "estimated_usd": estimate.usd,
    }


def text(debate: Debate, estimate: "Estimate", material: list[str]) -> str:
    config, plan = debate.config, document(debate, estimate)
    lines = [
        f"{config.mode.name}, up to {config.rounds} rounds: {one_line(config.question, 200)}",
        "Seats (the moderator may pick others):" if config.candidates else "Seats:",
        *(f"  {seat['name']}, {seat['role']} ({seat['model']})" for seat in plan["seats"]),
        f"Files that would be sent: {len(plan['files'])}, with {plan['masked']} secrets masked",
        *(f"  {one_line(name)} (about {tokens:,} tokens)" for name, tokens in plan["files"].items()),
        *(f"  skipped {one_line(name)}: {reason}" for name, reason in plan["skipped"].items()),
        *map(one_line, material),
        f"Research: {', '.join(config.research) or 'none'}",
        f"If every round is played: about {estimate.calls} calls",
        f"Estimated cost: {dollars(estimate.usd, 'unknown, so no cap applies')}",
    ]
    return "\n".join(lines)
