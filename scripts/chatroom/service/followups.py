"""Carrying on: a remark in mid-debate, and questions or documents after it."""

import os
from pathlib import Path

from chatroom.engine import catalog
from chatroom.engine.followups import key_of
from chatroom.engine.records import Change, Followup, Remark, Seat
from chatroom.engine.replay import replay
from chatroom.engine.state import State
from chatroom.errors import BadInput, Paused
from chatroom.files import write
from chatroom.intake.request import Request
from chatroom.runner import claims, control
from chatroom.store import Folder
from chatroom.views.progress import Progress


def say(folder: Folder, text: str) -> int:
    """Returns the round from which the seats read it. If that is past the last, one more is played."""
    from chatroom.intake.preparing import clean

    state = replay(folder.load())
    if not text.strip():
        raise BadInput('The remark is empty. Give it in quotes, such as "assume ten times the load".')
    if state.done or state.config.review:
        raise BadInput(f"{folder.id} has no round left to hear it. Once it is finished, use `reopen` or `ask`.")
    number = len(state.rounds)
    has_begun = any(task.round == number for task, _ in state.answered) or folder.is_running or claims.live(folder)
    remark = Remark(clean(text), number + 1 if has_begun or not number else number)
    folder.add(remark)
    return remark.round


def documents() -> list[str]:
    """What `write` can make."""
    return sorted(path.stem for path in catalog.PROMPTS.glob("followups/*.j2") if path.stem != "ask")


def ask(folder: Folder, request: Request, progress: Progress, seat: str = "") -> str | None:
    """The answer, or None if a host is to give it."""
    if not request.question.strip():
        raise BadInput('The question is empty. Give it in quotes, such as "What would it cost?".')
    return _follow_up(folder, "ask", request, progress, seat=seat)


def write_document(folder: Folder, kind: str, request: Request, progress: Progress, out: str = "") -> str | None:
    """The document, or None if a host is to write it."""
    if kind not in documents():
        raise BadInput(f"--as must be one of {', '.join(documents())}.")
    if out and os.path.lexists(out := os.path.abspath(os.path.expanduser(out))):
        raise BadInput(f"{out} exists, and is never overwritten. Name a new file.")
    return _follow_up(folder, kind, request, progress, out=out)


def _follow_up(
    folder: Folder, kind: str, request: Request, progress: Progress, seat: str = "", out: str = ""
) -> str | None:
    from chatroom import backends
    from chatroom.intake import pricing
    from chatroom.intake.preparing import clean
    from chatroom.runner import live

    state = replay(folder.load())
    if not state.done:
        raise BadInput(f"{folder.id} is not finished. Resume it first, or add a remark with `say`.")
    asked = _seat_named(state, seat) if seat else None
    own_model = state.model_of(asked) if asked else state.config.models[0]
    model = pricing.models_for(request, [own_model] if own_model.hosted == request.hosted else None)[0]
    backends.check([model])
    followup = Followup(kind, clean(request.question), model, asked.letter if asked else "", out)
    with folder.running():
        folder.set_halt(None)
        if request.budget:
            folder.add(Change(request.budget))
        if not _is_awaited(state, followup):
            folder.add(followup)
        if model.hosted:
            return None
        return deliver(folder, live.run(folder, progress))


def _is_awaited(state: State, followup: Followup) -> bool:
    return bool(state.due) and state.debate.followups[-1] == followup


def _seat_named(state: State, name: str) -> Seat:
    for seat in state.seats:
        if name.casefold() in (seat.role.casefold(), seat.name.casefold(), seat.letter.casefold()):
            return seat
    raise BadInput(f"No seat is called {name!r}. Choose from {', '.join(seat.title for seat in state.seats)}.")


def deliver(folder: Folder, state: State) -> str:
    """The newest follow-up's answer, which is also saved if it was asked for as a file."""
    followup, answer = state.followups[-1]
    if answer.problem:
        stored = folder.path / "replies" / f"{key_of(len(state.debate.followups))}.json"
        raise Paused(f"The reply was unusable ({answer.reply.error or answer.problem}), and is in {stored}. Ask again.")
    if followup.out and not os.path.lexists(followup.out):
        write(Path(followup.out), f"{answer.spoken}\n".encode(), once=True)
    elif followup.out and Path(followup.out).read_bytes() != f"{answer.spoken}\n".encode():
        transcript = control.command(folder.store, "transcript", folder.id)
        raise BadInput(f"{followup.out} has appeared since, and is never overwritten. The text is in: {transcript}")
    return answer.spoken
