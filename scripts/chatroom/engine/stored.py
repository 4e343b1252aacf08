"""What every stored file starts with."""

from msgspec import Struct

FORMAT_VERSION = 2


class Stored(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
