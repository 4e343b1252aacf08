"""Reads what a review examines: a git range or revision, the working tree, a diff or a document."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from chatroom.documents import MOST_BYTES, read_bytes
from chatroom.engine.context import Context
from chatroom.errors import BadInput
from chatroom.intake import revisions
from chatroom.intake.files import add_document, add_file, is_diff
from chatroom.intake.revisions import Comparison
from chatroom.masking import is_secret
from chatroom.repository import git
from chatroom.repository.encrypted import encrypted_in_git
from chatroom.repository.kinds import TOOL_FOLDERS, is_binary, is_generated
from chatroom.repository.listing import printable

MOST_COMMITS = 50
MOST_MESSAGE_CHARACTERS = 8000
MOST_NEW_FILES = 1000

_LONG_HASH = re.compile(r"\b([0-9a-f]{10})[0-9a-f]{30}\b")
_PATCH_NAME = "change.diff"
_PATCH = ("--patch", "--find-renames", "--unified=3", "--no-color", "--src-prefix=a/", "--dst-prefix=b/")


@dataclass
class Change:
    title: str
    is_document: bool
    context: Context  # with no files and nothing skipped, the change is empty
    messages: str
    root: Path | None  # the repository that look-ups may read
    revision: str  # the commit that they read; empty for the working tree


def read_change(target: str | None, repo: str | None) -> Change:
    if target is not None and not target.strip():
        raise BadInput("The target is empty. Give a range, a revision, a file or -, or leave it out.")
    folder = _folder(repo)
    if target is None or not _is_file(target):
        change = _from_git(target, folder)
    elif repo == "none":
        change = _from_file(target, None)
    else:
        top = git.top_level(folder)
        _refuse_if_also_a_revision(target, top)
        change = _from_file(target, folder if repo else top)
    if not change.is_document:
        _withhold_files(change)
    if repo == "none":
        change.root = None
    return change


def _folder(repo: str | None) -> Path:
    if repo is None or repo == "none":
        return Path.cwd()
    folder = os.path.expanduser(repo)
    if not os.path.isdir(folder):
        raise BadInput(f"--repo {repo}: no such folder. Give the repository's path, or `none`.")
    return Path(folder).resolve()


def _is_file(target: str) -> bool:
    """Pipes count, and folders do not."""
    path = os.path.expanduser(target)
    return target == "-" or (os.path.exists(path) and not os.path.isdir(path))


def _refuse_if_also_a_revision(target: str, root: Path | None) -> None:
    if root and target != "-" and revisions.commit_or_nothing(root, target):
        raise BadInput(f"{target} is both a file and a revision. Write ./{target} or {target}^0 to say which.")


def _from_file(target: str, root: Path | None) -> Change:
    name = _name_of(target, root)
    if target != "-" and (is_secret(target) or is_secret(os.path.realpath(os.path.expanduser(target)))):
        raise BadInput(f"{name} looks like a secret file, so it is not sent. Review a copy without the secrets.")
    content = read_bytes(target)
    context = Context([])
    add_file(context, name, content)
    if context.skipped == {name: "empty"}:
        return Change(name, False, Context([]), "", root, "")
    if not is_diff(name, content):
        return Change(name, True, context, "", root, "")
    messages = "".join(file.text for file in context.files if not file.diff)
    context.files = [file for file in context.files if file.diff]
    return Change(name, False, context, _shortened(messages), root, "")


def _name_of(target: str, root: Path | None) -> str:
    """Its path in the repository, and otherwise no more than its own name."""
    if target == "-":
        return "stdin"
    path = Path(os.path.expanduser(target))
    located = path.parent.resolve() / path.name
    if root and located.is_relative_to(root):
        return printable(located.relative_to(root).as_posix())
    return printable(path.name)


def _from_git(target: str | None, folder: Path) -> Change:
    root = git.top_level(folder)
    if root is None:
        missing = f"{target[:200]!r} is not a file, and " if target else ""
        raise BadInput(f"{missing}{folder} is not in a git repository. Give a diff file, a document, - or --repo PATH.")
    context = Context([])
    # Unlike `git diff`, these two commands never rewrite the index, and take no notice of the user's diff style.
    if target is None:
        compared, revision = revisions.this_branch(root), ""
        command = ["diff-index", *_PATCH, _base_tree(root, compared)]
        new_files = _new_files(root, context)
    else:
        compared = revisions.named(root, target)
        revision = compared.head
        command = ["diff-tree", *_PATCH, _base_tree(root, compared), revision]
        new_files = b""
    patch = git.run(root, *command, "--") + new_files
    _refuse_if_huge(len(patch))
    if patch:
        add_file(context, _PATCH_NAME, patch)
    _add_text_marked_as_binary(context, root, command)
    title = _LONG_HASH.sub(r"\1", printable(compared.title))
    return Change(title, False, context, _messages(root, compared, context), root, revision)


def _add_text_marked_as_binary(context: Context, root: Path, command: list[str]) -> None:
    """One line in .gitattributes would otherwise keep any source file out of the review."""
    for path, reason in list(context.skipped.items()):
        if not reason.startswith("binary") or is_binary(path):
            continue
        attribute = git.fields(git.run(root, "check-attr", "-z", "diff", "--", path))[-1]
        if attribute == "unspecified":
            continue
        patch = git.run(root, *command, "--text", "--", f":(literal){path}")
        if 0 < len(patch) <= MOST_BYTES and b"\0" not in patch:
            del context.skipped[path]
            add_file(context, _PATCH_NAME, patch)


def _base_tree(root: Path, compared: Comparison) -> str:
    """A first commit is compared with the empty tree."""
    return compared.base or git.run(root, "hash-object", "-t", "tree", "--stdin").decode().strip()


def _new_files(root: Path, context: Context) -> bytes:
    """The diffs that add the files which git neither tracks nor ignores."""
    tool_folders = [f"--exclude={name}/" for name in TOOL_FOLDERS]
    paths = git.fields(git.run(root, "ls-files", "-z", "--others", "--exclude-standard", *tool_folders))
    environments = tuple(path.removesuffix("pyvenv.cfg") for path in paths if path.endswith("/pyvenv.cfg"))
    paths = [path for path in paths if not path.startswith(environments)]
    if len(paths) > MOST_NEW_FILES:
        raise BadInput(
            f"{root} has {len(paths):,} untracked files, and the limit is {MOST_NEW_FILES:,}. "
            "List those that are no part of the change in .gitignore, or review a range."
        )
    patch = bytearray()
    for path in paths:
        if reason := _reason_against(root / path):
            context.skipped[printable(path)] = reason
            continue
        not_stdin = "./-" if path == "-" else path
        patch += git.run(root, "diff", "--no-index", *_PATCH, "--", os.devnull, not_stdin, ok=(0, 1))
        _refuse_if_huge(len(patch))
    return bytes(patch)


def _reason_against(path: Path) -> str:
    if os.path.isdir(path):
        return "link to a folder" if path.is_symlink() else "another repository"
    if path.is_symlink():
        return ""  # git shows where it points, and does not follow it
    if not os.access(path, os.R_OK):
        return "unreadable"
    if path.stat().st_size > MOST_BYTES:
        return f"larger than the limit of {MOST_BYTES // 10**6} MB"
    return ""


def _refuse_if_huge(size: int) -> None:
    if size > MOST_BYTES:
        raise BadInput(f"The change is over the limit of {MOST_BYTES // 10**6} MB. Review a narrower range.")


def _messages(root: Path, compared: Comparison, context: Context) -> str:
    """Newest first. What is masked in them is counted in `context`."""
    if not compared.head:
        return ""
    commits = f"{compared.base}..{compared.head}" if compared.base else compared.head
    log = git.run(root, "log", f"--max-count={MOST_COMMITS}", "--encoding=UTF-8", "--format=%h %B", commits, "--")
    masked = Context([])
    add_document(masked, "commit messages", log.decode(errors="replace"))
    context.masks.update(masked.masks)
    return _shortened("".join(file.text for file in masked.files))


def _shortened(messages: str) -> str:
    if len(messages) <= MOST_MESSAGE_CHARACTERS:
        return messages
    return messages[:MOST_MESSAGE_CHARACTERS] + "\n[the rest is left out]"


def _withhold_files(change: Change) -> None:
    """Takes out those that a look-up could not read either."""
    context, root = change.context, change.root
    encrypted = _encrypted_files(change)
    for file in list(context.files):
        if file.name in encrypted:
            context.skipped[file.name] = "secret, encrypted in git and withheld"
        elif root and is_secret(f"{root}/{file.name}"):  # as with `config` in a repository at ~/.kube
            context.skipped[file.name] = "secret, touched by the diff and withheld"
        elif is_generated(file.name):
            context.skipped[file.name] = "generated, touched by the diff"
        else:
            continue
        context.files.remove(file)
        context.masks.pop(file.name, None)


def _encrypted_files(change: Change) -> set[str]:
    if not change.root or change.revision:  # a commit holds only their ciphertext
        return set()
    paths = [Path(file.name) for file in change.context.files]
    # A saved diff may name any path, and git refuses one outside the repository.
    inside = [path.as_posix() for path in paths if not path.is_absolute() and ".." not in path.parts]
    return encrypted_in_git(change.root, inside)
