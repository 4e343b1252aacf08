"""Whether a value is a secret, or only stands for one."""

import re

from chatroom.masking.names import Holds, vocabulary, what_it_holds, words_in
from chatroom.masking.source import MASK

# The start of a long value is enough to judge it by.
_JUDGED_LENGTH = 200

_REFERENCE = re.compile(
    r"""\$[{(] | \{\{ | \{% | \#\{ | <% | %\( | \\\( | \{[\w.\[\]'"()]*\}  # interpolation
    | ^\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|[a-z]+[A-Z][A-Za-z]+|env:\w+|\d|[@*])(?:$|[\s/.:\\]) | ^\$\$\w+$
    | ^%\w+%$ | ^%[sdvq]\b | ^@\w+@$ | ^\(\( | ^__\w+__$ | ^[:@*&][A-Za-z_-]+$ | ^![A-Za-z]+(?:\s|$)
    | ^(?:~|\.{1,2})?/[a-z._][a-z0-9._-]*(?:/|$) | ^[A-Z]:\\ | ^[a-z+]+:// | ^(?:arn|env|file|vault|projects)[:/]
    | ^[\w./-]+\.(?:pem|key|json|txt|ya?ml|crt|p12|html|[jt]sx?|py|go)$
    | ^id_(?:rsa|ecdsa|ed25519)$ | ^(?:ENC[\[(]|os\.environ|process\.env)""",
    re.X,
)
_STAND_IN = re.compile(
    r"""^<.*>$ | ^\[.*\]$ | \.\.\. | … | \*\*\* | xxxx | ^x+$ | ^[\W_]*$ | (?<![a-z])your | [_ -]here$
    | placeholder | redacted | ^replace[_ -] | ^[\^~>=<v]+\d+\.\d | ^\d+\.\d+\.\d+$""",
    re.X | re.I,
)
_KEYWORDS = vocabulary(
    "none null nil undefined true false yes off required optional string str text bytes number int integer bool "
    "boolean object any unknown function hidden empty unset todo inherit read write include omit auto default "
    "enabled disabled always never varchar secretstr securestring fail failed skip basic bearer bcrypt plain "
    "hashed encrypted"
)
_SECRET_WORDS = vocabulary(
    "password passwords passwd passphrase pass pwd pw secret secrets token tokens key keys apikey credential "
    "credentials auth authorization"
)
# "dev-secret-key" is a weak secret, whereas "db-secret-key" names one.
_WEAK_PASSWORD_WORDS = vocabulary("my super top very dev change insecure strong secure unsafe really not so")
_SAMPLE_WORDS = vocabulary("test fake mock dummy example sample invalid expired unused")
_MESSAGE_WORDS = vocabulary(
    "must should required optional invalid please enter characters cannot be if when used for from or see "
    "are was will str string"
)
_TEST_RESULTS = vocabulary("passed passing success green")
_ONLY_WORDS = re.compile(r"[A-Za-z_.:/-]+")
_CONSTANT = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
_TOKEN_CHARACTERS = re.compile(r"[\w+/=.:~|!@#$%^&*-]+", re.A)
_UNBROKEN = re.compile(r"(?:base64:)?[\w+/=-]+", re.A)
_LETTER_BY_DIGIT = re.compile(r"[A-Za-z]\d|\d[A-Za-z]")
_CAPITALS_AFTER_A_SMALL_LETTER = re.compile(r"[a-z][A-Z](?![a-z]{2})")  # not the start of a word in camel case
_RARE_PUNCTUATION = re.compile(r"[!#^&@~]")
_TEMPLATE = re.compile(r"\{\{|\$\{\w+|://")
_PUNCTUATION = re.compile(r"[^\w\s]")
_DIGIT = re.compile(r"\d")
_SEPARATOR = re.compile(r"[_/-]")
# What forms and schemas say about a password: a selector, validation rules, a field's type, a route or a store's key.
_DESCRIPTION = re.compile(
    r"[#.][A-Za-z][A-Za-z_-]+|\w*\[[\w-]+=.*\]|[a-z]+(?::\d+)?(?:\|[a-z]+(?::\d+)?)+|[A-Z][a-z]+(?:Field|Input|Type)"
    r"|[a-z_-]+(?:/[a-z_-]+)+"
)
_TRANSLATED_LABEL = re.compile(r"Passwort|Kennwort|Contraseña|Senha|Wachtwoord|Hasło|Lösenord|[^\x00-\x7f]+")


