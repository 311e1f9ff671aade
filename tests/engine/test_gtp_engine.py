"""The engine as a GTP controller sees it."""

import io
import json
import select
import signal
import subprocess
import sys

import pytest

from tests.engine.games import after, new_player  # isort: skip

from pbem.engine.analyst import Analyst
from pbem.engine.protocol import LONGEST_LINE, serve
from pbem.engine.session import Session
from pbem.rules.catalog import all_games, game_named


def answers(script, game="hex", chooser=None):
    sink = io.BytesIO()
    player = new_player()
    session = Session(game_named(game), chooser or player, seconds=0.02)
    commands = session.commands() | Analyst(session, player, seconds=0.02).commands()
    source = io.BytesIO(script if isinstance(script, bytes) else script.replace(";", "\n").encode())
    serve(commands, "pbem", source, sink)
    return sink.getvalue().decode().split("\n\n")[:-1]


def shown(position):
    return "= \n" + position.diagram().replace("\n\n", "\n")


def test_ids_comments_case_and_line_ends():
    script = (
        b"\xef\xbb\xbf1 name\r\n\r\n # no\n22\tPROTOCOL_VERSION # why\n3 dance\n\xff\nquit\nname"
    )
    assert answers(script) == ["=1 pbem", "=22 2", "?3 unknown command", "? unknown command", "= "]


def test_knows_the_commands_that_it_lists():
    listed = answers("list_commands")[0][2:].split()
    assert {"boardsize", "clear_board", "play", "genmove", "undo", "showboard"} <= set(listed)
    assert set(answers(";".join(f"known_command {name}" for name in listed))) == {"= true"}
    assert answers("known_command dance") == ["= false"]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("play w a1", "? illegal move: a1 is already taken"),
        ("play w z9", "? illegal move: z9 is off the board"),
        ("play red a2", "? syntax error"),
        ("play w", "? syntax error: play takes COLOUR MOVE"),
        ("boardsize 99", "? unacceptable size"),
        ("boardsize many", "? unacceptable size"),
        ("pbem_level 6", "? level must be a number from 1 to 5"),
        ("pbem_load chess", "? there is no game"),
        ("pbem_load hex a1 b1 a1", "? a1 is already taken"),
        ("pbem_load randomlinks walls=12", "? the walls of"),
        ("time_left b soon 0", "? syntax error"),
        ("pbem_analyse w soon", "? syntax error"),
        ("pbem_solve w 1 some", "? syntax error"),
        ("final_score", "? cannot score"),
        pytest.param("x" * (2 * LONGEST_LINE + 5), "? a line may have at most", id="long line"),
    ],
)
def test_a_refused_command_says_why_and_changes_nothing(command, error):
    *_, refusal, board = answers(f"boardsize 5;play b a1;{command};showboard")
    assert refusal.startswith(error)
    assert board == shown(after("hex", "a1", size=5))


@pytest.mark.parametrize(
    ("game", "size", "options"),
    [
        ("hex", "3x11", {"size": "3x11"}),
        ("hex", "3 11", {"size": "3x11"}),
        ("y", "7 7", {"size": 7}),
        ("twixt", "10 12", {"size": 12, "handicap": 2}),
    ],
)
def test_sizes(game, size, options):
    assert answers(f"boardsize {size};showboard", game)[1] == shown(after(game, "", **options))


def test_undo_and_clear_board():
    said = answers("boardsize 4;play b a1;genmove white;undo;showboard;clear_board;undo")
    assert said[4] == shown(after("hex", "a1", size=4))
    assert said[6] == "? cannot undo"


def test_a_colour_may_move_twice_running_and_the_game_ends():
    script = "boardsize 3;play B A1;play black a2;genmove b;final_score;genmove w;play w c3"
    assert answers(script)[3:] == ["= a3", "= B+", "= resign", "? illegal move: the game is over"]


def test_swaps_only_once_told_that_it_may():
    said = answers("boardsize 5;play b c3;genmove w;undo;pbem_allow swap;genmove w")
    assert said[2] != "= swap"
    assert said[5] == "= swap"


