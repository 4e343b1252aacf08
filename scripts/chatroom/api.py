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

__all__ = ["Chat", "debate"]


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
    lists = {"roles": roles, "options": options, "context": context, "personas": personas, "research": research}
    for name, value in lists.items():
        if isinstance(value, str | PathLike):
            raise BadInput(f"`{name}` takes a list, such as [{value!r}].")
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
        research=research,
        budget=budget,
        price=price,
        lang=lang,
        effort=effort,
    )
    return _hold(service.plan(_store(dir), request), progress)


def _store(folder: str | PathLike[str] | None) -> Store:
    return Store(fspath(folder) if folder else None)


def _hold(plan: service.Plan, show_progress: bool) -> Chat:
    folder = service.begin(plan, TerminalProgress())
    return chat(service.run(folder, TerminalProgress() if show_progress else Progress()))
