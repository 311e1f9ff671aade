"""`pbem.engine.network.rate` backwards: how each weight should change for one position.

For a network this small it is several times as fast as PyTorch, and training is short of CPU.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Floats, at, compiled, inlined, inner
from pbem.engine.network import (
    BIAS,
    GATES,
    MEAN,
    MOVE_HEAD,
    NEAR,
    OWN,
    PEAK,
    SCALE,
    VALUE_HEAD,
    Encoding,
    Network,
    Weights,
    aligned,
    multiply,
    new_network,
    rate,
)
from pbem.engine.references import by_reference
from pbem.engine.rows import CHANNELS, filled, if_positive, larger, load, new_rows, store, total

MOST_NODES = 700
VALUE_WEIGHT = 2.0
NO_MOVE = -1


class Sample(NamedTuple):
    encoding: Encoding
    shares: Floats
    """By node: how likely its move should be, or NO_MOVE."""
    chance: float


@by_reference
class Gradients(NamedTuple):
    """Of the loss."""

    weights: Weights
    """Summed over the samples."""
    states: Floats
    sums: Floats
    messages: Floats
    transposed: Floats
    """By layer: the network's matrices OWN and NEAR."""
    losses: Floats
    """Of the moves and of the value, summed over the samples."""


def new_learner(weights: Weights) -> tuple[Network, Gradients]:
    zeros = aligned(Weights(*map(np.zeros_like, weights)))
    transposed = new_rows((len(weights.layers), MEAN))
    gradients = Gradients(zeros, *new_rows((3, MOST_NODES)), transposed, np.zeros(2, np.float32))  # type: ignore[call-arg]
    return new_network(weights, MOST_NODES, len(weights.layers)), gradients


def begin_batch(network: Network, gradients: Gradients) -> None:
    for each in (*gradients.weights, gradients.losses):
        each.fill(0)
    for first in (OWN, NEAR):
        matrices = network.weights.layers[:, first : first + CHANNELS]
        gradients.transposed[:, first : first + CHANNELS] = matrices.transpose(0, 2, 1)


@inlined
def _add(rows: Floats, index: int, row: Floats) -> None:
    store(rows, index, load(rows, index) + row)


@inner
def _through_survey(
    network: Network, gradients: Gradients, depth: int, size: int, whole: Floats
) -> None:
    layer, change = network.weights.layers[depth], gradients.weights.layers[depth]
    pooled, state, spare = network.pooled[depth], network.states[depth], gradients.messages
    _add(change, BIAS, whole)
    for channel in range(CHANNELS):
        _add(change, MEAN + channel, whole * pooled[0, channel])
        _add(change, PEAK + channel, whole * pooled[1, channel])
        spare[0, channel] = total(whole * load(layer, MEAN + channel)) / size
        spare[1, channel] = total(whole * load(layer, PEAK + channel))
    for node in range(size):
        not_at_peak = if_positive(load(pooled, 1) - load(state, node), load(spare, 1))
        _add(gradients.states, node, load(spare, 0) + load(spare, 1) - not_at_peak)


@inner
def _through_layer(network: Network, gradients: Gradients, encoding: Encoding, depth: int) -> None:
    layer, change, size = (
        network.weights.layers[depth],
        gradients.weights.layers[depth],
        encoding.size[0],
    )
    state, sums, whole = network.states[depth], network.sums[depth], filled(0)
    for node in range(size):
        gradient = load(gradients.states, node)
        _add(change, SCALE, gradient * larger(load(sums, node), filled(0)))
        gradient = if_positive(load(sums, node), gradient * load(layer, SCALE))
        store(gradients.sums, node, gradient)
        store(gradients.messages, node, filled(0))
        whole = whole + gradient
    multiply(state[:size].T, gradients.sums, 0, change[OWN:], CHANNELS)
    multiply(network.messages[depth, :size].T, gradients.sums, 0, change[NEAR:], CHANNELS)
    multiply(gradients.sums, gradients.transposed[depth], OWN, gradients.states, size)
    multiply(gradients.sums, gradients.transposed[depth], NEAR, gradients.messages, size)
    for node in range(size):
        gradient = load(gradients.messages, node)
        for index in range(encoding.first_neighbour[node], encoding.first_neighbour[node + 1]):
            other, gate = (
                encoding.neighbours[at(index), 0],
                GATES + encoding.neighbours[at(index), 1],
            )
            _add(gradients.states, other, gradient * load(layer, gate))
            _add(change, gate, gradient * load(state, other))
    _through_survey(network, gradients, depth, size, whole)


@compiled
def add_gradients(network: Network, gradients: Gradients, sample: Sample) -> None:
    """The loss is the cross entropy of the moves, and of the chance times VALUE_WEIGHT."""
    encoding, shares, appeal = sample.encoding, sample.shares, network.appeal
    chance, size, last = rate(network, encoding), encoding.size[0], len(network.states) - 1
    head, change = network.weights.layers[last], gradients.weights.layers[last]
    gradients.losses[1] -= sample.chance * np.log(chance + 1e-7)
    gradients.losses[1] -= (1 - sample.chance) * np.log(1 - chance + 1e-7)
    best, odds = -1e9, 0.0
    for node in range(size):
        best = max(best, appeal[node] if shares[node] != NO_MOVE else best)
    for node in range(size):
        appeal[node] = np.exp(appeal[node] - best) if shares[node] != NO_MOVE else 0
        odds += appeal[node]
    for node in range(size):
        error = appeal[node] / odds - max(shares[node], 0)
        if shares[node] > 0:
            gradients.losses[0] -= shares[node] * np.log(appeal[node] / odds + 1e-9)
        store(gradients.states, node, load(head, MOVE_HEAD) * error)
        _add(change, MOVE_HEAD, load(network.states[last], node) * error)
    error, whole = VALUE_WEIGHT * (chance - sample.chance), load(network.sums[last], 0)
    _add(change, VALUE_HEAD, larger(whole, filled(0)) * np.float32(error))
    _through_survey(
        network, gradients, last, size, if_positive(whole, load(head, VALUE_HEAD) * error)
    )
    for depth in range(last - 1, -1, -1):
        _through_layer(network, gradients, encoding, depth)
    inputs = gradients.weights.inputs
    for node in range(size):
        gradient = if_positive(load(network.states[0], node), load(gradients.states, node))
        store(gradients.states, node, gradient)
        for index in range(encoding.first_tag[node], encoding.first_tag[node + 1]):
            _add(inputs, encoding.tags[index], gradient)
    multiply(encoding.features[:size].T, gradients.states, 0, inputs, encoding.features.shape[1])
