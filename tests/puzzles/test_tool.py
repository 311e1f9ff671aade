"""`pbem puzzles`, with the real solver."""

from contextlib import closing
from itertools import chain, zip_longest
from types import SimpleNamespace

import msgspec
import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.features.play.moves import resign_board
from pbem.puzzles.puzzle import Win
from pbem.puzzles.shipped import shipped_puzzles
from pbem.store.store import Store
from tests.web.visiting import add_board, arranging

pytest.importorskip("numba", reason="needs the extra pbem[engine]")

BRIDGE = "(;GM[11]SZ[5]AB[c1][c2][b5]AW[a3][b3][d3][e3]PL[B])"
TURNED = "(;GM[11]SZ[5]AB[c5][c4][d1]AW[e3][d3][b3][a3]PL[B])"
LOST = "(;GM[11]SZ[5]AB[c1][c2]AW[a3][b3][e3][a5]PL[B])"


def run(folder, *arguments):
    Store.open(folder).close()
    return CliRunner().invoke(main, ["puzzles", *map(str, arguments), "--data", str(folder)])


def own_puzzles(folder):
    with closing(Store.open(folder)) as store:
        return store.puzzles.own()


def test_an_operator_adds_positions_that_are_proven_and_new(tmp_path):
    (tmp_path / "own.sgf").write_text(BRIDGE + TURNED + LOST)
    result = run(tmp_path, "add", tmp_path / "own.sgf")
    (puzzle,) = own_puzzles(tmp_path)
    assert result.exit_code == 1 and list(puzzle.answers.wins) == ["c3"]
    assert f"game 2: the club has it already, as {puzzle.id}" in result.stderr
    assert "game 3: the side to move does not win" in result.stderr


def test_a_mined_puzzle_is_proven_again_and_a_wrong_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr("pbem.tools.puzzles.shipped_puzzles", lambda game: {})
    assert run(tmp_path, "mine", "y", "--size", 7, "--count", 1, "--seed", 1).exit_code == 0
    (puzzle,) = own_puzzles(tmp_path)
    assert run(tmp_path, "prove", "y").output == "4 of 4 puzzles and lessons are proven.\n"

    reply, moves = next(iter(puzzle.answers.loses.items()))
    puzzle.answers.wins[moves.split()[0]] = Win(reply)
    with closing(Store.open(tmp_path)) as store, store.transaction():
        store.puzzles.add_own(msgspec.structs.replace(puzzle, id="wrong"))
    result = run(tmp_path, "prove", "y")
    assert result.exit_code == 1 and "is not proven to win" in result.output


@pytest.mark.parametrize("private", [False, True])
def test_only_the_clubs_public_games_are_mined(tmp_path, monkeypatch, private):
    """The games are played up to the hardest small puzzles, and then resigned."""
    known = [each.diagram for each in shipped_puzzles("hex").values()]
    monkeypatch.setattr("pbem.store.puzzles.shipped_puzzles", lambda game: {})
    with arranging(SimpleNamespace(data=tmp_path)) as tx:
        for diagram in [each for each in known if each.setup["size"] == 5][-8:]:
            moves = chain(*zip_longest(diagram.first.split(), diagram.second.split(), fillvalue=""))
            board = add_board(tx, "hex", " ".join(moves), private=private, size=5)
            resign_board(tx, board, 0)
    assert run(tmp_path, "from-games", "hex").exit_code == 0
    assert bool(own_puzzles(tmp_path)) != private
