"""Telling positions that are the same but for a turn, a mirror or the colours."""

import hashlib
from collections.abc import Callable, Iterator
from itertools import permutations, product

from pbem.rules.game import Position, Setup
from pbem.rules.notation import Cell, cell_named
from pbem.rules.options import dimensions

Symmetry = Callable[[int, int], Cell]

_ID_LETTERS = "bcdfghjkmnpqrstvwxz"
"""Without vowels and digits an id spells no word and no move."""
_ID_LENGTH = 6


def position_id(game: str, setup: Setup, position: Position) -> str:
    """A name that a position shares with its twins. Ratings are stored by it, so it must stay."""
    mover = position.side_of(position.to_move)
    groups = [
        *((side ^ mover, (piece,)) for side in (0, 1) for piece in position.pieces(side)),
        *((2, link) for link in position.links),
        *((3, space) for space in position.spaces),
    ]
    cells = [(kind, [cell_named(name) for name in names]) for kind, names in groups]
    least = min(
        sorted((kind, sorted(turned(*cell) for cell in group)) for kind, group in cells)
        for turned in _symmetries(game, setup, mover)
    )
    text = repr((game, setup["size"], bool(setup.get("pp")), least))
    digest = hashlib.sha256(text.encode()).digest()
    return "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in digest[:_ID_LENGTH])


def cell_class(game: str, setup: Setup, name: str) -> Cell:
    """The same for a cell and for all that it becomes in a twin."""
    cell = cell_named(name)
    return min(turned(*cell) for mover in (0, 1) for turned in _symmetries(game, setup, mover))


def _symmetries(game: str, setup: Setup, mover: int) -> Iterator[Symmetry]:
    columns, rows = dimensions(setup)
    if game == "y":
        for order in permutations(range(3), 2):
            yield _pick(order, lambda x, y: (x, y, columns - 1 - x - y))
    elif game == "star":
        for order in permutations(range(3), 2):
            yield _pick(order, lambda x, y: (x, y, 3 * columns - 4 - x - y))
    elif game == "havannah":
        middle = columns - 1
        for order in permutations(range(3), 2):
            yield _pick(order, lambda x, y: (x - middle, middle - y, y - x))
            yield _pick(order, lambda x, y: (middle - x, y - middle, x - y))
    else:
        # The second side's position is the first side's with columns and rows exchanged.
        for across, down in product((0, 2), (1, 3)):
            if game == "twixt" or down == across + 1:
                order = (down, across) if mover else (across, down)
                yield _pick(order, lambda x, y: (x, y, columns - 1 - x, rows - 1 - y))


def _pick(order: tuple[int, ...], distances: Callable[[int, int], tuple[int, ...]]) -> Symmetry:
    """Name a cell by two of its distances from the board's sides or axes."""
    return lambda x, y: (distances(x, y)[order[0]], distances(x, y)[order[1]])
