from itertools import combinations
from random import Random

import pytest

from tests.engine.games import after, new_player, placements, start, winning_moves  # isort: skip

from pbem.engine.prospects import can_win
from pbem.engine.terms import Terms
from pbem.rules.notation import cell_named
from pbem.rules.y import Y

QUICK = Terms(seconds=0.012)


def winner(position, choosers):
    while position.outcome is None:
        move = choosers[position.to_move](position)
        if move == "resign":
            return 1 - position.to_move
        position = position.play(move)
    return position.outcome.winner


def at_level(level, seed=0, seconds=0.012):
    player = new_player(seed)
    return lambda position: player.choose(position, Terms(seconds, level))


@pytest.mark.parametrize(
    ("name", "size"),
    [("twixt", 10), ("hex", 7), ("y", 8), ("havannah", 4), ("star", 4), ("randomlinks", 8)],
)
def test_the_top_level_beats_level_one_from_the_second_seat(name, size):
    games = (
        winner(start(name, {"size": size}, seed), [at_level(1, seed), at_level(5, seed, 0.012)])
        for seed in range(3)
    )
    assert list(games).count(1) >= 2


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("twixt", {"size": 5}),
        ("twixt", {"size": 48}),
        ("twixt", {"size": 48, "handicap": 43, "pp": True}),
        ("hex", {"size": "26x4"}),
        ("hex", {"size": 26}),
        ("y", {"size": 26}),
        ("havannah", {"size": 13}),
        ("star", {"size": 14, "maxi": True}),
        ("randomlinks", {"size": 25}),
    ],
    ids=str,
)
def test_plays_on_the_smallest_and_largest_boards(name, options):
    position, player = start(name, options), new_player()
    for _ in range(3):
        position = position.play(player.choose(position, Terms(0.004, swap=True)))
    assert position.placed >= 2


class Corners(Y):
    """A game added as the manual describes, with a goal of its own: any two corners."""

    name = title = "corners"

    def win(self, board, stones, side):
        corners = [one & other for one, other in combinations(board.sides, 2)]
        joined = any(board.joins(stones, pair) for pair in combinations(corners, 2))
        return "connection" if joined else None


class Triangle(Y):
    name = title = "triangle"


@pytest.mark.parametrize("game", [Corners(), Triangle()], ids=lambda game: game.name)
def test_a_game_that_it_has_no_weights_for_is_played_with_plain_playouts(game):
    position, rng = game.start(game.resolve({"size": 5}, Random(0))), Random(0)
    choosers = [at_level(5, seconds=0.01), lambda position: rng.choice(placements(position))]
    winners = [winner(position, choosers) for _ in range(4)]
    assert winners.count(0) >= 2
    assert 1 not in winners


def test_a_game_with_no_goal_is_played_to_the_end():
    position = start("randomlinks", {"size": 5, "freestyle": True})
    assert winner(position, [at_level(5), at_level(1)]) is None


@pytest.mark.parametrize(
    ("name", "options", "strong", "weak"),
    [
        ("hex", {"size": 7}, "d4", "a1"),
        ("y", {"size": 9}, "d3", "a1"),
        ("twixt", {"size": 16}, "f7", "b1"),
        ("twixt", {"size": 16, "pp": True}, "f7", "b1"),
        ("twixt", {"size": 24}, "l12", "b1"),
    ],
    ids=str,
)
def test_swaps_a_strong_opening_only_and_only_when_allowed(name, options, strong, weak):
    player, may_swap = new_player(), Terms(0.04, swap=True)
    assert player.choose(after(name, strong, **options), may_swap) == "swap"
    assert player.choose(after(name, weak, **options), may_swap) != "swap"
    assert player.choose(after(name, strong, **options), QUICK) != "swap"


@pytest.mark.parametrize(
    "options", [{"size": 5}, {"size": 24}, {"size": 30, "handicap": -22}], ids=str
)
def test_its_first_twixt_peg_is_not_the_strongest(options):
    position = start("twixt", options)
    opening = new_player().choose(position, Terms(0.025, swap=True))
    assert opening in placements(position)
    assert opening != position.example_move()


def test_low_levels_vary_their_play_but_keep_to_likely_moves():
    position = after("hex", "f6 f5 g5 g4", size=11)
    for level in (1, 2):
        moves = [new_player(seed).choose(position, Terms(1, level)) for seed in range(30)]
        on_the_rim = [move for move in moves if {0, 10} & set(cell_named(move))]
        assert len(set(moves)) > 2
        assert len(on_the_rim) <= 4


def test_resigns_against_two_threats_but_not_a_game_that_has_hardly_begun():
    assert new_player().choose(after("hex", "b1 a1 b2", size=3), QUICK) == "resign"
    assert new_player().choose(start("hex", {"size": "3x11"}), Terms(0.03)) != "resign"


def test_resigns_a_hopeless_twixt_game_that_a_low_level_plays_on():
    position = after(
        "twixt",
        "k10 l9 q9 j10 r7 p11 p12 o13 r11 q14 u14 t17 t16 s15 k13 n10 f10 v16 g12 h11 h14 f7 e8 "
        "e6 g7 h5 h4 h16 j15 j17 k17 l18 m18 n19 o19 p20 q20 r21 s21 t22 u22 v23 w23 g3 i6 i4 "
        "j4 k3 l3 m2 n2",
    )
    assert new_player().choose(position, Terms(1, level=4)) == "resign"
    assert new_player().choose(position, Terms(0.04, level=1)) in placements(position)


def test_in_star_it_passes_to_win_and_plays_on_when_behind():
    assert new_player().choose(after("star", "d1 pass", size=4), QUICK) == "pass"
    behind = after("star", "c3 d1 d3 pass", size=4)
    assert new_player().choose(behind, QUICK) in placements(behind)


def test_wins_by_a_long_move_only_when_allowed():
    # Red declined the link c1-d3, so no peg alone can win.
    position = after("twixt", "c1 a2 d3-c1d3 a4 c5 g2", size=7)
    move = new_player().choose(position, Terms(0.004, long_moves=True))
    assert position.play(move).outcome.winner == 0
    assert new_player().choose(position, QUICK) in placements(position)


@pytest.mark.parametrize(("name", "size"), [("twixt", 6), ("havannah", 3), ("star", 3)])
def test_a_side_that_cannot_win_never_does(name, size):
    hopeless_seen = 0
    for seed in range(20):
        rng, position, hopeless = Random(seed), start(name, {"size": size}), set()
        assert can_win(position, 0) and can_win(position, 1)
        while position.outcome is None:
            hopeless |= {side for side in (0, 1) if not can_win(position, side)}
            moves = placements(position)
            slow = sorted(set(moves) - winning_moves(position))  # to reach the late positions
            position = position.play(rng.choice(slow or moves or ["pass"]))
        assert position.outcome.winner not in hopeless
        hopeless_seen += len(hopeless)
    assert hopeless_seen
