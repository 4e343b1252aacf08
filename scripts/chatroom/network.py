"""HTTP clients that honour the machine's proxy settings, and keys as people paste them."""

import ipaddress
import os
from urllib.parse import urlsplit

import httpx2

from chatroom.errors import BadInput

CONNECT_SECONDS = 15
_PASTED_AROUND_KEYS = " \t\r\n\"'`“”‘’\u00a0\u200b\ufeff"


def http_client(read_seconds: float | None = None, follow_redirects: bool = False) -> httpx2.AsyncClient:
    """Raises BadInput, naming the setting, if a proxy or certificate variable cannot be used."""
    try:
        return httpx2.AsyncClient(
            headers={"User-Agent": "agent-chatrooms"},
            timeout=httpx2.Timeout(read_seconds, connect=CONNECT_SECONDS),
            follow_redirects=follow_redirects,
            # To a proxy, these names would mean the proxy's own machine.
            mounts={"all://localhost": None, "all://127.0.0.1": None, "all://[::1]": None},
        )
    except (ValueError, httpx2.InvalidURL):
        # The library's own message can quote the proxy's password.
        raise BadInput(
            f"The proxy in {proxy_variables()} cannot be used. Write it as http://HOST:PORT or socks5://HOST:PORT."
        ) from None
    except OSError as error:
        raise BadInput(f"The certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read ({error}).") from error


def proxy_variables() -> str:
    names = [name for name in sorted(os.environ) if name.lower() in ("http_proxy", "https_proxy", "all_proxy")]
    return " or ".join(names) or "the system's settings"


def is_on_this_machine(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def read_key(variable: str) -> str:
    """The key in an environment variable, without the quotes and white space that came with it. Empty if unset."""
    key = os.environ.get(variable, "").strip(_PASTED_AROUND_KEYS)
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{variable} holds a character that no key has, such as a line break. Paste the key again.")
    return key
