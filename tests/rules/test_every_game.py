"""What holds for all games, a seventh one included."""

import json
import pickle
from random import Random

import pytest

import pbem.rules
from pbem.rules import IllegalMove, new_game
from pbem.rules.catalog import all_games, game_named, register, unregister
from pbem.rules.hexagons import Hexagons
from pbem.rules.stones import StonesGame
from tests.rules.playing import played, random_game

NAMES = [game.name for game in all_games()]
SETUPS = [
    ("twixt", {"size": 5}),
    ("twixt", {"size": 9}),
    ("twixt", {"size": 8, "pp": True}),
    ("twixt", {"size": 9, "handicap": -3}),
    ("twixt", {"size": 9, "handicap": 2, "pp": True}),
    ("randomlinks", {"size": 5}),
    ("randomlinks", {"size": 9, "seed": 4}),
    ("randomlinks", {"size": 6, "freestyle": True}),
    ("hex", {"size": 2}),
    ("hex", {"size": "3x11"}),
    ("hex", {"size": 7, "handicap": 1}),
    ("y", {"size": 2}),
    ("y", {"size": 9, "noswap": True}),
    ("havannah", {"size": 2}),
    ("havannah", {"radius": 5}),
    ("star", {"size": 3}),
    ("star", {"size": 5, "maxi": True}),
]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("name", "options"), SETUPS, ids=str)
def test_random_play(name, options, seed):
    game = game_named(name)
    setup = json.loads(json.dumps(game.resolve(options, Random(seed), fair=True)))
    before, *positions = random_game(game.start(setup), seed)
    stored = []
    for position in positions:
        assert before.example_move() in before.legal_moves()
        assert before.can_swap == ("swap" in before.legal_moves())
        assert position.to_move == 1 - before.to_move
        assert position.placed == before.placed + (position.last_move not in ("swap", "pass"))
        assert game.is_move(position.last_move)
        assert before.play(position.last_move) == position != before
        assert before.play(position.last_move_in_full) == position
        stored.append(position.last_move_in_full)
        restored = game.restore(setup, stored)
        assert restored == position and hash(restored) == hash(position)
        assert restored.last_move == position.last_move
        assert restored.blocked_links() == position.blocked_links()
        assert restored.diagram() == position.diagram()
        assert restored.scene().stamps == position.scene().stamps
        before = position
    assert before.outcome.winner is not None or game.can_draw or "freestyle" in options
    assert before.legal_moves() == []
    assert pickle.loads(pickle.dumps(before)) == before
    with pytest.raises(IllegalMove, match="over"):
        before.play("b2")


@pytest.mark.parametrize(("name", "options"), SETUPS, ids=str)
def test_a_description_asks_for_the_same_game(name, options):
    game = game_named(name)
    setup = game.resolve(options, Random(1))
    words = (word.partition("=") for word in game.describe(setup).split())
    assert game.resolve({key: value or True for key, _, value in words}, Random(1)) == setup


@pytest.mark.parametrize("name", ["twixt", "hex", "y", "havannah", "star"])
def test_a_swap_trades_sides(name):
    position = played(name, "e5 swap")
    assert (position.to_move, position.side_of(0), position.placed) == (0, 1, 1)
    with pytest.raises(IllegalMove, match="only allowed just after"):
        position.play("swap")


def test_the_winner_is_a_person_not_a_side():
    assert played("hex", "a1 b1 a2", size=2).outcome.winner == 0
    assert played("hex", "a1 swap b1 a2", size=2).outcome.winner == 1


@pytest.mark.parametrize("name", NAMES)
def test_a_swap_is_refused_out_of_its_time(name):
    with pytest.raises(IllegalMove, match="swap rule is off"):
        played(name, "e5 swap", noswap=True)
    for moves in ("swap", "e5 h7 swap"):
        with pytest.raises(IllegalMove, match="only allowed just after"):
            played(name, moves, **({"seed": 1} if name == "randomlinks" else {}))


@pytest.mark.parametrize("name", ["twixt", "hex", "y", "havannah", "star"])
def test_positions_compare_by_value(name):
    assert played(name, "e5 f5 g6 g4") == played(name, "g6 g4 e5 f5")
    assert played(name, "e5 f5 g6 g4") != played(name, "f5 e5 g4 g6")
    assert played(name, "e5") != played(name, "e5", size=9)
    with pytest.raises(AttributeError):
        new_game(name).side = 1


