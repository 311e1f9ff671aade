from random import Random

import pytest

from pbem.rules import IllegalMove, Outcome, new_game
from pbem.rules.catalog import game_named
from pbem.rules.game import LinkRepair
from tests.rules.playing import played

LINKED = "d5 m2 e7 m3 g8 m4 f4 k5"
"""Red has d5e7, d5f4 and e7g8; Black has k5m4."""
BLOCKED = "d5 m2 e7 m3 d6 m4 f5"
"""Red's d6f5 is missing, as it would cross Red's d5e7."""


def links(position):
    return {left + right for left, right in position.links}


def test_a_peg_makes_every_link_that_crosses_none():
    assert played("twixt", LINKED).links == (
        ("d5", "e7"),
        ("d5", "f4"),
        ("e7", "g8"),
        ("k5", "m4"),
    )
    assert links(played("twixt", "d5 d6 e7 f5")) == {"d5e7"}


def test_a_long_move_removes_places_and_adds():
    position = played("twixt", LINKED + " q9-d5f4 m9 f6-d5e7,e7g8+d5f4")
    assert links(position) == {"d5f4", "d5f6", "f6g8", "k5m4"}
    assert position.last_move == "f6-d5e7,e7g8+d5f4"
    assert position.last_move_in_full == "f6-d5e7,e7g8+d5f4,d5f6,f6g8"


@pytest.mark.parametrize(
    "text",
    [
        "F6 - D5E7, E7G8.",
        "f6-e7d5,g8e7",
        "f6-d5e7-e7g8",
        "f6+d5f6\u2013d5e7,e7g8",
        "-d'6-f7'f6",
        "-D\u20196 -F7\u2019 F6",
    ],
)
def test_spellings_of_a_long_move(text):
    assert played("twixt", LINKED).play(text).last_move == "f6-d5e7,e7g8"


def test_hensels_notation_adds_links():
    before = played("twixt", "h5 m2 j6 m3 h7 m4 i5 m5")
    assert links(before) == {"h5j6", "h7j6"}
    assert links(before.play("-i5'/h'6k6")) == {"h7i5", "h7j6", "i5k6"}
    assert before.play("k9-h5j6").play("m6").play("\\i5'p9").last_move == "p9+h5j6"


@pytest.mark.parametrize("move", ["e7-d5e7", "-d'6e7"])
def test_a_link_from_the_new_peg_can_be_left_out(move):
    position = played("twixt", f"d5 m2 {move}")
    assert (position.links, position.last_move, position.link_repair()) == ((), "e7-d5e7", None)


def test_a_rearrangement_can_win():
    position = played("twixt", "b1 a2 c3 a3 b5-b5c3 a4", size=5)
    assert position.outcome is None
    assert position.play("d1-c3d1+b5c3").outcome == Outcome(0)


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("a5", "a5 is in Black's border column"),
        ("d5 d24", "d24 is in Red's border row"),
        ("x1", "x1 is a corner, which has no hole"),
        ("y5", "y5 is off the board"),
        ("d5 d5", "d5 is already taken by Red"),
        (f"{LINKED} q9-k5m4", "k5m4 is Black's link, not yours"),
        (f"{LINKED} q9-q9r11", "there is no link q9r11 to remove"),
        (f"{LINKED} q9-q'3", ".* is not a move.*"),
        (f"{LINKED} -q'3q9", "you have no link through q'3"),
        (f"{LINKED} /a3'q9", "a link through a3' would leave the board"),
        (f"{LINKED} q9+d5g8", "d5 and g8 are not a knight's move apart"),
        (f"{LINKED} q9+x5z6", "z6 is off the board"),
        (f"{LINKED} q9+d5f6", "you have no peg on f6 for the link d5f6"),
        (f"{LINKED} q9+d5e7", "the link d5e7 is already there"),
        (f"{BLOCKED} m5 q9+d6f5", "d6f5 would cross your own link d5e7"),
        ("d5 d6 e7 f5+d6f5", "d6f5 would cross Red's link d5e7"),
        (f"{BLOCKED} m5 q9-d5e7 m6 q8+d5e7,d6f5", ".* would cross your own link .*"),
    ],
)
def test_a_refusal_names_its_cause(moves, cause):
    with pytest.raises(IllegalMove, match=f"^{cause}$"):
        played("twixt", moves)


