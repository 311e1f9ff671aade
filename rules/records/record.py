"""A game as it is exported and imported."""

from dataclasses import dataclass
from typing import Literal

from pbem.rules.game import Game, Outcome, Setup

End = Literal["connection", "score", "resign", "time", "draw", "unfinished"]


@dataclass(frozen=True)
class Record:
    """A whole game: its setup, players, moves and result."""

    game: Game
    setup: Setup
    moves: tuple[str, ...]
    """As `Position.last_move` gives them, `swap` included."""
    players: tuple[str, str]
    """Whoever made the first move, and then the other."""
    end: End = "unfinished"
    winner: int | None = None
    """The person who won: an index into `players`."""
    date: str | None = None
    """Such as `2030-01-31`."""
    event: str | None = None


class BadRecord(ValueError):
    """A record cannot be read or breaks the rules. The message says where and why."""


def end_of(outcome: Outcome) -> End:
    """What a record calls an ending on the board."""
    if outcome.winner is None:
        return "draw"
    return "score" if outcome.how == "score" else "connection"
