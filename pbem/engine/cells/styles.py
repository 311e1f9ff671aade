"""How each game is searched by playouts. The numbers were chosen by matches in self-play."""

from typing import NamedTuple

from pbem.engine.cells.tree import Tuning


class Style(NamedTuple):
    tuning: Tuning
    pattern_power: float
    """How far playouts trust patterns away from the last move, from 0 to 1."""
    locality: float
    """A factor for the likelihood that a playout answers beside the last move."""
    recall: float
    """How often a playout repeats the reply that won the last time."""


STYLES = {
    "y": Style(Tuning(0.4, 300.0, 12.0, 0.03, 80.0), pattern_power=0.15, locality=3, recall=0.85),
    "havannah": Style(
        Tuning(0.7, 1000.0, 20.0, 0.08, 9.0, 50.0),
        pattern_power=0.5,
        locality=0.5,
        recall=0,
    ),
    "star": Style(Tuning(0.4, 400.0, 15.0, 0.05), pattern_power=0.25, locality=2, recall=0.8),
}
