"""The report's own words, in the debate's language."""

from typing import Any

from chatroom.engine.catalog import languages


def _language(code: str) -> Any:
    return languages().get(code, languages()["en"])


def words(language: str, key: str) -> str:
    return str(_language(language)["words"][key])


def term(language: str, english: str) -> str:
    """A shipped role, part or reason. Anything else is left as it is."""
    return str(_language(language).get("terms", {}).get(english, english))
