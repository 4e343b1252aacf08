"""The Python interface."""

from collections.abc import Sequence
from os import PathLike, fspath

from chatroom import service
from chatroom.engine.records import Effort
from chatroom.errors import BadInput
from chatroom.intake.request import Request
from chatroom.store import Store
from chatroom.views.chat import Chat, chat
from chatroom.views.progress import Progress, TerminalProgress

__all__ = ["Chat", "ask", "debate", "review", "write"]


def debate(
    question: str,
    *,
    agents: int | None = None,
    rounds: int | None = None,
    min_rounds: int | None = None,
    model: str | None = None,
    roles: Sequence[str] = (),
    domain: str | None = None,
    options: Sequence[str] = (),
    context: Sequence[str | PathLike[str]] = (),
    exclude: Sequence[str] = (),
    whole: bool = False,
    rank: bool = False,
    mode: str | None = None,
    personas: Sequence[str] = (),
    research: Sequence[str] = (),
    budget: float | None = None,
    price: tuple[float, float] | None = None,
    lang: str | None = None,
    effort: Effort | None = None,
    dir: str | PathLike[str] | None = None,
    progress: bool = False,
) -> Chat:
    """Holds a debate, stores it as the command line would, and returns its `chat.json` as an object.

    The arguments are the command line's options. `context` takes paths and globs. With `personas`, a mode's parts
    (questioner and defender, or the advocate) go to the first ones named.

    Raises `BadInput` before anything is spent, and `Paused` if the debate has to be resumed.
    """
    _check_lists(roles=roles, options=options, context=context, exclude=exclude, personas=personas, research=research)
    request = Request(
        question,
        mode,
        agents=agents,
        rounds=rounds,
        min_rounds=min_rounds,
        model=model,
        roles=roles,
        domain=domain,
        personas=personas,
        options=options,
        context=[fspath(path) for path in context],
        exclude=exclude,
        whole=whole,
        rank=rank,
        research=research,
        budget=budget,
        price=price,
        lang=lang,
        effort=effort,
    )
    return _hold(service.plan(_store(dir), request), progress)


def review(
    target: str | PathLike[str] | None = None,
    *,
    focus: str = "",
    repo: str | PathLike[str] | None = None,
    exclude: Sequence[str] = (),
    agents: int | None = None,
    roles: Sequence[str] = (),
    model: str | None = None,
    budget: float | None = None,
    price: tuple[float, float] | None = None,
    lang: str | None = None,
    effort: Effort | None = None,
    dir: str | PathLike[str] | None = None,
    progress: bool = False,
) -> Chat:
    """Reviews a git range or revision, a diff or a document; by default, this branch. See `outcome` and `findings`."""
    _check_lists(roles=roles, exclude=exclude)
    request = Request(
        mode="review",
        target=None if target is None else fspath(target),
        focus=focus,
        repo=None if repo is None else fspath(repo),
        exclude=exclude,
        agents=agents,
        roles=roles,
        model=model,
        budget=budget,
        price=price,
        lang=lang,
        effort=effort,
    )
    return _hold(service.plan(_store(dir), request), progress)


def ask(
    question: str,
    id: str | None = None,
    *,
    seat: str = "",
    model: str | None = None,
    budget: float | None = None,
    dir: str | PathLike[str] | None = None,
) -> str:
    """Asks about a finished debate, by default the newest, in one call. It changes no vote."""
    request = Request(question, model=model, budget=budget)
    return service.ask(_store(dir).find(id), request, Progress(), seat) or ""


def write(
    kind: str,
    id: str | None = None,
    *,
    out: str | PathLike[str] = "",
    model: str | None = None,
    budget: float | None = None,
    dir: str | PathLike[str] | None = None,
) -> str:
    """Turns a finished debate into an "adr" or a "plan", in one call. `out` must be a new file."""
    request = Request(model=model, budget=budget)
    return service.write_document(_store(dir).find(id), kind, request, Progress(), fspath(out)) or ""


def _check_lists(**lists: object) -> None:
    for name, value in lists.items():
        if isinstance(value, str | PathLike):
            raise BadInput(f"`{name}` takes a list, such as [{value!r}].")


def _store(folder: str | PathLike[str] | None) -> Store:
    return Store(fspath(folder) if folder else None)


def _hold(plan: service.Plan, show_progress: bool) -> Chat:
    folder = service.begin(plan, TerminalProgress())
    return chat(service.run(folder, TerminalProgress() if show_progress else Progress()))
