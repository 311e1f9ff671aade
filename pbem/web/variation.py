"""A variation that a visitor tries out, and how a tap on the board changes it."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pbem.languages.phrases import translatable
from pbem.rules.game import IllegalMove, Position
from pbem.rules.notation import CELL, PASS, SWAP, plain_characters
from pbem.web import link_drafts
from pbem.web.layout import BadQuery
from pbem.web.link_drafts import Draft

MOST_MOVES = 100
MOST_CHARACTERS = 2000
_MOST_CPU_SECONDS = 1
_TOO_LONG = translatable(
    "That line is too long to try. The most is %(moves)s moves.", moves=MOST_MOVES
)
_NO_PEG_YET = "?"
_MOVE_NUMBER = re.compile(r"(?<![^ ,;])[0-9]+\.")
_SPACED_LINK = re.compile(rf"(?<=[0-9]) ?([-+,]) ?(?={CELL}{CELL})")


@dataclass(frozen=True)
class Variation:
    """Moves tried from a position on the page. None of them is played in the game."""

    positions: tuple[Position, ...]
    """The start, and the position after each move."""
    lifted: Draft | None = None
    """Links taken off for a next move whose peg is still to be chosen."""
    problem: IllegalMove | None = None
    """Why the rules refused the rest of the line, or the tap."""

    @classmethod
    def read(cls, start: Position, line: str) -> Variation:
        """Play the line as far as it is legal."""
        variation, limit = cls((start,)), time.process_time() + _MOST_CPU_SECONDS
        for move in moves_in(line):
            if time.process_time() > limit:
                raise BadQuery(_TOO_LONG)
            if (variation := variation._then(move)).problem:
                break
        return variation

    @classmethod
    def asked_for(cls, start: Position, query: Mapping[str, str]) -> Variation:
        """A link's line to `try`, and then its `tap`, which may come `instead` of the last move."""
        variation = cls.read(start, query.get("try", ""))
        if query.get("tap") and not variation.problem:
            return variation.tapped(query["tap"], instead="instead" in query)
        return variation

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def shown(self) -> Position:
        return link_drafts.without(self.position, self.lifted) if self.lifted else self.position

    @property
    def moves(self) -> list[str]:
        return [position.last_move for position in self.positions[1:]]

    @property
    def words(self) -> list[str]:
        """The line as `read` takes it."""
        if not self.lifted:
            return self.moves
        # Unmarked, the links would be read as a part of the move before them.
        return [*self.moves, _NO_PEG_YET * bool(self.moves) + self.lifted.text]

    def tapped(self, target: str, *, instead: bool) -> Variation:
        """With `instead`, a move takes the place of the last one. A refused tap changes nothing."""
        if link_drafts.is_link(self.position, target):
            after = self._with_link_toggled(target)
        elif instead and self.moves:
            after = self.without_last_piece()._then(target)
        else:
            after = self._then(target)
        return replace(self, problem=after.problem) if after.problem else after

    def without_last_piece(self) -> Variation:
        return Variation(self.positions[:-1], link_drafts.changes_apart_from_peg(self.position))

    def sides_whose_links_can_change(self) -> list[int]:
        """The side to move, and the side that made the last move tried."""
        if not link_drafts.can_change_links(self.position):
            return []
        side = self.position.side_of(self.position.to_move)
        return [side, 1 - side] if self.moves and not self.lifted else [side]

    def moves_without_a_cell(self) -> list[tuple[str, bool, bool]]:
        """Swap and pass, each with whether it is legal next, and in place of the last move."""
        if self.lifted:
            return []
        before = self.positions[-2] if self.moves else self.position
        as_next, instead = self.position.legal_moves(), before.legal_moves()
        found = [(move, move in as_next, move in instead) for move in (SWAP, PASS)]
        return [entry for entry in found if any(entry[1:])]

    def link_changes(self) -> list[tuple[str, list[list[str]]]]:
        """The holes of the links that the move being written removes, and of those it adds."""
        draft = self.lifted or (link_drafts.last_draft(self.position) if self.moves else Draft())
        changes = ("removes", draft.removed), ("adds", draft.added)
        return [(verb, list(map(link_drafts.holes_of, links))) for verb, links in changes]

    def links_on_offer(self) -> list[str]:
        """Links that the move being written could make, or keep after all."""
        if self.lifted:
            return list(self.lifted.removed)
        missing = link_drafts.missing_links(self.position) if self.moves else ()
        return [link for link in missing if not self._with_link_toggled(link).problem]

    def _with_link_toggled(self, link: str) -> Variation:
        if self.moves and not self.lifted and link_drafts.is_last_movers(self.position, link):
            before = self.positions[:-1]
            move = link_drafts.toggled(before[-1], Draft.read(self.position.last_move), link)
            return Variation(before)._then(move.text)
        lifted = link_drafts.toggled(self.position, self.lifted or Draft(), link)
        return (
            Variation(self.positions)._then(lifted.text)
            if lifted.text
            else Variation(self.positions)
        )

    def _then(self, move: str) -> Variation:
        try:
            if lifted := link_drafts.lifting(self.position, move):
                return Variation(self.positions, lifted)
            if self.lifted:
                move += self.lifted.text
            return Variation((*self.positions, self.position.play(move)))
        except IllegalMove as reason:
            return replace(self, problem=reason)


def moves_in(line: str) -> list[str]:
    """Also as our mails print them, `1.e3 (swap) 2.b4`, and with spaces in a long move."""
    if len(line) > MOST_CHARACTERS:
        raise BadQuery(_TOO_LONG)
    text = " ".join(_MOVE_NUMBER.sub(" ", plain_characters(line).lower()).split())
    words = (
        word.strip(",;()").lstrip(_NO_PEG_YET) for word in _SPACED_LINK.sub(r"\1", text).split()
    )
    if len(moves := list(filter(None, words))) > MOST_MOVES:
        raise BadQuery(_TOO_LONG)
    return moves
