"""Outside search services. Each adapter makes one request for the first page, and reads its hits."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from chatroom.documents import without_tags
from chatroom.engine.records import Hit
from chatroom.engine.stages.look_up import HITS_PER_SOURCE

TIMEOUT_SECONDS = 20.0


@dataclass(frozen=True)
class Service:
    url: str
    request: Callable[[str, str], dict[str, Any]]  # from the query and the key, the arguments of the HTTP request
    hits: Callable[[Any], list[Hit]]  # from the HTTP response
    key: str = ""
    key_required: bool = True
    seconds_between: float = 0


def _arxiv_request(query: str, key: str) -> dict[str, Any]:
    words = [word for word in re.findall(r"\w+", query.lower()) if word not in ("and", "or", "andnot")]
    return {
        "params": {"search_query": " OR ".join(f"all:{word}" for word in words[:10]), "max_results": HITS_PER_SOURCE}
    }


def _arxiv_hits(response: Any) -> list[Hit]:
    from xml.etree import ElementTree

    entries = ElementTree.fromstring(response.content).findall("{*}entry")
    hits = [Hit(*(entry.findtext(f"{{*}}{tag}", "") for tag in ("title", "id", "summary"))) for entry in entries]
    if hits and "/api/errors" in hits[0].address:  # an error comes as a feed with one entry
        raise ValueError(hits[0].text)
    return hits


def _github_request(query: str, key: str) -> dict[str, Any]:
    headers = {"Accept": "application/vnd.github+json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    # Lower case turns off AND, OR and NOT, of which a query may hold only five.
    return {"params": {"q": query.lower()[:256], "per_page": HITS_PER_SOURCE}, "headers": headers}


def _github_hits(response: Any) -> list[Hit]:
    return [
        Hit(item["full_name"], item["html_url"], f"{item['description'] or ''} ({item['stargazers_count']} stars)")
        for item in response.json()["items"]
    ]


def _brave_request(query: str, key: str) -> dict[str, Any]:
    params = {"q": " ".join(query.split()[:50]), "count": HITS_PER_SOURCE}
    return {"params": params, "headers": {"Accept": "application/json", "X-Subscription-Token": key}}


def _brave_hits(response: Any) -> list[Hit]:
    results = (response.json().get("web") or {}).get("results", [])
    return [
        Hit(without_tags(each["title"]), each["url"], without_tags(each.get("description") or "")) for each in results
    ]


def _perplexity_request(query: str, key: str) -> dict[str, Any]:
    body = {"query": query, "max_results": HITS_PER_SOURCE}
    return {"json": body, "headers": {"Authorization": f"Bearer {key}"}}


def _perplexity_hits(response: Any) -> list[Hit]:
    return [Hit(each["title"], each["url"], each["snippet"]) for each in response.json()["results"]]


def _youtube_request(query: str, key: str) -> dict[str, Any]:
    params = {"part": "snippet", "type": "video", "q": query, "maxResults": HITS_PER_SOURCE}
    return {"params": params, "headers": {"X-Goog-Api-Key": key}}  # in a header, so that no error shows it


def _youtube_hits(response: Any) -> list[Hit]:
    videos = [
        (item["id"]["videoId"], item["snippet"]) for item in response.json().get("items", []) if "videoId" in item["id"]
    ]
    return [
        Hit(
            without_tags(about["title"]), f"https://www.youtube.com/watch?v={video}", without_tags(about["description"])
        )
        for video, about in videos
    ]


SERVICES = {
    "arxiv": Service("https://export.arxiv.org/api/query", _arxiv_request, _arxiv_hits, seconds_between=3),
    "github": Service(
        "https://api.github.com/search/repositories", _github_request, _github_hits, "GITHUB_TOKEN", False
    ),
    "brave": Service(
        "https://api.search.brave.com/res/v1/web/search",
        _brave_request,
        _brave_hits,
        "BRAVE_API_KEY",
        seconds_between=1,
    ),
    "perplexity": Service(
        "https://api.perplexity.ai/search", _perplexity_request, _perplexity_hits, "PERPLEXITY_API_KEY"
    ),
    "youtube": Service(
        "https://www.googleapis.com/youtube/v3/search", _youtube_request, _youtube_hits, "YOUTUBE_API_KEY"
    ),
}


def missing_key(name: str) -> str:
    service = SERVICES.get(name)
    return service.key if service and service.key_required and not os.environ.get(service.key) else ""
