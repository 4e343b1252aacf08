"""Writes a debate's derived files, and shows the newest debate in `active/chatroom/`."""

import hashlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from chatroom.engine.replay import replay
from chatroom.engine.state import State
from chatroom.errors import BadInput
from chatroom.store import Folder, as_json, locked, private_folder, read, write
from chatroom.views.chat import Summary, chat, summary


def report_path(folder: Folder) -> Path:
    return folder.path / ("chatroom_report.md" if folder.id.startswith("chat") else "synthesis.md")


def publish_chat(folder: Folder, state: State) -> None:
    """Mid-debate, only `chat.json` is kept current. A report from an earlier pause would now be wrong."""
    for stale in (
        folder.path / "summary.json",
        report_path(folder),
        folder.path / "report.html",
        folder.path / "transcript.md",
    ):
        stale.unlink(missing_ok=True)
    _write_chat(folder, state, None)


def publish(folder: Folder, state: State) -> None:
    from chatroom.views import dossier, pages
    from chatroom.views.report import Report

    report, mirrored = Report(state), None
    files = {"transcript.md": pages.transcript_markdown(report).encode()}
    if state.played:
        files[report_path(folder).name] = pages.report_markdown(report).encode()
        files["report.html"] = pages.report_html(report).encode()
        mirrored = pages.report_markdown(report, f"../debates/{folder.id}/transcript.md").encode()
    if state.config.mode.style == "argue":
        files |= dossier.persona_files(report)
        for seat in state.seats:
            for name in ("research", "colleague_consults", "arguments"):
                (folder.path / seat.group / name).mkdir(parents=True, exist_ok=True)
    if state.done:
        files["memory.json"] = as_json(dossier.memory(report))
    for name, content in files.items():
        write(folder.path / name, content)
    _write_chat(folder, state, mirrored)
    write(folder.path / "summary.json", as_json(summary(state)))  # last, since it says that the rest is current


def publish_if_changed(folder: Folder, state: State) -> None:
    if state.due:
        publish_chat(folder, state)
    elif _stored_summary(folder) != summary(state):
        publish(folder, state)


def _stored_summary(folder: Folder) -> Summary | None:
    with suppress(BadInput):
        return read(folder.path / "summary.json", Summary)
    return None


def summary_of(folder: Folder) -> Summary:
    stored = _stored_summary(folder)
    return stored if stored and stored.done else summary(replay(folder.load()))


def _write_chat(folder: Folder, state: State, report: bytes | None) -> None:
    content = as_json(chat(state))
    write(folder.path / "chat.json", content)
    shown = private_folder(folder.store.root / "chatroom")
    with locked(shown / ".lock"):
        if folder.store.ids()[-1:] == [folder.id]:
            # The old report goes first, so that it never sits beside another debate's chat.json.
            replace_ours(shown / "chatroom_report.md", None)
            replace_ours(shown / "chat.json", content)
            replace_ours(shown / "chatroom_report.md", report)


def replace_ours(path: Path, content: bytes | None) -> None:
    """Replaces or removes a file that we wrote. One that we did not write, or that was edited, is moved aside."""
    digests = path.with_name(f".{path.name}.ours")
    old = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""
    if old and not (digests.exists() and old in digests.read_text("utf-8")):
        path.rename(path.with_name(f"{path.stem}.{datetime.now():%Y%m%d_%H%M%S_%f}{path.suffix}"))
        old = ""
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write(digests, f"{old} {hashlib.sha256(content).hexdigest()}".encode())
        write(path, content)
