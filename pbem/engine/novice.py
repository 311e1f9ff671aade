"""Level 1: it plays like a beginner, and needs no compiled code, so it answers at once.

It sees a win in one and the threat of one. Otherwise it builds along its shortest route, near the
last piece, and likes a place that is on the opponent's route too. It does not read ahead or swap.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from pbem.engine.prospects import wins
from pbem.engine.routes import route_lengths
from pbem.engine.terms import RESIGN
from pbem.rules.notation import PASS, cell_named
from pbem.rules.stones import StonesPosition
from pbem.rules.turns import TurnPosition
from pbem.rules.twixt.position import TwixtPosition

ATTENTION = {"twixt": 0.9, "randomlinks": 2, "hex": 0.85, "y": 2.5, "havannah": 0.6, "star": 2.2}
"""What a move loses in appeal for each piece by which the route through it is too long.

It is set so that benchmarks/beginner.py wins about half of its games.
"""
RIVAL_SHARE = 0.25
"""The opponent's route counts so much less."""
DISTANCE = 0.4
"""A move loses this for each line from the last piece, and half as much from the middle."""


def choose(position: TurnPosition, rng: Random) -> str:
    moves = [move for move in position.legal_moves() if move != PASS]
    if win := next(winning_moves(position, moves), None):
        return win
    appeal = _appeal(position, moves)
    moves.sort(key=lambda move: math.log(rng.expovariate(1)) - appeal[move])
    return next(safe_moves(position, moves), RESIGN) if moves else PASS


def winning_moves(position: TurnPosition, moves: Iterable[str]) -> Iterator[str]:
    return filter(lambda move: wins(position, move), moves)


def safe_moves(position: TurnPosition, moves: Iterable[str]) -> Iterator[str]:
    """Those that leave the opponent no win in one."""
    passed = replace(position, side=1 - position.side)
    threats = set(winning_moves(passed, passed.legal_moves())) - {PASS}

    def is_safe(move: str) -> bool:
        after = position.play(move)
        return bool(after.outcome) or not any(winning_moves(after, threats - {move}))

    return filter(is_safe, moves)


def _appeal(position: TurnPosition, moves: list[str]) -> dict[str, float]:
    if not isinstance(position, StonesPosition | TwixtPosition):
        return dict.fromkeys(moves, 0.0)
    own, rival = (route_lengths(position, side) for side in (position.side, 1 - position.side))
    shortest, middle = min(rival.values(), default=0), position.board.grid.middle
    last = position.last_move.partition("-")[0].partition("+")[0]
    near = cell_named(last) if last[-1:].isdigit() else middle
    attention = ATTENTION.get(position.game.name, 1.0)
    return {
        move: -attention * (own[move] + RIVAL_SHARE * min(rival.get(move, math.inf), shortest + 2))
        - DISTANCE * (math.dist(cell_named(move), near) + math.dist(cell_named(move), middle) / 2)
        for move in moves
    }
