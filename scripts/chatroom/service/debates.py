"""Planning, starting, running and stopping a debate. Heavy modules are imported late, so that reading stays quick."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from chatroom.engine.records import Change
from chatroom.engine.replay import replay
from chatroom.engine.state import Debate, State
from chatroom.errors import BadInput
from chatroom.intake.request import Request
from chatroom.runner import claims, control
from chatroom.store import Folder, Store
from chatroom.views.progress import Progress
from chatroom.views.publish import publish_chat, publish_if_changed

if TYPE_CHECKING:
    from chatroom.engine.estimate import Estimate


@dataclass
class Plan:
    """A debate that has been checked and priced, but not yet written."""

    store: Store
    debate: Debate
    estimate: "Estimate"
    request: Request

    @property
    def material(self) -> list[str]:
        from chatroom.intake import admission

        return admission.material_notices(self.debate)

    def check(self) -> None:
        """Raises BadInput if it would not fit a model's window, or the budget."""
        from chatroom.intake import admission

        admission.check_window(self.debate, self.estimate)
        admission.check_affordable(self.debate, self.estimate)


def is_review(mode: str) -> bool:
    from chatroom import modes

    return modes.load(mode).decided_by == "findings"


def plan(store: Store, request: Request) -> Plan:
    from chatroom.intake.preparing import prepare

    return _priced(store, prepare(request, store), request)


def plan_reopening(parent: Folder, fact: str, request: Request) -> Plan:
    from chatroom.intake.reopening import child_of

    return _priced(parent.store, child_of(replay(parent.load()), fact, request, parent.store), request)


def _priced(store: Store, debate: Debate, request: Request) -> Plan:
    from chatroom.engine.estimate import estimate

    return Plan(store, debate, estimate(debate), request)


def begin(planned: Plan, progress: Progress) -> Folder:
    """Writes the debate, and calls no model."""
    from chatroom import backends
    from chatroom.intake import admission
    from chatroom.runner import steps

    debate = planned.debate
    planned.check()
    if planned.estimate.calls:
        backends.check(debate.config.models)
        for line in admission.notices(debate, planned.request):
            progress.note(line)
    if debate.config.hosted:
        return steps.start(planned.store, debate)
    folder = planned.store.create(debate)
    publish_chat(folder, replay(debate))
    return folder


def run(folder: Folder, progress: Progress) -> State:
    """Plays a debate to its end. Raises Paused if it cannot get there."""
    from chatroom.runner import live

    with folder.running():
        return live.run(folder, progress)


def resume(folder: Folder, request: Request, progress: Progress, close: bool = False) -> State:
    """Goes on with a new budget or models, if the request names them. With `close`, only the answer is written.

    A hosted debate is only made ready for its host's next step.
    """
    change = _change_for(folder.load(), request)
    with folder.running():
        if change != Change():
            folder.add(change)
        state = control.pick_up(folder, close)
        if state.config.hosted and not state.done:
            claims.release_all(folder)
            return state
        from chatroom.runner import live

        return live.run(folder, progress)


def _change_for(debate: Debate, request: Request) -> Change:
    from chatroom import backends
    from chatroom.engine.estimate import estimate
    from chatroom.intake import admission, pricing

    config = debate.config
    change = Change(request.budget)
    if replay(debate).done:
        return change
    request.hosted = config.hosted
    models = pricing.models_for(request, config.models)
    if models != config.models:
        change.models = config.models = models
        change.budget = pricing.budget_for(models, request.budget or config.budget)
        admission.check_window(debate, estimate(debate))
    backends.check(models)
    return change


def play_round(folder: Folder, progress: Progress) -> State:
    from chatroom import backends
    from chatroom.runner import live

    config = folder.load().config
    if config.hosted:
        raise BadInput(f"{folder.id} is run by a host. Use `next` and `submit`.")
    backends.check(config.models)
    with folder.running():
        played = len(control.pick_up(folder).played)
        return live.run(folder, progress, last_round=played + 1)


def stop(store: Store, debate_id: str | None) -> tuple[Folder, bool]:
    """With no id, the debate that is running. Also says whether there was anything to stop."""
    running = [] if debate_id else [each for each in store.ids() if store.folder(each).is_running]
    if len(running) > 1:
        raise BadInput(f"Several debates are running. Name one: {', '.join(running)}.")
    folder = store.find(running[0] if running else debate_id)
    state = replay(folder.load())
    if state.done or not (folder.is_running or state.config.hosted):
        return folder, False
    folder.set_halt("stopped")
    if state.config.hosted:
        publish_if_changed(folder, replay(folder.load()))
    return folder, True
