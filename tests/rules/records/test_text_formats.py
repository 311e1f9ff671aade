"""T1 files and numbered lists of moves."""

import csv
import json
import os
from pathlib import Path

import pytest

from pbem.rules.records.read import read_records
from pbem.rules.records.record import BadRecord
from pbem.tools.replay import replay
from tests.rules.records.test_read import only, summary


def t1(moves, rows=12, columns=12, starter=1, names=("host", "guest")):
    settings = [1, *names, rows, columns, "H", "C", starter, "V", "Y", "N"]
    lines = ["# Saved", *(f"{value} # a setting" for value in settings), *moves.split()]
    return "\n".join(lines)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \n\n"])
def test_a_t1_file(end):
    game = only(t1("C3 K10 D5 RESIGN").replace("\n", end))
    assert (game.record.moves, game.record.players) == (("c3", "k10", "d5"), ("host", "guest"))
    assert (game.record.end, game.record.winner) == ("resign", 0)
    assert game.position.links == (("c3", "d5"),)


def test_a_t1_file_may_be_oblong_and_started_by_its_second_player():
    game = only(t1("A2 AB5 C3", rows=10, columns=30, starter=2))
    assert game.record.players == ("guest", "host")
    assert (game.position.pieces(0), game.position.pieces(1)) == (("ab5",), ("a2", "c3"))


def test_a_swap_in_a_t1_file_mirrors_the_peg():
    position = only(t1("C8 SWAP D4", names=("", ""))).position
    assert (position.pieces(0), position.pieces(1)) == (("d4",), ("h3",))


@pytest.mark.parametrize(
    "text",
    [
        "1.e3 2.b4 3.f5",
        "1. E3, 2. B4, 3. F5.",
        "1.  E 3\r\n2.  B 4\r\n3.  F 5\r\n",
        "1) e3\n2) b4\na weak move\n3) f5\n\n-- \nhost",
        "Played on 3. May\nMoves: 1.e3 2.b4\n3.f5",
        "1.e3\u00a02.b4\t3.f5",
    ],
)
def test_a_numbered_list_as_people_type_it(text):
    assert summary(text) == ("twixt", "e3 b4 f5", "unfinished", None)


@pytest.mark.parametrize(
    ("text", "game", "options", "first", "second"),
    [
        ("1.c8 2.swap 3.d4", "twixt", "size=24 pp", "d4", "h3"),
        ("1.c8 (swap) 2.d4", "twixt", "size=24", "c8", "d4"),
        ("1.d5 2.m2 3.e7-d5e7", "twixt", "size=24", "d5 e7", "m2"),
        ("TwixT -size=12 -pp\n1.c8 (swap) 2.d4", "twixt", "size=12 pp", "d4", "h3"),
        ("Hex 9x9\n1.a2 2.swap 3.d4", "hex", "size=9", "d4", "b1"),
        ("This is Y (size=5).\n1.a2 (swap)\n2.b1", "y", "size=5", "a2", "b1"),
        ("havannah size 4: 1.a2 2.swap 3.d4", "havannah", "size=4", "a2", "d4"),
        ("Hex, lost by 7. c3\n1.a2 2.b1", "hex", "size=11", "a2", "b1"),
        ("Star\n1.e5 2.pass 3.f5", "star", "size=6", "e5 f5", ""),
    ],
)
def test_the_heading_and_the_swap_of_a_list(text, game, options, first, second):
    found = only(text)
    assert (found.record.game.name, found.record.game.describe(found.setup)) == (game, options)
    assert [" ".join(found.position.pieces(side)) for side in (0, 1)] == [first, second]


def test_a_file_may_hold_several_lists():
    games = read_records(b"Hex 2x2\n1.a1 2.b1 3.a2\n\nHex\n1.a1 2.b1 3.resign\n")
    assert [(game.record.end, game.record.winner) for game in games] == [
        ("connection", 0),
        ("resign", 1),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.e3 2.b4 4.f5", "move 3 is missing"),
        ("1.e3 2.b4 3.e3", "move 3, e3: e3 is already taken by Red"),
        ("1.e3 2.b4 3.what", "move 2, b4 3.what: "),
        ("1.e3\n2.b4\n3.what", '"3.what", after move 2, is not a numbered move'),
        ("1.e3\nb4\n2.f5", '"b4", after move 1, is not a numbered move'),
        ("Hex or TwixT?\n1.e3", "names both TwixT and Hex"),
        ("Random Links\n1.e3", "its board"),
        (t1("C3 Z9"), "move 2, z9: z9 is off the board"),
    ],
)
def test_a_fault_is_named(text, message):
    fault = only(text)
    assert isinstance(fault, BadRecord) and message in str(fault)


@pytest.mark.skipif("PBEM_SHARED" not in os.environ, reason="PBEM_SHARED names no sample records")
@pytest.mark.parametrize("name", ["inputs", "inputs/open"])
def test_records_as_players_have_them(capsys, name):
    folder = Path(os.environ["PBEM_SHARED"], name)
    lines = (folder / "records.tsv").read_text().splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t"))
    assert rows
    for row in rows:
        assert replay(folder / row["file"], as_json=True) == 0
        printed = capsys.readouterr().out.splitlines()[int(row["line"]) - 1]
        assert json.loads(printed) == json.loads(row["replay"])


@pytest.mark.parametrize(
    "record",
    [
        b"(;GaMe[11]SiZe[7]REsult[W+R];Black[a2];White[f6])",
        b"(;gm[11]Sz[7]re[White + Resign];B[a2];W[f6])",
        b"(;Game[11]Size[7]RESULT[W+R];B[a2];W[f6])",
        rb"(;GM[11]PB[a\]SZ[7]RE[W+R];B[a2]C[C:\];W[f6])",
        rb"(;GM[11]C[As in SZ[9\]RE[B+R\]]SZ[7]RE[W+R];B[a2];W[f6])",
        *(
            f"(;GM[11]PB[{name}]SZ[7]RE[W+R];B[a2];W[f6])".encode(encoding)
            for name, encoding in (
                ("能", "cp932"),
                ("江", "cp932"),
                ("張誠", "gbk"),
                ("許", "big5"),
            )
        ),
        b"(GM[11]SZ[7]RE[W+R];B[a2];W[f6])",
        "(;GM[11]EV[対戦表]SZ[7]GN[性能]RE[W+R];B[a2];W[f6])".encode("cp932"),
        "(;GM[11]CA[UTF-8]EV[批評会]SZ[7]RE[W+R];B[a2];W[f6])".encode("cp932"),
        "(;GM[11]PB[成功]SZ[7]RE[W+R];B[a2];W[f6])".encode("big5"),
        "(;GM[11]PB[José]SZ[7]PW[é\\]é]RE[W+R];B[a2];W[f6])".encode("latin-1"),
    ],
)
def test_old_names_and_double_bytes_change_no_size_or_result(record):
    (game,) = read_records(record)
    assert (game.setup["size"], game.record.end, game.record.winner) == (7, "resign", 1)
