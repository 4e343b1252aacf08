"""Turns a request into a debate. Nothing is written or spent here."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from string import ascii_uppercase

from chatroom import modes, settings
from chatroom.engine import catalog
from chatroom.engine.context import Context
from chatroom.engine.mode import Mode
from chatroom.engine.models import Model
from chatroom.engine.records import Config
from chatroom.engine.stages.look_up import FOLDER_SOURCES, OUTSIDE_SOURCES
from chatroom.engine.state import Debate
from chatroom.errors import BadInput
from chatroom.intake import casting, pricing
from chatroom.intake.conditions import conditions
from chatroom.intake.context import gather
from chatroom.intake.request import Request
from chatroom.lookups import index, services
from chatroom.masking import mask
from chatroom.store import Store

_USUAL_WINDOW = 128_000  # for a model whose window is unknown
_OWN_SOURCES = ("ask", "memory", "library")


def clean(text: str) -> str:
    return mask(text.encode(errors="replace").decode().strip())[0]


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def prepare(
    request: Request, store: Store, models: list[Model] | None = None, context: Context | None = None
) -> Debate:
    """A batch passes the models and the context, which it works out once for all its debates."""
    mode = modes.load(_mode_name(request))
    request = with_user_defaults(request, mode)
    models = models or pricing.models_for(request)
    if mode.decided_by == "findings":
        from chatroom.intake.reviewing import prepare_review

        return prepare_review(request, mode, models, store)
    if not request.question.strip():
        raise BadInput('The question is empty. Give one in quotes, such as "Postgres or Kafka?".')
    if request.target or request.repo or request.focus:
        raise BadInput("--repo and --focus belong to a review.")
    config = base_config(request, mode, models, casting.cast(request, mode))
    context = context or material(request, store, models)
    if mode.decided_by == "votes":
        config.options = _options(request.options)
    if mode.cast == "personas":
        config.research = _research(request.research, models, store)
    if request.rank:
        _check_rankable(config)
    config.research = with_folder_lookups(config.research, context)
    config.conditions = conditions(config, request.rank)
    return Debate(config, context)


def with_user_defaults(request: Request, mode: Mode | None = None) -> Request:
    """Fills in what the request leaves open from the user's configuration file."""
    defaults = settings.load()
    request = replace(request, budget=request.budget or defaults.budget)
    if not request.hosted:  # in a host, nothing is billed unless the user names it
        request.model = request.model or defaults.model
    if not request.rounds and defaults.rounds:
        request.rounds = max(defaults.rounds, request.min_rounds or 0)
    names_seats = request.agents or request.roles or request.named_personas
    if mode and mode.cast == "roles" and defaults.agents and not names_seats:
        request.agents = min(max(defaults.agents, mode.seats.least), mode.seats.most)
    return request


def base_config(request: Request, mode: Mode, models: list[Model], cast: casting.Cast) -> Config:
    if len(models) > cast.size:
        raise BadInput(f"--model names {len(models)} models for {cast.size} seats; raise --agents or name fewer.")
    question = clean(request.question)
    rounds = request.rounds or max(3, request.min_rounds or 0)
    return Config(
        id="",
        created=now(),
        question=question,
        mode=mode,
        agents=cast.size,
        rounds=rounds,
        min_rounds=min(rounds, max(request.min_rounds or 1, mode.min_rounds, 2 if request.rank else 1)),
        models=models,
        budget=pricing.budget_for(models, request.budget),
        seats=cast.seats,
        candidates=cast.candidates,
        options=[],
        language=_language(request.lang or ""),
        guessed_language=catalog.guess_language(question),
        effort=request.effort,
        hosted=request.hosted,
        can_ask_user=request.can_ask_user,
    )


def material(request: Request, store: Store, models: list[Model], *left_out: Path) -> Context:
    leave_out = [os.path.realpath(path) for path in (*left_out, *store.own_folders)]
    words = " ".join([request.question, *request.options])
    return gather(request.context, words, request.exclude, request.whole, leave_out, smallest_window(models) // 5)


def smallest_window(models: list[Model]) -> int:
    return min(model.window or _USUAL_WINDOW for model in models)


def with_folder_lookups(research: list[str], context: Context) -> list[str]:
    if context.folders:
        return list(dict.fromkeys([*FOLDER_SOURCES, *research]))
    return research


def _check_rankable(config: Config) -> None:
    if config.mode.decided_by != "votes" or len(config.options) == 1:
        raise BadInput("--rank needs a debate that votes on two or more options.")
    if any(model.takes_grammar for model in config.models):
        raise BadInput("--rank is beyond the embedded model. Choose another with --model.")


def _mode_name(request: Request) -> str:
    if request.mode:
        return request.mode
    if request.parts:
        return "devils-advocate" if "advocate" in request.parts else "socratic"
    if request.argue or request.named_personas or request.wants_research:
        seats = max(len(request.named_personas), request.agents or 0)
        return "panel" if seats >= 3 else "adversarial"
    return "chatroom"


def _options(given: Sequence[str]) -> list[str]:
    options = [" ".join(clean(option).split()) for option in given]
    distinct = {option.casefold() for option in options if option}
    if len(options) > len(ascii_uppercase) or len(distinct) < len(options):
        raise BadInput(f"Give at most {len(ascii_uppercase)} options, each with its own text.")
    return options


def _language(name: str) -> str:
    if name and not re.fullmatch(r"[\w -]{2,30}", name):
        raise BadInput("--lang takes a language's code or name, such as es or French.")
    for code, language in catalog.languages().items():
        if re.split("[-_]", name.lower())[0] in (code, language["name"].lower()):
            return code
    return name


def _research(wanted: Sequence[str], models: list[Model], store: Store) -> list[str]:
    for name in wanted:
        if name not in ("none", "all", *_OWN_SOURCES, *OUTSIDE_SOURCES):
            raise BadInput(f"Unknown research source {name!r}. Use none, all, or {', '.join(OUTSIDE_SOURCES)}.")
    if "none" in wanted:
        return []
    outside = [name for name in OUTSIDE_SOURCES if name in wanted or "all" in wanted]
    missing = [f"{name} needs {key}" for name in outside if (key := services.missing_key(name))]
    if "web" in outside and not any(model.searches_web or model.hosted for model in models):
        missing.append("web needs a model on the Anthropic API")
    if missing:
        raise BadInput(f"--research: {'; '.join(missing)}. Provide that, or list only the other sources.")
    stocked = [shelf for shelf in ("memory", "library") if index.has_any(store, shelf)]
    return ["ask", *stocked, *outside]
