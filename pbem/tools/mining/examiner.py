"""What the solver and the computer's low levels say of the positions on one board."""

from math import ceil
from typing import Literal, NamedTuple

from pbem.engine.claims import Finding
from pbem.engine.player import STRENGTHS, Player
from pbem.engine.prospects import winning_long_move, wins
from pbem.engine.search import Candidate
from pbem.engine.solver import Solver
from pbem.rules.game import IllegalMove
from pbem.rules.turns import TurnPosition

_FIRST_NODES = 60


class NoPuzzle(Exception):
    """The message says why a position makes none."""


class MoveVerdict(NamedTuple):
    result: Literal["wins", "loses", "draws"]
    """A move that `draws` is only proven not to win."""
    proof: Finding


class Examiner:
    """`nodes` is the solver's budget for one verdict."""

    def __init__(self, start: TurnPosition, player: Player, nodes: int) -> None:
        self.solver, self._player, self.nodes = Solver(start), player, nodes
        self._candidates: dict[tuple[TurnPosition, int], list[Candidate]] = {}

    def candidates(self, position: TurnPosition, level: int = 2) -> list[Candidate]:
        """As this level's search ranks them."""
        if (position, level) not in self._candidates:
            search = self._player.search(position, STRENGTHS[level].playouts)
            search.simulate(ceil(STRENGTHS[level].playouts / search.effort))
            self._candidates[position, level] = search.candidates()
        return self._candidates[position, level]

    def ranked(self, position: TurnPosition, level: int = 2) -> list[str]:
        return [candidate.move for candidate in self.candidates(position, level)]

    def moves(self, position: TurnPosition) -> list[str]:
        """The solver's moves, and for its long ones also the shorter forms that people write."""
        moves = self.solver.moves(position)
        for move in [each for each in moves if "-" in each]:
            removed = move.partition("-")[2].partition("+")[0]
            moves += [f"{peg_of(move)}-{links}" for links in (removed, *removed.split(","))]
        by_position: dict[TurnPosition, str] = {}
        for move in moves:
            try:
                by_position.setdefault(position.play(move), move)
            except IllegalMove:
                continue
        return list(by_position.values())

    def verdict(self, position: TurnPosition, move: str) -> MoveVerdict:
        """Tries each claim a little more in turn. Raises NoPuzzle if none is proven."""
        after, mover, nodes = position.play(move), position.to_move, _FIRST_NODES
        while nodes <= self.nodes:
            if proof := self.solver.prove(after, 1 - mover, 2 * nodes):
                return MoveVerdict("loses", proof)
            if proof := self.solver.prove(after, mover, nodes):
                return MoveVerdict("wins", proof)
            if nodes > _FIRST_NODES and (
                proof := self.solver.prove(after, 1 - mover, 2 * nodes, draw_suffices=True)
            ):
                return MoveVerdict("draws", proof)
            nodes *= 3
        raise NoPuzzle(f"the solver could not settle {move} in time")

    def fools_level_2(self, position: TurnPosition) -> bool:
        return self.verdict(position, self.ranked(position)[0]).result != "wins"


def win_in_one(position: TurnPosition) -> str | None:
    plain = next((move for move in position.legal_moves() if wins(position, move)), None)
    return plain or winning_long_move(position)


def peg_of(move: str) -> str:
    return move.partition("-")[0].partition("+")[0]
