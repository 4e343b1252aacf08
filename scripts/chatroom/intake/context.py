"""Reads `--context` once, into the frozen copy that every seat sees."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from chatroom.documents import MOST_BYTES, Unreadable, read_bytes
from chatroom.engine.context import Context
from chatroom.errors import BadInput
from chatroom.intake.files import add_file
from chatroom.intake.paths import display, excludes_within, list_glob, short_name
from chatroom.masking import is_secret
from chatroom.repository.contents import contents, looks_binary, text_of
from chatroom.repository.kinds import is_document
from chatroom.repository.listing import Listing, glob_matcher, is_left_out, list_folder
from chatroom.repository.mapping import BYTES_PER_TOKEN, MOST_TOKENS, map_listing

MOST_TOKENS_SENT = 100_000
_MOST_TOKENS_IN_ALL_MAPS = 20_000
_MOST_SECRETS_NAMED = 50


@dataclass
class _File:
    path: str
    named: bool  # by the user, who then hears if it cannot be read


def gather(
    specs: Sequence[str],
    question: str = "",
    exclude: Sequence[str] = (),
    whole: bool = False,
    leave_out: Sequence[str] = (),
    most_map_tokens: int = _MOST_TOKENS_IN_ALL_MAPS,
) -> Context:
    """Files and globs are sent whole. Folders are too, unless they are large: then they are mapped."""
    if not all(spec.strip() for spec in specs):
        raise BadInput("--context is empty; give a file, a folder, a glob or -.")
    paths = [os.path.expanduser(spec) for spec in specs]
    leave_out = [os.path.realpath(path) for path in leave_out]
    folders = {}
    for path in paths:
        if path != "-" and os.path.isdir(path):
            folders[path] = list_folder(path, excludes_within(path, exclude), leave_out)
    distinct = _distinct(folders)
    mapped = not whole and _too_large_to_send(list(distinct.values()))

    context = Context([])
    files = []
    for path in paths:
        if path in folders:
            files += [] if mapped else _listed(context, path, folders[path])
        elif path == "-" or os.path.exists(path):
            files += _named(context, path, exclude, leave_out)
        else:
            files += _listed(context, *list_glob(path, exclude, leave_out))
    _send(context, files)
    if mapped:
        _map(context, distinct, question, min(most_map_tokens, _MOST_TOKENS_IN_ALL_MAPS))
    if specs and not context.files and not context.folders:
        skipped = ", ".join(f"{name} ({reason})" for name, reason in list(context.skipped.items())[:5])
        raise BadInput(f"--context has nothing to read. Skipped: {skipped or 'nothing; the folder is empty'}.")
    return context


def _distinct(folders: dict[str, Listing]) -> dict[str, Listing]:
    """Without those that add no file to a larger one, as `src` adds none to `.`."""
    seen: set[str] = set()
    distinct = set()
    for path, listing in sorted(folders.items(), key=lambda item: -len(item[1].files)):
        files = {f"{listing.root}/{name}" for name in listing.files}
        if not files <= seen:
            distinct.add(path)
            seen |= files
    return {path: listing for path, listing in folders.items() if path in distinct}


def _too_large_to_send(listings: list[Listing]) -> bool:
    """Measures the text, since the size of a PDF, a notebook or a binary file says little about it."""
    room = MOST_TOKENS_SENT * BYTES_PER_TOKEN
    for listing in listings:
        for path, content in contents(listing, sorted(listing.files, key=is_document)):
            with suppress(Unreadable):
                room -= len(text_of(content, path).encode())
            if room < 0:
                return True
    return False


def _map(context: Context, folders: dict[str, Listing], question: str, most_tokens: int) -> None:
    # By the square root, so that a small folder beside a huge one still gets a useful map.
    weights = {path: len(listing.files) ** 0.5 for path, listing in folders.items()}
    for path, listing in folders.items():
        share = int(most_tokens * weights[path] / sum(weights.values()))
        name = short_name(path, [folder.name for folder in context.folders])
        folder = map_listing(listing, name, question, most_tokens=min(share, MOST_TOKENS))
        context.folders.append(folder)
        secrets = [name for name, reason in listing.skipped.items() if reason == "secret"]
        for secret in secrets[:_MOST_SECRETS_NAMED]:
            context.skipped[folder.prefix + secret] = "secret"


def _listed(context: Context, folder: str, listing: Listing) -> list[_File]:
    for path, reason in listing.skipped.items():
        context.skipped[display(os.path.join(folder, path))] = reason
    return [_File(os.path.join(folder, path), named=False) for path in listing.files]


def _named(context: Context, path: str, exclude: Sequence[str], leave_out: Sequence[str]) -> list[_File]:
    if path == "-":
        return [_File(path, named=True)]
    name = display(path)
    real_path = os.path.realpath(path)
    if is_secret(path) or is_secret(real_path):
        context.skipped[name] = "secret"
    elif is_left_out(real_path, leave_out) or glob_matcher(excludes_within(".", exclude)).match_file(name):
        # The shell may have named it, by expanding a glob.
        context.skipped[name] = "excluded"
    else:
        return [_File(path, named=True)]
    return []


def _send(context: Context, files: list[_File]) -> None:
    unique: dict[str, _File] = {}
    for file in files:
        first = unique.setdefault(os.path.realpath(file.path), file)
        first.named |= file.named
    _refuse_if_huge([file.path for file in unique.values() if file.path != "-"])
    for file in unique.values():
        name = display(file.path)
        context.skipped.pop(name, None)
        try:
            add_file(context, name, read_bytes(file.path))
        except Unreadable as error:
            if file.named:
                raise
            context.skipped[name] = error.cause


def _refuse_if_huge(paths: list[str]) -> None:
    sizes = {path: os.path.getsize(path) for path in paths if os.path.isfile(path)}
    if sum(sizes.values()) > MOST_BYTES:
        # Binary files will be skipped, so they do not count against the limit.
        sizes = {path: size for path, size in sizes.items() if not _is_binary(path)}
    if sum(sizes.values()) > MOST_BYTES:
        largest = sorted(sizes, key=lambda path: -sizes[path])[:3]
        named = ", ".join(f"{display(path)} ({sizes[path] / 1e6:.1f} MB)" for path in largest)
        raise BadInput(f"The context is over the limit of {MOST_BYTES // 10**6} MB. The largest files: {named}.")


def _is_binary(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        return not is_document(path) and looks_binary(file.read(4096))
    return False
