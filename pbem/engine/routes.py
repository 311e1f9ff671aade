"""How many pieces a side lacks for its shortest win through each place, by the rules alone."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from pbem.rules.grid import first_index, indexes
from pbem.rules.havannah import Havannah
from pbem.rules.hex import CrossingGame
from pbem.rules.stones import StonesPosition
from pbem.rules.twixt.position import TwixtPosition

CUT_OFF = 40
Spread = Callable[[int], int]
"""From some places to those that a piece there would join."""


def route_lengths(position: StonesPosition | TwixtPosition, side: int) -> dict[str, int]:
    """By the name of each empty place that this side may take. Rings are not counted."""
    board = position.board
    if isinstance(position, TwixtPosition):
        own, spread = position.pegs[side], _twixt_spread(position, side)
        free = position.board.holes[side] & ~own & ~position.pegs[1 - side]
        places = list(indexes(free))
        goals: list[tuple[Sequence[int], int]] = [(position.board.borders[side], 2)]
    else:
        own, free, spread = position.stones[side], position.empty, _stones_spread(position)
        places = [first_index(mask) for mask in position.board.masks if mask & free]
        goals = list(_stones_goals(position, side))
    lengths = dict.fromkeys(places, CUT_OFF)
    for targets, needed in goals:
        tables = [_distances(target, own, free, spread) for target in targets]
        for place in places:
            nearest = sorted(table.get(place, CUT_OFF) for table in tables)[:needed]
            lengths[place] = min(lengths[place], 1 + sum(nearest))
    return {board.grid.names[place]: length for place, length in lengths.items()}


def _distances(target: int, own: int, free: int, spread: Spread) -> dict[int, int]:
    """By free place: the other pieces that it takes to join it to the target."""
    distances, seen, front, steps = dict[int, int](), 0, target & (own | free), 0
    while front:
        chains = front & own
        while chains:
            chains = spread(chains) & ~seen & ~front
            front, chains = front | chains & (own | free), chains & own
        distances |= dict.fromkeys(indexes(front & free), steps)
        seen |= front
        front, steps = spread(front & free) & ~seen & (own | free), steps + 1
    return distances


def _stones_spread(position: StonesPosition) -> Spread:
    board = position.board
    return lambda places: board.whole(board.around(board.whole(places)) & board.cells | places)


def _stones_goals(position: StonesPosition, side: int) -> Iterator[tuple[Sequence[int], int]]:
    """Stretches of the rim, and how many of them a chain must join. In Star three make a start."""
    sides = [position.board.whole(each) for each in position.board.sides]
    if isinstance(position.game, CrossingGame):
        yield sides[2 * side : 2 * side + 2], 2
    elif isinstance(position.game, Havannah):
        corners = [one & other for one, other in combinations(sides, 2) if one & other]
        yield corners, 2
        yield [each & ~sum(corners) for each in sides], 3
    else:
        yield sides, 3


def _twixt_spread(position: TwixtPosition, side: int) -> Spread:
    board, own = position.board, position.link_masks[side]
    barred = board.crossing(position.link_masks[1 - side] | (0 if position.pp else own))
    links = board.by_direction(board.links_between(board.holes[side], board.holes[side]) & ~barred)

    def spread(holes: int) -> int:
        found = 0
        for step, uppers in zip(board.steps, links, strict=True):
            found |= (holes & uppers) << step | holes >> step & uppers
        return found

    return spread
