"""What the programs that fit the engine's weights have in common."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from pbem.engine.compiled import Floats


def descend(
    parameters: Sequence[Floats], gradients: Callable[[], Sequence[Floats]], steps: int, rate: float
) -> None:
    """Improve the parameters in place by Adam, at a rate that rises quickly and falls to 0."""
    means = [np.zeros_like(each) for each in parameters]
    squares = [np.ones_like(each) for each in parameters]
    for step in range(steps):
        pace = rate * min(30 * step / steps, 1 - step / steps)
        for parameter, mean, square, gradient in zip(
            parameters, means, squares, gradients(), strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= pace * mean / np.sqrt(square + 1e-8)


def save_weights(weights: Mapping[str, Floats], path: Path) -> None:
    lines = [
        f'"{name}": {json.dumps(array.astype(float).round(3).tolist())}'
        for name, array in weights.items()
    ]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
