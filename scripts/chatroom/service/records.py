"""Looking at stored debates. Nothing here calls a model."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chatroom.engine import rules
from chatroom.engine.replay import replay
from chatroom.engine.state import State
from chatroom.errors import BadInput
from chatroom.store import Folder, Store
from chatroom.views.chat import Summary
from chatroom.views.publish import publish, replace_ours, summary_of


def read(folder: Folder) -> State:
    return replay(folder.load())


def summaries(store: Store, words: str, warn: Callable[[str], None]) -> list[Summary]:
    """Newest first or, with words, the best matches first. A damaged debate does not hide the others."""
    found: dict[str, Summary] = {}
    for debate_id in store.ids():
        try:
            found[debate_id] = summary = summary_of(store.folder(debate_id))
        except (BadInput, OSError) as error:
            warn(str(error))
            continue
        if summary.done and summary.parent in found:
            found[summary.parent].superseded_by = debate_id
    if not words or not found:
        return list(reversed(found.values()))
    from chatroom.lookups import index

    return [found[hit.address] for hit in index.search(store, "memory", words, limit=20) if hit.address in found]


def find(store: Store, name: str | None) -> Folder | Path:
    """A stored debate, or the path of a chat.json that stands alone."""
    path = Path(name or "")
    if path.suffix.lower() != ".json" and not path.is_file():
        return store.find(name)
    home = path.absolute().parent
    candidates = [Store(home.parent.parent).folder(home.name)]
    if home.name == "chatroom":
        candidates += map(Store(home.parent).folder, Store(home.parent).ids()[-1:])
    for folder in candidates:
        ours = folder.path / "chat.json"
        if ours.exists() and path.exists() and ours.read_bytes() == path.read_bytes():
            return folder
    return path


@dataclass
class Convergence:
    outcome: str | None
    converged: bool
    stop_reason: str | None
    message: str


def convergence(target: Folder | Path) -> Convergence:
    if isinstance(target, Path):
        from chatroom.views import imported

        chat = imported.load(target)
        outcome = imported.outcome(chat)
        return Convergence(outcome, outcome == "consensus", None, imported.finding(chat))
    state = read(target)
    outcome = rules.tally(state).outcome if state.played else None
    advice = f"Stop: {state.stop_reason}." if state.stop_reason else "Continue."
    message = f"After round {len(state.played)}: {outcome or 'no votes yet'}. {advice}"
    return Convergence(outcome, outcome == "consensus", state.stop_reason, message)


def render(target: Folder | Path) -> Path:
    """Writes the report again, and says where."""
    if isinstance(target, Path):
        from chatroom.views import imported

        path = target.with_name("chatroom_report.md")
        replace_ours(path, imported.report(imported.load(target)).encode())
        return path
    state = read(target)
    if not state.played:
        raise BadInput(f"{target.id} has no finished round to report on.")
    publish(target, state)
    return target.report_path
