"""A position as a page shows it, be it of a game, a lesson, a puzzle or a review."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from pbem.pictures.svg import render_pieces, render_svg
from pbem.rules.game import Game, Position
from pbem.rules.scene import Scene
from pbem.rules.scenes.pieces import Colours, side_colours
from pbem.web import link_drafts
from pbem.web.variation import Variation


@dataclass(frozen=True)
class PositionView:
    """What `position.html` draws, and the links that lead on from it."""

    game: Game
    variation: Variation
    path: str
    query: Mapping[str, object] = field(default_factory=dict)
    """What each of its links carries. A value of None is left out."""
    at: int = 0
    """How many of the `total` moves that can be stepped through are shown."""
    total: int = 0
    usual_at: int = 0
    """What a link without `at` shows."""
    takes_taps: bool = True
    mark: Callable[[Scene], Scene] | None = None

    def link(self, at: int | None = None, words: list[str] | None = None, suffix: str = "") -> str:
        own = {"at": None if at == self.usual_at and not words else at}
        query = {**self.query, **own, "try": " ".join(words) if words else None}
        text = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{self.path}{suffix}{'?' * bool(text)}{text}"

    def here(self, suffix: str = "") -> str:
        return self.link(self.at, self.variation.words, suffix)

    @property
    def picture(self) -> Markup:
        position = self.variation.shown
        if self.mark:
            return Markup(render_svg(self.mark(position.scene()), targets=True))
        return _picture(position, position.last_move)

    @property
    def pieces_before(self) -> Markup:
        """The board without the one move that is tried, for the script to show another at once."""
        if not self.move:
            return Markup()
        scene = self.variation.without_last_piece().shown.scene()
        return Markup(render_pieces(self.mark(scene) if self.mark else scene))

    @property
    def move(self) -> str | None:
        """The move that is tried, if there is just one."""
        moves = self.variation.moves
        return moves[0] if moves and len(self.variation.words) == 1 else None

    @property
    def colours(self) -> Colours:
        return side_colours(self.game.sides)

    @cached_property
    def pieces(self) -> list[list[str]]:
        return [_cells_of(self.variation.position, side) for side in (0, 1)]

    @cached_property
    def facts(self) -> dict[str, Any]:
        """For the script. `state.js` describes them."""
        variation, pieces = self.variation, self.pieces
        start, position = variation.positions[0], variation.position
        before = variation.positions[-2] if variation.moves else position
        earlier = {*_cells_of(before, 0), *_cells_of(before, 1)}
        return {
            "here": self.here(),
            "untried": self.link(self.at),
            "takesTaps": self.takes_taps,
            "tried": len(variation.words),
            "move": self.move,
            "changesLinks": any(links for _, links in variation.link_changes()),
            "firstSide": start.side_of(start.to_move),
            "nextSide": position.side_of(position.to_move),
            "linkSides": variation.sides_whose_links_can_change() if self.takes_taps else [],
            "colours": self.colours,
            "pieces": pieces,
            "lastTried": [cell for cells in pieces for cell in cells if cell not in earlier],
            "spaces": [space for space in position.spaces if len(space) > 1],
        }

    @property
    def links_on_offer(self) -> list[list[str]]:
        return [link_drafts.holes_of(link) for link in self.variation.links_on_offer()]


@lru_cache(maxsize=32)
def _picture(position: Position, _last_move: str) -> Markup:
    """All who watch a board ask for it at once. Equal positions may differ in their last move."""
    return Markup(render_svg(position.scene(), targets=True))


def _cells_of(position: Position, side: int) -> list[str]:
    spaces = {names[0]: names for names in position.spaces}
    return [cell for piece in position.pieces(side) for cell in spaces.get(piece, [piece])]
