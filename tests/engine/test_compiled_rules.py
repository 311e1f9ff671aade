"""The compiled rules agree with pbem.rules, and no win in one or block of one is missed."""

from dataclasses import replace
from random import Random

import pytest

from tests.engine.games import (  # isort: skip
    SMALL_BOARDS,
    after,
    new_player,
    placements,
    random_game,
    start,
    winning_moves,
)

from pbem.engine.cells import board as cells
from pbem.engine.cells.playout import RINGS_COUNT
from pbem.engine.cells.tree import ROOT
from pbem.engine.compiled import compiled
from pbem.engine.search import LOST, WON
from pbem.engine.terms import Terms
from pbem.engine.twixt import board as twixt
from pbem.rules.notation import cell_named

play, star_lead = compiled(twixt.play), compiled(cells.star_lead)


def has_threat(position):
    return bool(winning_moves(replace(position, side=1 - position.side, swap_ahead=False)))


@pytest.mark.parametrize(("name", "options"), SMALL_BOARDS, ids=str)
def test_takes_every_win_in_one_and_blocks_whenever_it_can(name, options):
    player, wins_seen, blocks_seen = new_player(), 0, 0
    for seed in range(6):
        if wins_seen and blocks_seen and seed >= 2:
            break
        for position in random_game(name, options, seed):
            wins = winning_moves(position)
            search = player.search(position, 1)
            search.simulate(1)
            assert not wins or search.candidates()[0].proof == WON
            assert {each.move for each in search.candidates()} <= set(placements(position))
            terms = Terms(seconds=0.004, level=1 + (seed + position.placed) % 5)
            if wins:
                wins_seen += 1
                assert player.choose(position, terms) in wins
            elif has_threat(position):
                moves = placements(position)
                if blocks := {move for move in moves if not winning_moves(position.play(move))}:
                    blocks_seen += 1
                    assert {each.move for each in search.candidates()} == blocks
                    move = player.choose(position, terms)
                    assert move in blocks or (move == "resign" and terms.level >= 4)
    assert wins_seen
    assert blocks_seen or options["size"] == 2


@pytest.mark.parametrize(
    ("own", "other", "win"),
    [
        ("c3 d3 e4 e5 d5", "a1 a3 c1 g5 e7", "c4"),
        ("c3 d3 e4 e5 d5 d4", "a1 a3 c1 g5 e7 c6", "c4"),
        ("c3 d3 e4 e5 d5", "a1 a3 c1 g5 d4", "c4"),
    ],
    ids=["round nothing", "round its own stone", "round the other's"],
)
def test_closes_each_kind_of_ring(own, other, win):
    moves = " ".join(map(" ".join, zip(own.split(), other.split(), strict=True)))
    assert new_player().choose(after("havannah", moves, size=4), Terms(0.004)) == win


@pytest.mark.parametrize("options", [{"size": 12}, {"size": 12, "pp": True}, {"size": 30}], ids=str)
def test_twixt_pegs_get_the_links_that_the_rules_give(options):
    rng, position = Random(1), start("twixt", options)
    board = twixt.compiled_board(position)
    while position.outcome is None and position.placed < 300:
        move = rng.choice(placements(position))
        play(board, twixt.hole_at(board.grid, *cell_named(move)), position.side)
        position = position.play(move)
        assert (board.barred == twixt.compiled_board(position).barred).all()
    assert len(position.links) > 20


@pytest.mark.parametrize("size", [3, 4, 6])
@pytest.mark.parametrize("maxi", [False, True])
def test_star_is_scored_as_the_rules_score_it(size, maxi):
    for seed in range(4):
        for position in random_game("star", {"size": size, "maxi": maxi}, seed):
            first, second = position.scores()
            assert star_lead(cells.compiled_board(position), 0) == first - second


@pytest.mark.parametrize(("name", "size"), [("y", 8), ("star", 4), ("havannah", 4)])
def test_a_playout_is_judged_as_the_rules_judge_it(name, size):
    results = set()
    for seed in range(40):
        position = start(name, {"size": size, "noswap": True}, seed % 3)
        search = new_player(seed).search(position, 1)
        search.simulate(1)
        board = search._board
        for cell in board.empty[board.left[0] : board.graph.cells][::-1]:
            position = position if position.outcome else position.play(search.name(cell))
        if name == "star":
            position = position.play("pass").play("pass")
        if position.outcome.how != "ring" or position.placed < RINGS_COUNT * board.graph.cells:
            # The root's wins are those of the side that does not move next.
            assert search.tree.wins[ROOT] == {None: 0.5, 0: 0, 1: 1}[position.outcome.winner]
            results.add(position.outcome.winner)
    assert results >= {0, 1}


def best_result(position):
    """1, 0 or -1 for the side to move, by trying everything."""
    if position.outcome:
        return {None: 0, position.to_move: 1}.get(position.outcome.winner, -1)
    best = -1
    for move in placements(position):
        best = max(best, -best_result(position.play(move)))
        if best == 1:
            break
    return best


@pytest.mark.parametrize(
    ("name", "size"), [("hex", 4), ("y", 5), ("havannah", 3), ("randomlinks", 5), ("twixt", 5)]
)
def test_whatever_the_search_proves_is_true(name, size):
    proofs = 0
    for seed in range(12):
        for position in random_game(name, {"size": size, "noswap": True}, 2 * seed):
            if len(placements(position)) in (6, 7):
                search = new_player().search(position, 5_000)
                search.simulate(5_000 // search.effort)
                for candidate in search.candidates():
                    if candidate.proof in (WON, LOST):
                        proofs += 1
                        assert -best_result(position.play(candidate.move)) == candidate.proof
    assert proofs > 5
