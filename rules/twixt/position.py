"""The referee of TwixT."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from pbem.rules.diagrams.legend import with_legend
from pbem.rules.errors import Cause
from pbem.rules.game import BlockedLink, IllegalMove, LinkRepair, Outcome
from pbem.rules.grid import first_index, indexes, select
from pbem.rules.notation import SWAP, cell_name, cell_named, excerpt
from pbem.rules.scene import Scene
from pbem.rules.scenes.twixt import twixt_scene
from pbem.rules.turns import Pair, TurnPosition, with_side
from pbem.rules.twixt.board import Pegboard
from pbem.rules.twixt.moves import Move, link_changes, read_move
from pbem.rules.twixt.paths import has_straight_path, has_uncrossed_path, shortest_path
from pbem.rules.twixt.set_up import set_up_links


def mirrored(hole: str) -> str:
    column, row = cell_named(hole)
    return cell_name((row, column))


@dataclass(frozen=True, kw_only=True)
class TwixtPosition(TurnPosition):
    """The pegs and links of both sides, as masks that `Pegboard` explains."""

    board: Pegboard
    pp: bool
    """Paper and pencil: own links may cross, and none is ever removed."""
    pegs: Pair = field(repr=False)
    link_masks: Pair = field(repr=False)
    last: Move | None = field(compare=False, repr=False)
    """The last move, with every link that it made. None if it placed no peg, or there was none."""
    just_swapped: bool = field(default=False, compare=False, repr=False)

    @cached_property
    def outcome(self) -> Outcome | None:
        if self._winning_path:
            return Outcome(self.person_on(1 - self.side))
        if self._free_holes and (
            self.could_connect(self.side) or self.could_connect(1 - self.side)
        ):
            return None
        return Outcome(None, "draw")

    @property
    def drawn_early(self) -> bool:
        return self.outcome is not None and self.outcome.winner is None and bool(self._free_holes)

    def could_connect(self, side: int) -> bool:
        """Whether the side could win if given every empty hole and free to rearrange its links."""
        board = self.board
        holes = board.holes[side] & ~self.pegs[1 - side]
        links = board.links_between(holes, holes) & ~board.crossing(self.link_masks[1 - side])
        if has_straight_path(board, links, side):
            return True
        if self.pp:
            return bool(shortest_path(board, links, side))
        return has_uncrossed_path(board, links, side)

    @property
    def placed(self) -> int:
        return (self.pegs[0] | self.pegs[1]).bit_count()

    @property
    def links(self) -> tuple[tuple[str, str], ...]:
        return tuple(self.board.link_ends(self.link_masks[0] | self.link_masks[1]))

    @property
    def last_move(self) -> str:
        if self.last is None:
            return self.last_move_in_full
        automatic = self.board.links_between(self._last_peg, self.board.grid.everything)
        return replace(self.last, added=self.last.added & ~automatic).text(self.board)

    @property
    def last_move_in_full(self) -> str:
        if self.last is None:
            return SWAP if self.just_swapped else ""
        return self.last.text(self.board)

    def legal_moves(self) -> list[str]:
        if self.outcome is not None:
            return []
        return [*select(self.board.grid.names, self._free_holes), *[SWAP] * self.can_swap]

    def example_move(self) -> str:
        grid = self.board.grid
        return grid.name(grid.nearest(grid.middle, self._free_holes))

    def pieces(self, side: int) -> tuple[str, ...]:
        return tuple(select(self.board.grid.names, self.pegs[side]))

    def blocked_links(self) -> tuple[BlockedLink, ...]:
        board = self.board
        opponents = self.link_masks[self.side]
        own = 0 if self.pp else self.link_masks[1 - self.side]
        blocked = []
        for link in indexes(self._missed_links):
            crossed = board.crossing(1 << link)
            by_opponent, by_own = (board.link_names(crossed & each) for each in (opponents, own))
            blocked.append(BlockedLink(self._link_name(1 << link), by_opponent, by_own))
        return tuple(blocked)

    def link_repair(self) -> LinkRepair | None:
        if self.last is None or self.pp or self.outcome is not None:
            return None
        board, mover = self.board, 1 - self.side
        own = self.link_masks[mover]
        missed = self._missed_links
        if missed:
            missed &= ~board.crossing(self.link_masks[self.side])
        blockers = board.crossing(missed) & own
        if not blockers:
            return None
        automatic = board.links_between(self._last_peg, self.pegs[mover])
        instead = Move(
            self.last.peg,
            removed=self.last.removed | blockers & ~self.last.added,
            added=self.last.added & ~blockers & ~automatic,
        )
        return LinkRepair(
            missed=board.link_names(missed),
            blockers=board.link_names(blockers),
            instead=instead.text(board),
            later=link_changes(board, blockers, missed),
        )

    def diagram(self) -> str:
        links = self.board.by_direction(self.link_masks[0] | self.link_masks[1])
        picture = self.board.diagram.draw(self.pegs, links, self._last_peg)
        return with_legend(picture, self, "RB", "[ ]")

    def scene(self) -> Scene:
        board, cells = self.board, self.board.grid.cells
        return twixt_scene(
            board.grid.columns,
            board.grid.rows,
            {cell: side for side in (0, 1) for cell in select(cells, self.pegs[side])},
            list(select(board.link_cells, self.link_masks[0] | self.link_masks[1])),
            sides=self.game.sides,
            last=cells[first_index(self._last_peg)] if self._last_peg else None,
            chain={
                cells[hole] for link in indexes(self._winning_path) for hole in board.ends(link)
            },
        )

    @cached_property
    def _winning_path(self) -> int:
        mover = 1 - self.side
        if all(self.pegs[mover] & border for border in self.board.borders[mover]):
            return shortest_path(self.board, self.link_masks[mover], mover)
        return 0

    @property
    def _opponent(self) -> str:
        return self.game.sides[1 - self.side]

    @property
    def _free_holes(self) -> int:
        return self.board.holes[self.side] & ~(self.pegs[0] | self.pegs[1])

    @property
    def _last_peg(self) -> int:
        if self.last is None:
            return self.pegs[0] | self.pegs[1] if self.just_swapped else 0
        return self.board.grid.bits[self.last.peg]

    @property
    def _missed_links(self) -> int:
        """The last peg's links that were neither made nor left out on purpose."""
        if self.last is None:
            return 0
        mover = 1 - self.side
        wanted = self.board.links_between(self._last_peg, self.pegs[mover]) & ~self.last.removed
        return wanted & ~self.link_masks[mover]

    def _with_pieces(
        self, cleared: int, added: Pair, links: Iterable[tuple[str, str]] | None
    ) -> Self:
        first, second = (self.pegs[side] & ~cleared | added[side] for side in (0, 1))
        position = replace(self, pegs=(first, second), last=None, just_swapped=False)
        return replace(position, link_masks=set_up_links(position, self.pegs, links))

    def _swap(self) -> Self:
        if not self.pp:
            return replace(self, traded=True, swap_ahead=False, last=None, just_swapped=True)
        peg = self.board.grid.bits[mirrored(self.board.grid.name(self.pegs[0]))]
        return replace(self, pegs=(0, peg), side=0, swap_ahead=False, last=None, just_swapped=True)

    def _place(self, move: str) -> Self:
        board, side = self.board, self.side
        before = self.link_masks[side]
        asked = read_move(board, move, before)
        peg = self._free_hole(asked.peg)
        pegs = self.pegs[side] | peg
        automatic = board.links_between(peg, pegs)
        self._check_removals(asked.removed, before | automatic)
        links = before & ~asked.removed
        self._check_additions(asked.added, links, pegs)
        links |= asked.added
        if automatic:
            links |= automatic & ~asked.removed & ~board.crossing(self._obstacles(links))
        return replace(
            self,
            pegs=with_side(self.pegs, side, pegs),
            link_masks=with_side(self.link_masks, side, links),
            side=1 - side,
            swap_ahead=self.swap_ahead and not self.placed,
            last=Move(asked.peg, removed=asked.removed & ~links, added=links & ~before),
            just_swapped=False,
        )

    def _obstacles(self, own_links: int) -> int:
        """The links that a new one of the side to move may not cross."""
        return self.link_masks[1 - self.side] | (0 if self.pp else own_links)

    def _piece_at(self, name: str, side: int | None) -> int:
        board = self.board
        hole = board.grid.bits.get(name, 0)
        if not hole:
            raise IllegalMove(Cause.OFF_BOARD, cell=excerpt(name))
        if not hole & (board.holes[0] | board.holes[1]):
            raise IllegalMove(Cause.CORNER, cell=name)
        if side is not None and not hole & board.holes[side]:
            opponent = self.game.sides[1 - side]
            raise IllegalMove(
                Cause.OPPONENTS_BORDER, cell=name, opponent=opponent, is_row=side == 1
            )
        return hole

    def _free_hole(self, name: str) -> int:
        hole = self._piece_at(name, self.side)
        if not hole & self._free_holes:
            owner = self.game.sides[bool(hole & self.pegs[1])]
            raise IllegalMove(Cause.TAKEN, cell=name, owner=owner)
        return hole

    def _check_removals(self, removed: int, removable: int) -> None:
        if removed and self.pp:
            raise IllegalMove(Cause.LINKS_ARE_PERMANENT)
        if theirs := removed & self.link_masks[1 - self.side]:
            raise IllegalMove(
                Cause.OPPONENTS_LINK, link=self._link_name(theirs), opponent=self._opponent
            )
        if absent := removed & ~removable:
            raise IllegalMove(Cause.NO_SUCH_LINK, link=self._link_name(absent))

    def _check_additions(self, added: int, links: int, pegs: int) -> None:
        if not added:
            return
        board = self.board
        if loose := added & ~board.links_between(pegs, pegs):
            ends = board.link_ends(loose)[0]
            hole = next(end for end in ends if not board.grid.bits[end] & pegs)
            raise IllegalMove(Cause.LINK_WITHOUT_PEG, link=self._link_name(loose), cell=hole)
        if present := added & links:
            raise IllegalMove(Cause.LINK_EXISTS, link=self._link_name(present))
        obstacles = self._obstacles(links | added)
        if blocked := added & board.crossing(obstacles):
            link = blocked & -blocked
            crossed = board.crossing(link) & obstacles
            theirs = crossed & self.link_masks[1 - self.side]
            raise IllegalMove(
                Cause.LINK_CROSSES,
                link=self._link_name(link),
                crossed=self._link_name(theirs or crossed),
                opponent=self._opponent if theirs else None,
            )

    def _link_name(self, links: int) -> str:
        return self.board.link_names(links)[0]
