"""Searches for paths of links from one border to the other, to find a win or an early draw."""

from pbem.rules.twixt.board import DIRECTIONS, Pegboard

_MOST_SEARCHES = 500


def shortest_path(board: Pegboard, links: int, side: int) -> int:
    """The fewest of these links that join the side's borders; none if they do not."""
    directions = list(zip(board.steps, board.by_direction(links), strict=True))

    def linked_to(holes: int) -> int:
        found = 0
        for step, uppers in directions:
            found |= (holes & uppers) << step | holes >> step & uppers
        return found

    front, goal = board.borders[side]
    seen, layers = 0, []
    while not front & goal:
        if not front:
            return 0
        layers.append(front)
        seen |= front
        front = linked_to(front) & ~seen
    path = 0
    hole = _lowest_bit(front & goal)
    for layer in reversed(layers):
        before = _lowest_bit(linked_to(hole) & layer)
        path |= board.links_between(hole, before)
        hole = before
    return path


def _lowest_bit(mask: int) -> int:
    return mask & -mask


def has_straight_path(board: Pegboard, links: int, side: int) -> bool:
    """Whether some path gets nearer the far border with every link. It cannot cross itself."""
    directions = list(zip(DIRECTIONS, board.steps, board.by_direction(links), strict=True))
    front, goal = board.borders[side]
    while front and not front & goal:
        holes, front = front, 0
        for (run, _), step, uppers in directions:
            front |= holes >> step & uppers if side and run < 0 else (holes & uppers) << step
    return bool(front)


def has_uncrossed_path(board: Pegboard, links: int, side: int) -> bool:
    """Whether some path never crosses itself.

    Where the shortest path crosses itself, the search goes on twice, once without each of the two
    links. After `_MOST_SEARCHES` tries it answers yes, so that the game goes on.
    """
    choices = [links]
    for _ in range(_MOST_SEARCHES):
        if not choices:
            return False
        allowed = choices.pop()
        if path := shortest_path(board, allowed, side):
            crossed = path & board.crossing(path)
            if not crossed:
                return True
            link = _lowest_bit(crossed)
            choices += [allowed & ~link, allowed & ~board.crossing(link)]
    return True
