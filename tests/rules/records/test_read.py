"""Other programs' records, as they come."""

import csv
import os
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.rules import new_game
from pbem.rules.records.mirror import mirrored_move
from pbem.rules.records.read import MAX_BYTES, Replay, read_records
from pbem.rules.records.record import BadRecord

GOLEM = "(;FF[4]EV[null]PB[Zoë]PW[guest]SO[https://www.littlegolem.net]"
HEX = "(;AP[HexGui:0.10.GIT]FF[4]GM[11]SZ[3]"
OLD_HEX = "(;AP[HexGui:0.9.GIT]FF[4]GM[11]SZ[3]"
TWIXT = "(;FF[4]GM[21]"
SAVED_AGAIN = HEX + "EV[null]SO[https://www.littlegolem.net]"
DRAWN_EARLY = GOLEM + "SZ[5];b[bd];r[db];b[dc];r[ab];b[cc];r[bc];b[cb]"
LARGE = GOLEM + "SZ[48];b[\x80n];r[||];b[\x85\x7f|draw];r[|u];b[resign])"


def only(text):
    (game,) = read_records(text.encode() if isinstance(text, str) else text)
    return game


def summary(text):
    record = only(text).record
    return record.game.name, " ".join(record.moves), record.end, record.winner


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GOLEM + "SZ[24];b[ch];r[swap];b[jk];r[resign])", ("twixt", "c8 swap j11", "resign", 0)),
        (GOLEM + "SZ[24];b[ch];r[qi|draw];b[draw])", ("twixt", "c8 q9", "draw", None)),
        (GOLEM + "SZ[24];b[ch];r[draw];r[qi])", ("twixt", "c8 q9", "unfinished", None)),
        (GOLEM + "SZ[30];b[Ab];r[cB])", ("twixt", "aa2 c28", "unfinished", None)),
        (GOLEM + "SZ[13]RE[W];W[ac];B[swap];W[be];W[resign])", ("hex", "a3 swap e2", "resign", 1)),
        (GOLEM + "SZ[13]RE[B];W[ac];B[be])", ("hex", "a3 b5", "time", 0)),
        (GOLEM + "SZ[4];W[G1];B[swap];W[A2];B[resign])", ("havannah", "d7 swap b1", "resign", 0)),
        (GOLEM + "SZ[4]RU[LG])", ("havannah", "", "unfinished", None)),
        (HEX + ";B[a2];W[swap-sides];W[c1];B[resign])", ("hex", "a2 swap c1", "resign", 0)),
        (HEX + ";B[a2];W[swap-pieces];B[c1];B[resign])", ("hex", "a2 swap a3", "resign", 1)),
        (HEX + ";B[a2];W[swap-pieces];B[resign])", ("hex", "a2 swap", "resign", 1)),
        (OLD_HEX + ";B[a2];W[swap-pieces];W[resign])", ("hex", "a2 swap", "resign", 1)),
        (OLD_HEX + ";B[a2];W[swap-pieces];W[c1])", ("hex", "a2 swap c1", "unfinished", None)),
        (HEX + ";B[A2];W[SWAP];W[C1];B[forfeit])", ("hex", "a2 swap c1", "resign", 0)),
        (HEX + "RE[W+T];BL[9.5]B[ab];B[forfeit])", ("hex", "a2", "time", 1)),
        (HEX + "RE[B+];B[a2];W[swap-sides])", ("hex", "a2 swap", "resign", 1)),
        (HEX + ";W[a2];B[c1];B[resign])", ("hex", "b1 a3", "resign", 0)),
        (HEX + ";B[a1](;W[b1]C[:-\\])](;B[b2])(;B[c2]))(;W[z9]))",
         ("hex", "a1 b1 b2", "unfinished", None)),
        (HEX + ";B[a1];W[b1];B[a2];W[b2];B[a3];W[resign])",
         ("hex", "a1 b1 a2 b2 a3", "connection", 0)),
        (SAVED_AGAIN + ";W[a1];B[b1];W[a2];B[b2];W[a3])",
         ("hex", "a1 b1 a2 b2 a3", "connection", 0)),
        (SAVED_AGAIN + "RE[B+];B[a1])", ("hex", "a1", "resign", 0)),
        (GOLEM.replace("null", "hex19.ch.3.2.1") + "SZ[19];W[cq])",
         ("hex", "c17", "unfinished", None)),
        (GOLEM.replace("null", "twixt30.mc.1") + "SZ[30])", ("twixt", "", "unfinished", None)),
        (GOLEM + "SZ[13]RE[W])", ("hex", "", "time", 1)),
        (GOLEM + "SZ[19]RE[B];B[resign])", ("hex", "", "resign", 0)),
        (GOLEM + "SZ[24])", ("twixt", "", "unfinished", None)),
        (HEX + "PL[B];B[a1];W[pass];B[b1];W[PASS];B[pass];W[c1])",
         ("hex", "a1 pass b1 pass pass c1", "unfinished", None)),
        (HEX + ";B[pass];W[a1];B[pass];W[b1];B[pass];W[c1])",
         ("hex", "pass a1 pass b1 pass c1", "connection", 1)),
        ("(\n;B[f1]\n;W[k11]\n)", ("hex", "f1 k11", "unfinished", None)),
        (TWIXT + "RU[PP];W[c8];B[swap-sides];B[d9])", ("twixt", "c8 swap i4", "unfinished", None)),
    ],
)  # fmt: skip
def test_dialects(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize("backslash", ["\\", "\\\\"])
def test_a_long_move_is_mirrored_with_the_board(backslash):
    opening = TWIXT + ";W[m2];B[swap-pieces];W[d8];B[m4];W[f9];B[m6];W[-e8'h20];B[m8]"
    game = only(opening + f";W[{backslash}e8'h21])")
    assert game.mirrored
    assert game.record.moves[-3::2] == ("t8-h4i6", "u8+h4i6")


def test_the_last_position_has_the_cells_and_colours_of_the_file():
    game = only(GOLEM + "SZ[3];W[ab];B[swap];W[cc])")
    assert game.position.diagram().splitlines()[1:4] == ["1 . O . 1", " 2 . . . 2", "  3 . .[X]3"]
    assert (game.position.side_of(0), game.position.to_move) == (0, 1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("opener", [0, 1])
@pytest.mark.parametrize("swap", ["", "swap-sides", "swap-pieces"])
@pytest.mark.parametrize(
    ("root", "name", "options"),
    [(HEX, "hex", {}), (TWIXT + "SZ[6]", "twixt", {}), (TWIXT + "SZ[6]RU[PP]", "twixt", {"pp": 1})],
)
def test_any_opener_and_any_swap_give_the_same_game(root, name, options, swap, opener, seed):
    rng, tags = Random(seed), "BW" if name == "hex" else "WB"
    position = new_game(name, size=3 if name == "hex" else 6, **options)
    moves, text, side, in_mirror = [], root, opener, bool(opener)
    while not position.outcome:
        if swap and len(moves) == 1:
            move, written = "swap", swap
            in_mirror ^= (swap == "swap-pieces") != bool(options)
        else:
            move = rng.choice([move for move in position.legal_moves() if move != "swap"])
            written = mirrored_move(move) if in_mirror else move
        text += f";{tags[side]}[{written}]"
        side ^= written != "swap-sides"
        position = position.play(move)
        moves.append(move)
    game = only(text + ")")
    assert (game.record.moves, game.position.outcome) == (tuple(moves), position.outcome)


@pytest.mark.parametrize(
    ("swap", "players", "winner"),
    [
        ("swap-sides", ("w", "b"), 1),
        ("swap-pieces", ("b", "w"), 0),
        ("SWAP", ("b", "w"), 0),
    ],
)
def test_names_and_result_change_colour_only_with_swap_sides(swap, players, winner):
    record = only(HEX + f"PB[b]PW[w]RE[B+];B[a2];W[{swap}];W[c1])").record
    assert (record.players, record.winner) == (players, winner)


def test_white_may_start_on_an_oblong_board():
    game = only("(;GM[11]SZ[2:5];W[a5];B[a1];W[b5])")
    assert (game.setup["size"], game.record.end, game.record.winner) == ("2x5", "connection", 0)
    assert (game.record.setup["size"], game.record.moves) == ("5x2", ("e1", "a1", "e2"))


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (")", (7, "draw", None)),
        (";r[ad];b[ba])", (9, "draw", None)),
        (";r[ad|draw];b[draw])", (8, "draw", None)),
        (";r[ad];b[resign])", (8, "resign", 1)),
    ],
)
def test_a_record_may_go_on_after_our_early_draw(rest, expected):
    game = only(DRAWN_EARLY + rest)
    assert game.position.outcome.winner is None
    assert (game.position.placed, game.record.end, game.record.winner) == expected


