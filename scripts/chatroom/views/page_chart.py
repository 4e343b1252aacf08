"""What the page's vote chart shows: a colour for each option, and each seat's votes by round."""

from chatroom.engine.records import Seat
from chatroom.engine.state import Turn
from chatroom.views.report import Report

_HUES = (214, 30, 158, 290, 352, 75, 188, 255)
_HUE_SHIFT = 17  # sets each further lap of the hues apart from the last
MOST_ROUNDS_NAMED = 4  # with more, a cell is too narrow for an option's name


class Chart:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.rounds = report.state.played
        self.has_room_for_names = len(self.rounds) <= MOST_ROUNDS_NAMED
        chosen = {turn.option for played in self.rounds for turn in played.usable}
        letters = [letter for letter in report.options if letter in chosen]
        letters.sort(key=self.final_votes, reverse=True)
        self.options = {letter: report.options[letter] for letter in letters}

    def hue(self, letter: str | None) -> int | None:
        """Only the options that won a vote take a colour, so that the colours stay far apart."""
        if letter not in self.options:
            return None
        lap, position = divmod(list(self.options).index(letter), len(_HUES))
        return _HUES[position] + lap * _HUE_SHIFT

    def name(self, turn: Turn) -> str:
        """Without the remark that a vote was filed, which the cell's border makes."""
        return self.options.get(turn.option or "") or self.report.vote(turn)

    def final_votes(self, letter: str) -> int:
        return sum(turn.option == letter for turn in self.rounds[-1].usable)

    def first_and_last(self, seat: Seat) -> list[Turn]:
        """The seat's last turn, after its first if the two votes differ."""
        first = self.report.turn_of(seat, self.rounds[0])
        last = self.report.final_turn(seat)
        if first and last and first.option != last.option:
            return [first, last]
        return [last] if last else []
