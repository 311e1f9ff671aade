"""Games against computer players, by mail through the real daemon."""

import json
import re
import shutil
import sys
import time
from importlib.util import find_spec

import pytest
from filelock import FileLock

from pbem.jobs.gtp import COMPILE_SECONDS
from pbem.rules import new_game
from tests.live import Daemon, Player, wait_for
from tests.messages import said

psutil = pytest.importorskip("psutil")
needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="needs the extra pbem[engine]")

QUICK = "[computer]\nseconds = 0.05\n"

# Plays the moves in a file, which it waits for, and dies where the file says so.
SCRIPT = """
import pathlib, sys, time
script = pathlib.Path(sys.argv[1])
for line in sys.stdin:
    answer = ""
    if line.startswith("genmove"):
        while not script.exists():
            script.with_name("thinking").touch()
            time.sleep(0.01)
        answer, _, rest = script.read_text().partition(" ")
        script.write_text(rest)
    if answer == "die":
        sys.exit(1)
    print("=", answer, end="\\n\\n", flush=True)
"""


@pytest.fixture
def daemon(tmp_path, sink):
    with Daemon(tmp_path, sink, settings=QUICK) as daemon:
        yield daemon


def with_outside_engine(folder, sink):
    command = json.dumps([sys.executable, "-c", SCRIPT, str(folder / "moves")])
    settings = f'[computer.engines.Rival]\ncommand = {command}\ngames = ["hex"]\n'
    return Daemon(folder, sink, settings=settings)


def write_script(folder, moves):
    (folder / "draft").write_text(moves)
    (folder / "draft").rename(folder / "moves")


def challenge(daemon, command, address="ann@example.org"):
    player = Player(daemon, address)
    player.write(command)
    player.expect("confirm")
    player.reply("yes")
    player.read()
    return player


def answer(player):
    """The next mail that does not leave the player waiting."""
    while True:
        wait_for(lambda: len(player.inbox) > player.mails_read, "the computer", COMPILE_SECONDS)
        if player.read()["X-PBeM-Turn"] != "theirs" or player.last["X-PBeM-Event"] == "error":
            return player.last


def move_told(mail):
    return re.search(r"played ([a-z]\d+)", mail.text)[1]


@needs_numba
def test_a_whole_game_with_the_engine_killed_in_the_middle(daemon):
    ann = challenge(daemon, "hex challenge computer -level=5 -size=5 -noswap")
    position, engines = new_game("hex", size=5, noswap=True), set()
    while True:
        move = position.legal_moves()[0]
        if position.placed == 4:
            (engine,) = psutil.Process(daemon.process.pid).children()
            engine.suspend()  # so that it cannot answer before it is killed
            ann.reply(move)
            assert ann.expect("board")["X-PBeM-Turn"] == "theirs"
            engine.kill()
        else:
            ann.reply(move)
        mail = answer(ann)
        engines |= {child.pid for child in psutil.Process(daemon.process.pid).children()}
        if mail["X-PBeM-Event"] != "board":
            break
        position = position.play(move).play(move_told(mail))
        assert mail["X-PBeM-Moves"] == str(position.placed)
    assert mail["X-PBeM-Result"] == "lost"
    assert len(engines) == 2


@needs_numba
def test_a_hint_plays_nothing_until_yes_and_is_for_unrated_games(daemon):
    ann = challenge(daemon, "hex challenge computer -size=3 -noswap -unrated")
    ann.reply("hint")
    hint = answer(ann)
    (move,) = re.findall(r'would play "?([a-c][1-3])', hint.text)
    assert hint["X-PBeM-Moves"] == "0"
    ann.reply("yes")
    assert move in ann.expect("board").text
    assert ann.last["X-PBeM-Moves"] == "1"

    bob = challenge(daemon, "hex challenge computer -size=3", "bob@example.org")
    bob.reply("hint")
    assert said("refusals.no_hints") in bob.expect("error").words