def test_loads_another_game_with_its_options():
    said = answers("pbem_load twixt size=8 pp=true c4 swap e5;showboard")
    assert said[1] == shown(after("twixt", "c4 swap e5", size=8, pp=True))


def reply(script, game="hex"):
    return json.loads(answers(script, game)[-1].removeprefix("="))


@pytest.mark.parametrize(
    ("game", "size", "middle"),
    [("hex", 7, "d4"), ("twixt", 16, "h8"), ("y", 9, "d3"), ("havannah", 4, "a1")],
)
def test_the_chance_is_with_the_side_that_has_the_good_pieces(game, size, middle):
    script = f"boardsize {size};play b {middle};pbem_analyse"
    first, second = reply(f"{script} b", game), reply(f"{script} w", game)
    assert first["chance"] > max(0.6, second["chance"] + 0.1)
    assert first["moves"][0]["chance"] == first["chance"]
    assert first["moves"][0]["move"] in after(game, middle, size=size).legal_moves()


def test_a_finished_game_has_a_certain_chance_and_no_moves():
    script = "boardsize 2;play b a1;play b a2;pbem_analyse"
    assert reply(f"{script} w") == {"chance": 0, "moves": []}
    assert reply(f"{script} b") == {"chance": 1, "moves": []}


def test_the_solvers_verdict():
    verdict = reply("pbem_load hex size=4 noswap=true;pbem_solve b 5 all")
    assert verdict["wins"] is True
    assert sorted(verdict["winning"]) == ["a4", "b3", "c2", "d1"]
    assert len(verdict["failing"]) == 12
    assert reply("pbem_solve b 0.002")["wins"] is None


def test_a_clock_can_only_shorten_its_time():
    class Timed:
        def __init__(self):
            self.given = []

        def prepare(self, position, level):
            pass

        def choose(self, position, terms):
            self.given.append(terms.seconds)
            return position.example_move()

    script = (
        "time_settings 0 1 100;genmove b;time_left w 500 0;genmove w;time_settings 0 1 0;genmove b"
    )
    answers(script, chooser=(timed := Timed()))
    assert timed.given == [pytest.approx(0.009), 0.02, 0.02]


def test_a_signal_cuts_its_thinking_short():
    command = [sys.executable, "-m", "pbem", "engine", "star", "--seconds", "9000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
        try:
            run.stdin.write(b"boardsize 6\ngenmove b\n")
            assert run.stdout.readline() + run.stdout.readline() == b"= \n\n"
            for _ in range(1200):
                run.send_signal(signal.SIGURG)
                if answered := select.select([run.stdout], [], [], 0.1)[0]:
                    break
            assert answered
            assert run.stdout.readline()[2:-1].decode() in after("star", "", size=6).legal_moves()
        finally:
            run.kill()


def test_it_ends_in_the_middle_of_a_think_when_its_controller_is_gone():
    command = [sys.executable, "-m", "pbem", "engine", "star", "--seconds", "9000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
        try:
            run.stdin.write(b"name\ngenmove b\n")
            assert run.stdout.readline() + run.stdout.readline() == b"= pbem\n\n"
            run.stdout.close()
            assert run.wait(60) == 0
        finally:
            run.kill()


def test_level_one_plays_every_game_without_waiting_for_the_compiler():
    code = (
        "import sys; from pbem.engine.main import run\n"
        "run('hex', 1); sys.exit('numba' in sys.modules)"
    )
    turns = [f"pbem_load {game.name}\ngenmove b\ngenmove w\npbem_can_win b" for game in all_games()]
    script = "\n".join(["pbem_allow swap long", "pbem_level 1", *turns, ""])
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, input=script
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("=") == script.count("\n")


def test_without_numba_it_says_how_to_get_it():
    code = (
        "import sys; sys.modules['numba'] = None\n"
        "from pbem.engine.main import run; sys.exit(run('hex', 1))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, input="")
    assert done.returncode == 1
    assert "pbem[engine]" in done.stderr
    assert "Traceback" not in done.stderr
