"""What all scenes share: the sides' colours, and pieces."""

from pbem.rules.scene import Colour, Disc, Point, Shape

Colours = tuple[Colour, Colour]

ORIGIN: Point = (0, 0)

_NAMED = {"Red": Colour.RED, "Blue": Colour.BLUE, "Black": Colour.BLACK, "White": Colour.WHITE}


def side_colours(sides: tuple[str, str]) -> Colours:
    """The colours that the sides are named after, or else black and white."""
    first, second = sides
    if first in _NAMED and second in _NAMED:
        return _NAMED[first], _NAMED[second]
    return Colour.BLACK, Colour.WHITE


def piece(colour: Colour, radius: float) -> tuple[Shape, ...]:
    """A peg or stone. A red one has a pale centre, for colour-blind players."""
    if colour is Colour.WHITE:
        return Disc(ORIGIN, radius, Colour.INK), Disc(ORIGIN, radius - 1.5, colour)
    if colour is Colour.RED:
        return Disc(ORIGIN, radius, colour), Disc(ORIGIN, radius * 0.33, Colour.WHITE)
    return (Disc(ORIGIN, radius, colour),)
