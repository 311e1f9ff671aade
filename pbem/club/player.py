"""A player: a fixed number whose id and addresses may change."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, Self, get_args

LONGEST_HANDLE = 20
HANDLE = re.compile(rf"[^\W_][\w.-]{{0,{LONGEST_HANDLE - 1}}}")
"""In any script. Ids are kept in lower case."""


LanguageSource = Literal["club", "inviter", "text", "header", "choice"]
"""From the weakest sign to the strongest. A header is a mail's or a browser's."""


@dataclass(frozen=True)
class Language:
    """The language that someone reads, and how we know."""

    tag: str | None = None
    """None for the club's own."""
    source: LanguageSource = "club"

    def outranks(self, other: Self) -> bool:
        ranks = get_args(LanguageSource)
        return ranks.index(self.source) > ranks.index(other.source)

    def or_better(self, other: Self) -> Self:
        return other if other.outranks(self) else self


@dataclass
class Preferences:
    echo: bool = True
    pictures: bool = True
    reminders: bool = True
    timezone: str = "UTC"
    language: Language = field(default_factory=Language)
    closed_games: list[str] = field(default_factory=list)
    """Games in which the player takes no challenges."""
    unsubscribed_games: list[str] = field(default_factory=list)
    """The same after Unsubscribe, which also ends a ladder's challenges but allows a rematch."""
    board_limits: dict[str, int] = field(default_factory=dict)
    invitation_limit: int | None = None
    """The operator's figure for this player, in place of `limits.invitations_per_player`."""


@dataclass
class Vacation:
    until: float = 0
    """In club time."""
    year: int = 0
    days_used: int = 0
    starts_at: float | None = None
    """In real time, for a vacation that is booked and has not begun."""
    ends_at: float = 0
    before_it_began: "Vacation | None" = None
    """As it was while still booked, in case a wrong system clock began it."""
    paid_until: float = 0
    """The club time up to which lost mail has been charged."""
    unpaid_seconds: float = 0
    """What lost mail has cost beyond whole days."""

    def days_left(self, yearly: int, now: float) -> int:
        is_this_year = self.year == datetime.fromtimestamp(now, UTC).year
        return max(0, yearly - (self.days_used if is_this_year else 0))

    def set_days_left(self, left: int, yearly: int, now: float) -> None:
        self.year, self.days_used = datetime.fromtimestamp(now, UTC).year, yearly - left


@dataclass
class Player:
    """Anyone who has a seat at a board or was invited to one, computers included."""

    number: int
    handle: str
    """What players call the id."""
    address: str | None
    kind: Literal["stranger", "member", "computer", "erased", "visitor"]
    """A stranger was invited and has not yet said yes to anything.

    A visitor plays the computer on the site, under a made-up address that gets no mail."""
    joined_at: float
    name: str = ""
    password_hash: str | None = None
    welcomed: bool = False
    stopped: bool = False
    suspended: bool = False
    banned: bool = False
    digest_at: float | None = None
    preferences: Preferences = field(default_factory=Preferences)
    vacation: Vacation = field(default_factory=Vacation)

    @property
    def is_computer(self) -> bool:
        return self.kind == "computer"

    @property
    def is_visitor(self) -> bool:
        return self.kind == "visitor"

    @property
    def gets_mail(self) -> bool:
        is_barred = self.stopped or self.suspended or self.banned or self.is_visitor
        return self.address is not None and not is_barred


def handle_stem(address: str) -> str:
    """The address's leading letters and digits, with room for a number behind them."""
    decomposed = unicodedata.normalize("NFKD", address.lower())
    unaccented = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    leading = re.match(r"[a-z0-9]+", unaccented)
    return leading[0][: LONGEST_HANDLE - 4] if leading else "player"
