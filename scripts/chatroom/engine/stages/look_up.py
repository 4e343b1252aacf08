"""Seats plan their look-ups, and each is answered by code or by a model."""

from dataclasses import dataclass

from chatroom.engine.asking import Asker
from chatroom.engine.mode import LookUp
from chatroom.engine.records import Colleague, Hit, Seat
from chatroom.engine.stages.speak import speakers
from chatroom.engine.state import Answer, Block, Lookup, Result, State, Task

MOST_LOOKUPS = 8  # in one plan
MOST_RESEARCH = 3  # of those, the ones that are not in a folder
FIRST_WAVES = 2
HITS_PER_SOURCE = 3
LONGEST_QUERY = 300
LONGEST_PASSAGE = 900
FOLDER_SOURCES = ("read", "search")
OUTSIDE_SOURCES = ("web", "arxiv", "github", "brave", "perplexity", "youtube")


@dataclass(frozen=True)
class Offer:
    """What a seat gets when it asks for a look-up by one name."""

    sources: tuple[str, ...]
    colleague: Colleague | None = None


def offers(state: State, seat: Seat) -> dict[str, Offer]:
    """The look-ups open to this seat, by the name that its plan gives them."""
    research = state.config.research
    offered = {}
    if not state.model_of(seat).takes_grammar:
        offered = {source: Offer((source,)) for source in FOLDER_SOURCES if source in research}
    if outside := tuple(source for source in research if source in OUTSIDE_SOURCES):
        offered["dogpile"] = Offer(outside)
    for source in ("memory", "library"):
        if source in research:
            offered[source] = Offer((source,))
    if seat.persona and "ask" in research:
        for colleague in seat.persona.colleagues:
            offered[f"ask {colleague.name}"] = Offer(("ask",), colleague)
    return offered


def look_up(asker: Asker, stage: LookUp) -> bool:
    state = asker.state
    seats = speakers(state, stage.parts)
    if len(state.rounds) == 1 or state.config.review:
        return look_up_in_waves(asker, seats, FIRST_WAVES, stage.shared)
    # Later, a folder is worth another call only if a seat has said that something needs checking.
    if not any(turn.answer.text("TO CHECK") for turn in state.rounds[-2].usable):
        seats = [seat for seat in seats if set(offers(state, seat)) - set(FOLDER_SOURCES)]
    return look_up_in_waves(asker, seats, 1, stage.shared)


def look_up_in_waves(
    asker: Asker, seats: list[Seat], waves: int, is_shared: bool, values: dict[str, object] | None = None
) -> bool:
    """A seat that looked in a folder may follow up what it found there. `values` are for the plans' template."""
    state = asker.state
    for wave in range(1, waves + 1):
        answers = _wave(asker, seats, wave, {"wave": wave, "waves": waves, "is_shared": is_shared, **(values or {})})
        if answers is None:
            return False
        # Recorded only now, so that results follow the seats' order and not the order of arrival.
        earlier = list(state.lookups)
        for task, answer in answers:
            _record(state, task, answer, is_shared)
        new = state.lookups[len(earlier) :]
        if new and is_shared:
            state.shared.append(_shared_block(state, new))
        seats = [
            seat for seat in seats if any(each.seat is seat and each.task.source in FOLDER_SOURCES for each in new)
        ]
    return True


def _wave(asker: Asker, seats: list[Seat], wave: int, values: dict[str, object]) -> list[tuple[Task, Answer]] | None:
    """Each planned look-up with its answer. None while any plan or answer is awaited."""
    state = asker.state
    due_before = len(state.due)
    answers = []
    for seat in seats:
        offered = offers(state, seat)
        if wave > 1:
            offered = {name: offer for name, offer in offered.items() if name in FOLDER_SOURCES}
        if not offered:
            continue
        key = f"r{len(state.rounds)}.{seat.letter}.plan{wave if wave > 1 else ''}"
        plan = asker.once(
            asker.task(key, "plan", "plan", seat, speaker=seat.letter, values={**values, "offers": [*offered]})
        )
        for task in _planned_tasks(asker, seat, _wanted(plan, offered), wave):
            if answer := asker.once(task):
                answers.append((task, answer))
    return answers if len(state.due) == due_before else None


