"""Where the line of a player's ratings lies in its picture."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

MOST_POINTS = 300
_LEFT, _WIDTH, _TOP, _HEIGHT = 42, 290, 10, 110
"""The plot within the picture of pages/rating_graph.html."""


class RatingGraph(NamedTuple):
    points: list[tuple[float, float]]
    levels: list[tuple[int, float]]
    """Round ratings, each with the height of its grid line."""
    since: float
    until: float


def rating_graph(history: Sequence[tuple[float, float]]) -> RatingGraph | None:
    """Games are spaced evenly, as they end in bursts. One game makes no line."""
    if len(history) < 2:
        return None
    ratings = [rating for _, rating in history]
    step = 50 * ceil((max(ratings) - min(ratings) + 1) / 200)
    low, high = step * floor(min(ratings) / step), step * (floor(max(ratings) / step) + 1)

    def y(rating: float) -> float:
        return round(_TOP + _HEIGHT * (high - rating) / (high - low), 1)

    gap = _WIDTH / (len(ratings) - 1)
    points = [(round(_LEFT + gap * index, 1), y(rating)) for index, rating in enumerate(ratings)]
    levels = [(level, y(level)) for level in range(low, high + 1, step)]
    return RatingGraph(points, levels, history[0][0], history[-1][0])
