"""The one place that decides who sees what.

A prompt is the fixed instructions, the question and context, one block per finished step, and last a block for
this task alone. All but the last are the same bytes for every reader, which is what makes them cacheable.
"""

from dataclasses import dataclass
from functools import cached_property

from chatroom.engine import lines, rules
from chatroom.engine.catalog import data, languages
from chatroom.engine.moderator import model_of
from chatroom.engine.records import Effort
from chatroom.engine.scoring import WEIGHTS
from chatroom.engine.state import Debate, State, Task
from chatroom.engine.templates import from_source, render
from chatroom.engine.votes import lettered, read_option


@dataclass(frozen=True)
class Prompt:
    system: str
    shared: tuple[str, ...]
    own: str
    cached_blocks: int  # how many shared blocks are worth a place in the cache
    effort: Effort | None = None
    grammar: str = ""
    web_search: bool = False
    speaker: str = ""  # unique to a debate and a seat, for back ends that keep a cache for each

    @cached_property
    def shared_bytes(self) -> int:
        return sum(len(block.encode()) for block in (self.system, *self.shared))

    @property
    def own_bytes(self) -> int:
        return len(self.own.encode())

    @property
    def message(self) -> str:
        return "\n\n".join((*self.shared, self.own))


def build(state: State, task: Task, context_file: str = "") -> Prompt:
    """With `context_file`, the prompt points to the context instead of holding it."""
    shared = () if task.kind == "web" else (brief(state.debate, context_file), *_steps(state, task.seen))
    return Prompt(
        system=render("system.j2"),
        shared=shared,
        own=_own_block(state, task),
        cached_blocks=len(shared) if _read_again(state, task) else max(len(shared) - 1, 0),
        effort=state.config.effort,
        grammar=_grammar(state, task) if task.model.backend == "local" else "",
        web_search=task.kind == "web",
    )


def brief(debate: Debate, context_file: str = "") -> str:
    key = ("brief", context_file)
    if key not in debate.memo:
        files = [] if context_file else [(file.name, lines.shown(file)) for file in debate.context.files]
        debate.memo[key] = render("brief.j2", config=debate.config, files=files, context_file=context_file)
    return str(debate.memo[key])


def _steps(state: State, count: int) -> list[str]:
    blocks = []
    for index in range(count):
        before, step = divmod(index, len(state.config.mode.steps))
        turns = [turn for turn in state.rounds[before].turns if turn.step == step]
        key = (index, *(turn.answer.reply.task for turn in turns))
        if key not in state.debate.memo:
            state.debate.memo[key] = render("round.j2", number=before + 1, turns=turns)
        blocks.append(state.debate.memo[key])
    return blocks


def _read_again(state: State, task: Task) -> bool:
    """Whether another call to this model reads the newest block. A cache write that nobody reads costs 25% extra."""
    config = state.config
    if task.kind == "synthesis":
        return config.mode.style == "argue" or f"r{task.round}.filing" in state.debate.replies
    if task.kind != "turn" or task.round < config.rounds or task.model == config.models[0] or config.research:
        return True
    return sum(model_of(seat, config) == task.model for seat in state.seats) > 1


def _own_block(state: State, task: Task) -> str:
    config, seat = state.config, task.seat
    options = lettered(task.options)
    # Research is private: only a seat's own turn sees its results, and only its own plan sees its queries.
    own_lookups = [lookup for lookup in state.lookups if lookup.task.seat == seat]
    values: dict[str, object] = {}
    if task.kind == "turn":
        earlier = [turn for each in state.rounds[: task.round - 1] for turn in each.usable if turn.seat == seat]
        values = {
            "instructions": from_source(config.mode.template)
            .render(seat=seat, round=task.round, options=options)
            .strip(),
            "previous": state.rounds[task.round - 2].turns if task.round > 1 else [],
            "own_turn": earlier[-1] if earlier else None,
            "findings": [found for lookup in own_lookups for found in lookup.findings if found.round == task.round],
        }
    elif task.kind == "plan":
        values = {"earlier_queries": list(dict.fromkeys(lookup.task.query for lookup in own_lookups))}
    elif task.colleague:
        values = {"colleague_seat": any(each.name == task.colleague.name for each in state.seats)}
    elif task.kind == "synthesis":
        values = {"tally": rules.tally(state.rounds[task.round - 1], config)}
    known = languages().get(state.language, {}).get("name")
    # Without --lang the language is a guess, so the question itself has the last word.
    language = (known or config.language) if config.language else "the question's language"
    if not config.language and known and state.language != "en":
        language += f" ({known})"
    return render(
        f"tasks/{task.kind}.j2",
        state=state,
        config=config,
        task=task,
        seat=seat,
        options=options,
        subjects=task.subjects,
        language=language,
        bridges=data("bridges"),
        **values,
    )


def _grammar(state: State, task: Task) -> str:
    steps = len(state.config.mode.steps)
    heard = [turn for each in state.rounds for turn in each.usable if (turn.round - 1) * steps + turn.step < task.seen]
    return render(
        "grammar.j2",
        fields=task.form,
        weak=task.model.weak,
        # Small models confuse option letters with seat letters, so they vote by name.
        options=[
            text if read_option(text, task.options) == key else key for key, text in lettered(task.options).items()
        ],
        turns=[turn.id for turn in heard if turn.seat != task.seat],
        subjects=[turn.id for turn in task.subjects],
        personas=[seat.group for seat in state.config.candidates if seat.persona],
        lookups=task.lookups,
        bridges=list(data("bridges")),
        criteria=list(WEIGHTS),
        language=state.language if state.language in languages() else "en",
    )
