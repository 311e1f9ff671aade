"""A TwixT position as the network sees it: the likeliest holes, with the circuits' figures."""

from pathlib import Path

import numpy as np

from pbem.engine.compiled import Floats, Ints, inner
from pbem.engine.network import OFFERED, PRIOR, Network, rate
from pbem.engine.twixt.board import Board
from pbem.engine.twixt.judge import INPUTS, SUMMARY, Judge

NETWORK_FILE = Path(__file__).with_name("network.npy")
HOLES = 20

LEAD, VOLTAGES, CORNER, PARITY, FROM_LAST, HOLE = 2, 3, 5, 6, 8, 10
WHOLE = HOLE + INPUTS
"""HOLE begins the hole's planes, and WHOLE the summary of the board."""


@inner
def refine(
    network: Network,
    board: Board,
    side: int,
    judge: Judge,
    value: float,
    moves: Ints,
    weights: Floats,
) -> float:
    """After `list_likely`: a better value, and better weights, of the same sum, for these moves."""
    grid, count = board.grid, 0
    last = divmod(board.pegs[max(board.placed[0] - 1, 0)] - grid.start, grid.stride)
    for node in range(len(moves)):
        features, hole = network.features[node], moves[node]
        row, column = divmod(hole - grid.start, grid.stride)
        apart = abs(row - last[0]), abs(column - last[1])
        to_border = min(row, grid.rows - 1 - row), min(column, grid.columns - 1 - column)
        features[PRIOR], features[OFFERED] = np.log(weights[node] + 1e-4) + 2, 1
        features[LEAD] = np.log(value / (1 - value))
        features[CORNER] = np.tanh(np.log((to_border[side] + 0.5) / (to_border[1 - side] + 0.5)))
        for role in range(2):
            features[VOLTAGES + role] = abs(2 * judge.circuits[side ^ role].voltage[hole] - 1)
            features[PARITY + role] = to_border[side ^ role] & 1
            features[FROM_LAST + role] = 2 / (2 + apart[side ^ role])
        for plane in range(INPUTS):
            features[HOLE + plane] = 3 * judge.planes[plane, hole] - 1.5
        for index in range(SUMMARY):
            features[WHOLE + index] = judge.summary[index] - 1
        for other in range(len(moves)):
            y, x = divmod(moves[other] - grid.start, grid.stride)
            network.neighbours[count] = other
            count += 0 < (y - row) ** 2 + (x - column) ** 2 <= 5
        network.first_neighbour[node + 1] = count
    network.size[0] = len(moves)
    chance = rate(network)
    before = after = 0.0
    for node in range(len(moves)):
        before += weights[node]
        weights[node] = np.exp(min(network.appeal[node] - network.appeal[0], 30))
        after += weights[node]
    for node in range(len(moves)):
        weights[node] *= before / after
    # The circuits still tell a won game from one more won, so that the winner makes progress.
    return 0.85 * chance + 0.15 * value
