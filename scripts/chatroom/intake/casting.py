"""Who may sit in a debate: the seats that the user chose, and candidates for the rest."""

from dataclasses import dataclass

from chatroom.engine import catalog
from chatroom.engine.mode import Mode
from chatroom.engine.records import Seat
from chatroom.errors import BadInput
from chatroom.intake.personas import persona_seat
from chatroom.intake.request import DOMAINS, Request
from chatroom.masking import mask


@dataclass
class Cast:
    seats: list[Seat]
    candidates: list[Seat]
    size: int


def cast(request: Request, mode: Mode) -> Cast:
    if mode.cast == "personas":
        if request.roles:
            raise BadInput("Roles belong to the chatroom. For argue, use --personas.")
        return _cast_personas(request, mode)
    if request.named_personas or request.parts or request.wants_research:
        raise BadInput(f"Personas and research belong to the argue modes, not to {mode.name}.")
    return _cast_roles(request, mode)


def _role(text: str) -> Seat:
    name, _, viewpoint = mask(text.encode(errors="replace").decode())[0].replace("：", ":").partition(":")
    name, viewpoint = " ".join(name.split()), viewpoint.strip()
    if not name:
        raise BadInput('A role needs a name, as in --role "DBA: you guard the database".')
    for roles in catalog.data("roles").values():
        for role, framing in roles.items():
            if role.lower() == name.lower():
                return Seat(role, viewpoint or framing)
    return Seat(name, viewpoint)


def _cast_roles(request: Request, mode: Mode) -> Cast:
    seats = [_role(role) for role in request.roles]
    size = max(request.agents or len(seats) or mode.seats.usual, mode.seats.least)
    if size < len(seats):
        raise BadInput(f"--agents {request.agents} is fewer than the {len(seats)} roles given; drop it or some roles.")
    if request.domain:
        return Cast(seats + _free_roles(request.domain, seats, size), [], size)
    candidates = [seat for domain in DOMAINS for seat in _free_roles(domain, seats, size)]
    return Cast(seats, candidates, size)


def cast_reviewers(request: Request, mode: Mode, lenses: dict[str, str]) -> Cast:
    if request.named_personas or request.parts or request.wants_research or request.options or request.rank:
        raise BadInput("A review takes no personas, research or options. Name its lenses with --role.")
    seats = [_role(role) for role in request.roles]
    size = max(request.agents or len(seats) or mode.seats.usual, mode.seats.least, len(seats))
    taken = {seat.role for seat in seats}
    seats += [Seat(role, framing) for role, framing in lenses.items() if role not in taken]
    if size > len(seats):
        raise BadInput(f"A review has {len(lenses)} lenses. For {size} agents, add your own with --role.")
    return Cast(seats[:size], [], size)


def _free_roles(domain: str, seats: list[Seat], size: int) -> list[Seat]:
    """Enough of the domain's roles to fill the open seats."""
    taken = {seat.role for seat in seats}
    framings = catalog.data("roles")[domain] | catalog.data("roles")["any"]
    free = [Seat(role, framing, group=domain) for role, framing in framings.items() if role not in taken]
    return free[: size - len(seats)]


def _cast_personas(request: Request, mode: Mode) -> Cast:
    seats = [persona_seat(name) for name in request.named_personas]
    if request.persona_b and not request.persona_a:
        seats[0].letter = "B"
    is_full = len(seats) >= mode.seats.least
    for part, name in request.parts.items():
        if all(part != each.name for each in mode.parts):
            raise BadInput(f"--{part} does not apply to the {mode.name} mode.")
        _give_part(part, name, seats, is_full)
    taken = [seat.group for seat in seats]
    if len(set(taken)) < len(taken):
        raise BadInput("The same persona is seated twice; name different ones.")

    least, most = mode.seats.least, mode.seats.most
    size = request.agents or (len(seats) if len(seats) >= least else mode.seats.usual)
    if not max(least, len(seats)) <= size <= most:
        allowed = f"{least} to {most}" if most > least else least
        raise BadInput(f"The {mode.name} mode seats {allowed} personas; {len(seats)} were named, for {size} seats.")
    candidates = []
    if size > len(seats):
        candidates = [persona_seat(name) for name in catalog.names("personas") if name not in taken]
    if len(seats) + len(candidates) < size:
        raise BadInput(f"There are too few personas for {size} seats; add your own files with --personas.")
    return Cast(seats, candidates, size)


def _give_part(part: str, name: str, seats: list[Seat], is_full: bool) -> None:
    """A persona that is named only for its part is seated too, if there is room."""
    by_name = {key: seat for seat in seats for key in (seat.group, seat.name.casefold())}
    player = by_name.get(name.casefold()) or persona_seat(name)
    player = by_name.get(player.group, player)
    if player not in seats:
        if is_full:
            raise BadInput(f"The {part} {name!r} is not seated. Choose from {', '.join(s.group for s in seats)}.")
        seats.append(player)
    if player.part:
        raise BadInput(f"{player.name} cannot be both {player.part} and {part}; name two personas.")
    player.part = part
