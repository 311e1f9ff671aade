import shutil
import sqlite3
import stat
import time
from contextlib import closing
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.store.store import Store
from pbem.tools.backup import LABEL
from tests.live import Daemon, Player, Sink, play, start_game, wait_for
from tests.messages import said
from tests.tools.running import run

DAY = 86_400
LATECOMERS = ("third@example.org", "fourth@example.org")


@pytest.fixture
def daemon(tmp_path):
    with Sink() as sink, Daemon(tmp_path, sink) as running:
        yield running


def back_up(daemon):
    file = daemon.data.with_name("backup.db")
    assert run(daemon, "backup", file).exit_code == 0
    return file


def restore(daemon, backup):
    result = run(daemon, "restore", backup)
    assert result.exit_code == 0, result.output
    daemon.start()
    return result.output


def test_after_a_restore_no_key_or_number_means_something_else(daemon):
    host, guest = start_game(daemon, "hex", "-size=5")
    play((host, guest), ["a1", "b2"])
    key_in_backup = host.last
    backup = back_up(daemon)
    play((host, guest), ["c3", "d4"])
    lost_key = host.last
    third, _ = start_game(daemon, "hex", "-size=5", LATECOMERS)
    daemon.stop()

    assert "number 103" in restore(daemon, backup)
    for player, turn in ((host, "yours"), (guest, "theirs")):
        mail = player.expect("board")
        assert (mail["X-PBeM-Moves"], mail["X-PBeM-Turn"]) == ("2", turn)
        assert said("board_events.restored") in mail.words
    fresh = host.last
    host.reply("a5", to=key_in_backup)
    assert host.read()["X-PBeM-Moves"] == "2"
    host.reply("e1", to=fresh)
    assert [player.expect("board")["X-PBeM-Moves"] for player in (host, guest)] == ["3", "3"]
    play((guest, host), ["e2"])
    host.reply("a5", to=lost_key)
    assert host.read()["X-PBeM-Moves"] == "4"

    fifth, _ = start_game(daemon, "hex", "-size=5", ("fifth@example.org", "sixth@example.org"))
    assert fifth.last["X-PBeM-Board"] == "103"
    third.reply("a1")
    fifth.reply("show")
    assert fifth.read()["X-PBeM-Moves"] == "0"
    (replaced,) = daemon.data.glob("replaced-*")
    with closing(Store.open(replaced, read_only=True)) as store:
        assert len(store.boards.get(101).moves) == 4


def damage(daemon):
    (daemon.data / "pbem.db").write_bytes(b"static" * 1000)


def lose(daemon):
    shutil.rmtree(daemon.data)


def begin_anew(daemon):
    lose(daemon)
    Store.open(daemon.data).close()


@pytest.mark.parametrize("mishap", [damage, lose, begin_anew])
def test_without_the_later_database_numbers_skip_and_no_clock_has_run(daemon, mishap):
    host, guest = start_game(daemon, "hex", "-size=5")
    play((host, guest), ["a1", "b2"])
    daemon.stop()
    backup = back_up(daemon)
    with closing(sqlite3.connect(backup)) as db, db:  # as if all this had been 30 days ago
        shift = "json_set({0}, '$.{1}', json_extract({0}, '$.{1}') - 30 * 86400)".format
        db.execute(f"UPDATE meta SET value = {shift('value', 'made_at')} WHERE name = ?", [LABEL])
        db.execute(f"UPDATE meta SET value = {shift('value', 'seen_at')} WHERE name = 'uptime'")
        db.execute(f"UPDATE boards SET clock = {shift('clock', 'since')}")
    mishap(daemon)

    restore(daemon, backup)
    assert host.expect("board")["X-PBeM-Turn"] == "yours"
    with closing(Store.open(daemon.data, read_only=True)) as store:
        assert store.meta.last_number("board") == pytest.approx(101 + 31_000, abs=5)
        assert store.meta.last_number("player") > 31_000
        wait_for(lambda: store.boards.get(101).clock.since)
        left = store.boards.get(101).clock.left(0, store.meta.uptime().club_time(time.time()))
    assert left == pytest.approx(12 * DAY, abs=600)


def test_queued_mail_is_dropped_and_those_who_left_since_get_no_mail(daemon):
    host, guest = start_game(daemon, "hex", "-size=5")
    play((host, guest), ["a1", "b2"])
    third, fourth = start_game(daemon, "hex", "-size=5", LATECOMERS)
    daemon.stop()
    run(daemon, "admin", "add-time", 101, "host", 1)
    backup = shutil.copy(daemon.data / "pbem.db", daemon.data.with_name("plain-copy.db"))
    daemon.start()
    run(daemon, "admin", "erase", "third", "--yes")
    fourth.expect("result")
    fourth.reply("stop")
    fourth.read()
    third.read()
    daemon.stop()
    daemon.sink.mails.clear()

    restore(daemon, backup)
    latecomer = Player(daemon, "late@example.org")
    latecomer.write("help")
    latecomer.read()
    daemon.stop()
    assert sorted(mail.recipient for mail in daemon.sink.mails) == [
        guest.address,
        host.address,
        latecomer.address,
    ]
    assert third.address not in run(daemon, "admin", "players").output


def test_nothing_is_overwritten_by_mistake(daemon, tmp_path):
    start_game(daemon, "hex")
    backup = back_up(daemon)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "exists already" in run(daemon, "backup", backup).output
    assert run(daemon, "backup", tmp_path).output.startswith(f"{tmp_path}/pbem-2")
    assert "already running" in run(daemon, "restore", backup).output
    daemon.stop()
    before, whole = (daemon.data / "pbem.db").read_bytes(), backup.read_bytes()
    for content in (b"", b"some text" * 100, whole[: len(whole) // 2]):
        backup.write_bytes(content)
        result = run(daemon, "restore", backup)
        assert (result.exit_code, "nothing was changed" in result.output) == (1, True)
    assert (daemon.data / "pbem.db").read_bytes() == before
    assert not list(tmp_path.rglob(".pbem-*"))


def test_a_backup_that_may_not_be_read_is_not_said_to_be_missing(tmp_path, monkeypatch):
    def restore_from(file):
        return CliRunner().invoke(main, ["restore", str(file), "--data", str(tmp_path)]).output

    assert "No such file" in restore_from(tmp_path / "none.db")
    monkeypatch.setattr("pathlib.Path.open", Mock(side_effect=PermissionError))  # Root reads all.
    assert "may not read" in restore_from(tmp_path / "none.db")
