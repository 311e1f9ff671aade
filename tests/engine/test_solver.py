"""The solver agrees with exhaustive search by the rules, and with published results."""

import json
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest
from click.testing import CliRunner

from tests.engine.games import after, placements, random_game, start  # isort: skip

from pbem.cli import main
from pbem.engine.solver import Solver
from pbem.rules.grid import indexes
from pbem.rules.twixt.position import TwixtPosition


def link_choices(position):
    """Every position that a TwixT move can lead to, but for those that leave out a free link."""
    board, side = position.board, position.side
    for peg in placements(position):
        plain = position.play(peg)
        links = board.links_between(plain.pegs[side], plain.pegs[side])
        links &= ~board.crossing(position.link_masks[1 - side])
        tangled = [1 << link for link in indexes(links & board.crossing(links))]
        for count in range(len(tangled) + 1):
            for kept in map(sum, combinations(tangled, count)):
                own = links & ~sum(tangled) | kept
                if not own & board.crossing(own) and not links & ~own & ~board.crossing(own):
                    masks = (plain.link_masks[0], own) if side else (own, plain.link_masks[1])
                    yield replace(plain, link_masks=masks)


@cache
def result(position):
    """1, 0 or -1 for the player to move, by trying everything."""
    if position.outcome:
        return {None: 0, position.to_move: 1}.get(position.outcome.winner, -1)
    if isinstance(position, TwixtPosition) and not position.pp:
        following = link_choices(position)
    else:
        following = map(position.play, position.legal_moves())
    best = -1
    for each in following:
        best = max(best, -result(each))
        if best == 1:
            break
    return best


@pytest.mark.parametrize(
    ("name", "options", "free", "games"),
    [
        ("hex", {"size": 4}, 8, 15),
        ("hex", {"size": "4x6"}, 8, 15),
        ("y", {"size": 6}, 8, 20),
        ("havannah", {"size": 3}, 7, 20),
        ("randomlinks", {"size": 5}, 8, 15),
        ("randomlinks", {"size": 7}, 8, 20),
        ("twixt", {"size": 5}, 6, 20),
        ("twixt", {"size": 6}, 3, 10),
        ("twixt", {"size": 6, "pp": True}, 4, 20),
    ],
    ids=str,
)
def test_every_verdict_is_that_of_exhaustive_search(name, options, free, games):
    verdicts = set()
    for seed in range(games):
        positions = random_game(name, {**options, "noswap": True}, 2 * seed)
        position = next((each for each in positions if len(placements(each)) <= free), None)
        if position is None:
            continue
        verdict = Solver(position).solve(nodes=10_000, every_move=True)
        verdicts.add(verdict.wins)
        assert verdict.wins in (None, result(position) == 1)
        assert verdict.loses in (None, result(position) == -1)
        assert all(result(position.play(move)) == -1 for move in verdict.winning)
        assert all(result(position.play(move)) > -1 for move in verdict.failing)
        assert name == "twixt" or not verdict.unknown
    assert verdicts >= {True, False}


@pytest.mark.parametrize(
    ("name", "size", "winning"),
    [
        ("hex", 5, "a4 a5 b2 b3 b4 c2 c3 c4 d2 d3 d4 e1 e2"),
        ("y", 7, "b2 b3 b4 b5 c2 c3 c4 d2 d3 e2"),
    ],
)
def test_the_first_moves_that_win(name, size, winning):
    verdict = Solver(start(name, {"size": size, "noswap": True})).solve(every_move=True)
    assert sorted(verdict.winning) == winning.split()
    assert not verdict.unknown


def test_with_the_swap_the_second_player_wins():
    assert Solver(start("hex", {"size": 3})).solve().wins is False
    assert Solver(after("hex", "b2", size=3)).solve(every_move=True).winning == ("swap",)
    assert "swap" in Solver(after("hex", "a1", size=3)).solve(every_move=True).failing


@pytest.mark.parametrize(
    ("name", "size", "moves"),
    [
        ("hex", 6, "c3"),
        ("y", 7, "c3"),
        ("havannah", 3, "a1 c3 a3"),
        ("twixt", 7, "d4 a2 c2 a6 e6 g6 c5"),
    ],
)
def test_its_winning_moves_beat_its_most_stubborn_defence(name, size, moves):
    position = after(name, moves, size=size, noswap=True)
    solver = Solver(position)
    while position.outcome is None:
        verdict = solver.solve(position, nodes=30_000)
        assert verdict.wins is (position.to_move == 0)
        if not verdict.wins:
            verdict = solver.solve(position, nodes=500, every_move=True)
        position = position.play(verdict.defence or verdict.winning[0])
    assert position.outcome.winner == 0


def test_the_most_stubborn_defence_blocks_a_win_in_one():
    position = after("hex", "c1 a1 c2 a2 c3 b5 c4", size=5, noswap=True)
    assert Solver(position).solve(every_move=True).defence == "c5"


def test_a_twixt_win_may_need_a_link_removed():
    removals = 0
    for seed in range(40):
        for position in random_game("twixt", {"size": 6, "noswap": True}, seed):
            if len(placements(position)) == 8:
                winning = Solver(position).solve(nodes=3_000, every_move=True).winning
                removals += any(
                    "-" in move and move.split("-")[0] not in winning for move in winning
                )
    assert removals


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("star", {"size": 3}),
        ("randomlinks", {"size": 5, "freestyle": True}),
        ("hex", {"size": 26}),
        ("twixt", {"size": 48}),
    ],
    ids=str,
)
def test_it_says_when_it_does_not_know(name, options):
    verdict = Solver(start(name, {**options, "noswap": True})).solve(nodes=20)
    assert (verdict.wins, verdict.winning, verdict.defence) == (None, (), None)


def test_the_command(tmp_path):
    record = tmp_path / "game.sgf"
    record.write_text("(;FF[4]GM[11]SZ[3];B[a1];W[c3])(;FF[4]GM[11]SZ[3];B[b2];W[b1];B[c1])")
    said = CliRunner().invoke(main, ["solve", str(record), "--json"]).output
    first, second = map(json.loads, said.splitlines())
    assert first["wins"] is True
    assert "b2" in first["moves"]
    assert second == {"wins": False, "moves": []}
    assert "White is to move, and loses." in CliRunner().invoke(main, ["solve", str(record)]).output
    record.write_text("(;FF[4]GM[11]SZ[3];B[z9])")
    refused = CliRunner().invoke(main, ["solve", str(record)])
    assert refused.exit_code == 1
    assert "z9" in refused.output