def is_literal(value: str) -> bool:
    """False for a variable, a path, a stand-in or a keyword."""
    value = value[:_JUDGED_LENGTH]
    if MASK.rstrip("]") in value or value.lower() in _KEYWORDS:
        return False
    if _is_generated(value):
        return True
    return not (_REFERENCE.search(value) or _STAND_IN.search(value))


def _is_generated(value: str) -> bool:
    """A generator's punctuation can spell `$(` or `{a}` by chance."""
    if " " in value or len(_RARE_PUNCTUATION.findall(value)) < 2:
        return False
    return bool(_LETTER_BY_DIGIT.search(value)) and not _TEMPLATE.search(value)


def looks_random(value: str) -> bool:
    if len(_LETTER_BY_DIGIT.findall(value)) >= 3:
        return True
    return len(value) >= 16 and len(_CAPITALS_AFTER_A_SMALL_LETTER.findall(value)) >= 3


def mentions_a_secret(value: str) -> bool:
    return not _SECRET_WORDS.isdisjoint(words_in(value))


def is_secret_under(name: str, value: str, *, is_setting: bool = False) -> bool:
    """`is_setting` says that the value configures something, so it is unlikely to be a label or a field's name."""
    if len(value) < 3 or MASK in value:
        return False
    holds = what_it_holds(name)
    value = value[:_JUDGED_LENGTH]
    if holds is Holds.NOTHING or not is_literal(value):
        return False
    if _CONSTANT.fullmatch(value) and not looks_random(value):
        return False
    if holds is Holds.PASSWORD:
        return _is_password(name, value, is_setting)
    if not _TOKEN_CHARACTERS.fullmatch(value):
        # Keys with brackets and spaces in them, as WordPress generates.
        return name.isupper() and name.endswith(("_KEY", "_SALT")) and len(value) >= 24 and _is_scrambled(value)
    if holds is Holds.CREDENTIAL:
        return _is_credential(value, is_setting)
    if holds is Holds.TOKEN:
        if is_setting and name.isupper():
            return _is_credential(value, is_setting)
        if is_setting and len(value) >= 16 and value.isalpha() and value.islower():
            return True
        return len(value) >= 10 and looks_random(value)
    return len(value) >= 20 and bool(_UNBROKEN.fullmatch(value)) and looks_random(value) and not _is_slug(value)


def _is_password(name: str, value: str, is_setting: bool) -> bool:
    if _TRANSLATED_LABEL.fullmatch(value) and not is_setting:
        return False
    if _DESCRIPTION.fullmatch(value):
        return False
    if " " in value:
        return _is_passphrase(name, value)
    if name.lower() == "pass" and value.lower() in _TEST_RESULTS:
        return False
    if not _ONLY_WORDS.fullmatch(value) or not mentions_a_secret(value):
        return True
    words = words_in(value)
    if set(words) <= set(words_in(name)):
        return is_setting and name.isupper()
    if len(words) == 1:
        return value == "secret" or (is_setting and not name.endswith("Key"))
    return not _WEAK_PASSWORD_WORDS.isdisjoint(words) or (is_setting and name.isupper())


def _is_passphrase(name: str, value: str) -> bool:
    """Tells a passphrase from a label, a message or a description."""
    words = set(words_in(value))
    if words & _MESSAGE_WORDS:
        return False
    if words & _SECRET_WORDS:
        return value.islower() and bool(words & _WEAK_PASSWORD_WORDS)
    if name.isupper() or "phrase" in name.lower():
        return True
    if value.istitle():
        return len(words) >= 4
    is_sentence = value[0].isupper() and not _DIGIT.search(value)
    return not is_sentence


def _is_credential(value: str, is_setting: bool) -> bool:
    if len(value) < 8:
        return False
    if looks_random(value):
        return True
    words = set(words_in(value))
    if words & _SAMPLE_WORDS:
        return False
    if words & _SECRET_WORDS:
        return is_setting and bool(words & _WEAK_PASSWORD_WORDS)
    if _ONLY_WORDS.fullmatch(value) and not is_setting:
        return len(value) >= 12 and len(words) == 1
    return True


def _is_scrambled(value: str) -> bool:
    return bool(_LETTER_BY_DIGIT.search(value)) and len(set(_PUNCTUATION.findall(value))) >= 7


def _is_slug(value: str) -> bool:
    """Short pieces joined by dashes, such as a model's name or a UUID."""
    return max(len(piece) for piece in _SEPARATOR.split(value)) < 14
