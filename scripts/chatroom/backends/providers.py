"""Providers that speak the Chat Completions protocol: those in prompts/providers.yaml, and the user's own."""

import os
import re
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from chatroom import network, settings
from chatroom.backends import base, prices
from chatroom.backends.compatible import Compatible, Endpoint
from chatroom.backends.failures import Credentials
from chatroom.engine.catalog import data
from chatroom.engine.models import Model, Price
from chatroom.errors import BadInput


class Provider(Struct, frozen=True, forbid_unknown_fields=True):
    """prompts/providers.yaml explains the fields."""

    url: str = ""
    url_env: str = ""
    key_env: str = ""
    key_optional: bool = False
    header_envs: dict[str, str] = {}
    price: tuple[float, float] | None = None
    price_list: str = ""
    reports_cost: bool = False
    slots: int = 32
    window_setting: str = "the server's context length"


class Backend(base.Backend):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.provider = _provider(name)
        self.url = self._address()

    def model(self, name: str) -> Model:
        if not name:
            raise BadInput(f"Name the model too, as in --model {self.name}:NAME.")
        url = _without_secrets(self.url)
        if self.provider.price_list:
            window, tiers = prices.listing(name, provider_id=self.provider.price_list)
        elif self.provider.price is None:
            window, tiers = prices.listing(name, provider_api_url=url)
        else:
            window, tiers = None, ()
        if self.provider.price is not None:
            usd_in, usd_out = self.provider.price
            tiers = (Price(0, usd_in, usd_out, usd_in, usd_in),)
        return _with_family(Model(f"{self.name}:{name}", self.name, name, window, tiers, url=url))

    def check(self, model: Model) -> None:
        self._endpoint(model)
        network.http_client()

    def connect(self, model: Model) -> base.Connection:
        return Compatible(self._endpoint(model))

    def availability(self) -> base.Availability:
        name = f"{self.name}:NAME"
        if missing := self._missing():
            return base.Availability(name, False, missing)
        if network.is_on_this_machine(self.url):
            return base.Availability(name, True, f"its server, running at {_without_secrets(self.url)}")
        return base.Availability(name, True)

    def _address(self) -> str:
        """Where the user's own settings say that the provider is now."""
        source = self.provider.url_env
        url = os.environ.get(source, "").strip()
        if not url:
            source, url = f"providers.{self.name}.url in {settings.path()}", self.provider.url.strip()
        if "://" not in url and network.is_on_this_machine(f"http://{url}"):
            url = f"http://{url}"
        if not _is_web_address(url):
            raise BadInput(f"Set {source} to an address such as https://HOST/v1 or http://localhost:11434/v1.")
        return url.rstrip("/").removesuffix("/chat/completions")

    def _missing(self) -> str:
        provider = self.provider
        if not provider.key_env or provider.key_optional or network.read_key(provider.key_env):
            return ""
        if provider.url_env:
            # The same name reaches the provider itself, which wants a key, or another server, which may not.
            is_elsewhere = self.url != data("providers")["providers"][self.name]["url"]
            return "" if is_elsewhere else f"{provider.key_env}, or {provider.url_env} for another server"
        return provider.key_env

    def _endpoint(self, model: Model) -> Endpoint:
        provider = self.provider
        if model.url and model.url != _without_secrets(self.url):
            return self._former_endpoint(model)
        if missing := self._missing():
            raise BadInput(f"--model {model.name} needs {missing}.")
        advice = f"check {provider.key_env}"
        if not provider.key_env:
            advice = f"name its key's variable in providers.{self.name}.key_env in {settings.path()}"
        headers = {}
        for header, variable in provider.header_envs.items():
            if value := network.read_key(variable):
                headers[header] = value
        credentials = Credentials(advice, network.read_key(provider.key_env))
        return Endpoint(self.url, credentials, headers, provider.slots, provider.reports_cost, provider.window_setting)

    def _former_endpoint(self, model: Model) -> Endpoint:
        """A debate's folder may have come with a project, so its word alone sends nothing off this machine."""
        advice = (
            f"this debate was held at {model.url}, but {self.name} is now at {_without_secrets(self.url)}; "
            f"set the old address again, or move the debate with --model {model.name}"
        )
        if not (_is_web_address(model.url) and network.is_on_this_machine(model.url)):
            raise BadInput(f"Nothing was sent: {advice}.")
        credentials = Credentials(f"no key was sent, because {advice}")
        return Endpoint(model.url, credentials, slots=self.provider.slots, window_setting=self.provider.window_setting)


def _provider(name: str) -> Provider:
    """The table's entry, with the user's settings laid over it."""
    fields = dict(data("providers")["providers"].get(name, {}))
    own = settings.load().providers.get(name, settings.ProviderSettings())
    for field, value in msgspec.structs.asdict(own).items():
        if value is not None:
            fields[field] = value
    return msgspec.convert(fields, Provider)


def _with_family(model: Model) -> Model:
    for family in data("providers")["families"]:
        if re.search(family["names"], model.id.lower()):
            if family["vendor"] == base.CLAUDES_VENDOR:
                return base.as_claude(model)
            return replace(model, vendor=family["vendor"], thinks=family.get("thinks", False))
    return model


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def _without_secrets(url: str) -> str:
    """The address as it may be stored and shown: a password or a query can hold a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
