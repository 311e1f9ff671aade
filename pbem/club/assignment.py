"""What the club keeps of its players' puzzles and lessons."""

from dataclasses import dataclass, field
from typing import Literal

_STEPS = 32
"""More than any puzzle has moves."""


@dataclass
class Assignment:
    """One puzzle or lesson that one player was given."""

    number: int
    player: int
    game: str
    puzzle: str
    moves: list[str] = field(default_factory=list)
    """The player's right moves so far."""
    result: Literal["won", "lost"] | None = None
    """Only the first one counts."""
    had_help: bool = False
    """The player has seen a hint or the solution, so a win is not rated."""

    @property
    def revision(self) -> int:
        """Names it and its position in a reply key."""
        return self.number * _STEPS + len(self.moves)

    @staticmethod
    def number_in(revision: int) -> int:
        return revision // _STEPS


@dataclass
class DailyPuzzle:
    """A player's wish for a puzzle each day."""

    player: int
    game: str
    unanswered: int = 0
