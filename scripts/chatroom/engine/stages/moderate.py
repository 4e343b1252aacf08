"""The stages that run a debate without arguing in it: framing, filing and judging."""

import re
from string import ascii_uppercase

from msgspec.structs import replace

from chatroom.engine import rules
from chatroom.engine.asking import Asker
from chatroom.engine.mode import File, Frame, Judge
from chatroom.engine.records import Config, Seat
from chatroom.engine.state import NEW, OFF_TOPIC, Answer

LONGEST_OPTION = 200


def frame(asker: Asker, stage: Frame) -> bool:
    state = asker.state
    framing = None
    if "framed" in state.config.conditions:
        framing = asker.answer(asker.task("frame", "frame", "frame", answered_by="moderator"))
        if not framing or not _apply_framing(asker, framing):
            return False
    state.seats = seating(state.config, framing)
    if state.config.solo:
        state.solo = asker.answer(asker.task("solo", "solo", "solo", round=1))
    return True


def _apply_framing(asker: Asker, framing: Answer) -> bool:
    state = asker.state
    if "find_options" in state.config.conditions:
        for name in framing.items("OPTIONS"):
            _letter_for(name, state.options)
    if "find_language" in state.config.conditions:
        state.language = framing.choice("LANGUAGE") or state.language
    state.assumption = framing.text("ASSUMPTION")
    if framing.text("CLARIFY") and state.config.can_ask_user:
        heard = asker.once(asker.task("clarify", "clarify", answered_by="user", query=framing.text("CLARIFY")))
        if not heard:
            return False
        state.clarification = heard.spoken
    return True


def seating(config: Config, framing: Answer | None = None) -> list[Seat]:
    """The user's seats, then the candidates that the moderator picked, each with its letter and part."""
    picks = re.findall(r"\w+", framing.text("DOMAIN", "CAST").lower()) if framing else []

    def rank(candidate: Seat) -> int:
        return picks.index(candidate.group) if candidate.group in picks else len(picks)

    chosen = [*config.seats, *sorted(config.candidates, key=rank)][: config.agents]
    for seat in config.seats:
        if seat.letter:
            chosen.remove(seat)
            chosen.insert(ascii_uppercase.index(seat.letter), seat)
    taken = {seat.part for seat in chosen}
    open_parts = [part.name for part in config.mode.parts if part.name not in taken]
    assigned = {part.name for part in config.mode.parts if part.assigned}
    seats = []
    for letter, seat in zip(ascii_uppercase, chosen, strict=False):
        part = seat.part
        if open_parts and not part:
            part = open_parts.pop(0)
        name = seat.name or f"Agent {letter}"
        seats.append(replace(seat, letter=letter, name=name, part=part, assigned=part in assigned))
    return seats


def file(asker: Asker, stage: File) -> bool:
    state = asker.state
    current = state.rounds[-1]
    unlisted = {turn.id: turn for turn in current.usable if turn.option == NEW}
    if not unlisted:
        return True
    subjects = tuple(unlisted.values())
    task = asker.task(f"r{current.number}.filing", "filing", "filing", answered_by="moderator", subjects=subjects)
    filing = asker.answer(task)
    if not filing:
        return False
    for turn_id, filed_under in filing.reading.choices.items():
        turn = unlisted.get(turn_id)
        if turn and filed_under == OFF_TOPIC:
            turn.option, turn.excluded = None, OFF_TOPIC
        elif turn and (letter := _letter_for(filed_under, state.options)):
            turn.option, turn.filed = letter, True
    return True


def _letter_for(name: str, options: list[str]) -> str | None:
    """The letter of the option with this name, which is added if it is new and a letter is left."""
    for letter, option in zip(ascii_uppercase, options, strict=False):
        if option.casefold() in (name.casefold(), name[:LONGEST_OPTION].casefold()):
            return letter
    if not name or len(options) == len(ascii_uppercase):
        return None
    options.append(name[:LONGEST_OPTION])
    return ascii_uppercase[len(options) - 1]


def judge(asker: Asker, stage: Judge) -> bool:
    """The next round does not wait for the judge, unless its word could end the debate."""
    current = asker.state.rounds[-1]
    if rules.has_quorum(asker.state, current):
        task = asker.task(f"r{current.number}.judge", "judge", "judge", subjects=tuple(current.usable), options=())
        current.judgement = asker.answer(task)
    return True
