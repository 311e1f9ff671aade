"""Games in which the players take turns to fill a space. Each adds its board and its goal."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from pbem.rules.errors import Cause
from pbem.rules.game import IllegalMove, Outcome, Setup
from pbem.rules.notation import PASS, SWAP, excerpt
from pbem.rules.options import SizedGame, allows_swap
from pbem.rules.scene import Scene
from pbem.rules.spaces import Spaces
from pbem.rules.turns import Pair, TurnPosition, with_side
from pbem.rules.wording import BLACK, WHITE


class StonesGame(SizedGame):
    """The base of every game but TwixT. A subclass gives its names, its sizes and a `board`.

    By default a chain must touch all the board's sides, and a swap trades sides.
    """

    sides = (BLACK, WHITE)
    can_draw = False
    can_pass = False
    swap_recolours = False
    """Whether a swap recolours the first stone where it lies, and nobody changes sides."""

    @abstractmethod
    def board(self, setup: Setup) -> Spaces: ...

    def win(self, board: Spaces, stones: int, side: int) -> str | None:
        """How these stones win for the side, in the words of `Outcome.how`, if they do."""
        return "connection" if board.joins(stones, board.sides) else None

    def judge(self, position: StonesPosition) -> Outcome | None:
        """The position's outcome, or None while the game is on."""
        mover = 1 - position.side
        if how := self.win(position.board, position.stones[mover], mover):
            return Outcome(position.person_on(mover), how)
        return None if position.empty else Outcome(None, "draw")

    def scores(self, position: StonesPosition) -> tuple[int, int] | None:
        return None

    def start(self, setup: Setup) -> StonesPosition:
        return self.restore(setup, ())

    def restore(self, setup: Setup, moves_in_full: Sequence[str]) -> StonesPosition:
        board = self.board(setup)
        turns = list(moves_in_full)
        swapped = turns[1:2] == [SWAP]
        if swapped:
            turns[:2] = [PASS, turns[0]] if self.swap_recolours else [turns[0]]
        first, second = (
            board.whole(sum(map(board.grid.bits.__getitem__, set(turns[side::2]) - {PASS})))
            for side in (0, 1)
        )
        last_two = list(moves_in_full[-2:])
        return StonesPosition(
            game=self,
            board=board,
            flags=frozenset(flag for flag in self.flags if setup.get(flag)),
            stones=(first, second),
            side=len(turns) % 2,
            traded=swapped and not self.swap_recolours,
            swap_ahead=allows_swap(setup) and len(moves_in_full) < 2 and PASS not in turns,
            swap_in_rules=allows_swap(setup),
            passes=last_two.count(PASS) if last_two[-1:] == [PASS] else 0,
            count=len(turns) - turns.count(PASS),
            last=last_two[-1] if last_two else "",
        )


@dataclass(frozen=True, kw_only=True)
class StonesPosition(TurnPosition):
    """The stones of both sides, each as a mask over the board's grid."""

    game: StonesGame
    board: Spaces = field(repr=False)
    flags: frozenset[str]
    stones: Pair = field(repr=False)
    passes: int
    """How many of the latest moves in a row were passes."""
    count: int
    """How many stones have been placed."""
    last: str = field(compare=False)

    @cached_property
    def outcome(self) -> Outcome | None:
        return self.game.judge(self)

    @property
    def placed(self) -> int:
        return self.count

    @property
    def last_move(self) -> str:
        return self.last

    @property
    def spaces(self) -> tuple[tuple[str, ...], ...]:
        return self.board.names

    @property
    def empty(self) -> int:
        return self.board.cells & ~(self.stones[0] | self.stones[1])

    @property
    def last_space(self) -> int:
        """The space that the last move filled or swapped, if any."""
        if self.last == SWAP:
            return self.stones[0] | self.stones[1]
        return self.board.whole(self.board.grid.bits.get(self.last, 0))

    @cached_property
    def winning_chain(self) -> int:
        """The winner's chain without its needless stones; 0 if no chain has won the game."""
        if self.outcome is None or self.outcome.winner is None or self.scores() is not None:
            return 0
        side = self.side_of(self.outcome.winner)
        chain = self.stones[side]
        for space in self.board.masks:
            if space & chain and self.game.win(self.board, chain ^ space, side) == self.outcome.how:
                chain ^= space
        return chain

    def legal_moves(self) -> list[str]:
        if self.outcome is not None:
            return []
        empty, board = self.empty, self.board
        spaces = zip(board.masks, board.names, strict=True)
        moves = [names[0] for mask, names in spaces if mask & empty]
        return moves + [SWAP] * self.can_swap + [PASS] * self.game.can_pass

    def example_move(self) -> str:
        if self.game.can_pass and not self.empty:
            return PASS
        board = self.board
        return board.grid.name(board.whole(board.grid.nearest(board.middle, self.empty)))

    def scores(self) -> tuple[int, int] | None:
        return self.game.scores(self)

    def diagram(self) -> str:
        return self.board.diagram(self)

    def scene(self) -> Scene:
        return self.board.scene(self)

    def pieces(self, side: int) -> tuple[str, ...]:
        return tuple(self.board.names[space][0] for space in self.board.numbers(self.stones[side]))

    def skip_turn(self) -> Self:
        """Pass even if the game has no passing, as some other sites allow."""
        passes = self.passes + self.game.can_pass
        return replace(self, side=1 - self.side, swap_ahead=False, passes=passes, last=PASS)

    def _piece_at(self, name: str, side: int | None) -> int:
        cell = self.board.grid.bits.get(name, 0)
        if not cell & self.board.cells:
            raise IllegalMove(Cause.OFF_BOARD, cell=excerpt(name))
        return self.board.whole(cell)

    def _with_pieces(
        self, cleared: int, added: Pair, links: Iterable[tuple[str, str]] | None
    ) -> Self:
        if any(links or ()):
            raise IllegalMove(Cause.GAME_HAS_NO_LINKS, game=self.game.title)
        first, second = (self.stones[side] & ~cleared | added[side] for side in (0, 1))
        count = len(self.board.numbers(first | second))
        return replace(self, stones=(first, second), passes=0, count=count, last="")

    def _place(self, move: str) -> Self:
        space = self._piece_at(move, self.side)
        if not space & self.empty:
            if self.game.swap_recolours and self.can_swap:
                return self._swap()
            owner = self.game.sides[bool(space & self.stones[1])]
            raise IllegalMove(Cause.TAKEN, cell=move, owner=owner)
        own = self.stones[self.side] | space
        return replace(
            self,
            stones=with_side(self.stones, self.side, own),
            side=1 - self.side,
            swap_ahead=self.swap_ahead and not self.count,
            passes=0,
            count=self.count + 1,
            last=move,
        )

    def _swap(self) -> Self:
        if self.game.swap_recolours:
            return replace(self, stones=(0, self.stones[0]), side=0, swap_ahead=False, last=SWAP)
        return replace(self, traded=True, swap_ahead=False, last=SWAP)

    def _pass(self) -> Self:
        return self.skip_turn() if self.game.can_pass else super()._pass()
