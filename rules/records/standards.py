"""What SGF lays down for the games it has a number for, and what we do for the rest."""

from typing import NamedTuple


class Standard(NamedTuple):
    number: str
    """The value of GM."""
    tags: tuple[str, str]
    """The move property of the side that starts, and of the other."""


STANDARDS = {"hex": Standard("11", ("B", "W")), "twixt": Standard("21", ("W", "B"))}

# Without GM a viewer would take the game for Go. No game has number 0.
UNNUMBERED = Standard("0", ("B", "W"))

SWAP_SIDES = "swap-sides"
SWAP_PIECES = "swap-pieces"
ENDINGS = ("resign", "forfeit", "draw")
"""The words that stand in place of a move and end the game."""

# Properties of our own. Players have files with them, so their meaning must never change.
GAME = "XG"
OPTIONS = "XO"
BOARD = "XB"
LINKS = "XL"
