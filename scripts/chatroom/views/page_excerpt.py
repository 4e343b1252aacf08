"""Makes each `path:line` on the page open the lines that it cites."""

from itertools import islice

from markupsafe import Markup

from chatroom.engine.places import Place, Places

# Each citation carries its own copy of the lines, so these bound the size of the page.
MOST_LINES = 40
LONGEST_CITED_LINE = 1500
LONGEST_NEIGHBOUR = 200

# A checkbox opens it without a script. `details` would too, but cannot stand inside a paragraph.
_PLACE = Markup(
    '<span class="place"><label><input type="checkbox">{citation}</label><span class="excerpt">{rows}</span></span>'
)
_ROW = Markup('<span class="{kind}" data-line="{number}">{text}</span>')


def with_excerpts(text: str, places: Places) -> Markup:
    pieces: list[str] = []
    position = 0
    for place in places.cited_in(text):
        if place.lines and place.start >= position:
            pieces.append(text[position : place.start])
            pieces.append(_PLACE.format(citation=text[place.start : place.end], rows=_rows(place)))
            position = place.end
    return Markup().join([*pieces, text[position:]])


def _rows(place: Place) -> Markup:
    rows = []
    for number, text in islice(place.excerpt.items(), MOST_LINES):
        kind, longest = ("cited", LONGEST_CITED_LINE) if number in place.lines else ("near", LONGEST_NEIGHBOUR)
        shown = text if len(text) <= longest else text[:longest] + "…"
        rows.append(_ROW.format(kind=kind, number=number, text=shown))
    if len(place.excerpt) > MOST_LINES:
        rows.append(_ROW.format(kind="near", number="", text="…"))
    return Markup().join(rows)
