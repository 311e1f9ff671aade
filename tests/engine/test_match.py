import shlex
import sys

import pytest
from click.testing import CliRunner

from benchmarks.match import main, wilson_interval

# Fills its own first column or row of a Hex board, whatever the other side does.
STRAIGHT = """
import sys
for line in sys.stdin:
    words = line.split()
    if words[0] == "clear_board":
        step = 0
    answer = ""
    if words[0] == "genmove":
        step += 1
        answer = f"a{step}" if words[1] == "black" else f"{'abc'[step - 1]}3"
    print("=", sys.argv[1] if answer and sys.argv[1:] else answer, end="\\n\\n", flush=True)
"""


def match(*second_arguments):
    engine = [sys.executable, "-c", STRAIGHT]
    commands = [shlex.join(engine), shlex.join([*engine, *second_arguments])]
    return CliRunner().invoke(main, ["hex", *commands, "-o", "size=3", "--games=4", "--opening=0"])


def test_colours_alternate_and_the_solver_settles_a_game_with_an_illegal_move():
    pytest.importorskip("numba", reason="the computer player needs the extra pbem[engine]")
    # Black has a1 and a2, and White a3 and b3, so Black's a3 is illegal, and Black has lost.
    said = match().output
    assert "1: A lost as Black, failure of Black" in said
    assert "2: A won as White, failure of Black" in said
    assert "A won 2, drew 0 and lost 2: 50%" in said
    assert "An engine failed in 4 games; left out: 0" in said


def test_an_engine_that_fails_in_a_won_game_is_not_beaten():
    pytest.importorskip("numba", reason="the computer player needs the extra pbem[engine]")
    # The empty board is a win for Black, and so is the board after a1 for White.
    assert "A won 0, drew 0 and lost 4" in match("z9").output


def test_resigning_loses():
    assert "A won 4, drew 0 and lost 0: 100% (95% interval 51% to 100%)" in match("resign").output


def test_the_interval_is_wilsons():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
