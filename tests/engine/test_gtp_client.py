"""The daemon's client, against our own engine and against scripts that misbehave."""

import asyncio
import json
import os
import signal
import sys
from random import Random

import pytest

from pbem.config import Engine
from pbem.jobs import gtp
from pbem.jobs.gtp import EngineFailed, OutsideEngine, OwnEngine, Turn
from pbem.rules.catalog import game_named

SCRIPT = """
import json, os, pathlib, sys, time
folder = pathlib.Path(sys.argv[1])
for line in sys.stdin:
    with open(folder / "heard", "a") as heard:
        heard.write(line)
    answer = "= "
    if line.startswith("genmove"):
        facts = {"pid": os.getpid(), "nice": os.nice(0), "environment": list(os.environ)}
        facts["session"] = os.getsid(0)
        (folder / "facts").write_text(json.dumps(facts))
        answer = (folder / "answer").read_text()
    if answer == "die":
        sys.exit(1)
    if answer == "hang":
        time.sleep(60)
    while answer == "babble":
        print("= a1")
    print(answer, end="\\r\\n\\r\\n", flush=True)
"""


def turn(name, moves="", level=5, **options):
    game = game_named(name)
    return Turn(game, game.resolve(options, Random(1)), tuple(moves.split()), level)


def scripted(folder, answer, **settings):
    (folder / "answer").write_text(answer)
    command = (sys.executable, "-c", SCRIPT, str(folder))
    return OutsideEngine(Engine(command=command, games=("hex",), **settings))


def facts(folder):
    return json.loads((folder / "facts").read_text())


def choose_once(engine, asked):
    async def scenario():
        try:
            return await engine.choose(asked)
        finally:
            await engine.close()

    return asyncio.run(scenario())


@pytest.mark.parametrize(
    ("asked", "heard"),
    [
        (
            turn("hex", "a2 swap b2", size="3x4"),
            "boardsize 3 4;clear_board;play white a2;play black b2;genmove white",
        ),
        (
            turn("twixt", "e2 swap", size=8, pp=True),
            "boardsize 8;clear_board;play black b5;genmove white",
        ),
    ],
)
def test_an_outside_engine_gets_standard_commands_and_no_swap(tmp_path, asked, heard):
    engine = scripted(tmp_path, "= C3", first_colour="white", setup=("time -m 1",))
    assert choose_once(engine, asked) == "c3"
    assert (tmp_path / "heard").read_text().splitlines() == ["time -m 1", *heard.split(";")]


def test_it_runs_at_low_priority_and_sees_no_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("RELAY_PASSWORD", "secret")
    assert choose_once(scripted(tmp_path, "= resign"), turn("hex")) == "resign"
    assert facts(tmp_path)["nice"] >= gtp.NICENESS
    assert facts(tmp_path)["session"] == os.getsid(0)  # sched(7): niceness counts within one
    assert "RELAY_PASSWORD" not in facts(tmp_path)["environment"]


@pytest.mark.parametrize(
    "answer", ["die", "hang", "babble", "hello", "? no", "= a1", "= swap", "="]
)
def test_a_failed_engine_is_stopped_and_started_afresh(tmp_path, answer):
    async def scenario():
        engine = scripted(tmp_path, answer, timeout_seconds=2)
        with pytest.raises(EngineFailed):
            await engine.choose(turn("hex", "a1 a2"))
        with pytest.raises(ProcessLookupError):
            os.kill(facts(tmp_path)["pid"], 0)
        (tmp_path / "answer").write_text("= b2")
        assert await engine.choose(turn("hex", "a1 a2")) == "b2"
        await engine.close()

    asyncio.run(scenario())


def test_a_missing_program_is_named():
    engine = OutsideEngine(Engine(command=("/no/such/engine",), games=("hex",)))
    with pytest.raises(EngineFailed, match="cannot start /no/such/engine"):
        choose_once(engine, turn("hex"))


@pytest.mark.parametrize("idle", [True, False], ids=["stopped when idle", "killed"])
def test_an_engine_that_is_gone_between_turns_comes_back(tmp_path, monkeypatch, idle):
    async def scenario():
        engine = scripted(tmp_path, "= b2")
        await engine.choose(turn("hex"))
        first = facts(tmp_path)["pid"]
        if not idle:
            os.kill(first, signal.SIGKILL)
        with pytest.raises(ProcessLookupError):
            for _ in range(1000):
                os.kill(first, 0)
                await asyncio.sleep(0.01)
        await asyncio.sleep(0.1)
        assert await engine.choose(turn("hex")) == "b2"
        await engine.close()

    monkeypatch.setattr(gtp, "IDLE_SECONDS", 0.01 if idle else 60)
    asyncio.run(scenario())


def test_our_own_engine_plays_several_games_in_one_process():
    pytest.importorskip("numba", reason="the computer player needs the extra pbem[engine]")

    async def scenario():
        engine = OwnEngine(seconds=0.3)
        try:
            assert await engine.choose(turn("hex", "a1 swap c1 a2 c2", size=3)) == "a3"
            for asked in (
                turn("randomlinks", "c3 swap", 1, size=6),
                turn("star", "", 2, maxi=True),
            ):
                assert await engine.choose(asked) in asked.position().legal_moves()
            cut_off = turn("hex", "a1 swap a2 b1 b2", size="2x3")
            assert await engine.can_win(turn("havannah", size=3), 0)
            assert [await engine.can_win(cut_off, person) for person in (0, 1)] == [True, False]
        finally:
            await engine.close()

    asyncio.run(scenario())
