"""Masks key-shaped strings, keeping line numbers as they were."""

import re

MASK = "[masked]"

# Each pattern opens with literal text, which keeps a scan of 20 MB fast. Group 1 is the secret.
_SHAPES = [
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?:[^-]|-(?!----)){40,})",
    r"(sk-(?<![A-Za-z0-9]sk-)(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,})",
    r"(k_(?:live|test)_\w{16,})",
    r"(A[KS]IA[A-Z0-9]{16})\b",
    r"(AIza[\w-]{30,})",
    r"(gh[pousr]_[A-Za-z0-9]{30,})",
    r"(github_pat_\w{30,})",
    r"(glpat-[\w-]{20,})",
    r"(xox[abeprs]-[\w-]{10,})",
    r"(hf_[A-Za-z0-9]{30,})",
    r"(npm_[A-Za-z0-9]{30,})",
    r"(pypi-[\w-]{50,})",
    r"(pplx-[A-Za-z0-9]{30,})",
    r"(SG\.[\w-]{20,24}\.[\w-]{30,})",
    r"(eyJ(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,})",
    r"hooks\.slack\.com/services/([\w/]{20,})",
    r"://[^\s/:@]{0,100}:([^\s/@$<{]{3,200})@",
    r"B(?:earer|asic) (?=[\w.~+/-]{0,60}\d)([\w.~+/=-]{20,})",
]
# A value under a telling name. Names and calls in code have no digit, or go on with a bracket.
_ASSIGNED = (
    r"""(?:_base)?["']?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}"""
    r"""(?:["'](?=[^"'\s]{0,200}\d)([^"'\s$<{\[][^"'\s]{5,200})["']|(?=[\w+/=!@#%-]{0,200}\d)([\w+/=!@#%-]{8,200}+)(?![(\[.]))"""
)
_PATTERNS = [
    *_SHAPES,
    *(
        name + r"""["']?[ \t]{0,8}[:=][ \t]{0,8}["']([^"'\s$<{\[][^"'\s]{3,200})["']"""
        for name in ("assword", "ASSWORD")
    ),
    *(name + _ASSIGNED for name in ("assword", "ASSWORD", "asswd", "ASSWD", "ecret", "ECRET", "oken", "OKEN")),
    *(
        name + _ASSIGNED
        for name in ("_key", "_KEY", "-key", "-Key", "apikey", "APIKEY", "piKey", "essKey", "etKey", "untKey")
    ),
]


def mask(text: str) -> tuple[str, int]:
    """The masked text, and how many strings were masked."""
    count = 0

    def hide(found: re.Match[str]) -> str:
        nonlocal count
        count += 1
        start, end = found.span(found.lastindex or 1)
        whole = found.string
        return whole[found.start() : start] + MASK + "\n" * whole.count("\n", start, end) + whole[end : found.end()]

    for pattern in _PATTERNS:
        text = re.sub(pattern, hide, text)
    return text, count
