"""Who may sit in a debate: the seats that the user chose, and candidates for the rest."""

from collections.abc import Sequence

from chatroom.engine import catalog
from chatroom.engine.records import Mode, Seat
from chatroom.errors import BadInput
from chatroom.intake.personas import persona_seat

DOMAINS = ("software", "product", "strategy")

Cast = tuple[list[Seat], list[Seat], int]  # seats, candidates, and how many will sit


def _role(text: str) -> Seat:
    name, _, viewpoint = (part.strip() for part in text.replace("：", ":").partition(":"))
    if not name:
        raise BadInput('A role needs a name, as in --role "DBA: you guard the database".')
    known = {
        role.lower(): (role, framing) for roles in catalog.data("roles").values() for role, framing in roles.items()
    }
    role, framing = known.get(name.lower(), (" ".join(name.split()), ""))
    return Seat(role, viewpoint or framing)


def cast_roles(roles: Sequence[str], agents: int | None, domain: str | None, mode: Mode) -> Cast:
    seats = [_role(role) for role in roles]
    if agents and max(agents, 2) < len(seats):
        raise BadInput(f"--agents {agents} is fewer than the {len(seats)} roles given; drop --agents or some roles.")
    count = max(agents or len(seats) or mode.seats.usual, mode.seats.least)
    taken = {seat.role for seat in seats}
    candidates: list[Seat] = []
    for group in [domain] if domain else DOMAINS:
        framings = catalog.data("roles")[group] | catalog.data("roles")["any"]
        free = [Seat(role, framing, group=group) for role, framing in framings.items() if role not in taken]
        candidates += free[: count - len(seats)]
    return (seats + candidates, [], count) if domain else (seats, candidates, count)


def cast_personas(names: Sequence[str], parts: dict[str, str], agents: int | None, mode: Mode) -> Cast:
    seats = [persona_seat(name) for name in names]
    for part, name in parts.items():
        if all(part != each.name for each in mode.parts):
            raise BadInput(f"--{part} does not apply to the {mode.name} mode.")
        player = next((seat for seat in seats if name.casefold() in (seat.group, seat.name.casefold())), None)
        player = player or persona_seat(name)
        player = next((seat for seat in seats if seat.group == player.group), player)
        if player not in seats and len(names) >= mode.seats.least:
            raise BadInput(f"The {part} {name!r} is not seated. Choose from {', '.join(s.group for s in seats)}.")
        if player.part:
            raise BadInput(f"{player.name} cannot be both {player.part} and {part}; name two personas.")
        seats += [] if player in seats else [player]
        player.part = part
    taken = [seat.group for seat in seats]
    if len(set(taken)) < len(taken):
        raise BadInput("The same persona is seated twice; name different ones.")
    count = agents or (len(seats) if len(seats) >= mode.seats.least else mode.seats.usual)
    if not max(mode.seats.least, len(seats)) <= count <= mode.seats.most:
        allowed = f"{mode.seats.least}" + f" to {mode.seats.most}" * (mode.seats.most > mode.seats.least)
        raise BadInput(f"The {mode.name} mode seats {allowed} personas; {len(seats)} were named, for {count} seats.")
    candidates = [persona_seat(name) for name in catalog.names("personas") if name not in taken and count > len(seats)]
    if len(seats) + len(candidates) < count:
        raise BadInput(f"There are too few personas for {count} seats; add your own files with --personas.")
    return seats, candidates, count
