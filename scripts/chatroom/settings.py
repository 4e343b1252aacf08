"""The user's one optional configuration file. It is outside every project, so none can set an address or a key."""

from pathlib import Path
from typing import Annotated

import msgspec
import yaml
from msgspec import Meta, Struct
from platformdirs import user_config_path

from chatroom.errors import BadInput

ProviderName = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_-]*$")]
VariableName = Annotated[str, Meta(pattern=r"^[A-Z_][A-Z0-9_]*$")]
UsdPerMillion = Annotated[float, Meta(ge=0, le=1e6)]


class ProviderSettings(Struct, frozen=True, forbid_unknown_fields=True):
    url: str | None = None
    key_env: VariableName | None = None  # the name of the variable that holds the key, never the key
    price: tuple[UsdPerMillion, UsdPerMillion] | None = None  # input, output


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    model: Annotated[str, Meta(min_length=1)] | None = None
    budget: Annotated[float, Meta(gt=0, le=1e6)] | None = None
    agents: Annotated[int, Meta(ge=2, le=20)] | None = None
    rounds: Annotated[int, Meta(ge=1, le=20)] | None = None
    providers: dict[ProviderName, ProviderSettings] = {}


def path() -> Path:
    folder = user_config_path("agent-chatrooms")
    if not folder.is_absolute():  # a relative XDG_CONFIG_HOME would lead into the project
        folder = Path.home() / ".config" / "agent-chatrooms"
    return folder / "config.yaml"


def load() -> Settings:
    """No message quotes a value from the file, in case a key was pasted into it."""
    try:
        document = yaml.safe_load(path().read_bytes())
        return msgspec.convert(document or {}, Settings)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise BadInput(f"Could not read {path()}: {error.strerror}.") from error
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise BadInput(f"{path()} is not valid YAML{place}.") from None
    except msgspec.ValidationError as error:
        raise BadInput(
            f"{path()}: {error}. It can hold model, budget, agents, rounds and "
            "providers: {NAME: {url: ADDRESS, key_env: NAME_OF_A_VARIABLE, price: [IN, OUT]}}."
        ) from None
