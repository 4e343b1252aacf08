"""Secrets that are known by their own shape, wherever they stand."""

import re
from collections.abc import Iterator

from chatroom.masking.source import Source, Span

# Each token is a prefix and the rest. A search for a literal prefix runs at about a gigabyte a second.
_TOKENS = {
    "OpenAI, Anthropic and their like": ("sk-", r"(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}"),
    "Stripe": ("sk_", r"(?:(?:live|test)_\w{16,}|[0-9a-f]{40,})"),
    "Stripe, restricted": ("rk_", r"(?:live|test)_\w{16,}"),
    "Stripe webhook": ("whsec_", r"[A-Za-z0-9+/=]{24,}"),
    "AWS": ("A[KS]IA", r"[A-Z0-9]{16}\b"),
    "Google API": ("AIza", r"[\w-]{30,}"),
    "Google OAuth client": ("GOCSPX-", r"[\w-]{20,}"),
    "Google access": (r"ya29\.", r"[\w.-]{30,}"),
    "GitHub": ("gh[pousr]_", r"[A-Za-z0-9]{30,}"),
    "GitHub, fine-grained": ("github_pat_", r"\w{30,}"),
    "GitLab and Grafana": ("gl", r"(?:(?:pat|rt|dt|ptt|cbt)-|sa_|c_)[\w-]{20,}"),
    "Slack": ("xox[abceprs]-", r"[\w-]{10,}"),
    "Slack app": ("xapp-", r"\d-[\w-]{20,}"),
    "Hugging Face": ("hf_", r"[A-Za-z0-9]{30,}"),
    "npm": ("npm_", r"[A-Za-z0-9]{30,}"),
    "PyPI": ("pypi-", r"Ag[\w-]{48,}"),
    "Perplexity": ("pplx-", r"[A-Za-z0-9]{30,}"),
    "Groq": ("gsk_", r"[A-Za-z0-9]{30,}"),
    "xAI": ("xai-", r"[A-Za-z0-9]{40,}"),
    "Replicate": ("r8_", r"[A-Za-z0-9]{30,}"),
    "SendGrid": (r"SG\.", r"[\w-]{20,24}\.[\w-]{30,}"),
    "Shopify": ("shp", r"(?:at|ca|pa|ss)_[0-9a-fA-F]{32}"),
    "DigitalOcean": ("do[opr]_v1_", r"[0-9a-f]{40,}"),
    "Docker Hub": ("dckr_pat_", r"[\w-]{20,}"),
    "Databricks": ("dapi", r"[0-9a-f]{32}"),
    "Vault": (r"hv[sb]\.", r"[\w-]{24,}"),
    "Linear": ("lin_api_", r"[A-Za-z0-9]{30,}"),
    "Atlassian": ("ATATT3", r"[\w=-]{40,}"),
    "age": ("AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}"),
    "JSON Web Token": ("eyJ", r"[\w-]{8,1000}+\.eyJ[\w-]{8,}+\.[\w-]{8,}"),
    "private key in base64": ("LS0tLS1CRUdJTi", r"B(?:QUklWQVRF|SU0EgUFJJVkFUR|FQyBQUklW|PUEVOU1NI)[\w+/=]{40,}"),
}
_STARTS_A_WORD = r"{0}(?:(?<!\w{0})|(?<=\\n{0}))"  # an escaped line break also ends the word before
_TOKEN_PATTERNS = [re.compile(_STARTS_A_WORD.format(prefix) + rest) for prefix, rest in _TOKENS.values()]
_FILLER = re.compile(r"[xX]{8}|(?i:your[_-])")

_PRIVATE_KEY_HEADER = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
# What may lie between a key's lines: escaped line breaks, string concatenation, comment marks and diff markers.
_GAP = r"""(?:\\+[nr]|\n-|[\s"'`,+#>*.\\]){0,80}+"""
_KEY_ATTRIBUTE = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,80}"
_KEY_BODY = re.compile(
    rf"{_GAP}(?:{_KEY_ATTRIBUTE}{_GAP}){{0,3}}"
    rf"(?P<body>[A-Za-z0-9+/]{{20,}}+=*(?:{_GAP}[A-Za-z0-9+/=]{{40,}}+)*+"
    rf"(?:(?:{_GAP}[A-Za-z0-9+/=]++){{1,2}}(?={_GAP}----))?)"
)
# A diff hunk can start in the middle of a key, below its header.
_PRIVATE_KEY_FOOTER = re.compile(r"-----END [A-Z0-9 ]{0,30}PRIVATE KEY")
_LINE_OF_BASE64 = re.compile(r"[-+]?[ \t]*([A-Za-z0-9+/=]+)\r?")
_FULL_KEY_LINE = 60


def find(source: Source) -> Iterator[Span]:
    for pattern in _TOKEN_PATTERNS:
        for token in pattern.finditer(source.text):
            if not _FILLER.search(token[0]):
                yield token.span()
    for header in _PRIVATE_KEY_HEADER.finditer(source.text):
        if key := _KEY_BODY.match(source.text, header.end()):
            yield key.span("body")
    for footer in _PRIVATE_KEY_FOOTER.finditer(source.text):
        yield from _key_above(source, footer.start())


def _key_above(source: Source, footer: int) -> Iterator[Span]:
    lines = []
    position = footer - len(source.line_before(footer)) - 1
    while position > 0:
        start = position - len(source.line_before(position))
        line = _LINE_OF_BASE64.fullmatch(source.text, start, position)
        if not line:
            break
        lines.append(line)
        position = start - 1
    if lines and len(lines[-1][1]) >= _FULL_KEY_LINE:
        yield lines[-1].start(1), lines[0].end(1)
