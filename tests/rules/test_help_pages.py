"""The games' help pages, rendered with the real rules."""

from random import Random

import pytest

from pbem.config import Config
from pbem.outbound.markup import as_text, blocks_of
from pbem.outbound.wording import Wording
from pbem.rules.catalog import all_games, game_named

each_game = pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)


def text_of(game, block, **options):
    setup = options and game_named(game).resolve(options, Random(0))
    return as_text(blocks_of(Wording(Config()).game_text(game, block, setup)))


@each_game
def test_a_page_fits_a_screen_and_names_every_option(game):
    page = text_of(game.name, "page")
    assert len(page.splitlines()) <= 45 and "marks the latest piece" in page
    assert all(f"-{option}" in page for option in game.option_names)
    assert len(text_of(game.name, "brief").splitlines()) <= 5


@each_game
def test_the_example_move_is_legal_on_the_example_board(game):
    wording = Wording(Config())
    example = wording.game_text(game.name, "rules").rpartition('as "')[2].partition('"')[0]
    board = wording.examples[f"example-{game.name}"]
    assert example in board.set_up(empty=[*board.pieces(0), *board.pieces(1)]).legal_moves()
    assert example not in (*board.pieces(0), *board.pieces(1))


@pytest.mark.parametrize("block", ["brief", "rules"])
@pytest.mark.parametrize(
    ("game", "options", "untrue", "true"),
    [
        *((game.name, {"noswap": True}, '"swap"', "no swap") for game in all_games()),
        ("hex", {"handicap": 1}, '"swap"', "no swap"),
        ("twixt", {"handicap": -1}, '"swap"', "no swap"),
        ("twixt", {"pp": True}, "may not cross", "may cross your own"),
        ("twixt", {"pp": True}, "trade sides", "column and row exchanged"),
        ("randomlinks", {"freestyle": True}, "top and bottom", "Nobody wins"),
        ("star", {"maxi": True}, "the sum", "best chain"),
    ],
)
def test_the_rules_follow_a_boards_options(game, options, untrue, true, block):
    usual, special = (" ".join(text_of(game, block, **each).split()) for each in ({}, options))
    assert untrue in usual and true not in usual
    assert true in special and untrue not in special
