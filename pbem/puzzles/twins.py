"""Telling positions that are the same but for a turn, a mirror or the colours."""

import hashlib
from functools import partial

from pbem.rules.catalog import game_named
from pbem.rules.game import Position, Setup
from pbem.rules.notation import Cell, cell_named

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
    images_of = partial(game_named(game).images_of, setup=setup, side=mover)
    images = [(kind, [images_of(*cell_named(name)) for name in names]) for kind, names in groups]
    least = min(
        sorted((kind, sorted(cell[twin] for cell in group)) for kind, group in images)
        for twin in range(len(images_of(0, 0)))
    )
    text = repr((game, setup["size"], bool(setup.get("pp")), least))
    digest = hashlib.sha256(text.encode()).digest()
    return "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in digest[:_ID_LENGTH])


def cell_class(game: str, setup: Setup, name: str) -> Cell:
    """The same for a cell and for all that it becomes in a twin."""
    images_of = partial(game_named(game).images_of, *cell_named(name), setup)
    return min(images_of(0) + images_of(1))
