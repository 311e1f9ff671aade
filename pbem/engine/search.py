"""A search of one position, as Python sees it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

OPEN, WON, LOST = 0, 1, -1
"""What is proven."""


@dataclass(frozen=True)
class Candidate:
    move: str
    prior: float
    """How likely the move looked before any search."""
    visits: float
    value: float
    """From 0 to 1, for the side that makes the move."""
    proof: int


class Search(ABC):
    effort: int = 1
    """How many playouts one simulation is worth, in cost and in insight."""
    hopeless: float = 0.004
    """A value that a game does not come back from."""
    optimism: float = 0.02
    """By this much it overrates the chance of the second move, for being the best of many."""
    sharpness: float = 2.0
    """Playouts blur a lead. The odds of winning are those of a value, to this power."""

    @abstractmethod
    def simulate(self, count: int) -> None:
        """Search on. One simulation is enough to have candidates."""

    @abstractmethod
    def candidates(self) -> list[Candidate]:
        """The moves from the root, best first."""

    @property
    @abstractmethod
    def is_settled(self) -> bool:
        """Whether more simulations could not change the choice."""

    def chance(self, candidate: Candidate) -> float:
        """An estimate of how often the move wins. A draw counts as a half."""
        value = {WON: 1.0, LOST: 0.0, OPEN: candidate.value}[candidate.proof]
        won, lost = value**self.sharpness, max(1 - value, 0) ** self.sharpness
        return float(won / (won + lost))