def _wanted(plan: Answer | None, offered: dict[str, Offer]) -> list[tuple[Offer, str]]:
    by_name = {name.casefold(): offer for name, offer in offered.items()}
    wanted: list[tuple[Offer, str]] = []
    research_left = MOST_RESEARCH
    for item in plan.items("LOOKUPS") if plan else []:
        name, _, query = item.partition(":")
        offer, query = by_name.get(name.casefold()), query.strip()[:LONGEST_QUERY]
        if not offer or not query or (offer, query) in wanted:
            continue
        if name.casefold() not in FOLDER_SOURCES:
            research_left -= 1
            if research_left < 0:
                continue
        wanted.append((offer, query))
    return wanted[:MOST_LOOKUPS]


def _planned_tasks(asker: Asker, seat: Seat, wanted: list[tuple[Offer, str]], wave: int) -> list[Task]:
    tasks = []
    for number, (offer, query) in enumerate(wanted, (wave - 1) * MOST_LOOKUPS + 1):
        for source in offer.sources:
            key = f"r{len(asker.state.rounds)}.{seat.letter}.{source}{number}"
            task = _TASKS_FOR_MODELS.get(source, _code_task)(asker, key, seat, offer)
            task.source, task.query, task.options = source, query, ()
            tasks.append(task)
    return tasks


def _shared_block(state: State, new: list[Lookup]) -> Block:
    """Shows each line once, however many seats asked for it."""
    before = [lookup for block in state.shared for lookup in block.lookups]
    key = ("lookups", *(lookup.task.key for lookup in new))
    return Block("lookups.j2", key, {"lookups": new, "shown_before": before}, lookups=tuple(new), is_material=True)


def _code_task(asker: Asker, key: str, seat: Seat, offer: Offer) -> Task:
    return asker.task(key, "lookup", seat=seat, answered_by="code")


def _web_task(asker: Asker, key: str, seat: Seat, offer: Offer) -> Task:
    """A search goes in a call of its own, because a tool would change the cached prefix."""
    searchers = [model for model in asker.state.config.models if model.searches_web or model.hosted]
    task = asker.task(key, "web", "web", seat, answered_by="moderator", shared=(), searches_web=True)
    if searchers:
        task.model = searchers[0]
    return task


def _colleague_task(asker: Asker, key: str, seat: Seat, offer: Offer) -> Task:
    assert offer.colleague
    state = asker.state
    seated = next((other for other in state.seats if other.name == offer.colleague.name), None)
    values = {"colleague": offer.colleague, "is_seated": bool(seated)}
    return asker.task(key, "ask", "ask", seat, model=state.model_of(seated or seat), values=values)


_TASKS_FOR_MODELS = {"web": _web_task, "ask": _colleague_task}


def _record(state: State, task: Task, answer: Answer, is_shared: bool) -> None:
    assert task.seat
    hits, error = answer.reply.hits, answer.reply.error
    colleague = task.values.get("colleague")
    if isinstance(colleague, Colleague):
        error = answer.problem or ""
        hits = [] if error else [Hit(colleague.name, "", answer.text("ANSWER")[:LONGEST_PASSAGE])]
    elif answer.reply.usage is None and answer.items("RESULTS"):
        hits = _reported_hits(answer)
    first_id = len(state.results) + 1
    results = [
        Result(f"S{number}", task.round, task.seat, task.source, hit) for number, hit in enumerate(hits, first_id)
    ]
    note = answer.spoken if task.answered_by == "code" else ""
    state.lookups.append(Lookup(task, task.seat, results, error, answer.reply.excerpts, note, is_shared))


def _reported_hits(answer: Answer) -> list[Hit]:
    """What a host says that its own search found. An API's search gives hits directly."""
    hits = []
    for item in answer.items("RESULTS"):
        cells = [cell.strip() for cell in item.split("|", 2)]
        if len(cells) == 3 and cells[0].startswith(("http://", "https://")):
            address, title, passage = cells
            hits.append(Hit(title, address, passage[:LONGEST_PASSAGE]))
    return hits[:HITS_PER_SOURCE]
