"""The combined order of the options, from each seat's last ranking."""

from dataclasses import dataclass
from statistics import mean

from chatroom.engine.state import State, lettered


@dataclass
class Ranked:
    option: str  # its letter
    name: str
    mean_place: float
    places: dict[str, int]  # by the seat's letter

    @property
    def spread(self) -> int:
        return max(self.places.values()) - min(self.places.values())


def ranking(state: State) -> list[Ranked]:
    """Best first, by mean place. An option that was added after a seat had ranked comes last for that seat."""
    turns = state.played[-1].usable if state.played else []
    orders = {turn.seat.letter: order for turn in turns if (order := turn.answer.choice("RANKING"))}
    if not orders:
        return []
    ranked = []
    for option, name in lettered(state.options).items():
        places = {seat: (order + option).index(option) + 1 for seat, order in orders.items()}
        ranked.append(Ranked(option, name, round(mean(places.values()), 2), places))
    return sorted(ranked, key=lambda each: (each.mean_place, sorted(each.places.values())))
