"""A tournament: who has entered, its rounds, and their results."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from pbem.club.terms import Terms

LARGEST_FIELD = 256
THE_CLUB = 0
"""The organiser of a standing championship."""

Stage = Literal["entering", "playing", "over", "cancelled"]
How = Literal["played", "time", "bye", "walkover", "void", "ruled", "overdue"]
WIN, DRAW, LOSS, VOID = (1.0, 0.0), (0.5, 0.5), (0.0, 1.0), (0.0, 0.0)
"""Scores, as the first player sees them."""


@dataclass
class Match:
    """One pairing. It takes more than one board only if it is replayed."""

    first: int
    second: int | None
    """None for a bye."""
    board: int | None = None
    """None until it is opened, and for good if it is not played."""
    scores: tuple[float, float] | None = None
    how: How = "played"
    replayed: list[int] = field(default_factory=list)
    """Its earlier boards, which do not count."""

    @classmethod
    def bye(cls, player: int) -> "Match":
        return cls(player, None, scores=WIN, how="bye")

    @property
    def players(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def winner(self) -> int | None:
        return self.first if self.scores == WIN else self.second if self.scores == LOSS else None

    def score_of(self, player: int) -> float | None:
        return self.scores[player != self.first] if self.scores else None

    def opponent_of(self, player: int) -> int | None:
        return self.second if player == self.first else self.first

    def replay(self, *, other_colours: bool = False) -> None:
        self.replayed += [self.board] if self.board else []
        self.board, self.scores, self.how = None, None, "played"
        if other_colours and self.second:
            self.first, self.second = self.second, self.first


@dataclass
class Group:
    """Players who are paired among themselves in one round."""

    players: list[int]
    """The best seed first."""
    matches: list[Match]
    division: int = 1


Round = list[Group]


@dataclass(frozen=True)
class Ruling:
    board: int
    verdict: Literal["win", "draw", "replay"]
    winner: int | None = None


@dataclass
class Guests:
    """Who was invited, and what came of it if they have not entered."""

    invited: list[int] = field(default_factory=list)
    declined: list[int] = field(default_factory=list)
    reminded: list[int] = field(default_factory=list)
    late: list[int] = field(default_factory=list)
    """They may enter although play has begun."""
    removed: list[int] = field(default_factory=list)
    """The organiser took them out, so they need a new invitation."""
    language: str | None = None
    """Of the invitations to strangers, if not the inviter's."""

    def add(self, player: int, *, late: bool) -> None:
        self.declined = [other for other in self.declined if other != player]
        self.removed = [other for other in self.removed if other != player]
        self.invited += [] if player in self.invited else [player]
        self.late += [player] if late else []


@dataclass
class Schedule:
    wait_days: int = 7
    """How long entry stays open."""
    has_date: bool = False
    """It waits for its day even when it is full."""
    round_days: int | None = None
    """The longest that a round may take."""
    deadline: float | None = None
    """The club time at which the round ends, or after the last one, the time for rulings."""
    warned: bool = False


def usual_round_days(terms: Terms) -> int:
    return max(120, 4 * terms.cap)


@dataclass
class Tournament:
    number: int
    game: str
    options: dict[str, str | int | bool]
    """The game's own, resolved anew for each pairing."""
    terms: Terms
    organiser: int
    due_at: float | None
    """The club time at which it begins, or at which its round next needs attention."""
    system: str = "roundrobin"
    settings: dict[str, int] = field(default_factory=dict)
    """The options of its system."""
    name: str = ""
    wanted: int = LARGEST_FIELD
    schedule: Schedule = field(default_factory=Schedule)
    stage: Stage = "entering"
    entrants: list[int] = field(default_factory=list)
    """Once play has begun, the best seed first."""
    guests: Guests = field(default_factory=Guests)
    withdrawn: list[int] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    winners: list[int] = field(default_factory=list)
    series: int | None = None
    """For a season: the number of the first one."""
    season: int = 1
    newcomers: list[int] = field(default_factory=list)
    """Those who wait for the next season."""

    @property
    def active(self) -> list[int]:
        gone = set(self.withdrawn)
        return [player for player in self.entrants if player not in gone]

    @property
    def unanswered(self) -> list[int]:
        answered = {*self.entrants, *self.newcomers, *self.guests.declined, *self.guests.removed}
        return [player for player in self.guests.invited if player not in answered]

    def has_entry_of(self, player: int) -> bool:
        return player in self.active or player in self.newcomers

    def matches(self) -> Iterator[Match]:
        return (match for groups in self.rounds for group in groups for match in group.matches)

    def current_matches(self) -> list[Match]:
        return [match for groups in self.rounds[-1:] for group in groups for match in group.matches]

    def match_on(self, board: int) -> Match | None:
        return next((match for match in self.matches() if match.board == board), None)

    def boards(self) -> list[int]:
        return sorted(n for match in self.matches() for n in (*match.replayed, match.board) if n)

    def is_visible_to(self, player: int | None) -> bool:
        insiders = self.organiser, *self.entrants, *self.guests.invited, *self.newcomers
        return not self.terms.private or player in insiders
