"""Finding a running game that a review would help with."""

import re
from functools import cache, partial

from pbem.club.board import Board
from pbem.club.review import Review
from pbem.puzzles.twins import cell_class, position_id
from pbem.rules.notation import CELL, Cell
from pbem.store.store import Store

_LONGER_THAN_AN_OPENING = 4
_CELL = re.compile(CELL)


def running_twin(store: Store, review: Review, *, is_record: bool) -> Board | None:
    """A board that stands at one of the review's positions, or has passed through its last.

    The order of the moves does not matter, nor a turn or mirror image. Raises IllegalMove.
    """
    class_of = cache(partial(cell_class, review.game, review.setup))
    id_of = partial(position_id, review.game)
    most, taken_at = review.positions[-1].placed, dict[Cell, int]()
    cells_of = {name: space for space in review.positions[0].spaces for name in space}
    for move, position in zip(review.moves, review.positions[1:], strict=True):
        for name in _CELL.findall(move)[:1]:
            for cell in cells_of.get(name, [name]):
                taken_at.setdefault(class_of(cell), position.placed)

    for number, moves in store.reviews.running_games(review):
        placing = [place for place, move in enumerate(moves) if move[-1].isdigit()]
        # Games share openings, so one counts only if the game stands there or a record ends there.
        is_exact = len(placing) >= most if is_record else len(placing) == most
        placing = placing[:most]
        count = len(placing)
        if count < _LONGER_THAN_AN_OPENING and not (is_exact and count):
            continue
        # Replaying every board would be slow, so first rule out those with a piece elsewhere.
        pieces = (found[0] for place in placing if (found := _CELL.match(moves[place])))
        if any(taken_at.get(class_of(name), most + 1) > count for name in pieces):
            continue
        board = store.boards.get(number)
        theirs = board.position_after(placing[-1] + 1), board.position  # A pass may follow.
        ours = {id_of(review.setup, each) for each in review.positions if each.placed == count}
        if any(id_of(board.setup, each) in ours for each in theirs):
            return board
    return None