def test_a_link_blocked_by_ones_own_can_be_mended():
    position = played("twixt", BLOCKED)
    assert position.link_repair() == LinkRepair(("d6f5",), ("d5e7",), "f5-d5e7", "-d5e7+d6f5")
    assert links(position.play("m5").play("q9-d5e7+d6f5")) == {"d6f5", "e7f5"}
    assert played("twixt", "d5 d6 e7 f5").link_repair() is None


@pytest.mark.parametrize(
    ("moves", "options", "blocked"),
    [
        ("d5 d6 e7 f5", {}, [("d6f5", ("d5e7",), ())]),
        ("d5 d6 e7 f5", {"pp": True}, [("d6f5", ("d5e7",), ())]),
        (BLOCKED, {}, [("d6f5", (), ("d5e7",))]),
        (BLOCKED, {"pp": True}, []),
        ("d5 m2 e7-d5e7", {}, []),
        ("d5 d6 e7 f5 m5", {}, []),
        ("d5 swap", {}, []),
    ],
)
def test_a_peg_tells_which_links_were_blocked(moves, options, blocked):
    found = played("twixt", moves, **options).blocked_links()
    assert [(each.link, each.by_opponent, each.by_own) for each in found] == blocked


def test_paper_and_pencil():
    position = played("twixt", BLOCKED, pp=True)
    assert {"d5e7", "d6f5"} <= links(position) and position.link_repair() is None
    assert links(played("twixt", "d5 d6 e7 f5", pp=True)) == {"d5e7"}
    with pytest.raises(IllegalMove, match="never removed"):
        played("twixt", "d5 m2 e7 m3 q9-d5e7", pp=True)


def test_links_that_cross_are_not_joined():
    position = played("twixt", "c1 a2 b3 a3 b2 a4 c4 f2 d6", size=6, pp=True)
    assert links(position) == {"b3c1", "b2c4", "c4d6"} and position.outcome is None


def test_a_paper_and_pencil_swap_mirrors_the_peg():
    position = played("twixt", "c8 swap", pp=True)
    assert (position.to_move, position.side_of(0)) == (0, 0)
    assert "c8" in position.legal_moves()
    with pytest.raises(IllegalMove, match="h3 is already taken by Black"):
        position.play("h3")


@pytest.mark.parametrize(
    ("options", "first", "last"),
    [
        ({"size": 48}, "b1", "au48"),
        ({"handicap": 3}, "b1", "t24"),
        ({"handicap": -3}, "b1", "w21"),
    ],
)
def test_sizes_and_handicaps(options, first, last):
    position = new_game("twixt", **options)
    assert (position.legal_moves()[0], position.legal_moves()[-1]) == (first, last)
    assert position.play(last).can_swap == ("handicap" not in options)


@pytest.mark.parametrize("seed", range(12))
def test_games_with_long_moves_are_stored_and_mended(seed):
    game, rng = game_named("twixt"), Random(seed)
    setup = game.resolve({"size": 8, "noswap": True}, rng)
    position, stored, mendings = game.start(setup), [], 0
    while position.outcome is None:
        before, move = position, rng.choice(position.legal_moves())
        own = before.board.link_names(before.link_masks[before.side])
        if own and rng.random() < 0.4:
            move += "-" + ",".join(rng.sample(own, min(2, len(own))))
        position = before.play(move)
        if mending := position.link_repair():
            mendings += 1
            mended = before.play(mending.instead)
            assert links(mended) == links(position) - {*mending.blockers} | {*mending.missed}
            position = rng.choice([position, mended])
        stored.append(position.last_move_in_full)
        assert game.restore(setup, stored) == position == before.play(position.last_move)
    assert mendings or len(stored) < 30


def test_restoring_referees_nothing():
    game = game_named("twixt")
    position = game.restore(game.resolve({}, Random()), ["a5", "d1", "d5+d5e7,d6f5"])
    assert (position.placed, links(position)) == (3, {"d5e7", "d6f5"})
