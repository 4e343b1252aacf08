"""Scores every file of a folder by how much it bears on a question, and on a change under review."""

import math
import posixpath
import string
from collections import Counter
from collections.abc import Mapping, Sequence

from chatroom.repository.contents import contents, looks_binary
from chatroom.repository.definitions import Definition
from chatroom.repository.kinds import importance, is_document, is_signpost
from chatroom.repository.listing import Listing
from chatroom.repository.terms import names_in, terms_in, terms_of

_SCANNED_BYTES = 200_000
_TYPICAL_BYTES = 8_000
_NAMELESS_MODULES = {"__init__", "index", "mod", "main", "lib"}
_SEPARATORS = (string.punctuation.replace("_", "").replace("-", "")).encode()
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))

# A file's score for the question seldom passes 1.5, so these outrank it.
_CHANGED = 10.0
_USER = 4.0
_NEIGHBOUR = 1.5


class Ranking:
    """Reads the folder once. `changed` has the definitions of each file of a change."""

    def __init__(self, listing: Listing, question: str, changed: Mapping[str, Sequence[Definition]]) -> None:
        self.sizes = dict(listing.files)
        self.binary: list[str] = []
        self.terms = terms_of(question)
        self._names = names_in(question)
        self._counts: dict[str, dict[str, int]] = {}  # of each term, by file
        self._uses: dict[str, set[bytes]] = {}  # names from the change, by file
        self._scan(listing, _references_to(changed))
        self.weights = self._rarities()
        self.scores = self._scores_for(question)
        self._favour(changed)

    def best_first(self) -> list[str]:
        return sorted(self.scores, key=lambda path: (-self.scores[path], path))

    def weight_of(self, name: str) -> float:
        """How much of the question a path or an identifier holds."""
        return sum(self.weights[term] for term in terms_in(name, self.terms))

    def credit(self, path: str, definitions: Sequence[Definition]) -> None:
        """To define what the question names counts for more than to mention it."""
        defined = terms_in(" ".join(definition.name for definition in definitions), self.terms)
        share = sum(self.weights[term] for term in defined) / (sum(self.weights.values()) or 1)
        named = any(definition.name in self._names for definition in definitions)
        self.scores[path] += 0.5 * (share + named) * importance(path)

    def _scan(self, listing: Listing, names: set[bytes]) -> None:
        needles = {term: term.encode() for term in self.terms}
        for path, content in contents(listing, [path for path in listing.files if not is_document(path)]):
            if looks_binary(content):
                self.binary.append(path)
                del self.sizes[path]
                continue
            start = content[:_SCANNED_BYTES]
            lowered = start.lower()
            counts = {}
            for term, needle in needles.items():
                if count := lowered.count(needle):
                    counts[term] = count
            self._counts[path] = counts
            if names and (used := names.intersection(start.translate(_TO_SPACES).split())):
                self._uses[path] = used

    def _rarities(self) -> dict[str, float]:
        """Rarity among tests and samples says little, so each file counts by its importance."""
        holding = dict.fromkeys(self.terms, 0.0)
        total = 0.0
        for path, counts in self._counts.items():
            weight = importance(path) ** 2
            total += weight
            for term in counts:
                holding[term] += weight
        return {term: _rarity(holding[term], total) for term in self.terms}

    def _scores_for(self, question: str) -> dict[str, float]:
        matches = {path: self._match(path) * importance(path) for path in self.sizes}
        best = max(matches.values(), default=0) or 1
        mentioned = {posixpath.basename(word.strip("`'\"(),.:;?!")) for word in question.split()}
        scores = {}
        for path, match in matches.items():
            scores[path] = 0.85 * match / best + 0.15 * self._standing(path)
            if "." in path and posixpath.basename(path) in mentioned:
                scores[path] += 0.5
        return scores

    def _match(self, path: str) -> float:
        """BM25 on the content, and more for the same words in the path."""
        length = min(self.sizes[path], _SCANNED_BYTES) / _TYPICAL_BYTES
        score = 0.0
        for term, count in self._counts.get(path, {}).items():
            score += self.weights[term] * 3 * count / (count + 2 * (0.3 + 0.7 * length))
        folder, name = posixpath.split(path)
        return score + 4 * self.weight_of(name) + self.weight_of(folder)

    def _standing(self, path: str) -> float:
        """From 0 to 1, whatever the question: large source files near the top, and those that explain the project."""
        if is_signpost(path):
            return 1.0
        bulk = min(1.0, math.sqrt(self.sizes[path] / 40_000))
        return importance(path) * bulk / (1 + 0.1 * path.count("/"))

    def _favour(self, changed: Mapping[str, Sequence[Definition]]) -> None:
        users = Counter(name for names in self._uses.values() for name in names)
        folders = {posixpath.dirname(path) for path in changed}
        for path in self.scores:
            if path in changed:
                self.scores[path] += _CHANGED
                continue
            # A name that many files use says little about any one of them.
            use = sum(1 / max(1, users[name] - 1) for name in sorted(self._uses.get(path, ())))
            self.scores[path] += _USER * min(1.0, math.sqrt(use)) * math.sqrt(importance(path))
            if posixpath.dirname(path) in folders:
                self.scores[path] += _NEIGHBOUR


def _rarity(holding: float, total: float) -> float:
    # The floor keeps a word that is in one or two files by chance from outweighing the subject.
    return math.log(1 + (total + 1) / (holding + 1 + total / 100))


def _references_to(changed: Mapping[str, Sequence[Definition]]) -> set[bytes]:
    """What another file would write to use one of these."""
    names = set()
    for path, definitions in changed.items():
        folder, name = posixpath.split(path)
        module = name.partition(".")[0]
        if module in _NAMELESS_MODULES:
            module = posixpath.basename(folder)
        names.add(module)
        for definition in definitions:
            if not definition.name.startswith("__"):
                names.add(definition.name)
    return {name.encode() for name in names if len(name) > 2}