def test_a_twixt_board_that_is_not_square_has_a_handicap():
    record = only(TWIXT + "SZ[24:20];W[c20])").record
    assert record.game.describe(record.setup) == "size=24 handicap=-4"


def test_little_golem_plays_paper_and_pencil_and_names_the_opener_first():
    record = only(GOLEM + "SZ[24];b[ch];r[swap])").record
    assert (record.setup["pp"], record.players) == (True, ("Zoë", "guest"))


@pytest.mark.parametrize(
    "data",
    [
        *(LARGE.encode(name) for name in ("latin-1", "utf-8", "utf-8-sig", "utf-16")),
        ("\ufeff" + LARGE).encode("utf-16-be"),
        LARGE.encode("latin-1").decode("cp1252").encode(),
        LARGE.encode("latin-1").replace(b"\xeb", "ë".encode()),
        *(LARGE.replace(";b", end + ";b").encode() for end in ("\n", "\r\n", "\r")),
        LARGE.replace("[|u]", "[|\r\nu]").encode(),
        b"My game (a good one):\n\n" + LARGE.encode() + b"\n-- \nhost\x1a",
    ],
)
def test_encodings_and_line_ends(data):
    assert summary(data) == ("twixt", "af14 ab28 ak31 ab21", "resign", 1)
    assert only(data).record.players == ("Zoë", "guest")


