"""The real Claude Code binary, a scripted Opus host and Sonnet debaters.

The clock is not sped up here, since that would also multiply the time that the binary and the hooks take.
"""

from bench.harness import modules, notes
from support import claude_code

# Options, and the targets: USD, seconds and host output tokens.
WORKLOADS = {
    "bare": ("", (0.34, 53, 1360)),
    "5 by 5": (" --agents 5 --rounds 5", (0.85, 78, 1500)),
    "repo": (" --context notes.md", (0.60, 55, 1400)),
    "mapped": (" --context .", (0.75, 80, 1400)),
}


def run():
    if reason := claude_code.why_unavailable():
        yield f"skipped: {reason}", False
        return
    for number, (name, (options, targets)) in enumerate(WORKLOADS.items()):
        path, options = (
            notes(30_000 if name == "repo" else 0),
            "--domain software --option Postgres --option Kafka" + options,
        )
        if name == "mapped":
            modules(f"{number}/project", 330)
        result = claude_code.isolated(path.parent / str(number), options=options, speed=1, context=str(path))
        figures = (result.usd, result.seconds, result.host_tokens)
        met = "Report:" in result.result and all(
            round(figure, 2 if figure < 1 else 0) <= target for figure, target in zip(figures, targets, strict=True)
        )
        yield "{:<7} ${:.2f}, {:.0f} s, {} host tokens (target ${}, {} s, {})".format(name, *figures, *targets), met
