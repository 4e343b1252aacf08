"""What a name says about the value stored under it."""

import re
from enum import Enum, auto
from functools import lru_cache


class Holds(Enum):
    """The weaker the name, the more a value must look like a secret to be masked."""

    PASSWORD = auto()  # anything a person might choose
    CREDENTIAL = auto()  # something a service issued
    TOKEN = auto()  # a credential, or a piece of parsed text
    KEY = auto()  # a credential, or far more often a look-up key
    NOTHING = auto()


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that may follow the telling one and leave its meaning alone, as in SECRET_KEY_BASE.
VARIANTS = vocabulary("base value plain hex b data string prod production live staging dev test old new confirmation")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "secret", "secretkey", "psk")
_SHORT_FOR_PASSWORD = re.compile(r"(?:db|pg|ssh|store|key|require|admin|root|user|smtp|ftp)?(?:pass|pwd|pw)|masterauth")
_CREDENTIAL_ENDING = re.compile(
    r"(?:api|access|private|encryption|signing|master|licen[sc]e|account|client|auth|app|subscription|hmac|jwt|aes"
    r"|shared|admin|role|webhook)key$|(?:api|access|auth|bot|refresh|bearer|admin|private|root|deploy)token$"
)
_TOKEN_WORDS = vocabulary("auth credential credentials salt pepper")
# Flags, messages and references: show_password, invalidPassword, existingSecret.
_ABOUT_A_SECRET = vocabulary(
    "is has show hide use allow require forgot reset change invalid missing wrong incorrect enter existing pull tls "
    "label msg err error ask prompt toggle update kind type field column route"
)
_HARMLESS_KINDS = vocabulary(
    "public pub publishable cache sort primary foreign partition idempotency storage object row site page next "
    "continuation cursor gpg host socket"
)
# "pass" is also a stage of work and a test's result, so in lower case it counts only alone or after one of these.
_HAS_A_PASSWORD = vocabulary(
    "db database pg postgres mysql mongo redis rabbitmq amqp mqtt sql smtp mail email imap ftp sftp ssh ldap "
    "wifi vpn admin root user login auth api app default key store keystore cert become sudo master http"
)


def words_in(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=1024)
def what_it_holds(name: str) -> Holds:
    words = words_in(name)
    while words and words[-1] in VARIANTS:
        words.pop()
    if not words:
        return Holds.NOTHING
    last = words[-1]
    qualifier = "".join(words[-2:-1])
    joined = "".join(words).replace("apikeys", "apikey")

    if qualifier in _ABOUT_A_SECRET or words[0] in _ABOUT_A_SECRET - {"tls"}:
        return Holds.NOTHING
    if joined.endswith(_PASSWORD_ENDINGS):
        return Holds.PASSWORD
    if _SHORT_FOR_PASSWORD.fullmatch(last):
        if last != "pass" or name.isupper() or not qualifier or qualifier in _HAS_A_PASSWORD:
            return Holds.PASSWORD
        return Holds.TOKEN
    if qualifier in _HARMLESS_KINDS:
        return Holds.NOTHING
    if _CREDENTIAL_ENDING.search(joined):
        return Holds.CREDENTIAL
    if last.endswith("token") or last in _TOKEN_WORDS:
        return Holds.TOKEN
    if last == "key":
        return Holds.KEY
    return Holds.NOTHING
