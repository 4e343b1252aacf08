"""Turns `--model` into models with their source, window and prices."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from chatroom import extras
from chatroom.engine.catalog import data
from chatroom.engine.models import Model, Price
from chatroom.errors import BadInput

_FREE = (Price(0, 0, 0, 0, 0),)
_PRICE_LISTS = {"anthropic": "anthropic", "bedrock": "aws", "vertex": "google", "foundry": "azure"}
LARGEST_LOCAL_WINDOW = 32768  # a larger cache takes more memory than most laptops have


def resolve(names: str | None, hosted: bool = False) -> list[Model]:
    if names is None:
        from_sdk = hosted or _has_credentials()
        names = "sonnet" if from_sdk else "local"
    return [_hosted(name) if hosted else _model(name) for name in map(str.strip, names.split(","))]


def require_set_up(models: list[Model]) -> None:
    """Fails before a debate is written, if it could not start."""
    for source in {model.backend for model in models}:
        if source == "anthropic" and not _has_credentials():
            raise BadInput("No Anthropic credentials were found. Set ANTHROPIC_API_KEY, or use --model local.")
        if source == "openai" and not (os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_KEY")):
            raise BadInput("Set OPENAI_BASE_URL to your server, such as http://localhost:11434/v1 for Ollama.")
        if source in ("local", "openai", "bedrock", "vertex"):
            extras.need(source)
        if source in ("bedrock", "vertex", "foundry"):
            from chatroom.backends.claude import Claude

            Claude(source)


def _has_credentials() -> bool:
    from chatroom.backends.claude import has_credentials

    return has_credentials()


def _hosted(name: str) -> Model:
    if not name or name.partition(":")[0] in ("local", "openai", *_PRICE_LISTS):
        raise BadInput(f"A host's subagents cannot run on {name!r}. Use sonnet, opus or haiku, or the debate command.")
    alias = next((alias for alias, full in data("models")["aliases"].items() if name.lower() in (alias, full)), name)
    return Model(alias, "host", alias, data("models")["host_window"])


def _model(name: str) -> Model:
    aliases = data("models")["aliases"]
    prefix, _, rest = name.partition(":")
    if embedded := data("models")["embedded"].get(name):
        return Model(
            embedded["repository"].split("/")[1], "local", embedded["repository"], embedded["window"], _FREE, True
        )
    if prefix == "local":
        return _gguf(Path(os.path.expanduser(rest)))
    if prefix == "openai" and rest:
        url = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        return Model(name, "openai", rest, *_listing(rest, provider_api_url=url))
    if prefix in _PRICE_LISTS and rest:
        model_id = ("global.anthropic." * (prefix == "bedrock") + aliases[rest]) if rest in aliases else rest
        source: Any = prefix
        return Model(f"{prefix}:{model_id}", source, model_id, *_listing(model_id, provider_id=_PRICE_LISTS[prefix]))
    model_id = aliases.get(name.lower(), name)
    if not model_id.startswith("claude-"):
        raise BadInput(
            f"Unknown model {name!r}. Use sonnet, opus, haiku, a claude- id, local, local:GGUF or openai:NAME."
        )
    return Model(model_id, "anthropic", model_id, *_listing(model_id, provider_id="anthropic"))


@cache
def _listing(model_id: str, **provider: Any) -> tuple[int | None, tuple[Price, ...]]:
    import genai_prices

    try:
        found = genai_prices.calc_price(genai_prices.Usage(input_tokens=1), model_id, **provider)
    except LookupError:
        return None, ()
    listed = vars(found.model_price)
    plain, output = listed.get("input_mtok"), listed.get("output_mtok")
    if plain is None or output is None:
        return found.model.context_window, ()
    rates = [plain, output, listed.get("cache_write_mtok") or plain, listed.get("cache_read_mtok") or plain]
    starts = sorted({0, *(tier.start for rate in rates for tier in getattr(rate, "tiers", []))})

    def at(rate: Any, start: int) -> float:
        tiers = [tier.price for tier in getattr(rate, "tiers", []) if tier.start <= start]
        return float(tiers[-1] if tiers else getattr(rate, "base", rate))

    return found.model.context_window, tuple(Price(start, *(at(rate, start) for rate in rates)) for start in starts)


def _gguf(path: Path) -> Model:
    if not path.is_file():
        raise BadInput(f"--model local:{path}: no such file. Give the path of a GGUF file.")
    extras.need("local")
    import gguf

    try:
        fields = gguf.GGUFReader(path).fields
        window = int(fields[f"{fields['general.architecture'].contents()}.context_length"].contents())
    except (ValueError, KeyError, IndexError) as error:
        raise BadInput(f"{path} is not a whole GGUF model ({error}).") from error
    return Model(path.stem, "local", str(path.resolve()), min(window, LARGEST_LOCAL_WINDOW), _FREE)
