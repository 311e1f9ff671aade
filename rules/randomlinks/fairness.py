"""The filter that keeps lopsided boards out of rated games."""

from collections import deque
from random import Random

from pbem.rules.spaces import Spaces

FILLINGS = 2000
FAIR_SHARE = (0.47, 0.53)


def is_fair(board: Spaces, rng: Random) -> bool:
    """Neither colour has a very short way across, and random fillings favour neither."""
    low, high = FAIR_SHARE
    return (
        all(4 * shortest_chain(board, side) > board.grid.rows for side in (0, 1))
        and low <= red_share(board, rng) <= high
    )


def shortest_chain(board: Spaces, side: int) -> int:
    """The fewest spaces that join the side's borders."""
    start, end = board.sides[2 * side : 2 * side + 2]
    reached, length = board.whole(start), 1
    while not reached & end:
        reached |= board.whole(board.around(reached) & board.cells)
        length += 1
    return length


def red_share(board: Spaces, rng: Random) -> float:
    """The share of random fillings that join top and bottom. Each bit is one filling."""
    red = [rng.getrandbits(FILLINGS) for _ in board.masks]
    reached = [0] * len(red)
    waiting = deque(board.numbers(board.sides[0]))
    for space in waiting:
        reached[space] = red[space]
    while waiting:
        space = waiting.popleft()
        for neighbour in board.neighbours[space]:
            more = reached[neighbour] | reached[space] & red[neighbour]
            if more != reached[neighbour]:
                reached[neighbour] = more
                if neighbour not in waiting:
                    waiting.append(neighbour)
    wins = 0
    for space in board.numbers(board.sides[1]):
        wins |= reached[space]
    return wins.bit_count() / FILLINGS
