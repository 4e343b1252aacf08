"""Finds the files that a git filter encrypts. On disk they are plain text, whatever their names."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from chatroom.repository import git

# git-crypt, transcrypt, git-agecrypt, strongbox, and the usual names for sops and Ansible Vault.
_ENCRYPTING_FILTER = re.compile("crypt|strongbox|sops|vault", re.IGNORECASE)


def encrypted_in_git(folder: Path, paths: Sequence[str]) -> set[str]:
    """Those of these paths, which are relative to the folder. Without its filter, a clone holds only ciphertext."""
    if not any(map(_ENCRYPTING_FILTER.search, git.filter_settings(folder))) or not git.top_level(folder):
        return set()
    asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
    answer = git.fields(git.run(folder, "check-attr", "-z", "--stdin", "filter", stdin=asked))
    filters = dict(zip(answer[::3], answer[2::3], strict=True))
    return {path for path, name in filters.items() if _ENCRYPTING_FILTER.search(name)}
