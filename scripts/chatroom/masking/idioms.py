"""Secrets that are known by their place: in a URL, a header, a command or a call that logs in."""

import re
from base64 import b64decode
from collections.abc import Iterator

from chatroom.masking.names import vocabulary
from chatroom.masking.source import Source, Span
from chatroom.masking.values import is_literal, looks_random

_QUOTE = r"""\\?["']"""
_STRING = rf"""{_QUOTE}(?P<secret>[^"'\\\n]{{3,200}}){_QUOTE}"""
_SHELL_WORD = r"""(?P<quote>["'])?(?P<secret>(?(quote)[^"'\n]|[^\s"'`\\;|]){3,200}+)"""
_SAME_COMMAND = r"(?:[^\n|;]|(?<=\\)\n){0,300}?"
_ARGUMENT = r"\s{0,40}[^,()\n]{1,200}+,\s{0,40}"
_USER = rf"""(?=\s{{0,40}}[\w.]{{0,40}}?(?:[\\"']|user|mail|sender)){_ARGUMENT}"""

# Patterns are matched against the lower-case text, and open with a literal to keep the search quick.
_PASSWORDS = {
    "URL": r"""://[^\s/:"'<>]{0,100}+:(?P<secret>(?!\d{1,5}[/?,])[^\s/"'<>]{3,200})@[\w\[$({]""",
    "Oracle": r"jdbc:oracle:\w{1,8}:\w{1,40}/(?P<secret>[^\s@]{3,100})@",
    "curl": rf"""curl\b{_SAME_COMMAND}\s(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:]{{0,100}}:{_SHELL_WORD}""",
    "MySQL": rf"m(?:ysql|ariadb)(?:dump|admin)? {_SAME_COMMAND}(?<=\s)-p(?!\d{{2,5}}\b){_SHELL_WORD}",
    "MongoDB": rf"mongo(?:sh|dump|restore)? {_SAME_COMMAND}(?<=\s)-p (?![\d:]+\s){_SHELL_WORD}",
    "Redis": rf"redis-cli {_SAME_COMMAND}(?<=\s)-a {_SHELL_WORD}",
    "SQL Server": rf"sqlcmd {_SAME_COMMAND}(?<=\s)-p {_SHELL_WORD}",
    "LDAP": rf"ldap(?:search|add|modify|delete) {_SAME_COMMAND}(?<=\s)-w (?!-|\(|\w+=){_SHELL_WORD}",
    "sshpass": rf"sshpass -p ?{_SHELL_WORD}",
    "registry": rf"login (?=-|\S{{1,80}} -){_SAME_COMMAND}(?<=\s)-p {_SHELL_WORD}",
    "htpasswd": rf"htpasswd (?:-\w{{1,4}} )?-\w{{0,3}}b\w{{0,3}} \S{{1,200}} \S{{1,80}} {_SHELL_WORD}",
    "piped": r"""echo ["']?(?:\w{1,40}:)?(?P<secret>[^\s"']{3,200}+)["']? ?\| ?"""
    r"(?:sudo -s|(?:sudo )?chpasswd|[^\n|]{0,100}--(?:password-stdin|with-token))",
    "OpenSSL": rf"pass(?:in|out|word)? pass:{_SHELL_WORD}",
    "SQL account": rf"identified (?:with \w{{1,40}} )?by {_STRING}",
    "PowerShell": rf"convertto-securestring (?:-string )?{_STRING}",
    "basic authentication": rf"auth(?:entication)?(?:\(| ?= ?\(){_USER}{_STRING}\s{{0,40}}[).]",
    "log-in call": rf"login\({_USER}{_STRING}\)",
    "credential object": rf"credentials?\({_USER}{_STRING}",
    "JDBC": rf"getconnection\({_ARGUMENT}{_ARGUMENT}{_STRING}",
    "PDO": rf"new pdo\({_ARGUMENT}{_ARGUMENT}{_STRING}",
    "mysqli": rf"mysqli(?:_connect)?\({_ARGUMENT}{_ARGUMENT}{_STRING}",
    "Fernet": rf"fernet\(b?{_STRING}",
    "signed token": rf"jwt\.(?:sign|verify|encode|decode)\((?:\{{[^\n}}]{{0,200}}\}}, ?|{_ARGUMENT}){_STRING}",
}
# Prose and identifiers also stand in these places, so the value must look random.
_TOKENS = {
    "bearer": r"bearer (?P<secret>[\w.~+/=|-]{12,}+)",
    "authorization": r"""authorization[\\"'\]:=, ]{1,8}(?:[a-z-]{3,12} )?(?P<secret>[\w.~+/=:-]{12,}+)""",
    "token as a URL's user": r"://(?P<secret>[\w-]{20,200}+):?@",
    "session cookie": r"cookie: [^\n]{0,200}?(?:session(?:_?id)?|sessid|sid)=(?P<secret>[\w%.+/=-]{16,}+)",
    "Slack webhook": r"hooks\.slack\.com/\w{1,12}/(?P<secret>[\w/]{20,}+)",
    "Discord webhook": r"/api/webhooks/\d{1,24}/(?P<secret>[\w-]{30,}+)",
    "Telegram bot": r"/bot\d{6,12}:(?P<secret>[\w-]{30,}+)",
    "signed URL": r"sig(?:nature)?=(?P<secret>[\w%+/=-]{30,}+)",
}
_PASSWORD_PATTERNS = [re.compile(pattern) for pattern in _PASSWORDS.values()]
_TOKEN_PATTERNS = [re.compile(pattern) for pattern in _TOKENS.values()]
_BASIC_HEADER = re.compile(r"Basic ((?:[A-Za-z0-9+/]{4}){2,}+(?:[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?)(?![\w=])")
_USER_AND_PASSWORD = re.compile(rb"[!-9;-~]*+:[ -~]*")
_GO_MYSQL_HOST = re.compile(r"@(?:tcp|unix)\(")
_GO_MYSQL_PASSWORD = re.compile(r"""\w:([^\s"']{3,})$""")
_SYNTAX_EXAMPLES = vocabulary("password passwd pass pwd token")


def find(source: Source) -> Iterator[Span]:
    for span, value in _places(source, _PASSWORD_PATTERNS):
        if value.lower() not in _SYNTAX_EXAMPLES:
            yield span
    for span, value in _places(source, _TOKEN_PATTERNS):
        if looks_random(value):
            yield span
    for header in _BASIC_HEADER.finditer(source.text):
        if _USER_AND_PASSWORD.fullmatch(b64decode(header[1])):
            yield header.span(1)
    for host in _GO_MYSQL_HOST.finditer(source.text):
        password = _GO_MYSQL_PASSWORD.search(source.line_before(host.start()))
        if password and is_literal(password[1]) and password[1] not in _SYNTAX_EXAMPLES:
            yield host.start() - len(password[1]), host.start()


def _places(source: Source, patterns: list[re.Pattern[str]]) -> Iterator[tuple[Span, str]]:
    for pattern in patterns:
        for found in pattern.finditer(source.lowered):
            start, end = found.span("secret")
            value = source.text[start:end]
            if is_literal(value):
                yield (start, end), value
