"""A board: one game between two players, with its terms, offers and result.

Seat 0 is the player who moves first, and stays so after a swap.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from pbem.club.clock import Clock
from pbem.club.refusal import Refusal
from pbem.club.terms import Terms
from pbem.rules.catalog import game_named
from pbem.rules.game import Game, Position

FIRST_BOARD = 101
DRAWN_ENDS = ("draw", "agreed", "score", "ruled_draw", "ruling", "overdue")
ANY_MOVE = "*"
"""In a conditional line: whatever the opponent plays."""


class Move(NamedTuple):
    seat: int
    text: str
    in_full: str
    played_at: float


@dataclass(frozen=True)
class Offer:
    kind: Literal["draw", "undo"]
    seat: int
    question: int


@dataclass
class Board:
    """One game, from the challenge to the result."""

    number: int
    game: str
    setup: dict[str, str | int | bool]
    title: str
    """The Subject of all its mail. It outlives a change of id, so that the thread does."""
    first: int
    second: int
    challenger: int
    """The seat of the player who made the challenge."""
    terms: Terms
    stage: Literal["invited", "open", "over"]
    opened_at: float
    changed_at: float
    expires_at: float
    """The club time at which it lapses if it has not got going."""
    accepted: bool = False
    """Whether the challenged player has said yes, or moved."""
    revision: int = 0
    """Rises with each change of the position, and never repeats."""
    turn: int = 0
    clock: Clock | None = None
    due_at: float | None = None
    offer: Offer | None = None
    conditional_moves: list[list[list[str]]] = field(default_factory=lambda: [[], []])
    """Each seat's conditional lines, which begin with the opponent's next move."""
    end: str | None = None
    """An `Outcome.how`, or `resign`, `time`, `agreed`, `declined`, `expired`, `operator`,
    `ruled_draw`; in a tournament also `ruling`, `overdue` or `annulled`."""
    winner: int | None = None
    tournament: int | None = None
    on_ladder: bool = False
    """Seat 0 has challenged seat 1 for a place on the game's ladder."""
    ladder_places: dict[int, int] = field(default_factory=dict)
    """Where its players stood on the ladder when it ended, for a correction to go back to."""
    unechoed: bool = False
    """Whether the last change was a move whose player is sent no board for it."""
    moves: list[Move] = field(default_factory=list)

    @property
    def rules(self) -> Game:
        return game_named(self.game)

    @cached_property
    def position(self) -> Position:
        return self.position_after(len(self.moves))

    def position_after(self, count: int) -> Position:
        return self.rules.restore(self.setup, [move.in_full for move in self.moves[:count]])

    @property
    def players(self) -> tuple[int, int]:
        return self.first, self.second

    @property
    def is_solo(self) -> bool:
        return self.first == self.second

    @property
    def is_over(self) -> bool:
        return self.stage == "over"

    @property
    def is_drawn(self) -> bool:
        return self.winner is None and self.end in DRAWN_ENDS

    @property
    def both_moved(self) -> bool:
        return len(self.moves) >= 2

    @property
    def is_timed(self) -> bool:
        """Whether a clock counts this turn. A live one starts once both have moved."""
        both_moved = self.revision >= 2  # The moves may not be loaded.
        return not self.terms.is_live or (both_moved and not (self.clock and self.clock.held))

    @property
    def was_swapped(self) -> bool:
        return self.both_moved and self.moves[1].text == "swap"

    @property
    def next_move_number(self) -> int:
        """Counted as on pbmserv, where a swap has no number."""
        return len(self.moves) + (0 if self.was_swapped else 1)

    def count_up_to(self, move_number: int) -> int:
        """How many stored moves it takes to get to just after this move number."""
        return move_number + (1 if self.was_swapped and move_number > 1 else 0)

    def seat_of(self, player: int | None) -> int | None:
        """A player who has both seats gets the one that is to move."""
        if player not in self.players:
            return None
        return self.turn if self.is_solo else self.players.index(player)

    def awaits_answer_of(self, player: int | None) -> bool:
        """Whether this player was challenged, and has neither said yes nor moved."""
        return not (self.accepted or self.is_over) and self.seat_of(player) == 1 - self.challenger

    def asks(self, player: int | None) -> bool:
        """Whether the challenge, or an offer, waits for this player's answer."""
        has_offer = self.offer is not None and self.seat_of(player) == 1 - self.offer.seat
        return has_offer or self.awaits_answer_of(player)

    def is_known_from(self, revision: int, player: int | None) -> bool:
        """Whether a player who saw that revision knows the position, as only they moved since."""
        waits = self.seat_of(player) == 1 - self.turn
        return self.unechoed and waits and revision == self.revision - 1

    def is_visible_to(self, player: int | None) -> bool:
        return player in self.players or not (self.terms.private or self.is_mere_invitation)

    @property
    def is_mere_invitation(self) -> bool:
        """Whether it waits for a stranger's yes, or ended before any game was played."""
        return self.stage == "invited" or self.end in ("declined", "expired")

    def result_for(self, seat: int | None) -> Literal["won", "lost", "draw", "none"]:
        if seat is None or (self.winner is None and not self.is_drawn):
            return "none"
        if self.winner is None:
            return "draw"
        return "won" if self.is_solo or seat == self.winner else "lost"

    def time_taken(self, seat: int, now: float) -> float:
        """The seconds for which the game has waited for this seat, vacations included."""
        turns = [(move.seat, move.played_at) for move in self.moves]
        turns += [] if self.is_over else [(self.turn, now)]
        since = [self.opened_at, *(until for _, until in turns)]
        return sum(until - since[n] for n, (who, until) in enumerate(turns) if who == seat)

    def require_open(self) -> None:
        if self.stage != "open":
            raise Refusal("club.game_over") if self.is_over else Refusal("club.not_accepted_yet")

    @property
    def may_lapse(self) -> bool:
        """An invitation or unstarted board expires where a real game is lost on time."""
        return not self.both_moved and self.tournament is None and not self.on_ladder

    def next_due(self) -> float | None:
        """The club time at which the sweep next has work here."""
        if self.is_over:
            return None
        alarm = self.clock.next_alarm(self.turn) if self.clock else None
        return self.expires_at if alarm is None and (self.may_lapse or not self.is_timed) else alarm
