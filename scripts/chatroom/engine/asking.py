"""How a stage asks for a reply: from the store if it is there, and otherwise by making the task due."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from chatroom.engine.records import Reading, Reply, Seat
from chatroom.engine.state import Answer, State, Stuck, Task

# Stands in for the store, so that the engine can be played over imagined replies or ones in an older format.
Supplier = Callable[[State, Task], Reply | None]


class Asker:
    def __init__(self, state: State, supplier: Supplier | None = None) -> None:
        self.state = state
        self.supplier = supplier
        self.times_asked: Counter[str] = Counter()

    def task(self, key: str, kind: str, form: str = "", seat: Seat | None = None, **details: Any) -> Task:
        """A task of the current round that reads all that is shared so far, unless `details` says otherwise."""
        state = self.state
        usual: dict[str, Any] = {
            "round": len(state.rounds),
            "model": state.model_of(seat) if seat else state.config.models[0],
            "shared": tuple(state.shared),
            "options": tuple(state.options),
        }
        if form:
            asked = state.form(form)
            usual["form"] = asked.fields
            usual["usual_tokens"] = asked.tokens
        return Task(key, kind, seat=seat, **(usual | details))

    def once(self, task: Task) -> Answer | None:
        """The reply stored under the task's key. None while it is awaited."""
        state = self.state
        reply = self.supplier(state, task) if self.supplier else state.debate.replies.get(task.key)
        if not reply:
            state.due.append(task)
            return None
        state.answered.append((task, reply))
        return Answer(reply, reply.reading or Reading())

    def answer(self, task: Task) -> Answer | None:
        """As `once`, but a reply that is unusable, or at odds with the count, gets a second try."""
        first = self.once(replace(task, key=self._next_key(task.key)))
        if not first or not (first.problem or first.reading.disputed):
            return first
        again = replace(task, key=self._next_key(task.key), earlier=first)
        if first.reading.unclear:
            # What made a vote unclear may have been its condition.
            wanted = [*first.reading.unclear, "ONLY IF"] if "OPTION" in first.reading.unclear else first.reading.unclear
            again.form = tuple(each for each in task.form if each.label in wanted)
        second = self.once(again)
        if not second:
            return None
        if first.reading.unclear:
            return _completed(first, second)
        if second.problem and not first.problem:
            return first
        return second

    def told_to_retry(self, subject: str, trouble: str, is_closing: bool = False) -> bool:
        """Whether `resume` has asked for a fresh try. Until it does, the debate is stuck."""
        key = self._next_key(f"{subject}.again")
        if key in self.state.debate.replies:
            return True
        self.state.stuck = Stuck(trouble, key, is_closing)
        return False

    def _next_key(self, key: str) -> str:
        self.times_asked[key] += 1
        if self.times_asked[key] == 1:
            return key
        return f"{key}.{self.times_asked[key]}"


def _completed(turn: Answer, vote: Answer) -> Answer:
    """A turn together with the vote that was asked for alone."""
    if vote.problem:
        return turn
    reading = Reading(
        fields=vote.reading.fields | turn.reading.fields,
        choices=turn.reading.choices | vote.reading.choices,
        confidence=vote.reading.confidence or turn.reading.confidence,
        rider=vote.reading.rider or turn.reading.rider,
        spoken=f"{turn.spoken}\n\n{vote.spoken}",
    )
    for label in vote.reading.fields:
        if vote.items(label):
            reading.fields[label] = vote.items(label)
    return Answer(turn.reply, reading, vote.reply)
