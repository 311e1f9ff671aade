"""Changes a network's weights to fit samples."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pbem.engine.compiled import Floats
from pbem.engine.network import BIAS, GATES, MEAN, NEAR, SCALE, Weights, aligned
from pbem.engine.rows import CHANNELS
from training.gradients import Sample, add_gradients, begin_batch, new_learner

MOMENTUM = 0.9
MATRIX_RATE = 2.0
"""An orthogonal step has smaller entries than one of Adam."""
DECAY = 0.04
AVERAGING = 0.02


def untrained(layers: int, features: int, tags: int, kinds: int) -> Weights:
    normal = np.random.default_rng(0).normal
    inputs = normal(0, 0.03, (tags, CHANNELS))
    inputs[:features] = normal(0, features**-0.5, (features, CHANNELS))
    blocks = normal(0, 0.1, (layers + 1, GATES + kinds, CHANNELS))
    blocks[:, MEAN:BIAS] *= 0.3
    blocks[:, NEAR:MEAN] *= 1.5
    blocks[:, SCALE] = np.resize([0.4, -0.4], CHANNELS)
    blocks[-1, SCALE:] *= 0.2
    return aligned(Weights(inputs.astype(np.float32), blocks.astype(np.float32)))


def _orthogonal(matrices: Floats) -> Floats:
    """Much the same directions, all of about length 1: Newton and Schulz's steps, as in Muon."""
    matrices = matrices / (np.linalg.norm(matrices, axis=(1, 2), keepdims=True) + 1e-9)
    for _ in range(5):
        square = matrices.transpose(0, 2, 1) @ matrices
        matrices = 3.4445 * matrices + matrices @ (2.0315 * square @ square - 4.775 * square)
    return np.asarray(matrices)


class Learner:
    """Muon for the layers' matrices and Adam for the rest. `average` is the one to play with."""

    def __init__(self, start: Weights) -> None:
        self.average = aligned(start)
        self._network, self._gradients = new_learner(aligned(start))
        self._means, self._squares = ([np.zeros_like(each) for each in start] for _ in range(2))
        self._steps = 0

    def learn(self, batch: Sequence[Sample], rate: float) -> Floats:
        """Take one step, and return the mean losses of the moves and of the value before it."""
        begin_batch(self._network, self._gradients)
        for sample in batch:
            add_gradients(self._network, self._gradients, sample)
        self._steps += 1
        rate *= min(self._steps / 40, 1)
        for weights, average, gradient, mean, square in zip(
            self._network.weights,
            self.average,
            self._gradients.weights,
            self._means,
            self._squares,
            strict=True,
        ):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += max(1 / self._steps, 0.005) * (gradient * gradient + 1e-4 - square)
            step = mean / np.sqrt(square)
            if weights.ndim == 3:
                ahead = MOMENTUM * mean[:, :BIAS] + (1 - MOMENTUM) * gradient[:, :BIAS]
                halves = _orthogonal(ahead.reshape(-1, MEAN, CHANNELS))
                step[:, :BIAS] = MATRIX_RATE * halves.reshape(ahead.shape)
            weights -= np.float32(rate) * (step + np.float32(DECAY) * weights)
            average += np.float32(max(1 / self._steps, AVERAGING)) * (weights - average)
        return self._gradients.losses / np.float32(len(batch))

    def save(self, path: Path) -> None:
        arrays = {name: each.astype(np.float16) for name, each in self.average._asdict().items()}
        np.savez_compressed(path, **arrays)
