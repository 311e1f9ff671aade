"""Builds a TwixT move that adds or removes links, tap by tap. The rules still check the move.

In any other game there are no links, so these functions find nothing.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from pbem.rules.game import Position
from pbem.rules.notation import CELL
from pbem.rules.turns import with_side
from pbem.rules.twixt.position import TwixtPosition

_REMOVALS = re.compile(f"-{CELL}{CELL}(,{CELL}{CELL})*")


class Draft(NamedTuple):
    """A move being built: its peg, and the links that it removes and adds."""

    peg: str = ""
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()

    @classmethod
    def read(cls, move: str) -> Draft:
        """From a move as the rules spell it."""
        rest, _, added = move.partition("+")
        peg, _, removed = rest.partition("-")
        return cls(peg, *(tuple(filter(None, links.split(","))) for links in (removed, added)))

    @property
    def text(self) -> str:
        changes = (("-", self.removed), ("+", self.added))
        return self.peg + "".join(sign + ",".join(links) for sign, links in changes if links)


def holes_of(link: str) -> list[str]:
    return re.findall(CELL, link)


def can_change_links(position: Position) -> bool:
    return isinstance(position, TwixtPosition) and not position.pp


def is_link(position: Position, name: str) -> bool:
    return isinstance(position, TwixtPosition) and name in position.board.link_index


def is_last_movers(position: Position, link: str) -> bool:
    """Whether the link, made or not, would join two pegs of the side that has just moved."""
    if not isinstance(position, TwixtPosition) or position.last is None:
        return False
    pegs = position.pegs[1 - position.side]
    return all(position.board.grid.bits[hole] & pegs for hole in holes_of(link))


def toggled(before: Position, draft: Draft, link: str) -> Draft:
    """The draft with this link switched on or off."""
    if link in (*draft.removed, *draft.added):
        removed, added = (tuple(x for x in links if x != link) for links in draft[1:])
        return Draft(draft.peg, removed, added)
    links = (before.play(draft.text) if draft.peg else before).links
    if draft.peg and tuple(holes_of(link)) not in links:
        return draft._replace(added=(*draft.added, link))
    return draft._replace(removed=(*draft.removed, link))


def last_draft(after: Position) -> Draft:
    return Draft.read(after.last_move) if isinstance(after, TwixtPosition) else Draft()


def changes_apart_from_peg(after: Position) -> Draft | None:
    """What stays of the last move when its peg goes to another hole."""
    peg, *changes = last_draft(after)
    removed, added = (tuple(x for x in links if peg not in holes_of(x)) for links in changes)
    return Draft("", removed, added) if removed or added else None


def lifting(position: Position, text: str) -> Draft | None:
    """Read the first half of a long move, as in `-d5e7`. May raise IllegalMove."""
    if not (isinstance(position, TwixtPosition) and _REMOVALS.fullmatch(text)):
        return None
    # The rules check only whole moves, so the links are tried with some peg added.
    peg = next(iter(position.legal_moves()), "a1")
    removed = Draft.read(position.play(peg + text).last_move).removed
    own = tuple(link for link in removed if peg not in holes_of(link))
    return Draft(removed=own) if own else None


def without(position: Position, lifted: Draft) -> Position:
    """The position without the draft's removed links. It is only fit for drawing."""
    if not isinstance(position, TwixtPosition):
        return position
    gone = sum(1 << position.board.link_index[link] for link in lifted.removed)
    left = position.link_masks[position.side] & ~gone
    return replace(position, link_masks=with_side(position.link_masks, position.side, left))


def missing_links(after: Position) -> tuple[str, ...]:
    """Links that the side that has just moved lacks between its pegs, and nothing crosses."""
    if not isinstance(after, TwixtPosition) or after.last is None or after.pp:
        return ()
    board, pegs = after.board, after.pegs[1 - after.side]
    made = after.link_masks[0] | after.link_masks[1]
    return board.link_names(board.links_between(pegs, pegs) & ~made & ~board.crossing(made))
