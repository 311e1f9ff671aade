"""Each game's help page, as the mail has it, and a picture of a game under way."""

import re
from functools import cache
from random import Random

from markupsafe import Markup

from pbem.outbound.markup import Block, blocks_of
from pbem.outbound.wording import Wording
from pbem.pictures.marks import with_arrows
from pbem.pictures.svg import render_svg
from pbem.puzzles.shipped import all_lessons, lessons_of
from pbem.rules.game import Game, Position

_EXAMPLE_ADDRESS = re.compile(r"\b(?:host|guest)@example\.org\b")
_FEWEST_SAMPLE_MOVES = 36


class Rulebook:
    """Gives the pages each game's rules and a sample position."""

    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    def passages(self, game: Game) -> tuple[list[Block], list[Block]]:
        """The rules up to their picture, and what follows on writing moves and options."""
        page = _EXAMPLE_ADDRESS.sub("ADDRESS", self._wording.game_text(game.name, "page"))
        blocks = blocks_of(page.removeprefix(f"{game.title}: "))
        end = max((n + 1 for n, each in enumerate(blocks) if each.kind == "picture"), default=None)
        return blocks[:end], blocks[end:] if end else []

    def example(self, name: str) -> Markup:
        """The picture of a passage."""
        return Markup(render_svg(self._wording.examples[name].scene()))

    def lessons(self, game: Game) -> list[tuple[str, Markup]]:
        """Each lesson's id and picture."""
        return [(lesson.id, _lesson_picture(lesson.id)) for lesson in lessons_of(game.name)]

    def sample(self, game: Game) -> Markup:
        return _sample(game)

    def empty(self, game: Game) -> Markup:
        """The small board, with cells to tap."""
        return _empty(game)


@cache
def _empty(game: Game) -> Markup:
    position = game.start(game.resolve({"size": game.small_size}, Random(0)))
    return Markup(render_svg(position.scene(), targets=True))


@cache
def _lesson_picture(name: str) -> Markup:
    lesson = all_lessons()[name]
    return Markup(render_svg(with_arrows(lesson.position().scene(), lesson.arrows)))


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
