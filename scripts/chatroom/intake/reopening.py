"""Builds the child of a finished debate: the same seats, the old conclusion, and a new fact."""

import re

from msgspec.structs import replace

from chatroom import modes
from chatroom.engine import rules
from chatroom.engine.records import Parent
from chatroom.engine.state import Debate, State, lettered
from chatroom.errors import BadInput
from chatroom.intake import pricing
from chatroom.intake.conditions import conditions
from chatroom.intake.preparing import clean, now
from chatroom.intake.request import Request

_CITED_TURNS = re.compile(rf" ?\[(?:{rules.TURN_ID.pattern}[, ]*)+\]|{rules.TURN_ID.pattern}")


def child_of(state: State, fact: str, request: Request) -> Debate:
    old = state.config
    if not fact.strip():
        raise BadInput('The new fact is empty. Give it in quotes, such as "we now need 30-day replay".')
    if not state.done:
        raise BadInput(f"{old.id} is not finished, so it cannot be reopened. Resume it first.")
    keeps_models = old.hosted or not request.hosted
    request.hosted = request.hosted or old.hosted
    models = pricing.models_for(request, old.models if keeps_models else None)
    rounds = request.rounds or old.rounds
    config = replace(
        old,
        created=now(),
        question="\n\n".join(filter(None, (old.question, state.clarification))),
        mode=modes.renewed(old.mode),
        rounds=rounds,
        min_rounds=min(old.min_rounds, rounds),
        models=models,
        budget=pricing.budget_for(models, request.budget or old.budget),
        seats=state.seats,
        candidates=[],
        options=state.options,
        guessed_language=state.language,
        hosted=request.hosted,
        can_ask_user=False,
        solo=False,
        parent=_as_parent(state, clean(fact)),
    )
    config.conditions = conditions(config)
    return Debate(config, state.debate.context)


def _as_parent(state: State, fact: str) -> Parent:
    config, synthesis = state.config, state.synthesis
    result, options = rules.tally(state), lettered(state.options)
    final_turns = state.played[-1].usable
    outcome = f"{result.outcome}, for {options[result.option]}" if result.option else result.outcome

    def said(*labels: str) -> str:
        return _without_turn_ids(synthesis.text(*labels)) if synthesis else ""

    dissent = []
    for turn in final_turns:
        if turn.option != result.option:
            option = options.get(turn.option or "", "another option")
            dissent.append(f"{turn.seat.role} ({option}): {_without_turn_ids(turn.answer.text('POSITION'))}")
    return Parent(
        id=config.id,
        facts=[*(config.parent.facts if config.parent else []), fact],
        conclusion=f"{outcome}. {said('RECOMMENDATION', 'CONCLUSION')}",
        crux=said("CRUX"),
        dissent=dissent,
        option=result.option,
        votes={turn.seat.letter: turn.option for turn in final_turns},
    )


def _without_turn_ids(text: str) -> str:
    """The parent's would be mistaken for the child's."""
    return _CITED_TURNS.sub("", text)
