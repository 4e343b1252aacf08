"""The one place that decides who sees what.

A prompt is the fixed instructions, the blocks that everyone has been shown so far, and last a block for this task
alone. All but the last are the same bytes for every reader, which is what makes them cacheable.
"""

from dataclasses import dataclass
from functools import cached_property

from chatroom.engine import grammar
from chatroom.engine.catalog import data, languages
from chatroom.engine.records import Effort
from chatroom.engine.state import Block, Debate, State, Task, lettered
from chatroom.engine.templates import from_source, render

MORE_ROOM = 4  # for a second try at a reply that ran out of tokens, which thinking alone can cause
MOST_ROOM = 128_000


@dataclass(frozen=True)
class Prompt:
    system: str
    shared: tuple[str, ...]
    own: str
    cached_blocks: int  # how many shared blocks are worth a place in the cache
    effort: Effort | None = None
    grammar: str = ""
    web_search: bool = False
    is_clerical: bool = False  # it has a right answer, so variety would only add mistakes
    most_reply_tokens: int = 0

    @cached_property
    def shared_bytes(self) -> int:
        return sum(len(block.encode()) for block in (self.system, *self.shared))

    @property
    def own_bytes(self) -> int:
        return len(self.own.encode())

    @property
    def message(self) -> str:
        return "\n\n".join((*self.shared, self.own))


def build(state: State, task: Task) -> Prompt:
    shared = tuple(text_of(block, state.debate) for block in task.shared)
    return Prompt(
        system=render("system.j2"),
        shared=shared,
        own=_own_block(state, task),
        # A cache write that nobody reads costs 25% extra.
        cached_blocks=len(shared) if task.read_again else len(shared) - 1,
        effort=state.config.effort,
        grammar=grammar.build(state, task) if task.model.takes_grammar and task.form else "",
        web_search=task.searches_web,
        is_clerical=task.kind in ("frame", "filing"),
        most_reply_tokens=_most_reply_tokens(state, task),
    )


def text_of(block: Block, debate: Debate) -> str:
    if block.key not in debate.memo:
        values = {"config": debate.config, "context": debate.context, "turns": block.turns}
        debate.memo[block.key] = render(block.template, **values, **block.values)
    return str(debate.memo[block.key])


def _most_reply_tokens(state: State, task: Task) -> int:
    usual = int(data("models")["max_tokens"][state.config.effort or "medium"])
    if task.earlier and task.earlier.problem == "cut off":
        return min(usual * MORE_ROOM, MOST_ROOM)
    return usual


def _own_block(state: State, task: Task) -> str:
    # Research is private: a seat is shown only its own.
    own_lookups = [lookup for lookup in state.lookups if lookup.seat == task.seat and not lookup.is_shared]
    values = {
        "state": state,
        "config": state.config,
        "review": state.config.review,
        "task": task,
        "seat": task.seat,
        "round": task.round,
        "options": lettered(task.options),
        "subjects": task.subjects,
        "own_lookups": own_lookups,
        "language": _language(state),
        "bridges": data("bridges"),
        **task.values,
    }
    # A mode adds its own instructions to a kind of task with a template of that name.
    instructions = state.config.mode.templates.get(task.kind, "")
    return render(f"tasks/{task.kind}.j2", instructions=from_source(instructions).render(values).strip(), **values)


def _language(state: State) -> str:
    """The language's name, or nothing where it is only a guess that the question is in English."""
    name = languages().get(state.language, {}).get("name")
    if state.config.language:
        return str(name or state.config.language)
    return name if name and state.language != "en" else ""
