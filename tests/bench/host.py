"""The real Claude Code binary, a scripted Opus host and Sonnet debaters.

The clock is not sped up here, since that would also multiply the time that the binary and the hooks take.
"""

from bench.harness import notes
from support import claude_code

# Options, tokens of context, and the targets: USD, seconds and host output tokens.
WORKLOADS = {
    "bare": ("", 0, (0.35, 85, 2000)),
    "5 by 5": (" --agents 5 --rounds 5", 0, (0.95, 130, 3000)),
    "repo": (" --context notes.md", 30_000, (0.65, 95, 2000)),
}


def run():
    if reason := claude_code.why_unavailable():
        yield f"skipped: {reason}", False
        return
    for number, (name, (options, tokens, targets)) in enumerate(WORKLOADS.items()):
        path, options = notes(tokens), "--domain software --option Postgres --option Kafka" + options
        result = claude_code.isolated(path.parent / str(number), options=options, speed=1, context=str(path))
        figures = (result.usd, result.seconds, result.host_tokens)
        met = "Report:" in result.result and all(
            figure <= target for figure, target in zip(figures, targets, strict=True)
        )
        yield "{:<7} ${:.2f}, {:.0f} s, {} host tokens (target ${}, {} s, {})".format(name, *figures, *targets), met
