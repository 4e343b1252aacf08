"""Writes a debate's derived files, and shows the newest debate in `active/chatroom/`."""

import hashlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from chatroom.engine.replay import replay
from chatroom.engine.state import State
from chatroom.engine.stored import FORMAT_VERSION
from chatroom.errors import BadInput
from chatroom.files import as_json, locked, private_folder, read, write
from chatroom.store import Folder
from chatroom.views.chat import Summary, chat, summary


def publish_chat(folder: Folder, state: State) -> None:
    """Mid-debate, only `chat.json` is kept current. A report from an earlier pause would now be wrong."""
    if not state.done:  # otherwise only a follow-up is awaited
        for stale in ("summary.json", folder.report_path.name, "report.html", "transcript.md"):
            (folder.path / stale).unlink(missing_ok=True)
        _write_chat(folder, state, None)


def publish(folder: Folder, state: State) -> None:
    from chatroom.views import layout, page
    from chatroom.views.memory import memory
    from chatroom.views.persona_files import persona_files
    from chatroom.views.report import Report

    report = Report(state)
    files = dict(persona_files(report))
    files["transcript.md"] = layout.transcript_markdown(report).encode()
    mirrored = None
    if state.played:
        files[folder.report_path.name] = layout.report_markdown(report).encode()
        files["report.html"] = page.report_html(report).encode()
        mirrored = layout.report_markdown(report, f"../debates/{folder.id}/transcript.md").encode()
    if state.done:
        files["memory.json"] = as_json(memory(report))
    for name, content in files.items():
        write(folder.path / name, content)
    for seat in state.seats:
        for name in ("research", "colleague_consults", "arguments") if seat.persona else ():
            (folder.path / seat.group / name).mkdir(parents=True, exist_ok=True)
    _write_chat(folder, state, mirrored)
    write(folder.path / "summary.json", as_json(summary(state)))  # last, since it says that the rest is current


def publish_if_changed(folder: Folder, state: State, is_paused: bool = False) -> None:
    if state.due and not is_paused:
        publish_chat(folder, state)
    elif _stored_summary(folder) != summary(state):
        publish(folder, state)


def _stored_summary(folder: Folder) -> Summary | None:
    with suppress(BadInput):
        return read(folder.path / "summary.json", Summary)
    return None


def summary_of(folder: Folder) -> Summary:
    stored = _stored_summary(folder)
    if stored and stored.done and stored.format_version == FORMAT_VERSION:
        return stored
    current = summary(replay(folder.load()))
    if stored and stored.done:
        with suppress(OSError):
            write(folder.path / "summary.json", as_json(current))
    return current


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
