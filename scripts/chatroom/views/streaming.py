"""Shows the answer on a terminal while it is being written."""

import sys
from dataclasses import replace

from chatroom.engine.records import Reply
from chatroom.engine.state import Answer, State, Task
from chatroom.reading import read
from chatroom.views.layout import answer_text
from chatroom.views.report import Report

LONGEST_LABEL = 24  # an unfinished line shorter than this may yet turn out to open the next field


class AnswerStream:
    def __init__(self) -> None:
        self.printed = ""

    def so_far(self, state: State, task: Task, written: str) -> str:
        """The opening of the final answer, as far as these words of the synthesis settle it."""
        settled, _, last_line = written.rpartition("\n")
        reply = Reply(task.key, written if len(last_line) > LONGEST_LABEL else settled)
        reading = read(reply, task)
        if reading.problem or (reading.disputed and not task.earlier):
            return ""  # there is no answer yet, or it is going to be asked for again
        report = Report(replace(state, synthesis=Answer(reply, reading)))
        return answer_text(report, "lead").rstrip()

    def show(self, text: str) -> None:
        """Prints what is new. Only a call that had to be repeated makes it start again."""
        if self.printed.startswith(text):
            return
        if not text.startswith(self.printed):
            print("\n\n(Starting again.)\n")
            self.printed = ""
        sys.stdout.write(text[len(self.printed) :])
        sys.stdout.flush()
        self.printed = text
