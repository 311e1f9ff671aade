"""A restore keeps what protects a player, and no old copy keeps an erased one."""

import os
import time
from contextlib import closing

from pbem.store.store import Store
from tests.live import Player, start_game
from tests.tools.running import run
from tests.tools.test_backup import DAY, LATECOMERS, back_up, daemon, restore

__all__ = ["daemon"]


def confirmed(player, text):
    player.write(text)
    player.expect("confirm")
    player.reply("yes")
    player.read()


def test_a_restore_keeps_new_addresses_blocks_bans_and_refusals(daemon):
    host, guest = start_game(daemon, "hex", "-size=5")
    confirmed(guest, "hex subscribe all")
    host.write("hex resign 101")
    question = host.expect("confirm")
    backup = back_up(daemon)
    start_game(daemon, "y", "-size=5", LATECOMERS)
    for command in ("block third", "challenges off", "hex unsubscribe all"):
        confirmed(guest, command)
    daemon.stop()
    run(daemon, "admin", "change-address", "host", "new@example.org")
    run(daemon, "admin", "ban", "pest@example.org")
    daemon.sink.mails.clear()

    restore(daemon, backup)
    new = Player(daemon, "new@example.org")
    board = new.expect("board")
    host.reply("yes", to=question)
    new.expect("error")
    new.reply("c3", to=board)
    assert new.expect("board")["X-PBeM-Moves"] == "1"
    assert host.address not in {mail.recipient for mail in daemon.sink.mails}
    with closing(Store.open(daemon.data, read_only=True)) as store:
        players = store.players
        assert players.by_address(host.address) is None
        assert players.by_address("pest@example.org").banned
        own = players.by_handle("guest")
        assert [each.address for each in players.blocked_by(own.number)] == [LATECOMERS[0]]
        assert own.preferences.closed_games and not store.watchers.of(store.boards.get(101))


def holding(folder, address):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [file.name for file in files if address.encode() in file.read_bytes().lower()]


def test_an_erasure_reaches_old_copies_and_kept_mail(daemon, tmp_path):
    host, guest = start_game(daemon, "hex", "-size=5")
    daemon.stop()
    (nightly := tmp_path / "nightly").mkdir()
    for folder in (daemon.data, nightly):
        run(daemon, "backup", folder / "before-upgrade-1.db")
    run(daemon, "restore", nightly / "before-upgrade-1.db")
    (kept := daemon.data / "kept-aside").mkdir()
    for name, player in (("host", host), ("guest", guest)):
        (kept / f"{name}.eml").write_text(f"From: {player.address.upper()}\n\nc3\n")

    assert "replaced-" in run(daemon, "admin", "erase", "host", "--yes").output
    assert set(holding(daemon.data, host.address)) <= {"pbem.db"}  # until its last mail has left
    assert (kept / "guest.eml").exists()
    run(daemon, "backup", "--keep", 14, nightly)
    assert holding(nightly, host.address) == []


def test_the_nightly_backup_deletes_such_copies_after_a_month(daemon, tmp_path):
    (nightly := tmp_path / "nightly").mkdir()
    (daemon.data / "kept-aside").mkdir()
    names = ("before-upgrade-{}.db", "replaced-{}", "kept-aside/{}.eml")
    files = {days: [daemon.data / name.format(days) for name in names] for days in (29, 31)}
    for days, paths in files.items():
        paths.append(nightly / names[0].format(days))
        for path in paths:
            path.touch()
            os.utime(path, (time.time() - days * DAY,) * 2)
    run(daemon, "backup", "--keep", 14, nightly)
    assert [sum(path.exists() for path in paths) for paths in files.values()] == [4, 0]
