"""What must not leave the machine: secret files, and key-shaped strings. Masking keeps line numbers as they were."""

import re

MASK = "[masked]"

# Each pattern opens with literal text, which keeps a scan of 20 MB fast. Group 1 is the secret.
_SHAPES = [
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?=[^()]{0,200}?[A-Za-z0-9+/]{40})((?:[^-]|-(?!----)){1,9000})",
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
_IS = r"""["']?\]?(?:: ?(?:str|string|String))?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}"""
_QUOTED = r"""["']([^"'\s$<{\[][^"'\s]{3,200})["']"""
# Outside quotes, a value that goes on with a bracket, or is a dotted name without digits, is code.
_BARE = (
    r"(?![$<{%]|(?:None|null|true|false|str|string|\d{1,7}|[A-Za-z_]+\.[A-Za-z_.]+)(?![\w.]))"
    r"""([^\s"'`,;()\[\]]{4,400}+)(?![(\[])"""
)
_WITH_DIGIT = r"""(?=["']?(?=[^\s"']{8})[^\s"',;]{0,200}\d)"""
_PASSWORD = ("PASSWORD", "PASSWD", "_PASS", "_PWD", "SECRET")
# Without their first letter, which may be a capital or not.
_KEY = ("assword", "asswd", "ecret", "oken", "TOKEN", "_key", "_KEY", "-key", "-Key", "pikey", "APIKEY")
_KEY_IN_CAMEL_CASE = ("piKey", "ccessKey", "ecretKey", "ccountKey")
_PATTERNS = [
    *_SHAPES,
    # Values under a telling name. Under the weaker names, only a value with a digit counts.
    *(f"{name}{_IS}(?:{_QUOTED}|{_BARE})" for name in _PASSWORD),
    *(f"{name}{_IS}{_QUOTED}" for name in ("assword", "asswd")),
    *(f"{name}(?:_base|_BASE)?{_IS}{_WITH_DIGIT}(?:{_QUOTED}|{_BARE})" for name in _KEY + _KEY_IN_CAMEL_CASE),
    *(f"{name}\\s{{1,40}}value: (?:{_QUOTED}|{_BARE})" for name in (*_PASSWORD, "TOKEN", "_KEY")),
    *(f";{name}=([^;\\s\"']{{3,200}})" for name in (" ?Pwd", " ?Password")),
    r"assword>([^<\s$]{3,200})</",
    r"""auth": ?"([\w+/=]{12,})""",
]
_SECRET_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:[._-](?!example$|sample$|template$)[^/]*|rc)?|\.dev\.vars|[^/]*\.env|id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*"
    r"|\.(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)|kubeconfig|\.(?:ssh|aws|gnupg|kube|docker)(?:/.*)?"
    r"|(?:credentials?|secrets?)(?:(?:\.\w+)?\.(?:json|ya?ml|toml|ini|txt))?"
    r"|[^/]*\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx|tf(?:state|vars)(?:\.\w+)?))$",
    re.I,
)


def is_secret(path: str) -> bool:
    return bool(_SECRET_FILE.search(path))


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
