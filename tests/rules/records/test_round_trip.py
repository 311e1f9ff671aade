"""Every game survives export and import unchanged."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sgfmill import sgf_grammar

from pbem.rules import IllegalMove
from pbem.rules.catalog import game_named, register, unregister
from pbem.rules.notation import cell_name, cell_named
from pbem.rules.records.read import read_records
from pbem.rules.records.record import Record, end_of
from pbem.rules.records.write import file_suffix, write_record
from pbem.rules.y import Y

FLAG = st.booleans()
OPTIONS = {
    "twixt": {"size": st.integers(7, 9), "pp": FLAG, "handicap": st.integers(-2, 2)},
    "randomlinks": {
        "size": st.integers(5, 8),
        "freestyle": FLAG,
        "seed": st.integers(0, 2**64 - 1),
    },
    "hex": {"size": st.sampled_from([4, 5, 26, "3x11", "7x4"]), "handicap": st.integers(-1, 1)},
    "y": {"size": st.integers(4, 8)},
    "havannah": {"radius": st.integers(3, 5)},
    "star": {"size": st.integers(3, 4), "maxi": FLAG},
}
NAMES = st.text(" []()\\;:|aB1é漢🙂", max_size=12)


def long_move(position, peg, rng):
    """The peg with a few links taken off, withheld or added, legal or not."""
    pegs = [hole for link in position.links for hole in link] + [peg]
    changes = []
    for sign in "-+":
        start = rng.choice(pegs)
        column, row = cell_named(start)
        across, down = rng.choice([(1, 2), (2, 1), (1, -2), (2, -1)])
        if row + down >= 0 and rng.random() < 0.6:
            changes.append(sign + start + cell_name((column + across, row + down)))
    return peg + "".join(changes)


def play_at_random(game, setup, rng, length):
    position, moves = game.start(setup), []
    while len(moves) < length and not position.outcome:
        legal = position.legal_moves()
        move = rng.choice(legal)
        for word, chance in (("swap", 0.5), ("pass", 0.15)):
            if word in legal and rng.random() < chance:
                move = word
        following = position.play(move)
        for _ in range(8 if game.name == "twixt" and move != "swap" else 0):
            with suppress(IllegalMove):
                if (longer := long_move(position, move, rng)) != move:
                    following = position.play(longer)
        position = following
        moves.append(position.last_move)
    return position, tuple(moves)


def record_of(name, moves, *ending, **options):
    game = game_named(name)
    setup = game.resolve(options, Random(1))
    return Record(game, setup, tuple(moves.split()), ("host", "guest"), *ending)


def reread(record):
    (game,) = read_records(write_record(record))
    return game


@pytest.mark.parametrize("name", OPTIONS)
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(data=st.data(), seed=st.integers(), players=st.tuples(NAMES, NAMES), event=NAMES)
def test_any_game_comes_back_unchanged(name, data, seed, players, event):
    game, rng = game_named(name), Random(seed)
    options = data.draw(st.fixed_dictionaries({}, optional={**OPTIONS[name], "noswap": FLAG}))
    setup = game.resolve(options, rng)
    position, moves = play_at_random(game, setup, rng, rng.choice([0, 1, 2, 3, 20, 70, 70, 70]))
    ending = rng.choice([("unfinished", None), ("draw", None)] + [
        (end, winner) for end in ("resign", "time") for winner in (0, 1)
    ])  # fmt: skip
    if position.outcome:
        ending = end_of(position.outcome), position.outcome.winner
    record = Record(game, setup, moves, players, *ending, "2030-01-31", event)

    found = reread(record)

    assert (found.record, found.position, found.mirrored) == (record, position, False)


@pytest.mark.parametrize("name", OPTIONS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(data=st.data(), seed=st.integers())
def test_any_position_comes_back_as_set_up_pieces(name, data, seed):
    game, rng = game_named(name), Random(seed)
    setup = game.resolve(data.draw(st.fixed_dictionaries({}, optional=OPTIONS[name])), rng)
    last, moves = play_at_random(game, setup, rng, rng.choice([4, 20, 70]))
    positions = list(Record(game, setup, moves, ("", "")).positions())
    cuts = [cut for cut in range(2, len(positions)) if positions[cut].last_move != "pass"]
    assume(cuts)
    cut = rng.choice(cuts)

    found = reread(Record(game, setup, moves[cut:], ("host", "guest"), start=positions[cut]))

    assert found.record.moves == moves[cut:]
    assert list(found.record.positions())[-1] == found.position == replace(last, traded=False)
    assert found.record.players[last.side_of(0)] == "host"


def test_a_pass_in_hex_is_written_back():
    record = record_of("hex", "a1 pass b2 c3")
    assert reread(record).record == record


def test_hex_is_written_as_hexgui_reads_it():
    record = record_of("hex", "a2 swap c3 b5", "resign", 0, size="3x11")
    root, *nodes = sgf_grammar.parse_sgf_game(write_record(record)).sequence
    assert (root["GM"], root["SZ"], root["RE"]) == ([b"11"], [b"3:11"], [b"W+Resign"])
    assert (root["PB"], root["PW"]) == ([b"guest"], [b"host"])
    assert nodes == [
        {"B": [b"a2"]},
        {"W": [b"swap-sides"]},
        {"W": [b"c3"]},
        {"B": [b"b5"]},
        {"B": [b"resign"]},
    ]


def test_twixt_has_white_first_and_long_moves_in_hensels_notation():
    record = record_of("twixt", "h5 b20 j6 b18 i5 b16 h7 b14 k6-h5j6+h7i5")
    text = write_record(record).replace(b"\n", b"")
    assert b"GM[21]" in text
    assert b";W[h5];B[b20]" in text
    assert text.endswith(b";W[-i5'/h'6k6])")


@pytest.mark.parametrize("last", ["f6-d5f6", "h8-d5f6", "f6", "h8-d5f6+d5f6"])
def test_a_link_left_out_or_taken_off_survives(last):
    opening = "d5 m2 " if last.startswith("f6") else "d5 m2 f6 m4 "
    game = game_named("twixt")
    record = record_of("twixt", opening + last)
    position = game.start(record.setup)
    for move in record.moves:
        position = position.play(move)
    assert reread(record).position.links == position.links


def test_paper_and_pencil_swaps_pieces():
    text = write_record(record_of("twixt", "c8 swap ab27", size=30, pp=True)).replace(b"\n", b"")
    assert b"RU[PP]" in text
    assert text.endswith(b";W[c8];B[swap-pieces];W[ab27])")


def test_a_random_links_record_holds_its_board_even_with_a_seed():
    other = record_of("randomlinks", "", seed=8)
    record = record_of("randomlinks", "a1", seed=7)
    record = replace(record, setup={**record.setup, "walls": other.setup["walls"]})
    assert reread(record).position.spaces == reread(other).position.spaces


@pytest.mark.parametrize("damage", [(b"XB[", b"ZZ["), (b'walls":"', b'walls":"f'), (b"{", b"{{")])
def test_a_damaged_board_is_refused(damage):
    (fault,) = read_records(write_record(record_of("randomlinks", "a1")).replace(*damage))
    assert "board" in str(fault)


def test_a_name_cannot_add_a_move():
    record = replace(record_of("hex", "a1"), players=("x];B[b2]\\", "two\r\nlines"))
    found = reread(record).record
    assert (found.moves, found.players) == (("a1",), ("x];B[b2]\\", "two lines"))


def test_a_new_game_needs_no_mapping_of_its_own():
    class Wye(Y):
        name, title, aliases = "wye", "Wye", ()

    register(Wye())
    try:
        record = record_of("wye", "a1 swap b1", "time", 1, size=5)
        assert reread(record).record == record
        assert file_suffix(record.game) == ".wye.sgf"
    finally:
        unregister("wye")
