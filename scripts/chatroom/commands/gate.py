"""What a CI job wants of a review: SARIF, and an exit status."""

from argparse import Namespace
from pathlib import Path

from chatroom import service
from chatroom.engine import findings
from chatroom.engine.records import Config
from chatroom.errors import BadInput
from chatroom.files import as_json, write
from chatroom.store import Folder


def _options(args: Namespace) -> tuple[str | None, str | None]:
    return getattr(args, "sarif", None), getattr(args, "fail_on", None)


def check_options(args: Namespace, config: Config) -> None:
    if any(_options(args)) and not config.review:
        raise BadInput("--sarif and --fail-on are for a review.")


def apply(args: Namespace, folder: Folder) -> int:
    sarif_path, severity = _options(args)
    if not sarif_path and not severity:
        return 0
    from chatroom.views.sarif import sarif

    state = service.read(folder)
    if sarif_path:
        write(Path(sarif_path).expanduser(), as_json(sarif(state)))
    if not severity:
        return 0
    is_incomplete = not state.done or bool(findings.lacks(state))
    return int(is_incomplete or findings.any_as_severe_as(severity, findings.findings(state)))
