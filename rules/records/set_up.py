"""Reads SGF's set-up properties: AB, AW, AE, and our own list of TwixT links."""

import re
from itertools import product

from pbem.rules.errors import Cause
from pbem.rules.notation import CELL, cell_name, cell_named, excerpt, tidy
from pbem.rules.records.dialects import Dialect
from pbem.rules.records.record import BadRecord
from pbem.rules.records.standards import LINKS
from pbem.rules.records.syntax import MAX_MOVES, SetUpNode
from pbem.rules.turns import TurnPosition


class SetUpReader:
    """Applies one game's set-up nodes, and counts their cells against the limit."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._cells_left = MAX_MOVES

    def apply(
        self, node: SetUpNode, position: TurnPosition, tags: tuple[str, str], tag_to_move: str
    ) -> TurnPosition:
        """`tags` has the move tag of side 0 and of side 1."""
        if set(tags) != {"B", "W"}:
            raise BadRecord(Cause.SET_UP_WITH_OTHER_TAGS, tags=tags)
        if tag_to_move not in tags:
            raise BadRecord(Cause.UNKNOWN_SIDE_TO_MOVE, tag=excerpt(tag_to_move))
        first, second, empty = (self._cells(node.get(f"A{letter}", [])) for letter in (*tags, "E"))
        links = [self._ends(value) for value in node[LINKS] if value] if LINKS in node else None
        return position.set_up(
            first, second, side=tags.index(tag_to_move), empty=empty, links=links
        )

    def _cells(self, values: list[str]) -> list[str]:
        """A value is one cell, or two corners of a rectangle of cells: `a1:c3`."""
        cells: list[str] = []
        for value in filter(None, values):
            one, other = map(cell_named, self._ends(value))
            columns, rows = (
                range(min(ends), max(ends) + 1) for ends in zip(one, other, strict=True)
            )
            self._cells_left -= len(columns) * len(rows)
            if self._cells_left < 0:
                raise BadRecord(Cause.TOO_MANY_PIECES, limit=MAX_MOVES)
            cells += map(cell_name, product(columns, rows))
        return cells

    def _ends(self, value: str) -> tuple[str, str]:
        """The cells before and after the colon, or the only cell twice."""
        ends = [tidy(self._dialect.read_move(end)) for end in value.split(":", 1)]
        if not all(re.fullmatch(CELL, end) for end in ends):
            raise BadRecord(Cause.NOT_A_CELL, value=excerpt(value))
        return ends[0], ends[-1]
