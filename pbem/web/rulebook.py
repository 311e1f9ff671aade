"""Each game's help page, as the mail has it, and a picture of a game under way."""

import re
from functools import cache
from random import Random

from markupsafe import Markup

from pbem.outbound.markup import Block, blocks_of
from pbem.outbound.wording import Wording
from pbem.pictures.svg import render_svg
from pbem.rules.game import Game, Position

_EXAMPLE_ADDRESS = re.compile(r"\b(?:host|guest)@example\.org\b")
_FEWEST_SAMPLE_MOVES = 36


class Rulebook:
    """Gives the pages each game's rules and a sample position."""

    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    def passages(self, game: Game) -> list[Block]:
        """Empty for a game without a help page."""
        page = _EXAMPLE_ADDRESS.sub("ADDRESS", self._wording.game_text(game.name, "page"))
        return [block for block in blocks_of(page) if block.text != game.title]

    def sample(self, game: Game) -> Markup:
        return _sample(game)


@cache
def _sample(game: Game) -> Markup:
    rng = Random(game.name)
    position = _small_board(game, rng)
    for _ in range(min(len(position.legal_moves()) // 3, 16)):
        moves = position.legal_moves()
        tried = map(position.play, rng.sample(moves, min(len(moves), 12)))
        going_on = [
            each for each in tried if each.outcome is None and each.placed > position.placed
        ]
        position = max(going_on, key=lambda each: len(each.links), default=position)
    return Markup(render_svg(position.scene()))


def _small_board(game: Game, rng: Random) -> Position:
    """The smallest board with enough moves for a sample, or else the default board."""
    for size in range(4, 12):
        try:
            position = game.start(game.resolve({"size": size}, rng))
        except ValueError:
            continue
        if len(position.legal_moves()) >= _FEWEST_SAMPLE_MOVES:
            return position
    return game.start(game.resolve({}, rng))
