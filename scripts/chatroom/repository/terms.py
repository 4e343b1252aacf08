"""The words of a question that are worth looking for in code."""

import re
from collections import Counter

_MOST_TERMS = 20
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-zß-ɏ]+|[\u0370-\u052f]+")
_IDENTIFIER = re.compile(r"\b(?:\w+_\w+|[A-Za-z][a-z0-9]+[A-Z]\w*)")
_UNSPACED_PAIR = re.compile(r"(?=([\u3040-\u9fff\uac00-\ud7af]{2}))")
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ions?|ing|ers?|ies|ied|ed|es|ly|[ey])$|(?<=\w{2}[^s])s$")

# Being rare in code does not make these telling.
_FILLER_TEXT = """
    about add after again all already also and another any anything are bad because been before being best better
    between both but can code codebase could currently did does doing done each either else enough even ever every for
    from get give going good had has have here how idea instead into its just keep let like make many may might more
    most much must need needs new next not now off once one only onto other our ours out over own per please project
    rather really repo repository right same shall should since some still stop such sure take than that the their
    them then there these they thing think this those through too two under until use used uses using very via want
    was way well were what when where whether which while who why will with within without worth would yet you your
    change class file function method review
"""
_FILLER = frozenset(_FILLER_TEXT.split())


def stems(text: str) -> list[str]:
    """The words of prose, a path or an identifier, in lower case and without their endings."""
    return [_stem(word) for word in _WORD.findall(text)]


def terms_of(question: str) -> list[str]:
    """Whole identifiers first, then the most repeated words."""
    counts: Counter[str] = Counter()
    for identifier in _IDENTIFIER.findall(question):
        counts[identifier.lower()] += 2
    for word in _WORD.findall(question):
        is_acronym = len(word) == 2 and word.isupper()
        if (len(word) > 2 or is_acronym) and word.lower() not in _FILLER:
            counts[_stem(word)] += 1
    counts.update(_UNSPACED_PAIR.findall(question))
    return [term for term, _ in counts.most_common(_MOST_TERMS)]


def names_in(question: str) -> set[str]:
    """The words that are written like a name in code, and not like prose."""
    capitalised = re.findall(r"(?<=[a-z,] )[A-Z][a-z]\w+", question)
    quoted = re.findall(r"`(\w+)(?:\(\))?`", question)
    return {*_IDENTIFIER.findall(question), *capitalised, *quoted}


def terms_in(name: str, terms: list[str]) -> list[str]:
    """Those that a path or an identifier holds. A short one must be a whole word of it: `log` is not in `catalog`."""
    lowered = name.lower()
    found = []
    for term in terms:
        if term in lowered and (len(term) > 4 or not term.isascii() or term in stems(name)):
            found.append(term)
    return found


def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower())
