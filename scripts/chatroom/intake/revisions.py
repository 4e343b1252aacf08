"""Works out which two states of a repository a review compares."""

import re
from dataclasses import dataclass
from pathlib import Path

from chatroom.errors import BadInput
from chatroom.repository import git

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_DEEPEN = "Run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`."


@dataclass
class Comparison:
    title: str
    base: str  # a commit's id; empty where nothing came before
    head: str  # a commit's id; empty where there is no commit yet


def named(root: Path, target: str) -> Comparison:
    """A range, from where its ends parted, or one commit against its first parent."""
    found = re.fullmatch(r"(.*?)(\.\.\.?)(.*)", target)
    if not found:
        return _one_commit(root, target.removesuffix("^!"))
    start, dots, end = found.groups()
    base, head = _required(root, start or "HEAD"), _required(root, end or "HEAD")
    if fork := _merge_base(root, head, [base]):
        return Comparison(target, fork, head)
    if dots == ".." and not _is_shallow(root):
        return Comparison(target, base, head)
    raise _no_merge_base(root, start or "HEAD", end or "HEAD")


def this_branch(root: Path) -> Comparison:
    """From where HEAD left the default branch."""
    head = commit_or_nothing(root, "HEAD")
    if not head:
        return Comparison("the working tree, which has no commit yet", "", "")
    name, copies = _default_branch(root)
    fork = _merge_base(root, head, copies)
    if not fork:
        raise _no_merge_base(root, name, "HEAD")
    return Comparison(f"{name}...HEAD and the working tree", fork, head)


def commit_or_nothing(root: Path, revision: str) -> str:
    try:
        return git.commit_id(root, revision)
    except git.GitFailed:
        return ""


def _required(root: Path, revision: str) -> str:
    if commit := commit_or_nothing(root, revision):
        return commit
    fix = "Give a range such as main...HEAD, a revision, a file or -."
    if _is_shallow(root):
        fix = f"This clone is shallow. {_DEEPEN}"
    raise BadInput(f"{revision[:200]!r} is neither a file nor a commit in {root}. {fix}")


def _one_commit(root: Path, revision: str) -> Comparison:
    commit = _required(root, revision)
    parent = commit_or_nothing(root, f"{commit}^")
    # At the edge of a shallow clone git treats a commit as the first, but the commit still names its parent.
    header = git.run(root, "cat-file", "commit", commit).partition(b"\n\n")[0]
    if not parent and b"\nparent " in header:
        raise BadInput(f"This clone is shallow, and lacks the commit before {revision}. {_DEEPEN}")
    title = f"commit {commit[:10]}"
    if not commit.startswith(revision):
        title += f" ({revision})"
    return Comparison(title, parent, commit)


def _default_branch(root: Path) -> tuple[str, list[str]]:
    """Its name, and the refs of its local and remote copies, any of which may be behind."""
    pointers: dict[str, str] = {}  # every branch, and the one that it stands for, if any
    for line in _say(root, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes").split("\n"):
        if line:
            ref, _, pointers[ref] = line.partition(" ")
    current = _say(root, "symbolic-ref", "--quiet", "HEAD")
    for name in _likely_defaults(root, pointers, current):
        copies = [ref for ref in pointers if _branch_name(ref) == name]
        # On the default branch itself, the change includes the commits that are not yet pushed.
        if len(copies) > 1 and current in copies:
            copies.remove(current)
        if copies:
            return name, copies
    fix = "Name the range, as in `review BRANCH...HEAD`."
    if _is_shallow(root):
        fix = "This clone is shallow: fetch that branch too, or in GitHub Actions check out with `fetch-depth: 0`."
    raise BadInput(f"The default branch of {root} was not found. {fix}")


def _likely_defaults(root: Path, pointers: dict[str, str], current: str) -> list[str]:
    names = []
    for remote_head in ["refs/remotes/origin/HEAD", *pointers]:
        if pointers.get(remote_head):
            names.append(_branch_name(pointers[remote_head]))
    names += _USUAL_DEFAULTS
    names.append(_say(root, "config", "init.defaultBranch"))
    if list(pointers) == [current]:
        names.append(_branch_name(current))
    return names


def _branch_name(ref: str) -> str:
    return re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", ref)


def _merge_base(root: Path, head: str, others: list[str]) -> str:
    """The latest commit that the head shares with any of the others."""
    return _say(root, "merge-base", head, *others)


def _no_merge_base(root: Path, start: str, end: str) -> BadInput:
    if _is_shallow(root):
        direct = f"To compare them as they stand, pipe `git diff {start} {end}` to `review -`."
        return BadInput(f"This clone is shallow, and lacks the commit where {end} left {start}. {_DEEPEN} {direct}")
    return BadInput(f"{start} and {end} share no history. To compare them as they stand, review {start}..{end}.")


def _is_shallow(root: Path) -> bool:
    return _say(root, "rev-parse", "--is-shallow-repository") == "true"


def _say(root: Path, *words: str) -> str:
    """Git's answer, which is empty where it has none."""
    return git.run(root, *words, ok=(0, 1)).decode(errors="surrogateescape").strip()
