"""Taking turns, and the swap rule: what the positions of all games have in common."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Self

from pbem.rules.errors import Cause
from pbem.rules.game import Game, IllegalMove, Position
from pbem.rules.notation import PASS, SWAP, excerpt, tidy

Pair = tuple[int, int]
"""One mask for each side."""


def with_side(pair: Pair, side: int, mask: int) -> Pair:
    return (pair[0], mask) if side else (mask, pair[1])


@dataclass(frozen=True, kw_only=True)
class TurnPosition(Position):
    """A position that knows whose turn it is and whether they may swap.

    It reads a move and hands it to `_place`, `_swap` or `_pass`, which each game supplies.
    """

    game: Game
    side: int = 0
    """The side to move."""
    traded: bool = False
    """Whether the players have traded sides."""
    swap_ahead: bool
    """Whether the second player's chance to swap is now or still to come."""
    swap_in_rules: bool = field(compare=False)

    @property
    def to_move(self) -> int:
        return self.person_on(self.side)

    def side_of(self, person: int) -> int:
        return person ^ self.traded

    def person_on(self, side: int) -> int:
        return side ^ self.traded

    @property
    def can_swap(self) -> bool:
        return self.swap_ahead and self.placed == 1 and self.outcome is None

    @property
    def drawn_early(self) -> bool:
        """Whether the game was called a draw while the player to move still had a move."""
        return False

    def play(self, move: str) -> Self:
        if self.outcome is not None:
            raise IllegalMove(Cause.GAME_OVER)
        return self.play_on(move)

    def play_on(self, move: str) -> Self:
        """Like `play`, but also after the game has ended.

        Other programs do not call TwixT's early draw, so their records may go on after it.
        """
        if not isinstance(move, str):
            raise IllegalMove(
                Cause.MOVE_NOT_TEXT, kind=type(move).__name__, example=self.example_move()
            )
        text = tidy(move)
        if text == PASS:
            return self._pass()
        if text == SWAP:
            if not self.swap_in_rules:
                raise IllegalMove(Cause.SWAP_RULE_OFF)
            if not self.can_swap:
                raise IllegalMove(Cause.SWAP_OUT_OF_TURN)
            return self._swap()
        if not self.game.is_move(text):
            raise IllegalMove(Cause.NOT_A_MOVE, text=excerpt(move), example=self.example_move())
        return self._place(text)

    def _pass(self) -> Self:
        raise IllegalMove(Cause.NO_PASSING, game=self.game.title)

    @abstractmethod
    def _swap(self) -> Self: ...

    @abstractmethod
    def _place(self, move: str) -> Self:
        """Play a move that has been through `tidy` and passes `Game.is_move`."""