@pytest.mark.parametrize(
    ("charset", "name"), [("Shift_JIS", "表"), ("Big5", "功"), ("GBK", "乚"), ("cp1251", "Зоя")]
)
def test_the_declared_charset_is_used(charset, name):
    record = only(f"(;GM[11]CA[{charset}]PB[{name}]SZ[5];B[a1])".encode(charset)).record
    assert (record.players[0], record.setup["size"]) == (name, 5)


@pytest.mark.parametrize("charset", ["UTF-8", "cp037", "zlib", "nonesuch"])
def test_a_wrong_charset_is_ignored(charset):
    data = f"(;GM[11]CA[{charset}]PB[Zoë];B[a1])".encode("latin-1")
    assert only(data).record.players[0] == "Zoë"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEX + ";B[a1];W[b1];B[b1])", "move 3, B[b1]: b1 is already taken"),
        (GOLEM + "SZ[9];W[ac];B[swap];W[ca])", "move 3, W[ca]: c1 is already taken by White"),
        (DRAWN_EARLY + ";r[cc])", "move 8, r[cc]: c3 is already taken by Red"),
        (HEX + ";B[a1];W[b1];B[a2];W[b2];B[a3];W[b3])", "move 6, W[b3]: the game is over"),
        (TWIXT + ";W[c3" + "-d5e7" * 4000 + "])", "move 1: a move may have at most"),
        (HEX + ";B[a1];W[d1])", "move 2, W[d1]: d1 is off the board"),
        (HEX + ";B[\u0130a])", "is not a move"),
        (HEX + ";B[a1];B[b1])", "move 2, B[b1]: it is W's turn"),
        (GOLEM + "SZ[24];b[ch];b[jj])", "move 2, b[jj]: it is r's turn"),
        (GOLEM + "SZ[24];b[jj];W[ch])", "move 2, W[ch]: this record's moves"),
        (GOLEM + "SZ[4];W[A1];B[G5])", "move 2, B[G5]: h7 is off the board"),
        (GOLEM + "SZ[4];W[A1];B[G0])", "move 2, B[G0]: that is not a row"),
        (HEX + ";B[a1];W[b1];B[swap-sides])", "move 3, B[swap-sides]: "),
        (HEX + ";B[a1];W[resign];W[b1])", "move 3, W[b1]: the game is over"),
        (HEX + ";B[a1];W[])", "move 2, W[]: there is no passing"),
        ("(;GM[11]SZ[3:5];B[a1];W[swap-pieces];B[b1])", "move 2, W[swap-pieces]: this needs"),
        (HEX + ";B[a1];W[b", "move 2: the file ends"),
        (HEX + ";B[a1];W[b1]", "move 3: the file ends"),
        (HEX + ";B[a1];W;B[b1])", "move 2: W has no value"),
        (HEX + ";B[a1];[b1])", "move 2: a value in brackets has no name"),
        (HEX + ";B[a1];w[b1];B[c1])", "move 2, w[b1]: this record's moves are tagged B and W"),
        (HEX + ";B[a1]?)", "move 2: '?)' is not SGF"),
        (HEX + ";B[a1]" * 10_001 + ")", "at most 10,000 moves"),
        (TWIXT + ";W[c3];B[pass])", "there is no passing"),
        (GOLEM.replace("null", "go19.ch.1") + "SZ[19])", "does not say which game"),
        ("(;GM[1]SZ[19];B[dd])", "GM[1] is neither"),
        ("(;FF[4]SZ[19];B[dd])", "does not say which game"),
        ("(;FF[4]EV[reversi.ch.1]SZ[8];W[dd])", "does not say which game"),
        ("(;GM[11]SZ[99999999])", "size must be a number from 2 to 26"),
        ("(;XG[chess])", 'no game called "chess"'),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_named(text, message):
    fault = only(text)
    assert isinstance(fault, BadRecord)
    assert message in str(fault)