@pytest.mark.parametrize("text", ["E5", " e5. ", "e 5", "e05", "\uff25\uff15", "e\u00a05\u200b"])
def test_moves_are_read_as_people_type_them(text):
    assert new_game("hex").play(text).last_move == "e5"


@pytest.mark.parametrize("name", NAMES)
def test_only_moves_have_the_shape_of_one(name):
    game = game_named(name)
    assert all(map(game.is_move, ["zz99", "a0", "Swap.", "PASS"]))
    others = [
        "",
        "ok",
        "thanks",
        "at 5",
        "a1 2",
        "e5 f6",
        "e5 good luck",
        "2024",
        "abc1",
        "a\u0665",
    ]
    assert not any(map(game.is_move, [*others, "f6-" + "d5e7," * 10_000, "-e8'" * 10_000]))


@pytest.mark.parametrize(
    ("name", "moves", "cause"),
    [
        ("hex", "l1", "l1 is off the board"),
        ("y", "q2", "q2 is off the board"),
        ("star", "a1", "a1 is off the board"),
        ("havannah", "c3 c3", "c3 is already taken by White"),
        ("hex", "pass", "there is no passing in Hex"),
        ("hex", "x" * 9000, '"x{17}..." is not a move; .* such as "f6"'),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(name, moves, cause):
    with pytest.raises(IllegalMove, match=f"^{cause}$"):
        played(name, moves)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("chess", {}, 'no game called "chess"'),
        ("twixt", {"size": 49}, "from 5 to 48, not 49"),
        ("twixt", {"size": "8x9"}, "from 5 to 48"),
        ("twixt", {"size": True}, "from 5 to 48$"),
        ("twixt", {"size": 12.5}, "from 5 to 48"),
        ("twixt", {"size": 8, "handicap": 4}, "from -3 to 3"),
        ("twixt", {"pp": "maybe"}, "takes no value"),
        ("hex", {"pp": True}, 'no option "pp"; it has size, handicap and noswap'),
        ("hex", {"size": "3x27"}, "rows of a size must be a number from 2 to 26"),
        ("havannah", {"size": 5, "radius": 6}, "give only one"),
        ("randomlinks", {"seed": "lucky"}, "seed must be a number"),
    ],
)
def test_a_bad_option_is_named(name, options, cause):
    with pytest.raises(ValueError, match=cause):
        new_game(name, **options)


@pytest.mark.parametrize("value", [None, 5, b"hex", ("a", 1)])
def test_moves_and_names_must_be_text(value):
    with pytest.raises(ValueError, match="name is text, not"):
        new_game(value)
    for game in all_games():
        with pytest.raises(IllegalMove, match="a move is text"):
            new_game(game.name).play(value)


def test_options_and_names_are_read_as_people_type_them():
    assert new_game("HEX", size="3X11") == new_game("hex", size="3 \u00d7 11")
    assert new_game("TwixT", SIZE="12x12", pp="yes") == new_game("twixt", size=12, pp=True)
    assert new_game("Random  Links", seed="7") == new_game("random-links", seed=7)


def test_only_fair_setups_may_be_rated():
    def rated(name, **options):
        return game_named(name).may_be_rated(game_named(name).resolve(options, Random(0)))

    assert all(map(rated, NAMES)) and rated("twixt", pp=True, size=12)
    assert not rated("twixt", handicap=0) and not rated("hex", size="3x11")
    assert not rated("randomlinks", seed=0) and not rated("randomlinks", freestyle=True)


def test_the_public_names():
    assert pbem.rules.__all__ == ["IllegalMove", "Outcome", "Position", "new_game"]


class Span(StonesGame):
    name = "span"
    title = "Span"
    goals = ("join top and bottom",) * 2
    can_draw = True
    sizes = range(2, 9)
    default_size = 3

    def board(self, setup):
        size = setup["size"]
        top, bottom = (lambda _, row: row == 0), (lambda _, row: row == size - 1)
        return Hexagons.cut(size, size, lambda *_: True, top, bottom)


def test_a_new_game_needs_only_its_board():
    register(Span())
    try:
        position = played("span", "a1 c1 a2 c2 b1 c3")
        with pytest.raises(ValueError, match="span already names Span"):
            register(Span())
    finally:
        unregister("span")
    assert position.outcome.winner == 1
    assert "3 . .[O]3" in position.diagram()
    assert len(list(position.scene().targets())) == 9
    assert [game.name for game in all_games()] == NAMES
