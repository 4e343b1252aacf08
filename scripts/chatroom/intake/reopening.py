"""Builds the child of a finished debate: the same seats, the old conclusion, and a new fact."""

import re

from msgspec.structs import replace

from chatroom import modes
from chatroom.engine import rules
from chatroom.engine.context import Context
from chatroom.engine.findings import BY_CODE, findings
from chatroom.engine.models import Model
from chatroom.engine.records import Parent
from chatroom.engine.state import Debate, State, lettered
from chatroom.errors import BadInput
from chatroom.intake import pricing
from chatroom.intake.conditions import conditions
from chatroom.intake.preparing import clean, material, now, with_folder_lookups
from chatroom.intake.request import Request
from chatroom.intake.reviewing import prepare_review
from chatroom.store import Store

_CITED_TURNS = re.compile(rf" ?\[(?:{rules.TURN_ID.pattern}[, ]*)+\]|{rules.TURN_ID.pattern}")


def child_of(state: State, fact: str, request: Request, store: Store) -> Debate:
    old = state.config
    if not fact.strip():
        raise BadInput('The new fact is empty. Give it in quotes, such as "we now need 30-day replay".')
    if not state.done:
        raise BadInput(f"{old.id} is not finished, so it cannot be reopened. Resume it first.")
    keeps_models = old.hosted or not request.hosted
    request.hosted = request.hosted or old.hosted
    models = pricing.models_for(request, old.models if keeps_models else None)
    parent = _as_parent(state, clean(fact))
    if old.review:
        return _reviewed_again(state, parent, request, models, store)
    request.question = f"{old.question}\n{fact}"
    excluded_before = [name for name, reason in state.debate.context.skipped.items() if reason == "excluded"]
    in_folders = [glob for folder in state.debate.context.folders for glob in folder.exclude]
    request.exclude = [*in_folders, *excluded_before, *request.exclude]
    context = _with_new_material(state.debate.context, material(request, store, models))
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
        research=with_folder_lookups(old.research, context),
        parent=parent,
    )
    config.conditions = conditions(config, is_ranked="ranked" in old.conditions)
    return Debate(config, context)


def _with_new_material(old: Context, new: Context) -> Context:
    """A new file or folder takes the place of an old one of the same name."""
    names = {file.name for file in new.files} | {folder.name for folder in new.folders}
    return Context(
        files=[file for file in old.files if file.name not in names] + new.files,
        skipped={name: reason for name, reason in old.skipped.items() if name not in names} | new.skipped,
        masks={name: count for name, count in old.masks.items() if name not in names} | new.masks,
        folders=[folder for folder in old.folders if folder.name not in names] + new.folders,
    )


def _reviewed_again(state: State, parent: Parent, request: Request, models: list[Model], store: Store) -> Debate:
    """Reads the same target as it is now, or the one given in its place."""
    old = state.config
    assert old.review
    if len(request.context) > 1 or (old.review.target == "-" and not request.context):
        raise BadInput("Give the change as it is now with one --context: a range, a diff, a document or -.")
    again = Request(
        target=request.context[0] if request.context else old.review.target,
        repo=old.review.repo,
        focus=old.review.focus,
        exclude=[*old.review.exclude, *request.exclude],
        roles=[f"{seat.role}: {seat.framing}" for seat in state.seats],
        budget=request.budget or old.budget,
        lang=old.language,
        effort=old.effort,
        hosted=request.hosted,
    )
    debate = prepare_review(again, modes.renewed(old.mode), models, store)
    assert debate.config.review
    left_open = [each for each in findings(state) if each.status != "refuted" and BY_CODE not in each.raised_by]
    debate.config.review.earlier = [replace(each, id=f"OLD{number}") for number, each in enumerate(left_open, 1)]
    debate.config.parent = parent
    return debate


def _as_parent(state: State, fact: str) -> Parent:
    config, synthesis = state.config, state.synthesis
    result, options = rules.tally(state), lettered(state.options)
    final_turns = state.played[-1].usable
    outcome = f"{result.outcome}, for {options[result.option]}" if result.option else result.outcome

    def said(*labels: str) -> str:
        return _without_turn_ids(synthesis.text(*labels)) if synthesis else ""

    dissent = []
    for turn in final_turns:
        if turn.option and turn.option != result.option:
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
