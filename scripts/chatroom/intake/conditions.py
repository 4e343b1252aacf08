"""What is special about a debate, decided once at its start. A form's fields are asked `when` one of these holds."""

from chatroom.engine.records import Config

LONG_QUESTION = 120  # characters


def conditions(config: Config, is_ranked: bool = False) -> list[str]:
    voted = config.mode.decided_by == "votes"
    # A small model can list options, but cannot judge a domain, a cast or vagueness.
    can_judge = not config.models[0].takes_grammar
    find_options = voted and not config.options
    pick_seats = can_judge and bool(config.candidates)
    framed = find_options or pick_seats
    holds = {
        "voted": voted,
        "framed": framed,
        "find_options": find_options,
        "pick_domain": pick_seats and config.mode.cast == "roles",
        "pick_cast": pick_seats and config.mode.cast == "personas",
        "find_language": framed and can_judge and not config.language,
        "check_clarity": framed and can_judge,
        "mapped": "read" in config.research,
        "unmapped": "read" not in config.research,
        "ranked": is_ranked,
        "reopened": config.parent is not None,
        "long_question": len(config.question) > LONG_QUESTION or "\n" in config.question,
    }
    return [name for name, is_so in holds.items() if is_so]
