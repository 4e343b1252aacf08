"""Turns what went wrong with a call into an error that names the cause and what to try."""

import ssl
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import httpx2

from chatroom import network
from chatroom.backends.base import AccountError, CallError
from chatroom.engine.models import Model

IN_STREAM = 200  # the status of an error that arrives after the reply has begun
LONGEST_DETAIL = 300
_NO_CREDIT = ("spend_limit", "insufficient_quota", "credit balance", "insufficient balance", "insufficient credits")
_BAD_KEY = ("api key not valid", "incorrect api key", "invalid api key", "valid api key")  # some send these as a 400
_TOO_LONG = ("context length", "context size", "context window", "context_length", "prompt is too long")


@dataclass(frozen=True)
class Credentials:
    advice: str  # what to do if they are refused
    key: str = ""

    def hidden_in(self, text: str) -> str:
        """Some servers quote the key that they refuse."""
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text


def brief(detail: str) -> str:
    return " ".join(detail.split())[:LONGEST_DETAIL].rstrip(".")


def refusal(category: str | None = None, explanation: str | None = None) -> str:
    """Why a model declined, and what to try."""
    cause = ": ".join(filter(None, (category, explanation))) or "no reason given"
    return f"the model refused ({brief(cause)}); reword the question, or choose another model with --model"


def http_error(
    model: Model, status: int, detail: str, headers: Mapping[str, str], credentials: Credentials
) -> CallError:
    def says(signs: tuple[str, ...]) -> bool:
        return any(sign in detail.lower() for sign in signs)

    shown = brief(credentials.hidden_in(detail))
    if status == 402 or says(_NO_CREDIT):
        return AccountError(f"the account has no credit left ({shown}); add credit or raise its limit")
    if status in (401, 403) or says(_BAD_KEY):
        return AccountError(f"the credentials were refused ({shown}); {credentials.advice}")
    if status == 413 or says(_TOO_LONG):
        advice = "give the server a larger window, send less context, or choose another model with --model"
        return CallError(f"the prompt is too long for {model.name} ({shown}); {advice}", retry=False)
    if status == IN_STREAM:
        return CallError(f"the stream failed ({shown})", retry=True, billed=True)
    if status in (408, 409, 429) or status >= 500:
        return CallError(f"HTTP {status} ({shown})", retry=True, retry_after=_retry_after(headers))
    if status == 404:
        return AccountError(f"model {model.id} is unknown or retired ({shown}); choose another with --model")
    return CallError(f"the request was rejected with HTTP {status} ({shown})", retry=False)


def connection_error(error: BaseException) -> CallError:
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return AccountError("the server's certificate is not trusted; name your authority's in SSL_CERT_FILE")
        if isinstance(cause, httpx2.ProxyError):
            return CallError(f"the proxy refused the connection; check {network.proxy_variables()}", retry=True)
    for cause in causes:
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
            return CallError(f"could not connect ({type(cause).__name__}); check the address and any proxy", retry=True)
    kind = type(error.__cause__ or error).__name__
    return CallError(f"the stream stalled or broke ({kind})", retry=True, billed=True)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _retry_after(headers: Mapping[str, str]) -> float:
    wait = headers.get("retry-after", "")
    return float(wait) if wait.replace(".", "", 1).isdecimal() else 0
