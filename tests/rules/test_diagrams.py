from itertools import islice

import pytest

from pbem.rules import new_game
from pbem.rules.catalog import all_games
from tests.rules.playing import played, random_game

WIDEST_THAT_FITS = {"twixt": 25}


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_diagrams_are_fit_for_mail_at_every_size(game):
    for size in game.sizes:
        start = new_game(game.name, size=size, **({"seed": 1} if "seed" in game.numbers else {}))
        *_, busy = islice(random_game(start, size), 60)
        last_cell = [move for move in start.legal_moves() if move != "pass"][-1]
        for position in (start.play(last_cell), busy):
            for line in position.diagram().splitlines():
                assert len(line) <= 78 or size > WIDEST_THAT_FITS.get(game.name, size)
                assert line.isascii() and line == line.rstrip()
                assert not line.lstrip().startswith(">") and not game.is_move(line)


def test_twixt():
    assert played("twixt", "b1 a4 c3 c5 e2 e4 d5", size=6).diagram() == (
        r"""
    a  b  c  d  e  f
 1     R  .  .  .     1
        \
 2  .  .| .  .  R  .  2
         \  ,-'
 3  .  .  R  .  .  .  3

 4  B  .  .  .  B  .  4
      `-,   ,-'
 5  .  .  B [R] .  .  5

 6     .  .  .  .     6
    a  b  c  d  e  f

R = Red, to join top and bottom
B = Black, to join left and right
[ ] marks the latest piece
""".strip("\n")
    )


@pytest.mark.parametrize("seed", range(8))
def test_every_twixt_link_keeps_its_three_marks(seed):
    for position in random_game(new_game("twixt", size=10), seed):
        board = position.diagram().partition("\n\nR =")[0]
        assert sum(map(board.count, "\\/|`',-")) == 3 * len(position.links)
        assert board.count("[") == board.count("]") == min(position.placed, 1)


def test_random_links():
    assert played("randomlinks", "c3 d2", size=5, seed=1).diagram() == (
        r"""
   a  b  c  d  e
  +--+--+--+--+--+
 1|  |  |  |b*|  |1
  +--+  +--+  +--+
 2|  |  |  |b*|  |2
  +--+--+--+  +--+
 3|RR RR RR|b*|  |3
  +--+--+--+  +--+
 4|  |  |  |b*|  |4
  +--+  +--+  +--+
 5|  |  |  |b*|  |5
  +--+--+--+--+--+
   a  b  c  d  e

RR = Red, to join top and bottom
bb = Blue, to join left and right
* marks the latest piece
""".strip("\n")
    )


def test_havannah():
    assert played("havannah", "b2 d4", size=3).diagram() == (
        r"""
     a b c
  1 . . . d
 2 . O . . e
3 . . . . . 3
 a . .[X]. 4
  b . . . 5
   c d e

O = White, to make a ring, or join two corners or three sides
X = Black, to make a ring, or join two corners or three sides
[ ] marks the latest piece
Each letter's column runs down to the left
""".strip("\n")
    )


def test_star_shows_the_score():
    assert "X = Black, score 1\nO = White, score 0" in played("star", "a6").diagram()
