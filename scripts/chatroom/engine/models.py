"""A model as a debate remembers it: where it runs, what it can do and what it costs."""

from msgspec import Struct, field


class Price(Struct, frozen=True):
    """USD per million tokens, for prompts of more than `above` tokens."""

    above: int
    input: float
    output: float
    cache_write: float
    cache_read: float


class Model(Struct, frozen=True):
    name: str
    backend: str = field(name="source")
    id: str
    window: int | None = None
    prices: tuple[Price, ...] = ()  # none means unknown, never free
    weak: bool = False  # too small to moderate, or to base a decision on
    vendor: str = ""  # who made it, where that is known
    bytes_per_token: float = 3
    thinks: bool = False  # it is billed for thinking that the reply does not show
    hosted: bool = False  # a host's subagent answers, and this program makes no call
    on_plan: bool = False  # the user's subscription pays, so no budget applies
    takes_grammar: bool = False
    searches_web: bool = False
    takes_batches: bool = False
    url: str = ""  # the address of its provider when the debate began


class Usage(Struct, frozen=True):
    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0
    searches: int = 0

    @property
    def prompt(self) -> int:
        return self.input + self.cache_write + self.cache_read
