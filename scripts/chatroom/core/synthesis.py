"""Checks the synthesis against the transcript and the tally. What fails is dropped or marked."""

import re
from dataclasses import dataclass, field

from chatroom.core import rules
from chatroom.core.catalog import phrase
from chatroom.core.citations import Evidence, contains, searchable
from chatroom.core.parse import turn_ids
from chatroom.core.state import State

PROSE = ("SUMMARY", "RECOMMENDATION", "CONCLUSION", "CRUX")
MUST_CITE = ("CONSENSUS", "DISAGREEMENTS", "HIGHLIGHTS")
LISTS = (*MUST_CITE, "RISKS", "OPEN QUESTIONS")


@dataclass
class Item:
    text: str
    verified: bool


@dataclass
class Synthesis:
    parts: dict[str, list[Item]] = field(default_factory=dict)
    dropped: int = 0
    off_topic: list[str] = field(default_factory=list)

    def text(self, *labels: str) -> str:
        items = [item for label in labels for item in self.parts.get(label, [])]
        return " ".join(item.text if item.verified else f"{item.text} (unverified)" for item in items)


def checked(state: State, evidence: Evidence) -> Synthesis | None:
    answer = state.synthesis
    if not answer:
        return None
    result = Synthesis(off_topic=[each for each in turn_ids(answer.text("OFF TOPIC")) if each in evidence.turns])
    for label in PROSE:
        sentences = re.split(r"(?<=[.!?] )|(?<=[。！？])", answer.text(label))
        kept = [sentence for sentence in sentences if not _overstates(sentence, state, evidence, shared_point=False)]
        result.dropped += len(sentences) - len(kept)
        if text := "".join(kept).strip():
            result.parts[label] = [Item(text, all(each.verified for each in evidence.check([text])))]
    for label in LISTS:
        for text in answer.items(label)[:20]:
            text = re.sub(
                r"^(\[r\d+\.\w\]) (?=[A-Z][a-z ])(.+)", r"\2 \1", text
            )  # a citation reads better after its claim
            false = not all(each.verified for each in evidence.check([text]))
            if false or _overstates(text, state, evidence, shared_point=True):
                result.dropped += 1
            else:
                result.parts.setdefault(label, []).append(Item(text, label not in MUST_CITE or bool(turn_ids(text))))
    return result


def _overstates(text: str, state: State, evidence: Evidence, shared_point: bool) -> bool:
    """Whether the text claims more agreement than the votes show."""
    outcome = rules.tally(state.played[-1], state.config).outcome

    def claims(kind: str) -> bool:
        found = re.finditer(phrase(kind), text, re.I)
        return any(
            not re.search(phrase("negation"), text[max(each.start() - 25, 0) : each.start()], re.I) for each in found
        )

    if outcome == "deadlock" and claims("majority"):
        return True
    if outcome in ("consensus", "agreement") or not claims("unanimity"):
        return False
    # Seats that split on the option may still share a lesser point, if each of them is cited for it.
    cited = {evidence.turns[each].seat.letter for each in turn_ids(text) if each in evidence.turns}
    words = searchable(text)
    names_option = re.search(rf"(?i:{phrase('option')})\s*[A-Z]\b", text) or any(
        contains(words, option) for option in state.options
    )
    return not shared_point or len(cited) < state.config.agents or bool(names_option)
