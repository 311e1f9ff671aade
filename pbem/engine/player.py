"""Choosing a move: levels, time, the swap and resigning."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from pbem.engine import novice
from pbem.engine.parts import can_solve, new_search
from pbem.engine.prospects import should_pass, winning_long_move, wins
from pbem.engine.search import LOST, OPEN, Candidate, Search
from pbem.engine.solver import Solver
from pbem.engine.terms import RESIGN, Terms
from pbem.engine.twixt.opening import on_small_board
from pbem.rules.game import Position
from pbem.rules.notation import PASS, SWAP
from pbem.rules.stones import StonesPosition
from pbem.rules.turns import TurnPosition
from pbem.rules.twixt.position import TwixtPosition


@dataclass(frozen=True)
class Strength:
    playouts: float
    temperature: float = 0
    """At 0 it plays its best move. At 1 it picks each as often as the search looked at it."""
    solves: bool = False


NOVICE = 1
"""The level that does not search."""
STRENGTHS = {
    2: Strength(playouts=80, temperature=1.1),
    3: Strength(playouts=800, temperature=0.4),
    4: Strength(playouts=6_000),
    5: Strength(playouts=math.inf, solves=True),
}
FIRST_GLANCE = 4
"""The visits that the priors are worth, when a low level picks a move."""
SWAP_JUDGE = Strength(playouts=15_000)
"""With fewer playouts than it has, one first move looks like another."""
OPENINGS_TRIED = (60, 12, 4)
"""In each round of the search for an even first move."""
TIME_USED = 0.98
LEAST_BATCH = 24
"""The playouts between two looks at the clock."""
SOLVER_SHARE = 0.3
"""Of the time for a move, in a position that might be solved."""
FEW_MOVES = 60
CLEAR_LEAD = 0.3
"""A position might be solved if it has few moves, or its chance is this far from even."""
HOPELESS_AFTER = 5_000
"""The playouts that a search must have had before its value is a reason to resign."""


class Player:
    def __init__(self, rng: Random, clock: Callable[[], float]) -> None:
        self._rng, self._clock = rng, clock

    def prepare(self, position: TurnPosition, level: int) -> None:
        """Compile the code that this level needs, or load it, so that no move waits for that."""
        if level != NOVICE:
            self.search(position, 1)
            if STRENGTHS[level].solves:
                self.solver(position)

    def choose(self, position: TurnPosition, terms: Terms) -> str:
        """A legal move in a game that is still on, or `resign`."""
        deadline = self._clock() + TIME_USED * terms.seconds
        if should_pass(position):
            return PASS
        if isinstance(position, StonesPosition) and "freestyle" in position.flags:
            return self._rng.choice([move for move in position.legal_moves() if move != SWAP])
        if terms.long_moves and (long_move := winning_long_move(position)):
            peg = position.play(long_move).last_move.split("-")[0].split("+")[0]
            return peg if wins(position, peg) else long_move
        if terms.level == NOVICE:
            return novice.choose(replace(position, swap_ahead=False), self._rng)
        strength = STRENGTHS[terms.level]
        if terms.swap and position.swap_ahead:
            judging = max(strength, SWAP_JUDGE, key=lambda each: each.playouts)
            if not position.can_swap:
                return self._even_opening(position, judging, deadline)
            if self._chance(position, judging, self._part(deadline, 0.5)) < 0.5:
                return SWAP
        return self._place(replace(position, swap_ahead=False), strength, deadline, terms)

    def analyse(self, position: TurnPosition, seconds: float) -> list[tuple[str, float]]:
        """The moves that it tried, best first, each with its chance of winning. It never swaps."""
        if position.legal_moves() == [PASS]:
            return [(PASS, float(wins(position, PASS)))]
        search = self.search(position)
        self._think(search, math.inf, self._clock() + seconds, even_if_forced=True)
        best, *others = search.candidates()
        tried = [best, *(each for each in others if each.visits >= best.visits / 50 > 0)]
        return [(each.move, search.chance(each)) for each in tried]

    def solver(self, position: TurnPosition) -> Solver:
        return Solver(position, self._clock)

    def search(self, position: Position, playouts: float = math.inf) -> Search:
        return new_search(position, playouts, self._rng)

    def _place(
        self, position: TurnPosition, strength: Strength, deadline: float, terms: Terms
    ) -> str:
        search = self.search(position, strength.playouts)
        solves = strength.solves and can_solve(position)
        self._think(search, strength.playouts, self._part(deadline, 1 - solves * SOLVER_SHARE))
        if solves and not search.is_settled:
            if not _might_be_solved(position, search):
                self._think(search, strength.playouts, deadline)
            elif move := self._solver_choice(position, search, deadline, terms.long_moves):
                return move
        best, *others = search.candidates()
        if best.proof == LOST and not any(novice.safe_moves(position, position.legal_moves())):
            return RESIGN
        if not strength.temperature and _is_plainly_lost(position, search, best):
            return RESIGN
        if not strength.temperature or best.proof != OPEN:
            return best.move
        sound = [best, *(each for each in others if each.proof == OPEN)]
        weights = [
            (each.visits + FIRST_GLANCE * each.prior) ** (1 / strength.temperature)
            for each in sound
        ]
        return self._rng.choices(sound, weights)[0].move

    def _solver_choice(
        self, position: TurnPosition, search: Search, deadline: float, long_moves: bool
    ) -> str | None:
        """A proven win, or another good move if the search's best is proven to lose."""
        solver, (best, *others) = self.solver(position), search.candidates()
        share = 0.9 if search.chance(best) > 0.5 + CLEAR_LEAD else 0.5
        win = solver.prove_win(position, share * (deadline - self._clock()))
        if win and win.move and (long_moves or win.move.isalnum()):
            return win.move
        if not solver.prove_win(position.play(best.move), (deadline - self._clock()) / 2):
            return None
        for other in others:
            seconds = (deadline - self._clock()) / 2
            if other.proof == LOST or other.visits < best.visits / 30 or seconds <= 0:
                break
            if not solver.prove_win(position.play(other.move), seconds):
                return other.move
        return None

    def _part(self, deadline: float, share: float) -> float:
        """The end of this share of the time that is left."""
        now = self._clock()
        return now + share * (deadline - now)

    def _think(
        self, search: Search, playouts: float, deadline: float, even_if_forced: bool = False
    ) -> None:
        """Search until the time or the playouts run out, or the choice is settled."""
        started, done, batch = self._clock(), 0, 2
        while batch > 0:
            search.simulate(batch)
            done += batch
            if search.is_settled and (not even_if_forced or search.candidates()[0].proof):
                return
            now = self._clock()
            in_time = done * (deadline - now) / max(now - started, 1e-6)
            step = max(min(done, in_time / 8), LEAST_BATCH / search.effort) if in_time > 0 else 0
            batch = int(min(step, playouts / search.effort - done))

    def _chance(self, position: TurnPosition, strength: Strength, deadline: float) -> float:
        """Of the player to move, if nobody swaps."""
        if isinstance(position, TwixtPosition):
            position = on_small_board(position)
        search = self.search(position, strength.playouts)
        self._think(search, strength.playouts, deadline)
        return search.chance(search.candidates()[0]) - search.optimism

    def _even_opening(self, position: TurnPosition, strength: Strength, deadline: float) -> str:
        """The first move that leaves least to gain by swapping or by not.

        Most are plainly good or bad, so each round looks longer at the more even ones.
        """
        moves = [move for move in position.legal_moves() if move != PASS]
        self._rng.shuffle(moves)
        for done, most in enumerate(OPENINGS_TRIED):
            moves, end = moves[:most], self._part(deadline, 1 / (len(OPENINGS_TRIED) - done))
            glance = Strength(strength.playouts * OPENINGS_TRIED[-1] / most)
            imbalance: dict[str, float] = {}
            for tried, move in enumerate(moves):
                if tried and self._clock() > end:
                    break
                until = self._part(end, 1 / (len(moves) - tried))
                imbalance[move] = abs(self._chance(position.play(move), glance, until) - 0.5)
            moves = sorted(imbalance, key=imbalance.__getitem__)
        return moves[0]


def _might_be_solved(position: TurnPosition, search: Search) -> bool:
    lead = abs(search.chance(search.candidates()[0]) - 0.5)
    return lead > CLEAR_LEAD or len(position.legal_moves()) <= FEW_MOVES


def _is_plainly_lost(position: TurnPosition, search: Search, best: Candidate) -> bool:
    if not isinstance(position, StonesPosition | TwixtPosition):
        return False
    # What the search sees at the start of a game on a small board is not plain to a person.
    grid = position.board.grid
    if position.placed < grid.columns + grid.rows:
        return False
    well_tried = sum(each.visits for each in search.candidates()) * search.effort >= HOPELESS_AFTER
    return best.proof == LOST or (well_tried and best.value < search.hopeless)
