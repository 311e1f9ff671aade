"""Hexagonal cells, two characters each, with every row half a cell aside from the last."""

from collections.abc import Collection, Iterator

from pbem.rules.diagrams.canvas import WIDEST, Canvas
from pbem.rules.grid import Grid, select
from pbem.rules.notation import Cell, column_name
from pbem.rules.turns import Pair


class HexesDiagram:
    """Draws positions on one board. `lean` is 1 if its columns run down to the right, else -1."""

    def __init__(self, grid: Grid, mask: int, lean: int) -> None:
        cells = list(select(grid.cells, mask))

        def across(cell: Cell) -> int:
            return 2 * cell[0] + lean * cell[1]

        letters = _column_letters(cells)
        texts = {(across(cell), cell[1]): "." for cell in cells}
        texts |= {(across(cell), cell[1]): letter for cell, letter in letters.items()}
        for cell, number, is_before in _row_numbers(cells, letters):
            # A number before its row is aligned to the right.
            texts[across(cell) - is_before * (len(number) - 1), cell[1]] = number
        left = min(x for x, _ in texts)
        texts = {at: text for at, text in texts.items() if at[0] - left + len(text) <= WIDEST}

        self._empty = Canvas(max(x for x, _ in texts) - left + 3, grid.rows + 2)
        width = self._empty.width
        for (x, row), text in texts.items():
            self._empty.write((row + 1) * width + x - left, text)
        self._places = [(cell[1] + 1) * width + across(cell) - left for cell in grid.cells]

    def draw(self, stones: Pair, marks: str, last: int) -> str:
        canvas = self._empty.copy()
        for mask, mark in zip(stones, marks, strict=True):
            canvas.mark(select(self._places, mask), mark)
        for place in select(self._places, last):
            canvas.write(place - 1, "[")
            if place % canvas.width + 1 < WIDEST:
                canvas.write(place + 1, "]")
        return canvas.text()


def _column_letters(cells: list[Cell]) -> dict[Cell, str]:
    """Each column's letter, in the places just beyond both its ends."""
    letters = {}
    for column in {column for column, _ in cells}:
        rows = [row for other, row in cells if other == column]
        for row in (min(rows) - 1, max(rows) + 1):
            letters[column, row] = column_name(column)
    return letters


def _row_numbers(cells: list[Cell], letters: Collection[Cell]) -> Iterator[tuple[Cell, str, bool]]:
    """Each number's place, its text, and whether it stands before its row.

    A row is numbered at each end that has no letter. If both have one, it is numbered further left.
    """
    for row in {row for _, row in cells}:
        columns = [column for column, other in cells if other == row]
        before, after = (min(columns) - 1, row), (max(columns) + 1, row)
        if after not in letters:
            yield after, str(row + 1), False
        elif before in letters:
            before = (before[0] - 1, row)
        if before not in letters:
            yield before, str(row + 1), True
