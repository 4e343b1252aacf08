"""Where replies come from. A back end is one module that defines `Backend`, and one line in `BACKENDS`."""

import importlib

from chatroom import settings
from chatroom.backends.base import Availability, Backend, Connection
from chatroom.engine.catalog import data
from chatroom.engine.models import Model
from chatroom.errors import BadInput

# A module is imported when it is first needed, so that commands which only read a debate load no SDK.
BACKENDS = {
    "anthropic": "chatroom.backends.claude",
    "bedrock": "chatroom.backends.claude",
    "vertex": "chatroom.backends.claude",
    "foundry": "chatroom.backends.claude",
    "claude-code": "chatroom.backends.claude_code",
    "codex": "chatroom.backends.codex",
    "local": "chatroom.backends.local",
    "host": "chatroom.backends.host",
}
PROVIDERS = "chatroom.backends.providers"  # serves each name in prompts/providers.yaml and in the user's settings


def resolve(names: str | None, hosted: bool = False) -> list[Model]:
    """The models that `--model` names. In a host, a name with no back end goes to the host's subagents."""
    if names is None:
        names = _default_name(hosted)
    return [_resolve_one(name.strip(), hosted) for name in names.split(",")]


def check(models: list[Model]) -> None:
    """Raises BadInput, before a debate is written, if it could not start."""
    for model in dict.fromkeys(models):
        if not model.hosted:
            _backend(model.backend).check(model)


def connect(model: Model) -> Connection:
    return _backend(model.backend).connect(model)


def notices(models: list[Model]) -> list[str]:
    """What the user should hear before the first call."""
    lines = []
    for model in models:
        notice = _backend(model.backend).notice(model)
        if notice and notice not in lines:
            lines.append(notice)
    return lines


def survey() -> list[Availability]:
    """What can be used on this machine, and what each of the rest needs. It spends nothing and contacts no address."""
    found = []
    for name in _modules():
        try:
            availability = _backend(name).availability()
        except BadInput as error:
            availability = Availability(name, False, str(error))
        if availability:
            found.append(availability)
    return found


def _modules() -> dict[str, str]:
    modules = dict(BACKENDS)
    for name in (*data("providers")["providers"], *settings.load().providers):
        if name in BACKENDS or name in data("models")["aliases"]:
            raise BadInput(f"{settings.path()}: the name {name} is taken. Give that provider another.")
        modules[name] = PROVIDERS
    return modules


def _backend(name: str) -> Backend:
    module = BACKENDS.get(name) or _modules().get(name)
    if not module:
        raise BadInput(f"No provider is called {name!r}. Add it to {settings.path()}, or choose another with --model.")
    backend: Backend = importlib.import_module(module).Backend(name)
    return backend


def _default_name(hosted: bool) -> str:
    if hosted:
        return "sonnet"
    from chatroom.backends.claude import has_credentials

    return "sonnet" if has_credentials() else "local"


def _resolve_one(name: str, hosted: bool) -> Model:
    prefix, _, rest = name.partition(":")
    if prefix in _modules() and prefix != "host":
        return _backend(prefix).model(rest)
    if hosted and name:
        return _backend("host").model(name)
    if name.lower() in data("models")["aliases"] or name.startswith("claude-"):
        return _backend("anthropic").model(name)
    prefixes = ", ".join(each for each in _modules() if each != "host")
    raise BadInput(f"Unknown model {name!r}. Use sonnet, opus, haiku, a claude- id, or PREFIX:NAME with {prefixes}.")
