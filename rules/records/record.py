"""A game as it is exported and imported."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from pbem.rules.errors import RuleError
from pbem.rules.game import Game, Outcome, Position, Setup
from pbem.rules.notation import PASS
from pbem.rules.stones import StonesPosition
from pbem.rules.turns import TurnPosition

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
    start: Position | None = None
    """The position before the first of `moves`, if it is not the empty board."""

    def positions(self) -> Iterator[Position]:
        """The first position, and the one after each move."""
        position = cast(TurnPosition, self.start or self.game.start(self.setup))
        yield position
        for move in self.moves:
            position = play_recorded(position, move)
            yield position


def play_recorded(position: TurnPosition, move: str) -> TurnPosition:
    """Play a move as other sites allow it: also a pass in Hex, or one after TwixT's early draw."""
    if move == PASS and position.game.name == "hex":
        return cast(StonesPosition, position).skip_turn()
    return position.play_on(move)


class BadRecord(RuleError):
    """A record cannot be read or breaks the rules. The message says where and why."""


def end_of(outcome: Outcome) -> End:
    """What a record calls an ending on the board."""
    if outcome.winner is None:
        return "draw"
    return "score" if outcome.how == "score" else "connection"
