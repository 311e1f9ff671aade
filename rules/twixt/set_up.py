"""The links of TwixT pegs that were set up and not played."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pbem.rules.errors import Cause
from pbem.rules.game import IllegalMove
from pbem.rules.notation import tidy
from pbem.rules.turns import Pair
from pbem.rules.twixt.moves import link_between

if TYPE_CHECKING:
    from pbem.rules.twixt.position import TwixtPosition


def set_up_links(
    position: TwixtPosition, old_pegs: Pair, listed: Iterable[tuple[str, str]] | None
) -> Pair:
    """Each side's links, for a position that has its new pegs but still its old links.

    Set-up pegs have no order, so nothing says which of two new links that cross came first.
    That is refused, like a crossing in the list.
    """
    links = _automatic(position, old_pegs) if listed is None else _listed(position, listed)
    board = position.board
    for side in (0, 1):
        obstacles = _obstacles(position, links, side)
        if crossing := links[side] & board.crossing(obstacles):
            link = crossing & -crossing
            raise IllegalMove(
                Cause.SET_UP_LINKS_CROSS,
                link=board.link_names(link)[0],
                crossed=board.link_names(board.crossing(link) & obstacles)[0],
            )
    return links


def _automatic(position: TwixtPosition, old_pegs: Pair) -> Pair:
    """The old links that keep both their pegs, and each link of a new peg that they allow."""
    between, pegs = position.board.links_between, position.pegs
    first, second = (position.link_masks[side] & between(pegs[side], pegs[side]) for side in (0, 1))
    kept = first, second
    first, second = (
        kept[side]
        | between(pegs[side] & ~old_pegs[side], pegs[side])
        & ~position.board.crossing(_obstacles(position, kept, side))
        for side in (0, 1)
    )
    return first, second


def _listed(position: TwixtPosition, listed: Iterable[tuple[str, str]]) -> Pair:
    board, links = position.board, 0
    for one, other in listed:
        links |= link_between(board, tidy(one), tidy(other))
    first, second = (links & board.links_between(pegs, pegs) for pegs in position.pegs)
    if loose := links & ~first & ~second:
        raise IllegalMove(Cause.LINK_NOT_OWNED, link=board.link_names(loose)[0])
    return first, second


def _obstacles(position: TwixtPosition, links: Pair, side: int) -> int:
    return links[1 - side] | (0 if position.pp else links[side])
