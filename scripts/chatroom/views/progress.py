"""Progress on standard error: a live view of the seats on a terminal, plain lines elsewhere."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from chatroom.engine import scoring
from chatroom.engine.state import State, Turn
from chatroom.engine.votes import lettered
from chatroom.views.text import dollars, one_line

if TYPE_CHECKING:
    from rich.live import Live


def standing(state: State) -> str:
    config = state.config
    if state.done:
        return f"finished after round {len(state.played)} ({state.stop_reason})"
    if state.stop_reason:
        return f"{'summing up' if state.due else 'paused'} after round {len(state.played)} ({state.stop_reason})"
    return f"round {len(state.rounds)} of {config.rounds}" if state.rounds else "setting up"


def spend(state: State) -> str:
    budget = state.config.budget
    return f"cost {dollars(state.debate.cost)}" + (f" of ${budget:g}" if budget and state.debate.cost else "")


def vote(state: State, turn: Turn) -> str:
    if turn.excluded:
        return f"excluded ({turn.excluded})"
    option = lettered(state.options).get(turn.option or "", turn.option or "")
    return f"{one_line(option, 50)} {turn.confidence or 0:g}/10".strip()


def latest_turns(state: State) -> dict[str, Turn]:
    return {turn.seat.letter: turn for turn in state.turns.values()}


def _events(state: State) -> Iterator[tuple[str, str]]:
    """Everything worth a line, each under a key that stays the same."""
    config = state.config
    yield "id", f"{config.id} ({config.mode.name}): {one_line(config.question, 150)}"
    if state.seats:
        yield "seats", "Seats: " + ", ".join(f"{seat.name} ({seat.part or seat.role})" for seat in state.seats)
    if state.options:
        listed = ", ".join(f"{letter}. {text}" for letter, text in lettered(state.options).items())
        yield listed, f"Options: {listed}"
    turns = state.turns
    for played in state.rounds[-2:]:
        yield str(played.number), f"Round {played.number} of {config.rounds}"
        for lookup in state.lookups:
            if (task := lookup.task).round == played.number and task.seat:
                result = lookup.error or f"{len(lookup.findings)} found"
                yield task.key, f"  {task.seat.name} looked up {task.source}: {one_line(task.query, 70)} ({result})"
        for turn in played.turns:
            position = one_line(turn.answer.text("POSITION"), 110)
            yield turn.answer.reply.task, f"  {turn.id} {turn.seat.name}: {vote(state, turn)}. {position}"
            if conceded := scoring.concession(turn, turns):
                yield f"{turn.id} concedes", f"    concedes to {conceded.to}: {one_line(conceded.what, 110)}"
    if any(task.kind == "synthesis" for task in state.due):
        yield "synthesis", "Writing the synthesis"


class Progress:
    """Silent. `TerminalProgress` is the one that speaks."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        pass

    def note(self, message: str) -> None:
        pass

    def update(self, state: State, working: list[str]) -> None:
        pass

    def ask(self, question: str) -> str:
        return ""


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self.shown: set[str] = set()
        self.live: Live | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            self.live = Live(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
            self.live.start()
        return self

    def close(self) -> None:
        if self.live:
            self.live.stop()
            self.live = None

    def note(self, message: str) -> None:
        line = " " * (len(message) - len(message.lstrip(" "))) + one_line(message)
        if self.live:
            self.live.console.print(line, markup=False, emoji=False, highlight=False)
        else:
            print(line, file=sys.stderr, flush=True)

    def update(self, state: State, working: list[str]) -> None:
        for key, line in _events(state):
            if key not in self.shown:
                self.shown.add(key)
                self.note(line)
        if self.live:
            from rich.spinner import Spinner
            from rich.table import Table
            from rich.text import Text

            table = Table.grid(padding=(0, 2))
            table.add_row(Spinner("dots"), Text(f"{standing(state)}, {spend(state)}", style="bold"))
            busy = {task.seat.letter for task in state.due if task.seat and task.key in working}
            latest = latest_turns(state)
            for seat in state.seats:
                said = vote(state, latest[seat.letter]) if seat.letter in latest else ""
                name = Text(one_line(f"{seat.name}, {seat.role}", 40))
                table.add_row(Spinner("dots") if seat.letter in busy else "✓", name, Text(said))
            self.live.update(table)

    def ask(self, question: str) -> str:
        if not (sys.stdin.isatty() and self.live):
            return ""
        self.close()
        self.note(f"The moderator asks: {question} (Enter lets it assume.)")
        answer = sys.stdin.readline().strip()
        self.__enter__()
        return answer
