"""Turns a request into a review: the change, cut into parts that fit a prompt, and a map of its repository."""

import os
from dataclasses import replace

from chatroom.engine import cost, lines
from chatroom.engine.context import Context
from chatroom.engine.mode import Mode
from chatroom.engine.models import Model
from chatroom.engine.records import Review, Slice
from chatroom.engine.state import Debate
from chatroom.errors import BadInput
from chatroom.intake import casting, preparing
from chatroom.intake.changes import Change, read_change
from chatroom.intake.conditions import conditions
from chatroom.intake.request import Request
from chatroom.repository.listing import glob_matcher
from chatroom.repository.mapping import map_folder
from chatroom.store import Store

MOST_TOKENS_IN_PART = 60_000
MOST_PARTS = 50
MAP_TOKENS = 6000  # less than a debate's, since the change already says where to look
_WORDS_FOR_MAP = 20_000  # characters


def prepare_review(request: Request, mode: Mode, models: list[Model], store: Store) -> Debate:
    if request.context:
        raise BadInput("A review takes no --context. Name what to review, and --repo for the files around it.")
    change = read_change(request.target, request.repo)
    context = change.context
    _exclude(context, request)
    lenses = mode.lenses.get("document" if change.is_document else "change", {})
    cast = casting.cast_reviewers(request, mode, lenses)
    focus = preparing.clean(request.focus)
    config = preparing.base_config(replace(request, question=focus), mode, models, cast)
    parts = _parts(context, min(MOST_TOKENS_IN_PART, preparing.smallest_window(models) // 3))
    config.question = change.title
    config.rounds = config.min_rounds = max(len(parts), 1)
    config.review = Review(change.title, change.is_document, change.messages, focus, parts, *_origin(request, change))
    config.review.exclude = list(request.exclude)
    if not parts:
        config.agents, config.seats = 0, []
    elif change.root and not all(model.takes_grammar for model in models):
        _add_map(change, request, store)
    config.research = preparing.with_folder_lookups([], context)
    config.conditions = conditions(config)
    return Debate(config, context)


def _origin(request: Request, change: Change) -> tuple[str | None, str | None]:
    """The target and the repository, in a form that still holds in another working folder."""
    target = request.target
    if target and target != "-" and os.path.isfile(os.path.expanduser(target)):
        target = os.path.abspath(os.path.expanduser(target))
    return target, str(change.root) if change.root else request.repo


def _exclude(context: Context, request: Request) -> None:
    excluded = glob_matcher(request.exclude)
    for file in list(context.files):
        if excluded.match_file(file.name):
            context.files.remove(file)
            context.skipped[file.name] = "excluded"


def _parts(context: Context, most_tokens: int) -> list[list[Slice]]:
    """Whole files in order. Only a file that is too large for a part of its own is divided."""
    parts: list[list[Slice]] = []
    room = 0
    for index, file in enumerate(context.files):
        sizes = [cost.tokens(row) + 1 for row in lines.shown(file).split("\n")]
        if room < sum(sizes) <= most_tokens:
            room = 0
        for row, size in enumerate(sizes):
            if size > room:
                parts.append([])
                room = most_tokens
            if not parts[-1] or parts[-1][-1].file != index:
                parts[-1].append(Slice(index, row, row))
            parts[-1][-1].end = row + 1
            room -= size
    if len(parts) > MOST_PARTS:
        raise BadInput(f"This would take {len(parts)} parts, and the limit is {MOST_PARTS}. Review less at once.")
    return parts


def _add_map(change: Change, request: Request, store: Store) -> None:
    assert change.root
    files = change.context.files
    words = "\n".join([request.focus, change.messages, *(file.text for file in files)])[:_WORDS_FOR_MAP]
    folder = map_folder(
        change.root,
        "",
        words,
        exclude=request.exclude,
        revision=change.revision,
        near=[file.name for file in files],
        most_tokens=MAP_TOKENS,
        leave_out=[os.path.realpath(path) for path in store.own_folders],
    )
    change.context.folders.append(folder)
