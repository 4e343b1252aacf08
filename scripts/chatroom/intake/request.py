"""Checks a request and turns it into a debate. Nothing is written or spent here."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import get_args

from chatroom import backends
from chatroom.engine import catalog, lookups
from chatroom.engine.context import Context
from chatroom.engine.models import Model
from chatroom.engine.records import Config, Effort
from chatroom.engine.state import Debate
from chatroom.errors import BadInput
from chatroom.intake.casting import DOMAINS, cast_personas, cast_roles
from chatroom.intake.context import gather
from chatroom.intake.personas import load_mode
from chatroom.lookups import index, services
from chatroom.masking import mask
from chatroom.store import Store

DEFAULT_BUDGET = 5.0
LOCAL_LOOKUPS = ("ask", "memory", "library")


@dataclass
class Request:
    question: str
    mode: str | None = None
    argue: bool = False
    agents: int | None = None
    rounds: int | None = None
    min_rounds: int | None = None
    model: str | None = None
    roles: Sequence[str] = ()
    domain: str | None = None
    personas: Sequence[str] = ()
    parts: dict[str, str] = field(default_factory=dict)
    options: Sequence[str] = ()
    context: Sequence[str] = ()
    research: Sequence[str] = ()
    budget: float | None = None
    lang: str | None = None
    effort: Effort | None = None
    hosted: bool = False
    can_ask_user: bool = False


def clean(text: str) -> str:
    return mask(text.encode(errors="replace").decode().strip())[0]


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def check_budget(budget: float | None) -> None:
    if budget is not None and not 0 < budget < math.inf:
        raise BadInput("--budget must be an amount of US dollars above 0.")


def check_range(name: str, value: int | None, most: int = 20) -> None:
    if value is not None and not 1 <= value <= most:
        raise BadInput(f"{name} must be from {2 if name == '--agents' else 1} to {most}, not {value}.")


def prepare(
    request: Request, store: Store, models: list[Model] | None = None, context: Context | None = None
) -> Debate:
    if not request.question.strip():
        raise BadInput('The question is empty. Give one in quotes, such as "Postgres or Kafka?".')
    check_range("--agents", request.agents)
    check_range("--rounds", request.rounds)
    check_range("--min-rounds", request.min_rounds, request.rounds or 20)
    check_budget(request.budget)
    for name, value, known in (("--domain", request.domain, DOMAINS), ("--effort", request.effort, get_args(Effort))):
        if value and value not in known:
            raise BadInput(f"{name} must be one of {', '.join(known)}, not {value!r}.")
    mode = load_mode(_mode_name(request))
    if mode.style == "chatroom":
        if request.personas or request.parts or set(request.research) - {"none"}:
            raise BadInput("Personas and research belong to the argue modes; leave out --mode chatroom.")
        check_range("The number of roles", len(request.roles) or None)
        seats, candidates, agents = cast_roles(
            [clean(role) for role in request.roles], request.agents, request.domain, mode
        )
    elif request.roles:
        raise BadInput("Roles belong to the chatroom. For argue, use --personas.")
    else:
        seats, candidates, agents = cast_personas(request.personas, request.parts, request.agents, mode)
    options = [" ".join(clean(option).split()) for option in request.options]
    if len(options) > 20 or not all(options) or len({option.casefold() for option in options}) < len(options):
        raise BadInput("Give at most 20 options, each with its own text.")
    context = context or gather(request.context)
    models = models or backends.resolve(request.model, request.hosted)
    if len(models) > agents:
        raise BadInput(f"--model names {len(models)} models for {agents} seats; raise --agents or name fewer.")
    if models[0].weak and not options:
        options = catalog.yes_or_no(request.question.strip())
    rounds = request.rounds or max(3, request.min_rounds or 0)
    config = Config(
        id="",
        created=now(),
        question=clean(request.question),
        mode=mode,
        agents=agents,
        rounds=rounds,
        min_rounds=min(rounds, max(request.min_rounds or 1, 2 if mode.style == "argue" else 1)),
        models=models,
        budget=None if request.hosted else request.budget or DEFAULT_BUDGET,
        seats=seats,
        candidates=candidates,
        options=[] if mode.outcome else options,
        language=_language(request.lang or ""),
        effort=request.effort,
        research=_research(request.research, models, store) if mode.style == "argue" else [],
        can_ask_user=request.can_ask_user,
    )
    return Debate(config, context)


def _mode_name(request: Request) -> str:
    if request.mode:
        return request.mode
    if request.parts:
        return "devils-advocate" if "advocate" in request.parts else "socratic"
    if request.argue or request.personas or set(request.research) - {"none"}:
        return "panel" if max(len(request.personas), request.agents or 0) >= 3 else "adversarial"
    return "chatroom"


def _language(name: str) -> str:
    if name and not re.fullmatch(r"[\w -]{2,30}", name):
        raise BadInput("--lang takes a language's code or name, such as es or French.")
    for code, language in catalog.languages().items():
        if re.split("[-_]", name.lower())[0] in (code, language["name"].lower()):
            return code
    return name


def _research(wanted: Sequence[str], models: list[Model], store: Store) -> list[str]:
    if unknown := set(wanted) - {"none", "all", *LOCAL_LOOKUPS, *lookups.OUTSIDE_SOURCES}:
        raise BadInput(
            f"Unknown research source {unknown.pop()!r}. Use none, all, or {', '.join(lookups.OUTSIDE_SOURCES)}."
        )
    if "none" in wanted:
        return []
    outside = [name for name in lookups.OUTSIDE_SOURCES if name in wanted or "all" in wanted]
    missing = [f"{name} needs {key}" for name in outside if (key := services.missing_key(name))]
    if "web" in outside and all(model.backend not in ("anthropic", "host") for model in models):
        missing.append("web needs a model on the Anthropic API")
    if missing:
        raise BadInput(f"--research: {'; '.join(missing)}. Provide that, or list only the other sources.")
    return ["ask", *(shelf for shelf in ("memory", "library") if index.has_any(store, shelf)), *outside]
