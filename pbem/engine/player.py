"""Choosing a move: levels, time, the swap and resigning."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from pbem.engine.cells.search import CellSearch
from pbem.engine.cells.styles import STYLES
from pbem.engine.plain import PlainSearch
from pbem.engine.prospects import should_pass, winning_long_move, wins
from pbem.engine.search import Candidate, Search
from pbem.engine.solver import Solver
from pbem.engine.terms import RESIGN, Terms
from pbem.engine.tree import LOST, OPEN, WON
from pbem.engine.twixt.judge import load_weights
from pbem.engine.twixt.opening import even_openings, is_worth_swapping
from pbem.engine.twixt.search import TwixtSearch, compiled_board
from pbem.rules.game import Position
from pbem.rules.notation import PASS, SWAP
from pbem.rules.stones import StonesPosition
from pbem.rules.turns import TurnPosition
from pbem.rules.twixt.position import TwixtPosition


@dataclass(frozen=True)
class Strength:
    playouts: float
    slips: float
    """How often it plays any move that it thought of, and not the best."""


STRENGTHS = {
    1: Strength(playouts=40, slips=0.4),
    2: Strength(playouts=300, slips=0.15),
    3: Strength(playouts=2_000, slips=0.03),
    4: Strength(playouts=15_000, slips=0),
    5: Strength(playouts=math.inf, slips=0),
}
SWAP_JUDGE = STRENGTHS[4]
"""With fewer playouts than it has, one first move looks like another."""
OPTIMISM = 0.008
"""By about this much the search overrates the second move, for being the best of many."""
TIME_USED = 0.95
OPENINGS_TRIED = 10
HOPELESS_AFTER = 10_000
"""The playouts that the best move must have had before its value is a reason to resign."""


def _value(candidate: Candidate) -> float:
    return {WON: 1.0, LOST: 0.0, OPEN: candidate.value}[candidate.proof]


class Player:
    def __init__(self, rng: Random, clock: Callable[[], float]) -> None:
        self._rng, self._clock = rng, clock
        self._weights = load_weights()

    def prepare(self, position: TurnPosition) -> None:
        """Compile this game's code, or load it, so that no move has to wait for that."""
        self.search(position).simulate(1)

    def choose(self, position: TurnPosition, terms: Terms) -> str:
        """A legal move in a game that is still on, or `resign`."""
        deadline = self._clock() + TIME_USED * terms.seconds
        strength = STRENGTHS[terms.level]
        if should_pass(position):
            return PASS
        if isinstance(position, StonesPosition) and "freestyle" in position.flags:
            return self._rng.choice([move for move in position.legal_moves() if move != SWAP])
        if terms.long_moves and (long_move := winning_long_move(position)):
            peg = position.play(long_move).last_move.split("-")[0].split("+")[0]
            return peg if wins(position, peg) else long_move
        if terms.swap and position.swap_ahead:
            judging = max(strength, SWAP_JUDGE, key=lambda each: each.playouts)
            if not position.can_swap:
                return self._even_opening(position, judging, deadline)
            if self._wants_to_swap(position, judging, deadline):
                return SWAP
        search = self._think(position, strength, deadline)
        best, *others = search.candidates()
        if _is_plainly_lost(position, search, best, forced=not others):
            return RESIGN
        if others and best.proof == OPEN and self._rng.random() < strength.slips:
            return self._rng.choice(others).move
        return best.move

    def analyse(self, position: TurnPosition, seconds: float) -> list[tuple[str, float]]:
        """The moves that it tried, best first, each with its chance of winning. It never swaps."""
        if not set(position.legal_moves()) - {PASS}:
            return [(PASS, float(wins(position, PASS)))]
        search = self._think(position, STRENGTHS[5], self._clock() + seconds, to_the_end=True)
        best, *others = search.candidates()
        tried = [best, *(each for each in others if each.visits >= best.visits / 50 > 0)]
        return [(each.move, search.chance(each)) for each in tried]

    def solver(self, position: TurnPosition) -> Solver:
        return Solver(position, self._clock)

    def search(self, position: Position) -> Search:
        if isinstance(position, TwixtPosition):
            return TwixtSearch(compiled_board(position), position.side, self._weights)
        if isinstance(position, StonesPosition) and position.game.name in STYLES:
            return CellSearch(position, self._rng)
        return PlainSearch(position, self._rng)

    def _think(
        self, position: TurnPosition, strength: Strength, deadline: float, to_the_end: bool = False
    ) -> Search:
        """Search until the time or the playouts run out, or the choice is settled."""
        search = self.search(position)
        started, done = self._clock(), 0
        batch = 2 if search.effort > 1 else 32
        while batch > 0:
            search.simulate(batch)
            done += batch
            now = self._clock()
            in_time = done * (deadline - now) / max(now - started, 1e-6)
            left = min(strength.playouts / search.effort - done, in_time)
            if search.is_settled and (not to_the_end or search.candidates()[0].proof):
                break
            batch = int(min(done, math.ceil(left / 8)))
        return search

    def _best(
        self, position: TurnPosition, strength: Strength, deadline: float, parts: int
    ) -> Candidate:
        """The best move after one of so many equal parts of the time that is left."""
        now = self._clock()
        return self._think(position, strength, now + (deadline - now) / parts).candidates()[0]

    def _wants_to_swap(self, position: TurnPosition, strength: Strength, deadline: float) -> bool:
        """It leaves a third of the time for finding another move."""
        if isinstance(position, TwixtPosition):
            return is_worth_swapping(position)
        answer = self._best(position, strength, deadline, parts=3)
        rivals_answer = self._best(position.play(SWAP), strength, deadline, parts=2)
        return _value(answer) + _value(rivals_answer) < 1 + 2 * OPTIMISM

    def _even_opening(self, position: TurnPosition, strength: Strength, deadline: float) -> str:
        """Of a few first moves, the one that leaves least to gain by swapping or by not."""
        if isinstance(position, TwixtPosition):
            return self._rng.choice(even_openings(position))
        moves = [move for move in position.legal_moves() if move != PASS]
        moves = self._rng.sample(moves, min(OPENINGS_TRIED, len(moves)))
        imbalance = {}
        for tried, move in enumerate(moves):
            answer = self._best(position.play(move), strength, deadline, len(moves) - tried)
            imbalance[move] = abs(_value(answer) - OPTIMISM - 0.5)
        return min(moves, key=imbalance.__getitem__)


def _is_plainly_lost(position: TurnPosition, search: Search, best: Candidate, forced: bool) -> bool:
    if forced:
        return best.loses_at_once
    # What the search sees at the start of a game on a small board is not plain to a person.
    if not isinstance(position, StonesPosition | TwixtPosition):
        return False
    grid = position.board.grid
    if position.placed < grid.columns + grid.rows:
        return False
    well_tried = best.visits * search.effort >= HOPELESS_AFTER
    return best.proof == LOST or (well_tried and _value(best) < search.hopeless)
