"""Pieces that are set up, in the code and in SGF."""

import pytest

from pbem.rules import IllegalMove, new_game
from pbem.rules.catalog import all_games
from pbem.rules.records.record import BadRecord
from tests.rules.playing import played
from tests.rules.records.test_read import HEX, TWIXT, only


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_a_set_up_position_is_played_on_like_any_other(game):
    empty = new_game(game.name)
    one, other, third = empty.legal_moves()[30:70:16]
    position = empty.set_up([one.upper()], [other])
    assert position == empty.play(one).play(other)
    assert (position.last_move, position.placed) == ("", 2)
    assert "latest" not in position.diagram() and position.scene().stamps
    assert position.play(third) == empty.play(one).play(other).play(third)
    assert not empty.set_up([one], side=1).can_swap


def test_any_square_sets_up_its_whole_space():
    position = new_game("randomlinks", size=5, seed=1).set_up(["b3", "c3"], ["d4"])
    assert (position.pieces(0), position.pieces(1), position.placed) == (("a3",), ("d1",), 2)


@pytest.mark.parametrize("side", [0, 1])
def test_a_chain_wins_whoever_is_to_move(side):
    assert new_game("hex", size=2).set_up(["a1", "a2"], side=side).outcome.winner == 0
    assert new_game("twixt", size=5).set_up([], ["a2", "c3", "e2"], side=side).outcome.winner == 1


def test_old_links_stay_with_their_pegs_and_block_new_ones():
    position = played("twixt", "d5 d6 e7 m2 g8")
    assert position.set_up([], ["f5"]).links == (("d5", "e7"), ("e7", "g8"))
    assert position.set_up([], ["f5"], empty=["d5"]).links == (("d6", "f5"), ("e7", "g8"))
    assert position.set_up([], ["e7"]).links == ()


def test_only_paper_and_pencil_lets_set_up_links_cross():
    pegs = ["d5", "e7", "d6", "f5"]
    assert {("d5", "e7"), ("d6", "f5")} <= {*new_game("twixt", pp=True).set_up(pegs).links}
    assert new_game("twixt").set_up(pegs, links=[("F5", "d6")]).links == (("d6", "f5"),)
    with pytest.raises(IllegalMove, match="would cross"):
        new_game("twixt").set_up(pegs)


@pytest.mark.parametrize(
    ("text", "first", "second", "side"),
    [
        (HEX + "AB[a1][B2]AW[ca])", "a1 b2", "c1", 0),
        (HEX + ";AB[a1:b2]AW[c3]PL[w])", "a1 b1 a2 b2", "c3", 1),
        (HEX + "AB[a1];W[b1])", "a1", "b1", 0),
        (HEX + "AB[a1]PL[B];W[b1];B[c1])", "a1 c1", "b1", 1),
        (HEX + "AB[a1][b1];AE[a1]AW[b1]PL[2])", "", "b1", 1),
        (HEX + ";B[a1];W[b1];AE[b1]AW[c3];B[b1])", "a1 b1", "c3", 1),
        (HEX + ";B[a1];W[swap-sides];W[b1];AW[c3])", "a1", "b1 c3", 0),
        (HEX + ";B[a2];W[swap-pieces];AB[c3];W[a1])", "c3", "a1 b1", 0),
        (HEX + ";B[a1];PL[B];B[b1])", "a1 b1", "", 1),
        (HEX + "PL[W])", "", "", 1),
        (HEX + "(;AB[a1])(;AB[b1]))", "a1", "", 0),
        ("(;SZ[3]AB[a1];W[b2])", "a1", "b2", 0),
        (TWIXT + "AW[d5]AB[a2]PL[B])", "d5", "a2", 1),
        ("(;XG[y]XO[size=4]PL[W];W[a1])", "", "a1", 0),
    ],
)
def test_set_up_nodes(text, first, second, side):
    game = only(text)
    position = game.position
    assert [" ".join(position.pieces(each)) for each in (0, 1)] == [first, second]
    assert position.to_move == position.side == side
    assert list(game.record.positions())[-1] == position


def test_names_and_the_winner_go_by_side_after_a_set_up():
    record = only(HEX + "PB[b]PW[w];B[a1];W[swap-sides];AB[a2]PL[B];B[a3])").record
    assert (record.players, record.end, record.winner) == (("b", "w"), "connection", 0)


def test_pl_alone_changes_no_ordinary_game():
    assert only(HEX + "PL[W];W[a2];PL[B];B[c1])").record == only(HEX + ";W[a2];B[c1])").record


@pytest.mark.parametrize(
    ("listed", "links"),
    [("", ["d5e7", "e7g8"]), ("XL[g8:e7]", ["e7g8"]), ("XL[]", [])],
)
def test_twixt_pegs_get_their_links(listed, links):
    position = only(TWIXT + f"AW[d5][e7][g8]{listed})").position
    assert ["".join(ends) for ends in position.links] == links


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEX + "AB[d1])", "the set-up: d1 is off the board"),
        (HEX + ";B[a1];AW[b2]AB[b2])", "the set-up after move 1: b2 is already taken by Black"),
        (HEX + "AB[what])", '"what" is not a cell'),
        (HEX + "AB[a1]PL[x])", "PL[X] is neither B nor W"),
        (HEX + "AB[a1];W[swap-sides])", "move 1, W[swap-sides]: a swap is only allowed"),
        (HEX + "AB[a1];W[a1])", "a1 is already taken by Black"),
        (HEX + "XL[a1:b3])", "there are no links in Hex"),
        (HEX + "AB[a1:zz999])", "at most 10,000 pieces"),
        (HEX + ";PL[B]" * 10_001 + ")", "at most 10,000 pieces"),
        (TWIXT + "AW[a5])", "a5 is in Black's border column"),
        (TWIXT + "AW[d5][e7]AB[d6][f5])", "the links d5e7 and d6f5 would cross"),
        (TWIXT + "AW[d5]AB[e7]XL[d5:e7])", "d5e7 needs a peg of the same colour at both ends"),
        (TWIXT + "AW[d5][d6]XL[d5:d6])", "not a knight's move apart"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_set_up_is_named(text, message):
    fault = only(text)
    assert isinstance(fault, BadRecord) and message in str(fault)
