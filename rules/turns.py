"""Taking turns, and the swap rule: what the positions of all games have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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

    def set_up(
        self,
        first: Iterable[str] = (),
        second: Iterable[str] = (),
        *,
        side: int = 0,
        empty: Iterable[str] = (),
        links: Iterable[tuple[str, str]] | None = None,
    ) -> Self:
        added = (0, 0)
        for owner, names in enumerate((first, second)):
            for name in map(tidy, names):
                piece = self._piece_at(name, owner)
                if piece & added[1 - owner]:
                    raise IllegalMove(Cause.TAKEN, cell=name, owner=self.game.sides[1 - owner])
                added = with_side(added, owner, added[owner] | piece)
        cleared = added[0] | added[1]
        for name in map(tidy, empty):
            cleared |= self._piece_at(name, None)
        position = replace(
            self._with_pieces(cleared, added, links), side=side, traded=False, swap_ahead=False
        )
        # A win is only looked for after a move, so a side that has won must not be the one to move.
        turned = replace(position, side=1 - side)
        return turned if turned.outcome and turned.outcome.winner == side else position

    @abstractmethod
    def _piece_at(self, name: str, side: int | None) -> int:
        """The mask of a piece on the named cell. Raises IllegalMove if the side can have none."""

    @abstractmethod
    def _with_pieces(
        self, cleared: int, added: Pair, links: Iterable[tuple[str, str]] | None
    ) -> Self:
        """The board with some cells cleared and each side's new pieces, and no last move."""

    def _pass(self) -> Self:
        raise IllegalMove(Cause.NO_PASSING, game=self.game.title)

    @abstractmethod
    def _swap(self) -> Self: ...

    @abstractmethod
    def _place(self, move: str) -> Self:
        """Play a move that has been through `tidy` and passes `Game.is_move`."""
