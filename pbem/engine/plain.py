"""The search of a game that the engine has no compiled rules for: plain playouts by the referee."""

from collections import Counter
from random import Random

from pbem.engine.search import OPEN, WON, Candidate, Search
from pbem.rules.game import Position
from pbem.rules.notation import PASS, SWAP


def _placements(position: Position) -> list[str]:
    return [move for move in position.legal_moves() if move not in (PASS, SWAP)] or [PASS]


def _winning_move(position: Position) -> str | None:
    for move in _placements(position) if position.outcome is None else ():
        outcome = position.play(move).outcome
        if outcome and outcome.winner == position.to_move:
            return move
    return None


class PlainSearch(Search):
    """Each playout counts for every move that the mover made in it."""

    effort = 2

    def __init__(self, position: Position, rng: Random) -> None:
        self._position, self._rng = position, rng
        self._win = _winning_move(position)
        self._moves = [self._win] if self._win else _placements(position)
        threat = _winning_move(position.play(self._moves[0]))
        threat = threat or _winning_move(position.play(self._moves[-1]))
        if threat in self._moves:
            self._moves = [threat]
        self._played, self._won = Counter[str](), dict.fromkeys(self._moves, 0.0)

    def simulate(self, count: int) -> None:
        mover = self._position.to_move
        for _ in range(count):
            position, own = self._position, set()
            while position.outcome is None:
                move = self._rng.choice(_placements(position))
                if position.to_move == mover and move in self._won:
                    own.add(move)
                position = position.play(move)
            self._played.update(own)
            for move in own:
                self._won[move] += {mover: 1, None: 0.5}.get(position.outcome.winner, 0)

    def candidates(self) -> list[Candidate]:
        values = {move: (self._won[move] + 1) / (self._played[move] + 2) for move in self._moves}
        ranked = sorted(self._moves, key=values.__getitem__, reverse=True)
        proof = WON if self._win else OPEN
        return [
            Candidate(move, 0.5**rank, 0, values[move], proof) for rank, move in enumerate(ranked)
        ]

    @property
    def is_settled(self) -> bool:
        return len(self._moves) == 1
