"""A small graph network that rates a position and its moves. It knows no board.

A game describes the position as nodes with features, and says which are neighbours. Each layer
shows a node the sum of its neighbours, and the mean and the peak over the whole board.
benchmarks/train_network.py trains the weights, and has the same network written for PyTorch.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Floats, Ints, at, compiled, inner

CHANNELS = 32
FEATURES = 2 * CHANNELS
"""The most that a node may have."""
PRIOR, OFFERED = 0, 1
"""The first two: a guess at the appeal of the node's move, and whether it is a move to rate."""
NEIGHBOUR_SHARE = 0.25
EMBEDDING, VALUE, HEADS, FIRST_LAYER = range(4)
"""The matrices. HEADS has a row for the moves and one for the value. Each layer has two."""


class Network(NamedTuple):
    weights: Floats
    """Matrices of CHANNELS rows and FEATURES columns."""
    size: Ints
    """One number: the nodes of the position."""
    features: Floats
    first_neighbour: Ints
    """By node. Its neighbours end where the next node's start."""
    neighbours: Ints
    state: Floats
    """By node: its channels, then the sum of its neighbours'. The last row is the whole board's."""
    outputs: Floats
    appeal: Floats
    """By node: the logarithm of its move's likelihood, but for a constant."""


@cache
def load_network(path: Path) -> Floats:
    return np.asarray(np.load(path), np.float32)


def new_network(weights: Floats, nodes: int, neighbours: int) -> Network:
    features, state = np.zeros((2, nodes + 1, FEATURES), np.float32)
    return Network(
        weights,
        size=np.zeros(1, np.int32),
        features=features,
        first_neighbour=np.zeros(nodes + 1, np.int32),
        neighbours=np.zeros(neighbours, np.int32),
        state=state,
        outputs=np.zeros((nodes + 1, CHANNELS), np.float32),
        appeal=np.zeros(nodes, np.float32),
    )


@inner
def _multiply(matrix: Floats, inputs: Floats, outputs: Floats, start: int, stop: int) -> None:
    """Four rows of the matrix at a time keep the processor's vector units busy."""
    for node in range(start, stop):
        for row in range(0, CHANNELS, 4):
            first = second = third = fourth = np.float32(0)
            for column in range(FEATURES):
                number = inputs[at(node), column]
                first += number * matrix[row, column]
                second += number * matrix[row + 1, column]
                third += number * matrix[row + 2, column]
                fourth += number * matrix[row + 3, column]
            outputs[at(node), row], outputs[at(node), row + 1] = first, second
            outputs[at(node), row + 2], outputs[at(node), row + 3] = third, fourth


@inner
def _pool(state: Floats, size: int) -> None:
    mean, peak = state[-1, :CHANNELS], state[-1, CHANNELS:]
    for channel in range(len(mean)):
        mean[channel] = peak[channel] = 0
    for node in range(size):
        for channel in range(len(mean)):
            mean[channel] += state[at(node), channel] / np.float32(size)
            peak[channel] = max(peak[channel], state[at(node), channel])


@compiled
def rate(network: Network) -> float:
    """The chance that the side to move wins. It also fills `appeal`."""
    weights, state, outputs, size = network.weights, network.state, network.outputs, network.size[0]
    whole, channels, zero = len(state) - 1, outputs.shape[1], np.float32(0)
    _multiply(weights[EMBEDDING], network.features, outputs, 0, size)
    for node in range(size):
        for channel in range(channels):
            state[node, channel] = max(outputs[node, channel], zero)
    for layer in range(FIRST_LAYER, len(weights), 2):
        _pool(state, size)
        for node in range(size):
            total = state[node, CHANNELS:]
            for channel in range(channels):
                total[channel] = 0
            for index in range(network.first_neighbour[node], network.first_neighbour[node + 1]):
                other = state[at(network.neighbours[at(index)])]
                for channel in range(channels):
                    total[channel] += np.float32(NEIGHBOUR_SHARE) * other[channel]
        _multiply(weights[layer], state, outputs, 0, size)
        _multiply(weights[layer + 1], state, outputs, whole, whole + 1)
        for node in range(size):
            for channel in range(channels):
                state[node, channel] += max(outputs[node, channel] + outputs[whole, channel], zero)
    for node in range(size):
        appeal = network.features[node, PRIOR]
        for channel in range(channels):
            appeal += weights[HEADS, 0, channel] * state[node, channel]
        network.appeal[node] = appeal
    _pool(state, size)
    _multiply(weights[VALUE], state, outputs, whole, whole + 1)
    lead = zero
    for channel in range(channels):
        lead += weights[HEADS, 1, channel] * max(outputs[whole, channel], zero)
    return float(0.5 + 0.5 * np.tanh(lead / 2))