@needs_numba
def test_it_declines_a_draw_while_it_can_win(daemon):
    ann = challenge(daemon, "havannah challenge computer -size=4")
    ann.reply("draw")
    wait_for(
        lambda: said("board_events.rejected.draw") in ann.inbox[-1].words,
        "the answer",
        COMPILE_SECONDS,
    )
    assert not ann.inbox[-1]["X-PBeM-Result"]


@needs_numba
def test_it_accepts_a_draw_when_the_engine_sees_no_way_to_win(tmp_path, sink):
    # The real engine cannot be led into such a position in a few moves.
    hopeless = "OwnEngine.can_win = lambda *_: asyncio.sleep(0, False)"
    prelude = f"import asyncio; from pbem.jobs.gtp import OwnEngine; {hopeless}"
    with Daemon(tmp_path, sink, prelude=prelude) as daemon:
        ann = challenge(daemon, "twixt challenge computer")
        ann.reply("draw")
        assert wait_for(lambda: ann.inbox[-1]["X-PBeM-Result"]) == "draw"


def test_an_outside_engine_is_restarted_and_refereed(tmp_path, sink):
    write_script(tmp_path, "die b1 a2 resign")
    with with_outside_engine(tmp_path, sink) as daemon:
        ann = challenge(daemon, "hex challenge rival -size=3")
        ann.reply("b1")
        assert move_told(answer(ann)) == "a2"
        assert "ended before it answered" in daemon.log
        assert "illegal move" in daemon.log
        ann.reply("b2")
        assert answer(ann)["X-PBeM-Result"] == "won"


@pytest.mark.parametrize("end", [Daemon.stop, Daemon.kill])
def test_an_open_turn_is_picked_up_after_a_restart(tmp_path, sink, end):
    with with_outside_engine(tmp_path, sink) as daemon:
        ann = challenge(daemon, "hex challenge rival -size=3 -second")
        wait_for((tmp_path / "thinking").exists)
        children = psutil.Process(daemon.process.pid).children()
        (engine,) = (child for child in children if SCRIPT in child.cmdline())
        end(daemon)
        if end is Daemon.kill:
            engine.kill()  # or it would take the move from the script
        else:
            assert not engine.is_running()
        write_script(tmp_path, "c1")
        daemon.start()
        assert move_told(answer(ann)) == "c1"


def test_without_the_extra_the_server_says_how_to_get_it(tmp_path, sink):
    prelude = "import sys; sys.modules['numba'] = None"
    with Daemon(tmp_path, sink, prelude=prelude) as daemon:
        ann = Player(daemon, "ann@example.org")
        ann.write("twixt challenge computer")
        assert said("refusals.computer_not_installed") in ann.expect("error").words


@pytest.fixture
def cache_lacking(tmp_path, monkeypatch):
    """A copy of the compiled code without one part's mark spares a test a minute of compiling."""
    from pbem.engine.cache import CACHE
    from pbem.engine.parts import compile_next

    def copied(part):
        while compile_next():
            pass
        copy = tmp_path / "cache" / CACHE.name
        shutil.copytree(CACHE, copy, ignore=shutil.ignore_patterns(part))
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(copy.parent))
        return copy / part

    return copied


@needs_numba
def test_the_daemon_prepares_the_engine_before_anyone_challenges_it(tmp_path, sink, cache_lacking):
    mark = cache_lacking("star-search")
    with Daemon(tmp_path, sink, prelude=""):
        wait_for(mark.exists, "the engine's preparing")


@needs_numba
def test_a_game_does_not_start_anew_the_compiling_that_it_needs(tmp_path, sink, cache_lacking):
    slow_compiler = FileLock(cache_lacking("twixt-search").with_suffix(".lock"))
    with slow_compiler, Daemon(tmp_path, sink, prelude="") as daemon:
        wait_for(lambda: "twixt-search" in daemon.log, "the compiling")
        (engine,) = psutil.Process(daemon.process.pid).children()
        ann = challenge(daemon, "twixt challenge computer -size=8 -second")
        time.sleep(1)  # for the turn to reach the queue
        slow_compiler.release()
        assert move_told(answer(ann)) and engine.is_running()
