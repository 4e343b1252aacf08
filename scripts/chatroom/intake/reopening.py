"""Builds the child of a finished debate: the same seats, the old conclusion, and a new fact."""

import re

from msgspec.structs import replace

from chatroom.engine import rules
from chatroom.engine.citations import Evidence
from chatroom.engine.parse import TURN_ID
from chatroom.engine.records import Parent
from chatroom.engine.state import Debate, State
from chatroom.engine.synthesis import checked
from chatroom.engine.votes import lettered
from chatroom.errors import BadInput
from chatroom.intake.request import clean, now


def child_of(state: State, fact: str) -> Debate:
    config, synthesis = state.config, checked(state, Evidence(state))
    if not fact.strip():
        raise BadInput('The new fact is empty. Give it in quotes, such as "we now need 30-day replay".')
    if not (state.done and synthesis):
        raise BadInput(f"{config.id} is not finished, so it cannot be reopened. Resume it first.")
    result, options = rules.tally(state.played[-1], config), lettered(state.options)
    chosen = f", for {options[result.option]}" if result.option else ""
    dissent = [
        f"{turn.seat.name} ({options.get(turn.option or '', 'another option')}): {turn.answer.text('POSITION')}"
        for turn in state.played[-1].usable
        if turn.option != result.option
    ]
    conclusion = f"{result.outcome}{chosen}. {synthesis.text('RECOMMENDATION', 'CONCLUSION')}"
    # The parent's turn ids would be mistaken for the child's.
    cited = re.compile(rf" ?\[(?:{TURN_ID.pattern}[, ]*)+\]|{TURN_ID.pattern}")
    conclusion, crux, *dissent = (cited.sub("", text) for text in (conclusion, synthesis.text("CRUX"), *dissent))
    votes = {turn.seat.letter: turn.option for turn in state.played[-1].usable}
    facts = [*(config.parent.facts if config.parent else []), clean(fact)]
    child = replace(
        config,
        created=now(),
        question="\n\n".join(filter(None, (config.question, state.clarification))),
        seats=state.seats,
        candidates=[],
        options=state.options,
        solo=False,
        parent=Parent(config.id, facts, conclusion, crux, dissent, result.option, votes),
    )
    return Debate(child, state.debate.context)
