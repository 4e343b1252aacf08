"""Seats take their turns."""

from chatroom.engine.asking import Asker
from chatroom.engine.mode import Speak
from chatroom.engine.records import Seat
from chatroom.engine.state import Block, State, Task, Turn


def speakers(state: State, parts: list[str]) -> list[Seat]:
    """The seats that play these parts. Nobody, if every seat that spoke earlier in the round failed."""
    stages = state.config.mode.speaking_stages
    current = state.rounds[-1]
    if stages[0].parts != parts and current.turns and not current.usable:
        return []
    if parts:
        return [seat for seat in state.seats if seat.part in parts]
    named = {part for stage in stages for part in stage.parts}
    return [seat for seat in state.seats if seat.part not in named]


def speak(asker: Asker, stage: Speak) -> bool:
    state = asker.state
    current = state.rounds[-1]
    step = state.config.mode.speaking_stages.index(stage)
    turns = {turn.seat.letter: turn for turn in current.turns}
    all_answered = True
    for seat in speakers(state, stage.parts):
        if seat.letter in turns and not turns[seat.letter].excluded:
            continue
        answer = asker.answer(_turn_task(asker, stage, seat))
        if answer:
            option = None if answer.problem else answer.choice("OPTION")
            turns[seat.letter] = Turn(current.number, step, seat, answer, option, answer.problem)
        else:
            all_answered = False
    current.turns = sorted(turns.values(), key=lambda turn: (turn.step, turn.seat.letter))
    if all_answered:
        said = [turn for turn in current.turns if turn.step == step]
        key = ("round", current.number, step, *(turn.answer.reply.task for turn in said))
        state.shared.append(Block("round.j2", key, {"number": current.number}, tuple(said)))
    return all_answered


def _turn_task(asker: Asker, stage: Speak, seat: Seat) -> Task:
    state = asker.state
    number = len(state.rounds)
    form = stage.first
    previous_turns = []
    if number > 1 and not state.config.review:
        form = stage.later or stage.first
        previous_turns = state.rounds[-2].turns
    return asker.task(
        f"r{number}.{seat.letter}",
        "turn",
        form,
        seat,
        speaker=seat.letter,
        read_again=_is_read_again(state, seat),
        values={"previous_turns": previous_turns, "own_turn": _last_usable_turn(state, seat)},
    )


def _last_usable_turn(state: State, seat: Seat) -> Turn | None:
    for block in reversed(state.shared):
        for turn in block.turns:
            if turn.seat is seat and not turn.excluded:
                return turn
    return None


def _is_read_again(state: State, seat: Seat) -> bool:
    """False for the last call that a model gets."""
    config, model = state.config, state.model_of(seat)
    if len(state.rounds) < config.rounds or model == config.models[0] or config.research:
        return True
    return any(state.model_of(other) == model for other in state.seats if other is not seat)
