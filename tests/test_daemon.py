import asyncio
import re
import resource
import signal
import socket
import sqlite3
import time
from contextlib import closing, contextmanager
from random import Random
from types import SimpleNamespace

import pytest

from pbem.config import Config
from pbem.daemon import keep_going
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store
from tests.live import Daemon, Player, compose, pbem, play, start_game, wait_for


@pytest.fixture
def daemon(tmp_path, sink):
    with Daemon(tmp_path, sink) as daemon:
        yield daemon


def test_a_game_goes_on_after_a_restart_and_leaves_no_key_in_the_log(daemon, sink):
    host, guest = start_game(daemon, "twixt", "-size=5")
    play((host, guest), ["b1", "a2"])
    assert daemon.stop() == 0
    log = daemon.log
    daemon.start()
    play((host, guest), ["c3", "a4", "d5"])
    assert (host.last["X-PBeM-Result"], guest.last["X-PBeM-Result"]) == ("won", "lost")
    keys = re.findall(r"\+(\w+)@", " ".join(mail["Reply-To"] for mail in sink.mails))
    assert keys
    assert not any(key in log + daemon.log for key in keys)
    assert {mail.sender for mail in sink.mails} == {"games+bounces@example.org"}


def test_mail_that_was_put_off_leaves_at_the_next_start(daemon, sink):
    sink.refuse = lambda stage, _: "450 4.2.0 Greylisted" if stage == "RCPT" else None
    host = Player(daemon, "host@example.org")
    host.write("help")
    wait_for(lambda: "Greylisted" in daemon.log)
    daemon.stop()
    queue = pbem("queue", "--data", daemon.data).stdout
    assert re.search(r"Mails waiting: 1\n  host@example.org: 1, .*Greylisted", queue)
    with closing(sqlite3.connect(daemon.data / "pbem.db")) as db, db:
        db.execute("UPDATE outbox_lines SET due_at = due_at + 3600")
    sink.refuse = lambda *_: None
    daemon.start()
    assert host.read()["X-PBeM-Event"] == "info"


@contextmanager
def locked_database(daemon):
    with closing(sqlite3.connect(daemon.data / "pbem.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full_disk(daemon):
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit the files of a running process")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    yield
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("trouble", [locked_database, full_disk])
def test_a_move_that_cannot_be_stored_gets_451_and_counts_once_later(daemon, trouble):
    host, guest = start_game(daemon, "hex")
    move = compose(host.address, "f6", host.last)
    with trouble(daemon):
        assert daemon.submit(move) == 451
    assert [daemon.submit(move), daemon.submit(move)] == [250, 250]
    assert guest.expect("board")["X-PBeM-Moves"] == "1"
    guest.reply("g7")
    assert [host.expect("board")["X-PBeM-Moves"] for _ in range(2)] == ["1", "2"]


def test_the_data_is_private_and_has_one_daemon(daemon):
    second = pbem("serve", "--data", daemon.data, "--smtp", "127.0.0.1:0")
    assert second.returncode == 1
    assert "already running" in second.stderr
    assert not [
        path for path in (daemon.data, *daemon.data.rglob("*")) if path.stat().st_mode & 0o77
    ]


@pytest.mark.parametrize("flag", ["--smtp", "--web"])
def test_a_busy_port_is_named(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        where = f"127.0.0.1:{busy.getsockname()[1]}"
        result = pbem("serve", "--data", tmp_path, "--lmtp", "127.0.0.1:0", flag, where)
    assert result.returncode == 1
    assert result.stderr.endswith(f"on {where}: address already in use\n")


def test_a_relay_that_hangs_does_not_keep_it_from_stopping(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        relay = f"smtp://127.0.0.1:{mute.getsockname()[1]}"
        with Daemon(tmp_path, None, "--relay", relay) as daemon, closing(daemon.connect()):
            daemon.submit(compose("host@example.org", "help"))
            assert daemon.stop() == 0
    assert "Traceback" not in daemon.log
    assert "Mails waiting: 1" in pbem("queue", "--data", daemon.data).stdout


def test_a_job_that_dies_is_reported_and_started_again(tmp_path):
    runs = []

    async def job():
        runs.append(1)
        if len(runs) == 1:
            raise KeyError

    with closing(Store.open(tmp_path)) as store:
        runner = TransactionRunner(
            Config(operator="operator@example.org"), store, time.time, Random(0)
        )
        asyncio.run(keep_going(runner, "keeping time", job))
        assert len(runs) == 2
        assert b"keeping time" in store.outbox.first_in("operator@example.org").mail.content


def test_a_job_that_ran_well_for_a_while_is_started_again_quickly(tmp_path, monkeypatch):
    lifetimes, delays, clock = [1, 1, 1, 3600, 1], [], SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("pbem.daemon.time", clock)
    monkeypatch.setattr("pbem.daemon.backoff", lambda failures, _: delays.append(failures) or 0)

    async def job():
        if lifetimes:
            ended = clock.monotonic() + lifetimes.pop(0)
            clock.monotonic = lambda: ended
            raise KeyError

    with closing(Store.open(tmp_path)) as store:
        runner = TransactionRunner(Config(), store, time.time, Random(0))
        asyncio.run(keep_going(runner, "serving the web site", job))
    assert delays == [0, 1, 2, 0, 1]


def test_a_stopped_daemon_charges_nobody_and_then_meets_the_deadline(daemon):
    def uptime_and_board():
        with store.reading():
            return store.meta.uptime(), store.boards.get(101)

    play(start_game(daemon, "hex", "-size=5 -minutes=1"), ["c3", "b2"])
    with closing(Store.open(daemon.data)) as store:
        wait_for(lambda: uptime_and_board()[1].due_at and uptime_and_board()[0].next_beat_in == 1)
        with store.transaction():  # so that the daemon is not stopped while it holds the lock
            daemon.send_signal(signal.SIGSTOP)
            before, board = store.meta.uptime(), store.boards.get(101)
            board.clock.since, board.clock.banks[0] = before.club_time(before.seen_at), 1
            store.boards.save(board)
        time.sleep(3)
        daemon.send_signal(signal.SIGCONT)
        wait_for(lambda: uptime_and_board()[0].seen_at > before.seen_at)
        after, board = uptime_and_board()
        assert after.lost - before.lost >= 3
        assert not board.is_over or time.time() > after.back_at + 5
        assert wait_for(lambda: uptime_and_board()[1].end) == "time"
