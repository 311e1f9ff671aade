"""Pegs and links. A link takes three characters, and only crossing links share any."""

from collections.abc import Sequence

from pbem.rules.diagrams.canvas import Canvas
from pbem.rules.diagrams.squares import framed
from pbem.rules.grid import Grid, select
from pbem.rules.notation import Cell
from pbem.rules.turns import Pair

# For each direction: characters right of the upper hole, lines below it, and the mark there.
_STROKES = {
    (-2, 1): ((-4, 1, ","), (-3, 1, "-"), (-2, 1, "'")),
    (2, 1): ((2, 1, "`"), (3, 1, "-"), (4, 1, ",")),
    (-1, 2): ((-1, 1, "/"), (-1, 2, "|"), (-2, 3, "/")),
    (1, 2): ((1, 1, "\\"), (1, 2, "|"), (2, 3, "\\")),
}
_BLANK, _CROSSING = b" x"


class TwixtDiagram:
    """Draws positions on one size of board, each on a copy of the empty board."""

    def __init__(self, grid: Grid, holes: int, directions: Sequence[Cell]) -> None:
        self._empty, self._places = framed(grid, left=4, top=1, right=3)
        self._empty.mark(select(self._places, holes), ".")
        self._strokes = [
            [(down * self._empty.width + right, ord(mark)) for right, down, mark in _STROKES[step]]
            for step in directions
        ]

    def draw(self, pegs: Pair, upper_holes: Sequence[int], last: int) -> str:
        canvas = self._empty.copy()
        for mask, mark in zip(pegs, "RB", strict=True):
            canvas.mark(select(self._places, mask), mark)
        chars = canvas.chars
        for mask, strokes in zip(upper_holes, self._strokes, strict=True):
            places = list(select(self._places, mask))
            for shift, code in strokes:
                for place in places:
                    place += shift
                    chars[place] = code if chars[place] in (_BLANK, code) else _CROSSING
        for place in select(self._places, last):
            _bracket(canvas, place)
        return canvas.text()


def _bracket(canvas: Canvas, place: int) -> None:
    for outwards, bracket in ((-1, "["), (1, "]")):
        # Move a link's bar out of the bracket's way. Both places are midway between two holes.
        if canvas.read(place + outwards) == "|":
            canvas.write(place + 2 * outwards, "|")
        canvas.write(place + outwards, bracket)
