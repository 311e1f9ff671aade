"""Backups and restores that are killed at each step that changes a file."""

import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.store.store import Store
from pbem.tools import restore  # noqa: F401  (loaded once, not in each child)
from tests.conversation.club import Club, play

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def tool(*arguments):
    umask = os.umask(0o022)
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    os.umask(umask)
    assert result.exit_code == 0, result.output
    return result.output


def killed_at(step, *arguments):
    """Whether the tool had that many steps. It is killed just before that one."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    steps = count()

    def watch(event, _):
        if event in ("os.remove", "os.rename", "os.rmdir") and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        tool(*arguments)
        os._exit(0)
    finally:
        os._exit(1)


def moves_in(folder):
    with closing(Store.open(folder)) as store:
        return len(store.boards.get(101).moves)


@pytest.fixture(scope="module")
def crashed(tmp_path_factory):
    """A backup with two moves, and a club with four whose server died with all of it in the log."""
    folder = tmp_path_factory.mktemp("crashed")
    club = Club(folder / "live")
    club.store.db.execute("PRAGMA wal_autocheckpoint = 0")
    players = club.game()
    play(players, "a1 b2")
    tool("backup", "--data", folder / "live", folder / "backup.db")
    play(players, "c3 d4")
    shutil.copytree(folder / "live", folder / "data")
    club.shut_down()
    return folder


def test_a_killed_restore_leaves_the_old_club_or_the_restored_one(crashed, tmp_path):
    seen = []
    for step in count():
        data = shutil.copytree(crashed / "data", tmp_path / str(step))
        if not killed_at(step, "restore", "--data", data, crashed / "backup.db"):
            break
        seen.append(moves_in(data))
    assert set(seen) == {4, 2}
    tool("restore", "--data", tmp_path / "0", crashed / "backup.db")
    assert not list(tmp_path.glob("0/.pbem-*"))


def test_the_next_backup_clears_away_a_killed_one_and_keeps_the_latest(crashed, tmp_path):
    old = [f"pbem-{year}0101T040000Z.db" for year in (2001, 2002, 2999)]
    others = ["before-upgrade-20010101T040000Z.db", "pbem-mine.db"]
    for name in old + others:
        (tmp_path / name).touch()
    arguments = "backup", "--data", crashed / "live", "--keep", 2, tmp_path
    assert killed_at(0, *arguments)
    assert len(list(tmp_path.iterdir())) == 6
    new = tool(*arguments).strip().rpartition("/")[2]
    assert {path.name for path in tmp_path.iterdir()} == {new, old[-1], *others}
    tool(*arguments[:-1], tmp_path / "new folder")
    assert len(list(tmp_path.glob("new folder/pbem-*.db"))) == 1


def test_the_first_releases_data_is_backed_up_and_restored_over(tmp_path):
    dump = (Path(__file__).parents[1] / "store/formats/1.sql").read_text()
    for name in ("pbem.db", "old-backup.db"):
        with closing(sqlite3.connect(tmp_path / name)) as db:
            db.executescript(dump)
    before = (tmp_path / "pbem.db").read_bytes()
    tool("backup", "--data", tmp_path, tmp_path / "new-backup.db")
    assert (tmp_path / "pbem.db").read_bytes() == before
    assert "Restored" in tool("restore", "--data", tmp_path, tmp_path / "old-backup.db")
    assert moves_in(tmp_path) > 0
