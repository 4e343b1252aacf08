"""What each stage of a mode does. It adds to the state, and returns False if it has to wait for a reply."""

from collections.abc import Callable
from typing import Any

from chatroom.engine import mode
from chatroom.engine.asking import Asker
from chatroom.engine.stages import look_up, moderate, review, speak, write

_PLAYERS: dict[type, Callable[[Asker, Any], bool]] = {
    mode.Frame: moderate.frame,
    mode.LookUp: look_up.look_up,
    mode.Speak: speak.speak,
    mode.File: moderate.file,
    mode.Judge: moderate.judge,
    mode.TakePart: review.take_part,
    mode.Check: review.check,
    mode.Write: write.write,
}


def play(asker: Asker, stage: mode.Stage) -> bool:
    return _PLAYERS[type(stage)](asker, stage)
