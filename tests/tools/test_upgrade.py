"""Only `serve` and `restore` migrate, and never without a backup."""

import json
import sqlite3
from contextlib import closing

import pytest

from pbem.daemon import claim
from pbem.store.migrations import FORMAT_VERSION
from tests.live import Daemon
from tests.store.test_formats import load
from tests.tools.running import run


@pytest.fixture
def daemon(tmp_path):
    daemon = Daemon(tmp_path)
    daemon.data.mkdir()
    return daemon


def format_of(file):
    with closing(sqlite3.connect(file)) as database:
        return int(database.execute("SELECT value FROM meta WHERE name = 'format'").fetchone()[0])


def contents(daemon):
    with closing(sqlite3.connect(daemon.data / "pbem.db")) as database:
        return list(database.iterdump())


def test_no_tool_changes_the_data_of_an_older_server(daemon):
    load(2, daemon.data)
    before = contents(daemon)
    with claim(daemon.data):
        for tool in ("status", "queue", "admin players", "deliver"):
            result = run(daemon, *tool.split(), input="From: ann@example.org\n\nlist\n")
            assert result.exit_code == (75 if tool == "deliver" else 1), result.output
            assert "Stop the older server" in result.stderr
        report = json.loads(run(daemon, "status", "--json").stdout)
        assert (report["ok"], report["running"], *report["problems"]) == (False, True, "format")
        assert "already running" in run(daemon, "serve").stderr
    assert contents(daemon) == before


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_a_backup_keeps_the_older_format_and_a_restore_migrates_it(daemon, tmp_path, version):
    load(version, daemon.data)
    backup = tmp_path / "backup.db"
    assert "older release" in run(daemon, "backup", backup).stderr
    assert format_of(backup) == format_of(daemon.data / "pbem.db") == version
    assert run(daemon, "restore", backup).exit_code == 0
    assert (format_of(backup), format_of(daemon.data / "pbem.db")) == (version, FORMAT_VERSION)


def test_the_server_makes_a_backup_and_then_migrates(daemon):
    load(2, daemon.data)
    with daemon:
        (backup,) = daemon.data.glob("before-upgrade-*.db")
        assert str(backup) in daemon.log
    assert (format_of(backup), format_of(daemon.data / "pbem.db")) == (2, FORMAT_VERSION)


def test_nothing_is_migrated_if_the_backup_fails(daemon):
    load(2, daemon.data)
    (daemon.data / f"before-upgrade-to-format-{FORMAT_VERSION}.db").mkdir()
    assert run(daemon, "serve").exit_code == 1
    assert format_of(daemon.data / "pbem.db") == 2
