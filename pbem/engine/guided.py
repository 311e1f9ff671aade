"""A search that a network guides, as Python sees it."""

import math
from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbem.engine.compiled import Ints, Records
from pbem.engine.network import Encoding, Network
from pbem.engine.puct import Table
from pbem.engine.search import OPEN, Candidate, Search

EFFORT = 20
MOST_POSITIONS = 200_000
"""In one search: 66 MB."""
CAUTION = 0.2
"""The best move has the highest value, less this much over the square root of its visits."""
FAIR_TRIAL = 0.2
"""It must also have had this share of the most visits."""


def capacity_for(playouts: float) -> int:
    return int(min(MOST_POSITIONS, 50 + 2 * playouts / EFFORT))


class GuidedSearch(Search):
    effort = EFFORT
    hopeless = 0.03
    optimism = 0.0
    sharpness = 1.0

    table: Table
    network: Network
    encoding: Encoding
    """Of the position that the network saw last."""
    node_of: Ints
    """By move: its node in that encoding, or -1."""

    @abstractmethod
    def name(self, move: int) -> str:
        """A move of the search, as a person would write it."""

    @abstractmethod
    def advance(self, move: int) -> None:
        """Play a move and open the new root. What is known of the lines after it is kept."""

    @abstractmethod
    def playable(self) -> NDArray[np.bool_]:
        """By node of the encoding: whether it stands for a move."""

    @property
    def root(self) -> Any:
        return self.table.nodes[self.table.path[0, 0]]

    @property
    def moves(self) -> Records:
        """The root's edges."""
        root = self.root
        return self.table.edges[root["first"] : root["first"] + root["count"]]

    @property
    def is_settled(self) -> bool:
        table = self.table
        full = table.used[0] + 1 >= len(table.nodes)
        full |= table.used[1] + len(table.offered) > len(table.edges)
        return bool(self.root["proof"] or self.root["count"] < 2 or full)

    def candidates(self) -> list[Candidate]:
        moves = self.moves
        children = self.table.nodes[moves["child"]]
        most = moves["visits"][children["proof"] == OPEN].max(initial=0)
        ranked = []
        for (move, _, prior, visits, value), (proof, length) in zip(
            moves.tolist(), children[["proof", "length"]].tolist(), strict=True
        ):
            value = value if visits else float(self.root["value"])
            merit = proof * length
            if proof == OPEN and visits > FAIR_TRIAL * most:
                merit = 1 + value - CAUTION / math.sqrt(visits)
            candidate = Candidate(self.name(move), prior, visits, value, -proof)
            ranked.append(((-proof, merit, visits, prior), candidate))
        return [each for _, each in sorted(ranked, key=lambda pair: pair[0], reverse=True)]
