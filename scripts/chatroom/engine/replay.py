"""The engine: a pure function from a debate's stored replies to the tasks due now.

It plays the debate from the start each time, taking each reply from the store. A missing reply is a due task.
"""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from chatroom.engine import lookups, moderator, rules
from chatroom.engine.catalog import form, guess_language
from chatroom.engine.parse import Answer, read
from chatroom.engine.records import Seat
from chatroom.engine.state import Debate, Finding, Kind, Lookup, Round, State, Task, Turn
from chatroom.engine.votes import NEW

ATTEMPTS = 2


def replay(debate: Debate) -> State:
    return _Replay(debate).run()


class _Replay:
    def __init__(self, debate: Debate) -> None:
        self.debate = debate
        self.config = config = debate.config
        self.state = State(debate, list(config.options), config.language or guess_language(config.question))
        self.asked: Counter[str] = Counter()

    def run(self) -> State:
        state, halt = self.state, self.debate.halt
        finished = self.frame() and self.play_rounds()
        unfinished_work = len(state.due)
        if state.played:
            self.synthesize(wanted=finished or halt in ("closing", "budget"))
        state.done = finished and not state.due and state.synthesis is not None
        if halt and not state.done:
            state.stop_reason = "budget" if halt == "budget" else "stopped"
            state.due = [] if halt == "stopped" else state.due[unfinished_work:]
        return state

    def frame(self) -> bool:
        state, frame = self.state, None
        if fields := moderator.framing_fields(self.config):
            frame = self.answer(self.task("frame", "frame", 0, form=fields))
            if not frame:
                return False
            state.options = state.options or moderator.framed_options(frame)
            if code := re.fullmatch(r"([a-z]{2})(?:[-_. ].*)?", frame.text("LANGUAGE").lower()):
                state.language = code[1]
            state.assumption = frame.text("ASSUMPTION")
            if frame.text("CLARIFY") and self.config.can_ask_user:
                heard = self.answer(self.task("clarify", "clarify", 0, query=frame.text("CLARIFY")), attempts=1)
                if not heard:
                    return False
                state.clarification = heard.spoken
        state.seats = moderator.seating(self.config, frame)
        if self.config.solo:
            state.solo = self.answer(self.task("solo", "solo", 1, form=form("solo").fields))
        return True

    def play_rounds(self) -> bool:
        state = self.state
        while not state.stop_reason:
            current = Round(len(state.rounds) + 1)
            state.rounds.append(current)
            if not self.play_round(current):
                return False
            current.complete = True
            if self.config.mode.style == "argue":
                judge = self.about(current, "judge", current.usable, form=form("judge").fields, options=())
                current.judgement = self.answer(judge)
            state.stop_reason = rules.stop_reason(state.rounds, self.config)
            # Wait for a judge only where its word could end the debate.
            judging = any(task.kind == "judge" for task in state.due)
            if judging and not state.stop_reason and current.number >= max(2, self.config.min_rounds):
                return False
        return True

    def play_round(self, current: Round) -> bool:
        while True:
            for step in range(len(self.config.mode.steps)):
                if not self.play_step(current, step):
                    return False
                if not current.usable:
                    break
            if unlisted := [turn for turn in current.usable if turn.option == NEW]:
                filing = self.answer(self.about(current, "filing", unlisted, form=form("filing").fields))
                if not filing:
                    return False
                moderator.file_turns(filing, unlisted, self.state.options)
            if len(current.usable) >= 2:
                return True
            reasons = "; ".join(f"{turn.seat.name}: {turn.excluded}" for turn in current.turns if turn.excluded)
            if not self.told_to_retry(f"r{current.number}", f"fewer than two usable replies ({reasons})"):
                return False

    def play_step(self, current: Round, index: int) -> bool:
        config, step = self.config, self.config.mode.steps[index]
        fields = form(step.later if current.number > 1 and step.later else step.first).fields
        fields += form("reopened").fields if config.parent else ()
        seen = (current.number - 1) * len(config.mode.steps) + index
        heard = {turn.seat.letter for turn in current.usable}
        seats = [seat for seat in moderator.speakers(config, index, self.state.seats) if seat.letter not in heard]
        tasks = [
            self.task(f"r{current.number}.{s.letter}", "turn", current.number, s, form=fields, seen=seen) for s in seats
        ]
        if not self.research([task for task in tasks if not self.asked[task.key]]):
            return False
        answers = [self.answer(task) for task in tasks]
        turns = {turn.seat.letter: turn for turn in current.turns}
        for seat, answer in zip(seats, answers, strict=True):
            if answer:
                option = None if answer.problem else answer.option
                turns[seat.letter] = Turn(current.number, index, seat, answer, option, answer.problem)
        current.turns = sorted(turns.values(), key=lambda turn: (turn.step, turn.seat.letter))
        return all(answers)

    def research(self, turns: list[Task]) -> bool:
        """Plans and look-ups for the seats about to speak. Ids follow seat order, not arrival order."""
        answered: list[tuple[Task, Answer | None]] = []
        planned = True
        for turn in turns:
            if turn.seat and (allowed := lookups.available(turn.seat, self.config)):
                plan = replace(turn, key=f"{turn.key}.plan", kind="plan", form=form("plan").fields, lookups=allowed)
                if answer := self.answer(plan, attempts=1):
                    tasks = lookups.planned(plan, answer, self.config, self.state.seats)
                    answered += [(task, self.answer(task, attempts=1)) for task in tasks]
                planned = planned and bool(answer)
        if not planned or not all(answer for _, answer in answered):
            return False
        found = len(self.state.findings) if answered else 0
        for task, answer in answered:
            assert answer and task.seat
            hits, error = lookups.results(task, answer, self.config.hosted)
            findings = [
                Finding(f"S{n}", task.round, task.seat, task.source, hit) for n, hit in enumerate(hits, found + 1)
            ]
            found += len(hits)
            self.state.lookups.append(Lookup(task, findings, error))
        return True

    def synthesize(self, wanted: bool) -> None:
        state, last = self.state, self.state.played[-1]
        fields = form("synthesis" if self.config.mode.style == "chatroom" else "conclusion").fields
        task = self.about(last, "synthesis", last.turns, form=fields)
        if not wanted and task.key not in self.debate.replies:
            return
        due = list(state.due)
        while answer := self.answer(task):
            if not answer.problem:
                state.synthesis = answer
                break
            if not self.told_to_retry(task.key, f"the synthesis was unusable ({answer.problem})" if wanted else ""):
                break
        if not wanted:
            state.due = due

    def task(self, key: str, kind: Kind, number: int, seat: Seat | None = None, **details: Any) -> Task:
        model = moderator.model_of(seat, self.config) if seat else self.config.models[0]
        return Task(key, kind, number, model, seat=seat, **{"options": tuple(self.state.options), **details})

    def about(self, played: Round, kind: Kind, turns: list[Turn], **details: Any) -> Task:
        """A task that follows a round and reads all of it."""
        seen = played.number * len(self.config.mode.steps)
        return self.task(f"r{played.number}.{kind}", kind, played.number, seen=seen, subjects=tuple(turns), **details)

    def next_key(self, key: str) -> str:
        self.asked[key] += 1
        return key if self.asked[key] == 1 else f"{key}.{self.asked[key]}"

    def answer(self, task: Task, attempts: int = ATTEMPTS) -> Answer | None:
        """The first usable reply, or the last unusable one. None while one is awaited."""
        answer = None
        for _ in range(attempts):
            key = self.next_key(task.key)
            if key not in self.debate.replies:
                self.state.due.append(replace(task, key=key, problem=answer.problem if answer else None))
                return None
            if key not in self.debate.memo:
                self.debate.memo[key] = read(self.debate.replies[key], task.form, task.options)
            answer = self.debate.memo[key]
            if not answer.problem:
                break
        return answer

    def told_to_retry(self, subject: str, trouble: str) -> bool:
        key = self.next_key(f"{subject}.again")
        if key not in self.debate.replies and trouble:
            self.state.stuck, self.state.unstick_key = trouble, key
        return key in self.debate.replies
