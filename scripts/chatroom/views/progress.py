"""Progress on standard error: a live view of the seats on a terminal, plain lines elsewhere."""

import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Self

from chatroom.engine import scoring
from chatroom.engine.state import Round, State, Task, Turn, lettered
from chatroom.views.text import dollars, one_line
from chatroom.views.wording import words

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table


def standing(state: State) -> str:
    if not state.stop_reason:
        return f"round {len(state.rounds)} of {state.config.rounds}" if state.rounds else "setting up"
    doing = "paused"
    if state.done:
        doing = "finished"
    elif state.due:
        doing = "summing up"
    return f"{doing} after round {len(state.played)} ({words('en', state.stop_reason)})"


def spend(state: State) -> str:
    cost, budget = state.debate.cost, state.config.budget
    return f"cost {dollars(cost)} of ${budget:g}" if cost and budget else f"cost {dollars(cost)}"


def vote(state: State, turn: Turn) -> str:
    if turn.excluded:
        return f"excluded ({turn.excluded})"
    if state.config.review:
        return f"findings: {len(turn.answer.reading.records)}"
    option = lettered(state.options).get(turn.option or "", turn.option or "")
    confidence = f"{turn.confidence:g}/10" if turn.confidence else ""
    return f"{one_line(option, 50)} {confidence}".strip()


def latest_turns(state: State) -> dict[str, Turn]:
    return {turn.seat.letter: turn for turn in state.turns.values()}


def _events(state: State) -> Iterator[tuple[str, str]]:
    """Everything worth a line, each under a key that stays the same."""
    config = state.config
    yield "id", f"{config.id} ({config.mode.name}): {one_line(config.question, 150)}"
    if state.seats:
        yield "seats", "Seats: " + ", ".join(seat.title for seat in state.seats)
    if state.options:
        listed = "; ".join(state.options)
        yield listed, f"Options: {listed}"
    for played in state.rounds[-2:]:
        yield from _round_events(state, played)
    if any(task.is_closing for task in state.due):
        yield "synthesis", "Writing the answer"


def _round_events(state: State, played: Round) -> Iterator[tuple[str, str]]:
    unit = "Part" if state.config.review else "Round"
    yield str(played.number), f"{unit} {played.number} of {max(played.number, state.config.rounds)}"
    for lookup in state.lookups:
        task = lookup.task
        if task.round == played.number:
            result = lookup.error or f"{len(lookup.results or lookup.excerpts)} found"
            yield task.key, f"  {lookup.seat.title} looked up {task.source}: {one_line(task.query, 70)} ({result})"
    turns = state.turns
    for turn in played.turns:
        position = one_line(turn.answer.text("POSITION"), 110)
        yield turn.answer.reply.task, f"  {turn.id} {turn.seat.title}: {vote(state, turn)}. {position}"
        if conceded := scoring.concession(turn, turns):
            yield f"{turn.id} concedes", f"    concedes to {conceded.to}: {one_line(conceded.what, 110)}"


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

    def listen(self, task: Task) -> Callable[[str], None]:
        """What to call with each piece of one attempt's reply."""
        return lambda piece: None

    def ask(self, question: str) -> str:
        return ""


class RetryNotes(Progress):
    """Says only what goes wrong."""

    def note(self, message: str) -> None:
        print(one_line(message), file=sys.stderr, flush=True)


class TerminalProgress(Progress):
    def __init__(self, streams_answer: bool = False) -> None:
        self.shown: set[str] = set()
        self.live: Live | None = None
        self.state: State | None = None
        self.stream = None
        if streams_answer:
            from chatroom.views.streaming import AnswerStream

            self.stream = AnswerStream()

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
        indent = len(message) - len(message.lstrip(" "))
        line = " " * indent + one_line(message)
        if self.live:
            self.live.console.print(line, markup=False, emoji=False, highlight=False)
        else:
            print(line, file=sys.stderr, flush=True)

    def update(self, state: State, working: list[str]) -> None:
        self.state = state
        for key, line in _events(state):
            if key not in self.shown:
                self.shown.add(key)
                self.note(line)
        if self.live:
            self.live.update(_seat_table(state, working))

    def listen(self, task: Task) -> Callable[[str], None]:
        pieces: list[str] = []

        def show(piece: str) -> None:
            pieces.append(piece)
            if self.stream and self.state and (text := self.stream.so_far(self.state, task, "".join(pieces))):
                self.close()
                self.stream.show(text)

        return show if task.is_closing else super().listen(task)

    def ask(self, question: str) -> str:
        if not (sys.stdin.isatty() and self.live):
            return ""
        self.close()
        self.note(f"The moderator asks: {question} (Enter lets it assume.)")
        answer = sys.stdin.readline().strip()
        self.__enter__()
        return answer


def _seat_table(state: State, working: list[str]) -> "Table":
    from rich.spinner import Spinner
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2))
    table.add_row(Spinner("dots"), Text(f"{standing(state)}, {spend(state)}", style="bold"))
    busy = {task.seat.letter for task in state.due if task.seat and task.key in working}
    latest = latest_turns(state)
    for seat in state.seats:
        mark = Spinner("dots") if seat.letter in busy else "✓"
        said = vote(state, latest[seat.letter]) if seat.letter in latest else ""
        table.add_row(mark, Text(one_line(seat.title, 40)), Text(said))
    return table
