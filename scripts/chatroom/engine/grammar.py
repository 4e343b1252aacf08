"""The grammar that holds a small local model to a task's form."""

from chatroom.engine.catalog import data, languages
from chatroom.engine.scoring import WEIGHTS
from chatroom.engine.state import State, Task, lettered
from chatroom.engine.templates import render


def build(state: State, task: Task) -> str:
    language = state.language if state.language in languages() else "en"
    heard = [turn.id for block in task.shared for turn in block.turns if not turn.excluded and turn.seat != task.seat]
    return render(
        "grammar.j2",
        task=task,
        fields=[field for field in task.form if field.local_items != 0],
        options=lettered(task.options),
        turns=heard,
        paths=list(dict.fromkeys(file.name for file in state.debate.context.files)),
        personas=[seat.group for seat in state.config.candidates if seat.persona],
        bridges=list(data("bridges")),
        criteria=list(WEIGHTS),
        language=language,
        openings=languages()[language]["openings"],
    )
