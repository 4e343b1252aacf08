"""What a 3 by 3 debate with 30,000 tokens of context draws through each program, beside the API."""

from concurrent.futures import ThreadPoolExecutor

from bench.harness import QUESTION, notes
from support import meter
from support.sandbox import Sandbox, why_unavailable
from support.scripted import Script

MODELS = ("sonnet", "claude-code:sonnet", "codex")
CONTEXT_TOKENS = 30_000


def measure(model, context):
    """In real time, because a faster clock would magnify each program's start-up."""
    with Sandbox(model.partition(":")[0], Script(padded=True), speed=1) as box:
        box.run(QUESTION, "--agents", 3, "--rounds", 3, "--context", context, "--model", model)
        return box.api.calls


def run():
    if reason := why_unavailable():
        yield f"skipped: {reason}", True
        return
    context = notes(CONTEXT_TOKENS)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda model: measure(model, context), MODELS))
    yield f"{'':<20}{'calls':>6}{'uncached':>10}{'cached':>9}{'seconds':>9}{'USD at Sonnet prices':>22}", True
    for model, calls in zip(MODELS, results, strict=True):
        uncached = sum(call.usage["input_tokens"] + call.usage["cache_creation_input_tokens"] for call in calls)
        cached = sum(call.usage["cache_read_input_tokens"] for call in calls)
        seconds = max(call.ended for call in calls) - calls[0].began
        usd = sum(meter.dollars("sonnet", call.usage) for call in calls)
        line = f"{model:<20}{len(calls):6}{uncached:10,}{cached:9,}{seconds:9.1f}{usd:22.3f}"
        yield line, cached >= CONTEXT_TOKENS * (len(calls) - 1)  # only the first call pays for the context
