"""Checks the synthesis against the transcript and the tally. What fails is dropped or marked."""

import re
from dataclasses import dataclass, field

from chatroom.engine import claims
from chatroom.engine.citations import Evidence
from chatroom.engine.parse import turn_ids
from chatroom.engine.state import State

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
        kept = [sentence for sentence in sentences if not claims.contradicted(sentence, state)]
        result.dropped += len(sentences) - len(kept)
        if text := "".join(kept).strip():
            cited = all(each.verified for each in evidence.check([text]))
            doubtful = claims.unsupported(text, state) or (label == "RECOMMENDATION" and claims.strays(text, state))
            result.parts[label] = [Item(text, cited and not doubtful)]
    for label in LISTS:
        for item in answer.items(label)[:20]:
            # A citation reads better after its claim.
            text = re.sub(r"^(\[r\d+\.\w\]) (?=[A-Z][a-z ])(.+)", r"\2 \1", item)
            if claims.contradicted(text, state) or not all(each.verified for each in evidence.check([text])):
                result.dropped += 1
            else:
                cited = label not in MUST_CITE or bool(turn_ids(text))
                result.parts.setdefault(label, []).append(Item(text, cited and not claims.unsupported(text, state)))
    return result
