"""Runs git in a folder that may be a stranger's: nothing that its repository configures is run."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from chatroom.errors import BadInput

_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "color.ui": "false",
    "log.showSignature": "false",
}
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # a partial clone would otherwise fetch, through a command of its choosing
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# These say where git and the user's own settings are. The other GIT_ variables may be about another repository.
_INHERITED = {"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"}

_DIFF_COMMANDS = {"diff", "diff-files", "diff-index", "diff-tree", "log", "show"}
_DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--submodule=short", "--ignore-submodules=dirty")
_NEVER_FILTERED = {"cat-file", "check-ignore", "config", "init", "ls-tree", "merge-base", "rev-parse"}


class GitFailed(BadInput):
    """Git ran, and refused."""


def run(
    folder: Path | str,
    command: str,
    *arguments: str,
    stdin: bytes = b"",
    ok: Sequence[int] = (0,),
    git_dir: str = "",
    seconds: float = 120,
) -> bytes:
    """What a git command prints. `ok` holds the exit statuses that are no failure."""
    settings = dict(_SETTINGS)
    if command not in _NEVER_FILTERED and not git_dir:
        # Git passes a working file through its filter to compare it, and has no one switch against that.
        settings |= dict.fromkeys(filter_settings(folder), "")
    if command in _DIFF_COMMANDS:
        arguments = (*_DIFF_OPTIONS, *arguments)
    environment = _environment(settings)
    if git_dir:
        environment |= {"GIT_DIR": git_dir, "GIT_WORK_TREE": os.path.abspath(folder)}
    words = ["git", "--no-pager", "-c", "core.fsmonitor=", "-C", str(folder), command, *arguments]
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, env=environment, timeout=seconds)
    except FileNotFoundError as error:
        raise BadInput("Reading a folder or a change needs git. Install it, or name the files one by one.") from error
    except subprocess.TimeoutExpired as error:
        raise BadInput(f"git {command} took more than {seconds:g} seconds in {folder}.") from error
    except (OSError, ValueError) as error:
        raise BadInput(f"git {command} could not be started: {error}.") from error
    if done.returncode not in ok:
        cause = " ".join(done.stderr.decode(errors="replace").removeprefix("fatal: ").split())
        raise GitFailed(f"git {command} failed in {folder}: {cause[:500] or f'exit status {done.returncode}'}")
    return done.stdout


def fields(output: bytes) -> list[str]:
    """The entries that a command printed under `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def top_level(folder: Path | str) -> Path | None:
    """The root of the working tree that holds this folder, if one does."""
    try:
        output = run(folder, "rev-parse", "--show-toplevel")
    except GitFailed as error:
        if "not a git repository" in str(error) or "must be run in a work tree" in str(error):
            return None
        raise
    top = Path(os.fsdecode(output).removesuffix("\n"))
    # core.worktree can point anywhere.
    if not Path(folder).resolve().is_relative_to(top):
        return None
    return top


def commit_id(folder: Path | str, revision: str) -> str:
    """The full id of the commit that a branch, tag or other revision names."""
    arguments = ("--verify", "--quiet", "--end-of-options", revision + "^{commit}")
    found = run(folder, "rev-parse", *arguments, ok=(0, 1)).decode().strip()
    if not found.isalnum():
        raise GitFailed(f"{revision} is not a commit in {folder}.")
    return found


def filter_settings(folder: Path | str) -> list[str]:
    """The keys that configure a filter, such as `filter.lfs.clean`."""
    return fields(run(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1)))


def _environment(settings: dict[str, str]) -> dict[str, str]:
    environment = {}
    for name, value in os.environ.items():
        if name in _INHERITED or not name.startswith("GIT_"):
            environment[name] = value
    # Unlike `-c`, these variables can carry a key that has an equals sign in it.
    environment["GIT_CONFIG_COUNT"] = str(len(settings))
    for index, (key, value) in enumerate(settings.items()):
        environment[f"GIT_CONFIG_KEY_{index}"] = key
        environment[f"GIT_CONFIG_VALUE_{index}"] = value
    return environment | _ENVIRONMENT
