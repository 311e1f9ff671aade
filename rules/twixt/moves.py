"""TwixT moves as text: a peg alone, our long form, and Hensel's notation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.rules.errors import Cause
from pbem.rules.game import IllegalMove
from pbem.rules.notation import CELL, cell_name, cell_named, excerpt
from pbem.rules.twixt.board import Pegboard

_LINK = f"{CELL}{CELL}"
_MIDPOINT = r"[a-z]{1,2}(?:'[0-9]{1,3}|[0-9]{1,3}')"
_LONG = re.compile(rf"({CELL})((?:[-+]{_LINK}(?:,{_LINK})*+)*+)")
_HENSEL = re.compile(rf"((?:[-/\\]{_MIDPOINT})++)({CELL})")
_SIGNED_LINK = re.compile(f"([-+,])({CELL})({CELL})")
_SIGNED_MIDPOINT = re.compile(rf"([-/\\])({_MIDPOINT})")
_STORED_REMOVALS = re.compile(r"-([^+ ]*)")
_STORED_LINK = re.compile(r"[+,]([^-+, ]+)")
_STORED_PEG = re.compile(r" ([^-+ ]+)")


@dataclass(frozen=True)
class Move:
    """One turn: the peg that is placed, and masks of the links that are removed and added."""

    peg: str
    removed: int = 0
    """Links taken off, and links from the new peg that are not to be made."""
    added: int = 0

    def text(self, board: Pegboard) -> str:
        return self.peg + link_changes(board, self.removed, self.added)


def link_changes(board: Pegboard, removed: int, added: int) -> str:
    """What follows the peg in a long move."""
    return "".join(
        sign + ",".join(board.link_names(links))
        for sign, links in (("-", removed), ("+", added))
        if links
    )


def has_shape(text: str) -> bool:
    return bool(_LONG.fullmatch(text) or _HENSEL.fullmatch(text))


def read_move(board: Pegboard, text: str, own_links: int) -> Move:
    """Read a tidy move. `own_links` tell which link a removal in Hensel's notation means."""
    changes = {"-": 0, "+": 0}
    if long := _LONG.fullmatch(text):
        peg, sign = long[1], "-"
        for mark, one, other in _SIGNED_LINK.findall(long[2]):
            sign = sign if mark == "," else mark
            changes[sign] |= link_between(board, one, other)
    elif hensel := _HENSEL.fullmatch(text):
        peg = hensel[2]
        for mark, midpoint in _SIGNED_MIDPOINT.findall(hensel[1]):
            falling, rising = _links_through(board, midpoint)
            if mark != "-":
                changes["+"] |= rising if mark == "/" else falling
                continue
            from_peg = board.links_between(board.grid.bits.get(peg, 0), board.grid.everything)
            meant = (falling | rising) & own_links or (falling | rising) & from_peg
            if not meant:
                raise IllegalMove(Cause.NO_LINK_THROUGH, midpoint=midpoint)
            changes["-"] |= meant
    else:
        raise IllegalMove(
            Cause.NOT_A_MOVE, text=excerpt(text), example=cell_name(board.grid.middle)
        )
    return Move(peg, changes["-"], changes["+"])


def link_between(board: Pegboard, one: str, other: str) -> int:
    """The mask of the link between two named holes. Raises IllegalMove if there can be none."""
    for hole in (one, other):
        if hole not in board.grid.bits:
            raise IllegalMove(Cause.OFF_BOARD, cell=excerpt(hole))
    link = board.link_index.get(one + other, board.link_index.get(other + one))
    if link is None:
        raise IllegalMove(Cause.NOT_A_KNIGHTS_MOVE, one=one, other=other)
    return 1 << link


def _links_through(board: Pegboard, midpoint: str) -> tuple[int, int]:
    """The link that falls to the right through a midpoint, and the one that rises."""
    column, row = cell_named(midpoint.replace("'", ""))
    left, top = (column - 1, row) if midpoint.endswith("'") else (column, row - 1)
    right, bottom = column + 1, row + 1
    if min(left, top) < 0 or right >= board.grid.columns or bottom >= board.grid.rows:
        raise IllegalMove(Cause.LINK_OFF_BOARD, midpoint=midpoint)
    return (
        link_between(board, cell_name((left, top)), cell_name((right, bottom))),
        link_between(board, cell_name((left, bottom)), cell_name((right, top))),
    )


def stored_pieces(board: Pegboard, moves_in_full: Sequence[str]) -> tuple[int, int]:
    """The pegs and links that one side has after its stored moves.

    The moves are searched as one text, which is much faster than playing each of them.
    """
    text = " " + " ".join(moves_in_full)
    pegs = sum(map(board.grid.bits.__getitem__, set(_STORED_PEG.findall(text))))
    links: set[str] = set()
    for place, stretch in enumerate(_STORED_REMOVALS.split(text)):
        if place % 2:
            links.difference_update(stretch.split(","))
        else:
            links.update(_STORED_LINK.findall(stretch))
    return pegs, sum(1 << board.link_index[name] for name in links)
