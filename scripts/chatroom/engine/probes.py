"""A Socratic debate's questions, each with its answer and what that answer shows."""

import re
from dataclasses import dataclass

from chatroom.engine.catalog import keyword
from chatroom.engine.citations import Evidence, quotation_flaw, quotations
from chatroom.engine.state import State, Turn

_MARKS = ("not_covered", "wrong", "contradictory", "inferred", "quoted")


@dataclass
class Probe:
    turn: Turn
    question: str
    answer: str
    mark: str  # one of the marks, or else misquoted, unmarked or unanswered

    @property
    def is_gap(self) -> bool:
        return self.mark not in ("quoted", "inferred")


def probes(state: State, evidence: Evidence) -> list[Probe]:
    found = []
    for played in state.played:
        questions = [question for turn in played.usable for question in turn.answer.items("QUESTIONS")]
        for turn in played.usable:
            answers = turn.answer.items("ANSWERS")
            if not answers:
                continue
            for question, answer in zip(questions, answers, strict=False):
                found.append(_probe(turn, question, answer, evidence))
            for question in questions[len(answers) :]:
                found.append(Probe(turn, question, "", "unanswered"))
    return found


def _probe(turn: Turn, question: str, answer: str, evidence: Evidence) -> Probe:
    for mark in _MARKS:
        if found := re.match(rf"\W*{keyword(mark)}[\s*\]):：.,—–-]*", answer[:100]):
            answer = answer[found.end() :]
            if mark == "quoted" and not _is_in_context(answer, evidence):
                mark = "misquoted"
            return Probe(turn, question, answer, mark)
    return Probe(turn, question, answer, "unmarked")


def _is_in_context(answer: str, evidence: Evidence) -> bool:
    context = evidence.searchable(evidence.context)
    return not any(quotation_flaw(context, each) for each in quotations(answer)[:20] or [answer])
