"""A small graph network that rates a position and its moves. It knows no board.

A game encodes the position as nodes, and says which are neighbours and of what kind. Each layer
shows a node its neighbours, weighted by kind, and the mean and the peak over the whole board.
training/gradients.py has the same steps backwards.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbem.engine.compiled import Floats, Ints, at, inner
from pbem.engine.references import by_reference
from pbem.engine.rows import CHANNELS, filled, larger, load, new_rows, store, total

WEIGHTS_FOLDER = Path(__file__).with_name("weights")
PRIOR = 0
"""The first feature: a guess at the appeal of the node's move, which the network corrects."""
OWN, NEAR, MEAN, PEAK = range(0, 4 * CHANNELS, CHANNELS)
"""Where a layer's four matrices begin: for the node, its neighbours, and the whole board."""
BIAS, SCALE, GATES = range(4 * CHANNELS, 4 * CHANNELS + 3)
"""Its other rows. GATES begins one for each kind of neighbour."""
VALUE_HEAD, MOVE_HEAD = SCALE, GATES
"""After the layers comes one more such block, which gives the results."""


@by_reference
class Encoding(NamedTuple):
    """A position as the network sees it."""

    size: Ints
    """One number: the nodes."""
    features: Floats
    first_tag: Ints
    """By node. Its tags end where the next node's start."""
    tags: NDArray[np.uint16]
    """Features that are either there or not, each as a row of `Weights.inputs`."""
    first_neighbour: Ints
    neighbours: NDArray[np.uint16]
    """Rows of a node and a kind."""


class Weights(NamedTuple):
    inputs: Floats
    """A row for each feature, and then for each tag."""
    layers: Floats


@by_reference
class Network(NamedTuple):
    """The arrays of steps have one for each layer in training, and else one for all."""

    weights: Weights
    states: Floats
    """By step and node."""
    messages: Floats
    """By step and node: the weighted sum of its neighbours' states."""
    sums: Floats
    """By step and node: what the layer makes of it all, before the negative part is dropped."""
    pooled: Floats
    """By step: the mean and the peak of the states."""
    appeal: Floats
    """By node: the logarithm of its move's likelihood, but for a constant."""


def aligned(weights: Weights) -> Weights:
    """A copy that is quick to read."""
    copies = Weights(*(new_rows(each.shape[:-1]) for each in weights))
    copies.inputs[:], copies.layers[:] = weights
    return copies


@cache
def load_weights(name: str) -> Weights:
    with np.load(WEIGHTS_FOLDER / f"{name}.npz") as stored:
        return aligned(Weights(**stored))


def new_encoding(nodes: int, features: int, tags: int, neighbours: int) -> Encoding:
    return Encoding(
        size=np.zeros(1, np.int32),
        features=np.zeros((nodes, features), np.float32),
        first_tag=np.zeros(nodes + 1, np.int32),
        tags=np.zeros(tags, np.uint16),
        first_neighbour=np.zeros(nodes + 1, np.int32),
        neighbours=np.zeros((neighbours, 2), np.uint16),
    )


def new_network(weights: Weights, nodes: int, steps: int = 1) -> Network:
    states, messages, sums = new_rows((3, steps, nodes))
    pooled, appeal = new_rows((steps, 2)), np.zeros(nodes, np.float32)
    return Network(weights, states, messages, sums, pooled, appeal)


@inner
def multiply(inputs: Floats, matrix: Floats, first_row: int, sums: Floats, count: int) -> None:
    """Add a product to `count` rows of `sums`. Two at a time keep the vector units busy."""
    for one in range(0, count, 2):
        other = one + (one + 1 < count)
        first, second = load(sums, one), load(sums, other)
        for column in range(inputs.shape[1]):
            row = load(matrix, first_row + column)
            first = first + row * inputs[at(one), at(column)]
            second = second + row * inputs[at(other), at(column)]
        store(sums, one, first)
        store(sums, other, second)


@inner
def _embed(encoding: Encoding, inputs: Floats, state: Floats) -> None:
    size, tags, first_tag = encoding.size[0], encoding.tags, encoding.first_tag
    for node in range(size):
        row = filled(0)
        for index in range(first_tag[node], first_tag[node + 1]):
            row = row + load(inputs, tags[at(index)])
        store(state, node, row)
    multiply(encoding.features, inputs, 0, state, size)
    for node in range(size):
        store(state, node, larger(load(state, node), filled(0)))


@inner
def _survey(state: Floats, size: int, layer: Floats, pooled: Floats, sums: Floats) -> None:
    """Put what a layer makes of the whole board in the first row of `sums`."""
    mean, peak = filled(0), load(state, 0)
    for node in range(size):
        mean, peak = mean + load(state, node), larger(peak, load(state, node))
    store(pooled, 0, mean * (1 / size))
    store(pooled, 1, peak)
    mean, peak = load(layer, BIAS), filled(0)
    for channel in range(pooled.shape[1]):
        mean = mean + load(layer, MEAN + channel) * pooled[0, channel]
        peak = peak + load(layer, PEAK + channel) * pooled[1, channel]
    store(sums, 0, mean + peak)


@inner
def rate(network: Network, encoding: Encoding) -> float:
    """The chance that the side to move wins. It also fills `appeal`."""
    layers, size, steps = network.weights.layers, encoding.size[0], len(network.states)
    starts, neighbours = encoding.first_neighbour, encoding.neighbours
    _embed(encoding, network.weights.inputs, network.states[0])
    for depth in range(len(layers)):
        layer, step = layers[depth], depth % steps
        state, messages, sums = network.states[step], network.messages[step], network.sums[step]
        _survey(state, size, layer, network.pooled[step], sums)
        whole = load(sums, 0)
        if depth == len(layers) - 1:
            break
        for node in range(size):
            row = filled(0)
            for index in range(starts[node], starts[node + 1]):
                gate = load(layer, GATES + neighbours[at(index), 1])
                row = row + gate * load(state, neighbours[at(index), 0])
            store(messages, node, row)
            store(sums, node, whole)
        multiply(state, layer, OWN, sums, size)
        multiply(messages, layer, NEAR, sums, size)
        following = network.states[(depth + 1) % steps]
        for node in range(size):
            change = load(layer, SCALE) * larger(load(sums, node), filled(0))
            store(following, node, load(state, node) + change)
    for node in range(size):
        appeal = total(load(state, node) * load(layer, MOVE_HEAD))
        network.appeal[node] = encoding.features[node, PRIOR] + appeal
    lead = total(larger(whole, filled(0)) * load(layer, VALUE_HEAD))
    return float(1 / (1 + np.exp(-lead)))
