"""Which of a host's debaters are at work. A claim counts only while there is a sign that its debater is alive."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec

from chatroom.files import as_json, write
from chatroom.store import Folder

POLL_SECONDS = 0.05
START_SECONDS = 10.0  # for a prompt to reach a debater's transcript; a denied spawn never gets that far
STALE_SECONDS = 900.0


class Claim(msgspec.Struct):
    task: str
    speaker: str  # whose next task it can take; empty for a judge or a colleague
    seen: list[str]  # the shared blocks that it has been given
    transcripts: str  # the folder in which the host keeps its subagents' transcripts
    continuations: int = 0
    messages: list[str] = []  # those of its transcript that are already accounted for


def load(path: Path) -> Claim:
    return msgspec.json.decode(path.read_bytes(), type=Claim)


def save(path: Path, claim: Claim) -> None:
    write(path, as_json(claim))


def receipt(path: Path, claim: Claim) -> str:
    """Goes out with each prompt, so that finding it in a transcript shows that the prompt arrived."""
    return f"{path.stem}-{claim.continuations}"


def live(folder: Folder) -> list[Claim]:
    found = []
    for path in folder.path.glob("relay/*.claim"):
        with suppress(FileNotFoundError, msgspec.DecodeError):
            claim, made_at = load(path), path.stat().st_mtime
            age = time.time() - made_at
            if age < START_SECONDS or (age < STALE_SECONDS and _has_arrived(path, claim, made_at)):
                found.append(claim)
    return found


def _has_arrived(path: Path, claim: Claim, made_at: float) -> bool:
    proof = path.with_name(f"{receipt(path, claim)}.arrived")
    if proof.exists():
        return True
    for transcript in Path(claim.transcripts).glob("*.jsonl"):
        if transcript.stat().st_mtime >= made_at - 1 and receipt(path, claim).encode() in transcript.read_bytes():
            proof.touch()
            return True
    return False


def release_all(folder: Folder) -> None:
    for path in folder.path.glob("relay/*.claim"):
        path.unlink(missing_ok=True)
