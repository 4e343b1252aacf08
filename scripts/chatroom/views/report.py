"""What a report says, as plain text in the debate's language. Templates only lay it out."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from chatroom.engine import rules, scoring
from chatroom.engine.catalog import languages
from chatroom.engine.citations import Evidence
from chatroom.engine.moderator import model_of
from chatroom.engine.parse import turn_ids
from chatroom.engine.records import Seat
from chatroom.engine.state import Round, State, Turn
from chatroom.engine.synthesis import checked
from chatroom.engine.votes import NEW, lettered
from chatroom.views.text import dollars, one_line


def wording(language: str, key: str) -> str:
    return str(languages().get(language, languages()["en"])["words"][key])


@dataclass
class Side:
    name: str
    minority: bool
    turns: list[Turn]


class Report:
    """Needs a finished round for everything but the wording of single turns."""

    def __init__(self, state: State) -> None:
        self.state, self.config = state, state.config
        self.options = lettered(state.options)
        self.evidence = Evidence(state)
        self.synthesis = checked(state, self.evidence)
        self.verdict = rules.verdict(state)

    def t(self, key: str, **values: object) -> str:
        return wording(self.state.language, key).format(**values)

    @cached_property
    def tally(self) -> rules.Tally:
        return rules.tally(self.state.played[-1], self.config)

    @property
    def weak_model(self) -> str:
        return next((model.name for model in self.config.models if model.weak), "")

    @property
    def outcome(self) -> str:
        option = f"“{self.options[self.tally.option]}”" if self.tally.option else ""
        counts = {"seats": self.config.agents, "votes": self.tally.votes, "option": option}
        return self.t(self.tally.outcome, **counts, gaps=len(self.gaps), questions=len(self._probes))

    @property
    def caveats(self) -> str:
        usable = len(self.state.played[-1].usable)
        lines = [self.t("effective", usable=usable, seats=self.config.agents)] if usable < self.config.agents else []
        if self.state.stop_reason == "stable" and self.sides:
            lines.append(self.t("stable_split"))
        return " ".join(lines)

    @cached_property
    def _models(self) -> list[str]:
        return list(
            dict.fromkeys(
                turn.answer.reply.model or model_of(turn.seat, self.config).name
                for turn in self.evidence.turns.values()
            )
        )

    @property
    def facts(self) -> str:
        return self.t(
            "facts",
            seats=self.config.agents,
            rounds=len(self.state.played),
            reason=self.t(self.state.stop_reason or "unfinished"),
            date=self.config.created[:10],
            models=", ".join(self._models),
            cost=dollars(self.state.debate.cost, self.t("unknown")),
        )

    def turn_of(self, seat: Seat, played: Round) -> Turn | None:
        return self.evidence.turns.get(f"r{played.number}.{seat.letter}")

    def final_turn(self, seat: Seat) -> Turn | None:
        return self.turn_of(seat, self.state.played[-1])

    def option_name(self, option: str | None) -> str:
        return self.options.get(option or "") or (self.t("unlisted") if option == NEW else "–")

    def vote(self, turn: Turn | None) -> str:
        if turn and turn.excluded:
            return self.t("excluded", reason=turn.excluded)
        return self.option_name(turn.option if turn else None) + (
            f" ({self.t('filed')})" if turn and turn.filed else ""
        )

    def short_vote(self, turn: Turn | None) -> str:
        if not turn or turn.excluded:
            return "–"
        return f"{turn.option or ''}{'†' * turn.filed} {turn.confidence or 0:g}/10"

    def main_weight(self, seat: Seat) -> str:
        weights = seat.persona.bridges if seat.persona else {}
        return "{} {:g}".format(*max(weights.items(), key=lambda weight: weight[1])) if weights else "–"

    def _flagged(self, turn: Turn, text: str) -> str:
        doubtful = any(not each.verified and one_line(each.text) in text for each in self.evidence.of_turn(turn))
        return one_line(text, 600) + f" ({self.t('unverified')})" * doubtful

    def said(self, turn: Turn, *labels: str) -> str:
        return self._flagged(turn, next(filter(None, map(turn.answer.text, labels)), ""))

    def belief(self, turn: Turn) -> str:
        """A seat with an assigned side argues its POSITION in role, so that is not what it believes."""
        if turn.seat.assigned:
            return self.said(turn, "BELIEFS") or self.vote(turn)
        return self.said(turn, "POSITION", "REFINED PROPOSAL", "PROPOSAL", "DISAGREEMENTS")

    def speakers(self, text: str) -> str:
        rounds: dict[str, list[str]] = {}
        for turn in (self.evidence.turns[each] for each in turn_ids(text)):
            rounds.setdefault(turn.seat.name, []).append(str(turn.round))
        return "; ".join(f"{name}, {self.t('round', number=', '.join(numbers))}" for name, numbers in rounds.items())

    @cached_property
    def sides(self) -> list[Side]:
        """Every final position, smallest side first, unless all are the same."""
        groups: dict[str, list[Turn]] = {}
        # A dissenter whose last turn was lost is still heard.
        for turn in {turn.seat.letter: turn for played in self.state.played for turn in played.usable}.values():
            groups.setdefault(turn.id if turn.option == NEW else turn.option or "", []).append(turn)
        leader = self.tally.option
        sides = [
            Side(self.option_name(turns[0].option), bool(leader) and key != leader, turns)
            for key, turns in groups.items()
        ]
        return sorted(sides, key=lambda side: len(side.turns)) if len(sides) > 1 else []

    @property
    def changes(self) -> list[str]:
        lines = []
        if self.tally.outcome in ("consensus", "agreement") and not self.config.parent:
            opening = {turn.option for turn in self.state.played[0].usable}
            lines.append(self.t("blind" if opening == {self.tally.option} else "later"))
        since_parent = self._since_parent()
        lines += since_parent
        switches = rules.switches(self.state)
        for switch in switches:
            before, after = switch.before, switch.after
            names = {"before": self.option_name(before.option), "after": self.option_name(after.option)}
            if switch.persuaded_by:
                why = self.t("persuaded", turn=switch.persuaded_by.id)
                reason = self.said(after, "PERSUADED BY")
                why += f": {reason}" if len(reason) > 12 else ""
            else:
                why = self.t("refiled" if before.filed else "unexplained")
            lines.append(f"{self.t('switch', agent=after.seat.name, turn=after.id, **names)} ({why})")
        if not (switches or since_parent or self.config.mode.outcome):
            lines.append(self.t("no_switch"))
        if filed := [turn.id for turn in self.evidence.turns.values() if turn.filed]:
            lines.append(f"† {self.t('filed')}: {', '.join(filed)}")
        return lines

    def _since_parent(self) -> list[str]:
        votes = self.config.parent.votes if self.config.parent else {}
        return [
            self.t("switch", agent=turn.seat.name, turn=turn.id, before=self.option_name(before), after=self.vote(turn))
            for turn in self.state.played[0].usable
            if (before := votes.get(turn.seat.letter)) and before != turn.option
        ]

    @property
    def amendments(self) -> list[str]:
        changes = ((turn, self.said(turn, "AMENDMENT")) for turn in self.state.played[-1].usable)
        return [f"{self.t('amendment', agent=turn.seat.name, text=text)} {turn.id}" for turn, text in changes if text]

    @cached_property
    def concessions(self) -> list[scoring.Concession]:
        turns = self.evidence.turns
        return [
            replace(
                each, what=self._flagged(turns[each.turn], each.what), why=self._flagged(turns[each.turn], each.why)
            )
            for each in scoring.concessions(self.state)
        ]

    @cached_property
    def _probes(self) -> list[scoring.Probe]:
        return scoring.probes(self.state, self.evidence)

    @property
    def gaps(self) -> list[scoring.Probe]:
        return [probe for probe in self._probes if probe.mark not in ("quoted", "inferred")]

    @property
    def covered(self) -> list[scoring.Probe]:
        return [probe for probe in self._probes if probe.mark in ("quoted", "inferred")]

    @cached_property
    def sources(self) -> list[str]:
        cited = self.evidence.cited_findings
        lines = [
            " · ".join((each.id, each.source, each.hit.title, each.hit.address or self.t("opinion"))) for each in cited
        ]
        checked_lines = (each for turn in self.evidence.turns.values() for each in self.evidence.of_turn(turn))
        if places := list(dict.fromkeys(each.text for each in checked_lines if each.kind == "line" and each.verified)):
            lines.append(", ".join(sorted(places, key=lambda place: re.sub(r"\d+", lambda n: n[0].zfill(8), place))))
        if uncited := len(self.evidence.findings) - len(cited):
            lines.append(self.t("uncited", count=uncited))
        return lines

    @cached_property
    def notes(self) -> list[str]:
        state, lines = self.state, []
        if state.assumption and not state.clarification:
            lines.append(self.t("assumed", text=state.assumption))
        for turn in self.evidence.turns.values():
            if turn.excluded:
                lines.append(f"{turn.seat.name} {turn.id}: {self.vote(turn)}")
            elif doubtful := [one_line(each.text, 80) for each in self.evidence.of_turn(turn) if not each.verified]:
                lines.append(f"{turn.seat.name} {turn.id}, {self.t('not_found')}: “{'”, “'.join(doubtful[:5])}”")
        for each in (lookup for lookup in state.lookups if lookup.error and lookup.task.seat):
            assert each.task.seat
            lines.append(self.t("lookup_failed", source=each.task.source, agent=each.task.seat.name, error=each.error))
        if self.synthesis and self.synthesis.dropped:
            lines.append(self.t("dropped", count=self.synthesis.dropped))
        if self.synthesis and self.synthesis.off_topic:
            lines.append(self.t("left_out", turns=", ".join(self.synthesis.off_topic)))
        if len(self._models) == len(set(self.config.models)) == 1:
            lines.append(self.t("same_model"))
        return list(dict.fromkeys(lines))

    def digest(self) -> str:
        """What the user is shown at the end: the outcome, what to do, and the sharpest disagreement."""
        text = self.synthesis.text if self.synthesis else lambda *labels: ""
        disputes = self.synthesis.parts.get("DISAGREEMENTS", []) if self.synthesis else []
        dissent = [
            f"{turn.seat.name} ({side.name}): {self.belief(turn)}" for side in self.sides[:1] for turn in side.turns
        ]
        sharpest = " ".join([*[each.text for each in disputes if each.verified][:1], *dissent[:1]]) or self.t(
            "no_dissent"
        )
        title = "recommended" if self.config.mode.style == "chatroom" else "conclusion"
        paragraphs = [
            self.weak_model and self.t("weak", model=self.weak_model),
            " ".join((self.t(self.verdict) if self.verdict else "", self.outcome, self.caveats, text("SUMMARY"))),
            f"{self.t(title)}: {text('RECOMMENDATION', 'CONCLUSION') or self.t('no_recommendation')}",
            f"{self.t('gaps')}: {self.gaps[0].question}" if self.gaps else f"{self.t('sharpest')}: {sharpest}",
            text("CRUX") and f"{self.t('crux')}: {text('CRUX')}",
        ]
        return "\n\n".join(one_line(paragraph) for paragraph in paragraphs if paragraph)