@pytest.mark.parametrize("name", [":]", "[GER] Hans", "a]b]c", "]", "x[1](;y", "end\\", "a]DE[b]"])
def test_little_golem_escapes_nothing_in_a_name(name):
    text = "(;FF[4]EV[hex.ld.1]PB[{}]PW[{}]SZ[13]GC[ game #3]SO[https://www.littlegolem.net];W[cc])"
    for players in ((name, "guest"), ("host", name), (name, name)):
        games = read_records((2 * text.format(*players)).encode())
        assert [(game.record.players, game.record.moves) for game in games] == 2 * [
            (players, ("c3",))
        ]


@pytest.mark.parametrize("broken", [";B[z9])", ";B[a1]", ";B[a", ";B[a1]?;W[b1](;B[c1]))"])
def test_a_bad_game_hides_no_other(broken):
    games = read_records("\n".join([HEX + ")", HEX + broken, LARGE]).encode())
    assert [type(game) for game in games] == [Replay, BadRecord, Replay]


def test_variations_may_nest_to_any_depth():
    text = HEX + ";B[a1]" + "(;C[x]" * 20_000 + ";W[b1]" + ")" * 20_001
    assert summary(text)[1] == "a1 b1"


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "no game"), (b"1. e4 e5", "no game"), (b" " * (MAX_BYTES + 1), "at most 10 MiB")],
    ids=["empty", "chess", "huge"],
)
def test_a_file_is_refused_whole(data, message):
    with pytest.raises(BadRecord, match=message):
        list(read_records(data))


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([LARGE, HEX + ";B[a2];W[swap-pieces];B[c1])", GOLEM + "SZ[4];W[G1];B[swap])"]),
    st.integers(2, 110),
    st.integers(0, 4),
    st.text("()[];\\|:Bbr09a\x00\x85ß\u0130٣", max_size=4),
)
def test_damage_gives_a_game_or_a_message_of_ours(text, at, cut, patch):
    games = list(read_records((text[:at] + patch + text[at + cut :]).encode()))
    assert games
    assert all(isinstance(game, Replay | BadRecord) for game in games)


@pytest.mark.skipif("PBEM_SHARED" not in os.environ, reason="PBEM_SHARED names no sample records")
def test_real_records_give_their_recorded_results():
    folder = Path(os.environ["PBEM_SHARED"], "records")
    rows = list(csv.DictReader((folder / "index.tsv").read_text().splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        game = only((folder / row["file"]).read_bytes())
        record = game.record
        winner = {0: "first", 1: "second", None: "none"}[record.winner]
        found = record.game.name, record.setup["size"], game.position.placed, record.end, winner
        expected = [row[column] for column in ("game", "size", "moves", "end", "winner")]
        assert list(map(str, found)) == expected, row["file"]
