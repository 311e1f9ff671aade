"""What a prover is asked, and what it answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Claim:
    """That a side can force a win, or at least a draw."""

    side: int
    draw_suffices: bool

    @property
    def opposite(self) -> "Claim":
        return Claim(1 - self.side, not self.draw_suffices)


@dataclass(frozen=True)
class Finding:
    proven: bool
    """False if this search has no proof of the claim, and never will."""
    length: int
    move: str | None
    """The move that does it, if the claim's side is to move and the proof names one."""
