"""Turns a persona's research plan into tasks, and their replies into results."""

import re
from dataclasses import replace

from chatroom.engine.catalog import form
from chatroom.engine.moderator import model_of
from chatroom.engine.parse import Answer
from chatroom.engine.records import Config, Hit, Seat
from chatroom.engine.state import Task
from chatroom.masking import mask

OUTSIDE_SOURCES = ("web", "arxiv", "github", "brave", "perplexity", "youtube")
LOOKUPS_PER_ROUND = 3
HITS_PER_SOURCE = 3
LONGEST_QUERY = 300
LONGEST_PASSAGE = 900


def available(seat: Seat, config: Config) -> tuple[str, ...]:
    if not seat.persona:
        return ()
    forms = ["dogpile"] if set(config.research) & set(OUTSIDE_SOURCES) else []
    forms += [name for name in ("memory", "library") if name in config.research]
    if "ask" in config.research:
        forms += [f"ask {colleague.name}" for colleague in seat.persona.colleagues]
    return tuple(forms)


def planned(plan: Task, answer: Answer, config: Config, seats: list[Seat]) -> list[Task]:
    assert plan.seat and plan.seat.persona
    allowed = {name.casefold() for name in plan.lookups}
    wanted = []
    for item in answer.items("LOOKUPS"):
        name, _, query = item.replace("：", ":").partition(":")
        if (name := name.strip(" `").casefold()) in allowed and query.strip():
            wanted.append((name, mask(query.strip())[0][:LONGEST_QUERY]))
    tasks = []
    for number, (name, query) in enumerate(list(dict.fromkeys(wanted))[:LOOKUPS_PER_ROUND], 1):
        sources = (
            [each for each in config.research if each in OUTSIDE_SOURCES] if name == "dogpile" else [name.split()[0]]
        )
        for source in sources:
            key = f"r{plan.round}.{plan.seat.letter}.{source}{number}"
            task = replace(plan, key=key, kind="lookup", source=source, query=query, form=(), options=(), lookups=())
            if source == "web":
                searcher = next((model for model in config.models if model.backend == "anthropic"), task.model)
                task = replace(task, kind="web", form=form("web").fields, model=searcher)
            elif source == "ask":
                colleague = next(each for each in plan.seat.persona.colleagues if f"ask {each.name}".casefold() == name)
                seated = next((seat for seat in seats if seat.name == colleague.name), plan.seat)
                task = replace(
                    task, kind="ask", form=form("ask").fields, colleague=colleague, model=model_of(seated, config)
                )
            tasks.append(task)
    return tasks


def results(task: Task, answer: Answer, hosted: bool) -> tuple[list[Hit], str]:
    """What a look-up found, and what went wrong."""
    if task.colleague:
        if answer.problem:
            return [], answer.problem
        return [Hit(task.colleague.name, "", answer.text("ANSWER")[:LONGEST_PASSAGE])], ""
    if task.kind == "web" and hosted:
        rows = ([part.strip() for part in item.split("|", 2)] for item in answer.items("RESULTS"))
        hits = [Hit(row[1], row[0], row[2][:LONGEST_PASSAGE]) for row in rows if len(row) == 3]
        return [hit for hit in hits if re.match("https?://", hit.address)][:HITS_PER_SOURCE], answer.problem or ""
    return answer.reply.hits, answer.reply.error
