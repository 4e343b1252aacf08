"""What a report says. Code writes every statement of who holds what, and templates only lay it out."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from chatroom.engine import probes, rules, scoring
from chatroom.engine.citations import Citation, Evidence
from chatroom.engine.places import Place
from chatroom.engine.ranking import Ranked, ranking
from chatroom.engine.records import Seat
from chatroom.engine.state import NEW, Round, State, Turn, lettered
from chatroom.views.notes import Note, notes
from chatroom.views.review import ReviewReport
from chatroom.views.text import dollars, one_line
from chatroom.views.wording import term, words

MOST_NAMED = 6
_IDS = rf"(?:[\[(]?{rules.TURN_ID.pattern}[\])]?[,;]? ?){{1,20}}"
_LEADING_IDS = re.compile(rf"^(?:{_IDS}(?<=[\])] )|{_IDS}(?:[:—–-] ?|$))")
_TRAILING_IDS = re.compile(rf" ?(?=[\[(]){_IDS}(?=[.。]?$)")


@dataclass
class Point:
    """A bullet of the synthesis, with the turns that it lists."""

    text: str
    turns: list[Turn]
    flaws: list[Citation]

    @property
    def by_seat(self) -> list[list[Turn]]:
        grouped: dict[str, list[Turn]] = {}
        for turn in self.turns:
            grouped.setdefault(turn.seat.letter, []).append(turn)
        return list(grouped.values())


class Report:
    """Needs a finished round for everything but the wording of single turns."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.config = state.config
        self.options = lettered(state.options)
        self.evidence = Evidence(state)
        self.verdict = rules.verdict(state)
        self.review = ReviewReport(self)

    def t(self, key: str, **values: object) -> str:
        return words(self.state.language, key).format(**values)

    def term(self, english: str) -> str:
        return term(self.state.language, english)

    def listed(self, names: list[str]) -> str:
        shown = ", ".join(names[:MOST_NAMED])
        return self.t("and_more", names=shown, count=len(names) - MOST_NAMED) if len(names) > MOST_NAMED else shown

    # The question

    @property
    def title(self) -> str:
        question = self.config.question
        if "long_question" not in self.config.conditions:
            return question
        return one_line(self._said("TITLE") or question.partition("\n")[0], 100)

    @property
    def material(self) -> str:
        context = self.state.debate.context
        names = list(dict.fromkeys(file.name for file in context.files))
        for folder in () if self.config.review else context.folders:
            names.append(self.t("mapped", name=f"{PurePath(folder.root).name}/", count=folder.files))
        return self.listed(names)

    @property
    def earlier_decision(self) -> str:
        parent = self.config.parent
        return self.options.get(parent.option or "", "") if parent else ""

    @property
    def weak_model(self) -> str:
        spoke = {reply.model for _, reply in self.state.answered}
        models = [*self.config.models, *self.state.debate.former_models]
        return next((model.name for model in models if model.weak and model.name in spoke), "")

    # The count

    @cached_property
    def tally(self) -> rules.Tally:
        return rules.tally(self.state)

    @property
    def outcome(self) -> str:
        outcome = self.t(
            self.tally.outcome,
            seats=self.config.agents,
            votes=self.tally.votes,
            option=f"“{self.options.get(self.tally.option or '')}”",
            gaps=sum(probe.is_gap for probe in self.probes),
            questions=len(self.probes),
        )
        is_conditional = any(turn.answer.text("ONLY IF") for turn in self.conditional_turns)
        return self.t("conditionally" if is_conditional else "plainly", outcome=outcome)

    @property
    def contest(self) -> str:
        """Whether the seats agreed blind, came to agree, or still differ."""
        final = self.state.played[-1].usable
        sentences = []
        if self.tally.outcome in ("consensus", "agreement"):
            opening = rules.tally(self.state, self.state.played[0])
            agreed_at_once = opening.option == self.tally.option and opening.votes == self.config.agents
            is_blind = agreed_at_once and len(self.config.mode.speaking_stages) == 1
            levels = sorted({turn.confidence or 0 for turn in final})
            spread = "–".join(dict.fromkeys(f"{level:g}" for level in (levels[0], levels[-1])))
            sentences.append(self.t("blind" if is_blind else "later", confidence=f"{spread}/10"))
        elif self.dissent:
            sentences.append(self.t("still_differ" if self.tally.option else "judgement_call"))
        if vendors := self._across_vendors():
            sentences.append(vendors)
        if len(final) < self.config.agents:
            sentences.append(self.t("effective", usable=len(final), seats=self.config.agents))
        return " ".join(sentences)

    def _across_vendors(self) -> str:
        """At a table of several vendors, whether the leading option has backers from more than one."""
        final = self.state.played[-1].usable
        backing = sorted({self.vendor_of(turn) for turn in final if turn.option == self.tally.option})
        if not self.tally.option or len({self.vendor_of(turn) for turn in final}) < 2:
            return ""
        return self.t("crosses_vendors" if len(backing) > 1 else "one_vendor", vendors=", ".join(backing))

    def vendor_of(self, turn: Turn) -> str:
        models = {model.name: model for model in (*self.state.debate.former_models, *self.config.models)}
        model = models.get(turn.answer.reply.model) or self.state.model_of(turn.seat)
        return model.vendor or model.name

    @cached_property
    def ranking(self) -> list[Ranked]:
        return ranking(self.state)

    @property
    def most_disputed(self) -> Ranked | None:
        return max((each for each in self.ranking if each.spread), key=lambda each: each.spread, default=None)

    @property
    def conditional_turns(self) -> list[Turn]:
        """The final votes for the leading option that came with a condition; with no leader, all such votes."""
        conditional = [turn for turn in self.state.played[-1].usable if turn.condition]
        return [turn for turn in conditional if self.tally.option in (None, turn.option)]

    @cached_property
    def dissent(self) -> list[Turn]:
        """Every final position but the leading one. A dissenter whose last turn was lost is still heard."""
        latest = {turn.seat.letter: turn for played in self.state.played for turn in played.usable}
        dissenting = [turn for turn in latest.values() if turn.option and turn.option != self.tally.option]
        return sorted(dissenting, key=lambda turn: turn.option or "")

    # The synthesis

    def _said(self, *labels: str) -> str:
        return self.state.synthesis.text(*labels) if self.state.synthesis else ""

    @property
    def recommendation(self) -> str:
        return self._said("RECOMMENDATION", "CONCLUSION")

    @property
    def departs(self) -> str:
        """What the writer recommends, if that is not the leading option."""
        synthesis = self.state.synthesis
        if not synthesis or "FOR" not in synthesis.reading.disputed:
            return ""
        return self.options.get(synthesis.choice("FOR") or "") or synthesis.reading.fields["FOR"][0]

    @property
    def claims_unanimity(self) -> bool:
        return self.state.synthesis is not None and "UNANIMOUS" in self.state.synthesis.reading.disputed

    def points(self, label: str) -> list[Point]:
        items = self.state.synthesis.items(label) if self.state.synthesis else []
        return [self._point(item) for item in items]

    def _point(self, item: str) -> Point:
        citations = self.evidence.check(item)
        cited = dict.fromkeys(each.text for each in citations if each.kind == "turn" and not each.flaw)
        flaws = [each for each in citations if each.flaw]
        return Point(self.without_turn_ids(item), [self.evidence.turns[each] for each in cited], flaws)

    def without_turn_ids(self, text: str) -> str:
        """A list of turns at either end is shown as their holders' names instead."""
        return _TRAILING_IDS.sub("", _LEADING_IDS.sub("", text)) or text

    # The seats

    def name(self, seat: Seat) -> str:
        if seat.persona:
            return seat.name
        namesakes = [other for other in self.state.seats if other.role == seat.role]
        number = f" {namesakes.index(seat) + 1}" if len(namesakes) > 1 else ""
        return self.term(seat.role) + number

    def full_name(self, seat: Seat) -> str:
        name = f"{seat.name}, {self.term(seat.role)}" if seat.persona else self.name(seat)
        return f"{name} ({self.term(seat.part)})" if seat.part else name

    def turn_of(self, seat: Seat, played: Round) -> Turn | None:
        return self.evidence.turns.get(f"r{played.number}.{seat.letter}")

    def final_turn(self, seat: Seat) -> Turn | None:
        return self.turn_of(seat, self.state.played[-1])

    def vote(self, turn: Turn) -> str:
        if turn.excluded:
            return self.t("excluded", reason=self.term(turn.excluded))
        if turn.option == NEW:
            return self.t("unlisted")
        name = self.options.get(turn.option or "", "")
        return f"{name} ({self.t('filed')})" if turn.filed else name

    def confidence(self, turn: Turn) -> str:
        return f"{turn.confidence:g}/10" if turn.confidence else ""

    def vote_and_confidence(self, turn: Turn | None) -> str:
        return ", ".join(filter(None, (self.vote(turn), self.confidence(turn)))) if turn else "–"

    def belief(self, turn: Turn) -> str:
        """A seat with an assigned side argues its POSITION in role, so that is not what it believes."""
        if turn.seat.assigned:
            return turn.answer.text("BELIEFS")
        return turn.answer.text("POSITION", "REFINED PROPOSAL", "PROPOSAL", "DISAGREEMENTS")

    def flaws_in(self, turn: Turn | None, text: str) -> list[Citation]:
        return [each for each in self.evidence.check(text, turn) if each.flaw]

    # The record

    @cached_property
    def switches(self) -> list[rules.Switch]:
        return rules.switches(self.state)

    def reason_for(self, switch: rules.Switch) -> str:
        """What the seat said had persuaded it, beyond naming the turn."""
        reason = self.without_turn_ids(switch.after.answer.text("PERSUADED BY"))
        return reason if re.search(r"\w", rules.TURN_ID.sub("", reason)) else ""

    @property
    def moved_since_parent(self) -> list[tuple[Turn, str]]:
        """Opening turns that left the seat's vote in the earlier debate, each with that vote."""
        votes = self.config.parent.votes if self.config.parent else {}
        moved = []
        for turn in self.state.played[0].usable:
            before = votes.get(turn.seat.letter)
            if before and before != turn.option:
                moved.append((turn, self.options.get(before, self.t("unlisted"))))
        return moved

    @cached_property
    def concessions(self) -> list[scoring.Concession]:
        return scoring.concessions(self.state)

    @cached_property
    def probes(self) -> list[probes.Probe]:
        return probes.probes(self.state, self.evidence)

    @cached_property
    def cited_places(self) -> list[Place]:
        """The lines that the report itself cites, so that the reader can see what they say."""
        texts = [self.state.synthesis.spoken] if self.state.synthesis else []
        texts += [self.belief(turn) for turn in self.dissent]
        texts += [turn.condition for turn in self.conditional_turns]
        texts += [probe.answer for probe in self.probes]
        if self.config.review:
            texts += [finding.evidence for finding in self.review.findings]
        else:
            texts += [turn.answer.spoken for turn in self.state.played[-1].usable]
        places = {place.name: place for text in texts for place in self.evidence.places.cited_in(text) if place.lines}
        return list(places.values())

    @property
    def files_read(self) -> list[str]:
        """Each file that look-ups read, with the lines. What a search merely touched is not listed."""
        read: dict[str, set[int]] = {}
        for lookup in self.state.lookups:
            for excerpt in lookup.excerpts if lookup.task.source == "read" else []:
                read.setdefault(excerpt.path, set()).update(excerpt.lines)
        return [f"{path}:{_as_ranges(numbers)}" for path, numbers in sorted(read.items()) if numbers]

    @property
    def searches(self) -> list[str]:
        return list(dict.fromkeys(each.task.query for each in self.state.lookups if each.task.source == "search"))

    @cached_property
    def notes(self) -> list[Note]:
        return notes(self)

    @property
    def facts(self) -> str:
        models = dict.fromkeys(name for seat in self.state.seats for name in self.state.models_heard_from(seat))
        return self.t(
            "review_facts" if self.config.review else "facts",
            seats=self.config.agents,
            rounds=len(self.state.played),
            reason=self.t(self.state.stop_reason or "unfinished"),
            date=self.config.created[:10],
            models=", ".join(models) or "–",
            cost=dollars(self.state.debate.cost, self.t("unknown")),
        )


def _as_ranges(numbers: set[int]) -> str:
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    return ", ".join(f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True))
