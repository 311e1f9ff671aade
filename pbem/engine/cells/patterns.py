"""What surrounds a hexagon, as one number that is kept up to date as stones are played.

This code has a base-4 digit for each neighbour in turn. Codes that mean the same to the side to
move are one *pattern*.
"""

from functools import cache

import numpy as np

from pbem.engine.compiled import Ints

CODES = 4096
EMPTY, OUTSIDE = 0, 3
"""The digits, besides 1 + the side."""


def _keys(side: int) -> Ints:
    digits = np.arange(CODES)[:, None] >> 2 * np.arange(6) & 3
    digits = np.array([EMPTY, 1 + side, 2 - side, OUTSIDE])[digits]
    turns = [np.roll(each, turn, axis=1) for each in (digits, digits[:, ::-1]) for turn in range(6)]
    return np.asarray((np.array(turns) @ 4 ** np.arange(6)).min(axis=0))


@cache
def pattern_numbers() -> Ints:
    """By side to move and code: the pattern, counted from 0."""
    keys = np.array([_keys(side) for side in range(2)])
    return np.searchsorted(np.unique(keys), keys).astype(np.int32)
