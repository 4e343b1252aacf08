"""Seats plan their look-ups, and each is answered by code or by a model."""

from dataclasses import dataclass

from chatroom.engine.asking import Asker
from chatroom.engine.mode import LookUp
from chatroom.engine.records import Colleague, Hit, Seat
from chatroom.engine.stages.speak import speakers
from chatroom.engine.state import Answer, Lookup, Result, State, Task

LOOKUPS_PER_ROUND = 3
HITS_PER_SOURCE = 3
LONGEST_QUERY = 300
LONGEST_PASSAGE = 900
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
    answers: list[tuple[Task, Answer | None]] = []
    all_planned = True
    for seat in speakers(state, stage.parts):
        offered = offers(state, seat)
        if not offered:
            continue
        plan = asker.once(_plan_task(asker, seat, offered))
        if not plan:
            all_planned = False
            continue
        for task in _planned_tasks(asker, seat, plan, offered):
            answers.append((task, asker.once(task)))
    if not all_planned or not all(answer for _, answer in answers):
        return False
    # Recorded only now, so that result ids follow the seats' order and not the order of arrival.
    for task, answer in answers:
        assert answer
        _record(state, task, answer)
    return True


def _plan_task(asker: Asker, seat: Seat, offered: dict[str, Offer]) -> Task:
    key = f"r{len(asker.state.rounds)}.{seat.letter}.plan"
    return asker.task(key, "plan", "plan", seat, speaker=seat.letter, values={"offers": list(offered)})


def _planned_tasks(asker: Asker, seat: Seat, plan: Answer, offered: dict[str, Offer]) -> list[Task]:
    by_name = {name.casefold(): offer for name, offer in offered.items()}
    wanted = []
    for item in plan.items("LOOKUPS"):
        name, _, query = item.partition(":")
        request = (by_name.get(name.casefold()), query.strip()[:LONGEST_QUERY])
        if all(request) and request not in wanted:
            wanted.append(request)
    tasks = []
    for number, (offer, query) in enumerate(wanted[:LOOKUPS_PER_ROUND], 1):
        assert offer
        for source in offer.sources:
            key = f"r{len(asker.state.rounds)}.{seat.letter}.{source}{number}"
            task = _TASKS_FOR_MODELS.get(source, _code_task)(asker, key, seat, offer)
            task.source, task.query, task.options = source, query, ()
            tasks.append(task)
    return tasks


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


def _record(state: State, task: Task, answer: Answer) -> None:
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
    state.lookups.append(Lookup(task, task.seat, results, error))


def _reported_hits(answer: Answer) -> list[Hit]:
    """What a host says that its own search found. An API's search gives hits directly."""
    hits = []
    for item in answer.items("RESULTS"):
        cells = [cell.strip() for cell in item.split("|", 2)]
        if len(cells) == 3 and cells[0].startswith(("http://", "https://")):
            address, title, passage = cells
            hits.append(Hit(title, address, passage[:LONGEST_PASSAGE]))
    return hits[:HITS_PER_SOURCE]
