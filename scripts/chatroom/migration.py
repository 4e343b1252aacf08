"""Opens a debate stored in format 1, which froze neither its stages nor how its replies were read.

Both are worked out once and kept in `upgrade.json`. No earlier record is touched. Where the debate's own `chat.json`
says how a turn was counted, that stands, whatever today's reader would make of the text.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from chatroom.engine.catalog import guess_language
from chatroom.engine.context import Context
from chatroom.engine.models import Model
from chatroom.engine.records import Change, Config, Reading, Reply
from chatroom.engine.replay import replay
from chatroom.engine.state import NEW, NONE, OFF_TOPIC, Debate, State, Task
from chatroom.engine.stored import Stored
from chatroom.errors import BadInput
from chatroom.files import as_json, read, write


class Upgrade(Stored):
    config: Config
    readings: dict[str, Reading]


class _Entry(msgspec.Struct):
    id: str
    response: str
    option: str | None
    confidence: float | None
    excluded: str | None
    filed: bool


class _Round(msgspec.Struct):
    entries: list[_Entry]


class _Account(msgspec.Struct):
    """What format 1 made of the debate."""

    rounds: list[_Round] = []
    options: dict[str, str] = {}
    done: bool = False
    verdict: str | None = None


def upgrade(folder: Path, context: Context, changes: list[Change], replies: dict[str, Reply]) -> Config:
    """Returns the config in today's format, and brings the changes and the replies up to it in memory."""
    path = folder / "upgrade.json"
    done = read(path, Upgrade) if path.exists() else Upgrade(_config(folder, replies), {})
    for change in changes:
        if change.models and change.format_version == 1:
            change.models = [_model(model) for model in change.models]
    for key, reply in replies.items():
        reply.reading = reply.reading or done.readings.get(key)
    unread = [reply for reply in replies.values() if not reply.reading]
    if unread or not path.exists():
        replay(Debate(done.config, context, replies), _Reader(replies, _account(folder)).supply)
        for reply in unread:
            reply.reading = done.readings[reply.task] = reply.reading or Reading()
        with suppress(OSError):  # a read-only copy still opens
            write(path, as_json(done))
    return done.config


def _config(folder: Path, replies: dict[str, Reply]) -> Config:
    from chatroom import modes

    path = folder / "config.json"
    try:
        old: dict[str, Any] = msgspec.json.decode(path.read_bytes())
        mode = modes.in_full(msgspec.convert(old["mode"], modes.ShortMode))
        mode.stop.remove("settled")
        modes.freeze_forms(mode)
        config = msgspec.convert({**old, "format_version": 2, "mode": msgspec.to_builtins(mode)}, Config)
    except (ValueError, KeyError) as error:
        raise BadInput(f"{path} is damaged ({error}). Nothing was erased; restore the file or move it away.") from error
    config.models = [_model(model) for model in config.models]
    config.hosted = config.models[0].hosted
    config.guessed_language = guess_language(config.question)
    config.conditions = _conditions(config, replies)
    config.can_ask_user = config.can_ask_user and ("clarify" in replies or "r1.A" not in replies)
    return config


def _conditions(config: Config, replies: dict[str, Reply]) -> list[str]:
    from chatroom.intake.conditions import conditions

    found = conditions(config)
    if replies:
        # Whether it was framed is on record, and may have depended on a model that has since been replaced.
        found = [each for each in found if each != "framed"]
        found += ["framed"] if "frame" in replies else []
    return found


def _model(model: Model) -> Model:
    is_claude = model.backend in ("anthropic", "bedrock", "vertex", "foundry", "host")
    return replace(
        model,
        vendor="Anthropic" if is_claude else "",
        hosted=model.backend == "host",
        takes_grammar=model.backend == "local",
        searches_web=model.backend == "anthropic",
        takes_batches=model.backend == "anthropic",
    )


def _account(folder: Path) -> _Account:
    try:
        return msgspec.json.decode((folder / "chat.json").read_bytes(), type=_Account)
    except (OSError, ValueError):
        return _Account()  # it is a derived file, which a user may have deleted


class _Reader:
    """Reads each old reply when the engine comes to it."""

    def __init__(self, replies: dict[str, Reply], account: _Account) -> None:
        self.replies = replies
        self.account = account
        self.entries = {entry.id: entry for played in account.rounds for entry in played.entries}

    def supply(self, state: State, task: Task) -> Reply | None:
        reply = self.replies.get(task.key)
        if reply and not reply.reading:
            reply.reading = self._reading(reply, task)
        return reply

    def _reading(self, reply: Reply, task: Task) -> Reading:
        from chatroom.reading import read

        reading = read(reply, task)
        reading.unclear, reading.disputed = [], []  # format 1 asked for a whole reply again, or not at all
        subject, _, attempt = task.key.rpartition(".")
        if not attempt.isdigit():
            subject, attempt = task.key, "1"
        entry = self.entries.get(subject)
        if f"{subject}.{int(attempt) + 1}" in self.replies:
            reading.problem = reading.problem or "unusable"
        elif entry and entry.response == reply.text:
            self._as_counted(reading, entry)
        elif self.account.done and reply.text.strip():
            reading.problem = None
        if task.key.startswith("frame") and self.account.options:
            reading.fields["OPTIONS"] = list(self.account.options.values())
            reading.choices.pop("OPTIONS", None)
        if "FILINGS" in reading.fields:
            self._as_filed(reading, task)
        return reading

    def _as_counted(self, reading: Reading, entry: _Entry) -> None:
        was_filed = entry.filed or entry.excluded == OFF_TOPIC
        reading.problem = None if was_filed else entry.excluded
        reading.confidence = entry.confidence
        reading.rider = ""
        reading.choices.pop("OPTION", None)
        if option := NEW if was_filed else entry.option:
            reading.choices["OPTION"] = option
        if self.account.verdict == "stands":
            reading.choices["AMENDMENT"] = NONE

    def _as_filed(self, reading: Reading, task: Task) -> None:
        entries = [self.entries[turn.id] for turn in task.subjects if turn.id in self.entries]
        if not any(entry.filed or entry.excluded for entry in entries) and not self.account.done:
            return  # the account was written before this filing
        if entries:
            reading.choices = {}
        for entry in sorted(entries, key=lambda entry: entry.option or ""):
            if entry.filed and entry.option:
                reading.choices[entry.id] = self.account.options[entry.option]
            elif entry.excluded == OFF_TOPIC:
                reading.choices[entry.id] = OFF_TOPIC
