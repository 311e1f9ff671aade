"""What the operator does to a running club, and how they hear of trouble."""

import asyncio
import json
import os
import re
import sys
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from pbem.config import Web
from pbem.features.delivery import warn_operator
from pbem.features.operator.status import expect_backups
from pbem.jobs.alarms import Alarms
from pbem.jobs.tasks import do_next_task
from pbem.store.personal import rows_about
from tests.conversation.club import DAY, Club, play
from tests.messages import said
from tests.tools.running import run


def admin(club, *arguments, exit_code=0, **options):
    settings_file = club.store.folder / "pbem.toml"
    settings_file.write_text(f'address = "{club.config.address}"\ndata = "."')
    result = run(SimpleNamespace(settings_file=settings_file), "admin", *arguments, **options)
    assert result.exit_code == exit_code, result.output
    return result.output


@pytest.fixture(autouse=True)
def _tools_share_the_clubs_clock(monkeypatch):
    opened = Club._open

    def open_and_share(club):
        monkeypatch.setattr("pbem.tools.data.time", SimpleNamespace(time=lambda: club.now))
        opened(club)

    monkeypatch.setattr(Club, "_open", open_and_share)


def season(club, first_result):
    """Three games, each of which is rated on the outcome of the one before."""
    people = {name: club.member(name) for name in ("ann", "bob", "cem")}
    for names, result in (("ann bob", first_result), ("bob cem", "first"), ("cem ann", "draw")):
        first, second = pair = [people[name] for name in names.split()]
        options = "-unrated" if result == "void" else ""
        first.write(f"twixt challenge {second.address} -size=6 {options}").expect("board")
        second.expect("board")
        play(pair, "c3 d4")
        if result == "draw":
            first.reply("draw").unread()
            second.unread()
            second.reply("yes")
        else:
            (second if result == "first" else first).reply("resign")
        for each in pair:
            each.expect("result")
        club.now += 20
    return people


def ratings(club):
    found = sorted(club.store.ratings.best("twixt", 9), key=lambda rating: rating.player)
    return [n for r in found for n in (r.rating, r.deviation, r.volatility, r.won, r.lost, r.drawn)]


@pytest.mark.parametrize(
    ("flags", "truth", "told"),
    [("--winner bob", "second", "lost"), ("--draw", "draw", "draw"), ("--void", "void", "none")],
)
def test_a_corrected_result_gives_the_ratings_that_the_true_one_would_have(
    club, tmp_path, flags, truth, told
):
    true_club = Club(tmp_path / "true")
    season(true_club, truth)
    true_ratings = ratings(true_club)
    true_club.shut_down()
    club.restart()
    people = season(club, "first")
    wrong_ratings = ratings(club)

    assert "3 ratings" in admin(club, "result", 101, *flags.split())
    club.flush()
    mail = people["ann"].expect(
        "result", said("board_events.corrected"), said("footnotes.rated.else")
    )
    assert mail["X-PBeM-Result"] == told
    people["cem"].expect_nothing()
    assert ratings(club) == pytest.approx(true_ratings) != wrong_ratings
    assert "that result already" in admin(club, "result", 101, *flags.split(), exit_code=1)
    admin(club, "result", 101, "--winner", "ann")
    assert ratings(club) == pytest.approx(wrong_ratings)


def test_only_a_finished_game_is_corrected_and_a_voided_one_leaves_no_rating(club):
    host, guest = club.game("twixt")
    play((host, guest), "c3 d4")
    assert "not a finished game" in admin(club, "result", 101, "--draw", exit_code=1)
    host.reply("resign")
    assert ratings(club)
    assert "one of" in admin(club, "result", 101, "--draw", "--void", exit_code=2)
    admin(club, "result", 101, "--void")
    assert ratings(club) == []


def test_an_announcement_reaches_each_member_once_across_a_restart(open_club):
    club = open_club(operator="operator@example.org")
    members = [club.member(f"member{number}") for number in range(6)]
    members[0].write("hex challenge stranger@example.org").unread()
    members.pop().write("stop").unread()
    club.sent.clear()
    text = "Subject: Café night\r\n\r\nWe meet on Friday.\r\nresign\r\n"
    admin(club, "announce", "-", input=text.encode("utf-16"))
    assert do_next_task(club.runner, despite_backlog=False)
    assert 0 < sum(line.mails for line in club.store.outbox.lines()) < 5
    club.restart()
    while do_next_task(club.runner, despite_backlog=False):
        club.flush()
    for member in members:
        mail = member.expect("info", "| We meet on Friday. | resign", "operator@example.org")
        assert mail["Subject"] == "Café night"
    assert len(club.sent) == 5
    for bad, words in ((b"", "subject"), (b"One line", "subject"), (b"Caf\xe9\nx", "UTF-8")):
        assert words in admin(club, "announce", "-", input=bad, exit_code=1)


def test_help_names_the_operator(open_club):
    open_club(operator="op@example.org").person("host").write("help").expect("info", "op@example")


def exported(person):
    *_, file = person.write("export").expect("info", "your-data.json").message.iter_attachments()
    assert file.get_content_type() == "application/json"
    return file.get_content().decode()


def test_export_and_erasure_cover_all_of_a_players_data(open_club):
    club = open_club(web=Web(listen="127.0.0.1:8080"))
    host, guest = club.game()
    play((host, guest), "a1 b2")
    guest.reply("note their plan").unread()
    host.reply("note my plan").unread()
    host.reply("my greeting").unread()
    host.reply("resign").unread()
    host.proven = guest.proven = True
    for line in ("change password Sesame77", "login", "y ladder join", "y tournament", "y seek"):
        assert "error" not in [mail.event for mail in host.write(line).unread()], line
    host.write("hex puzzles on").unread()
    host.write("hex puzzle").unread()
    host.reply("solution").unread()

    content = exported(host)
    data = json.loads(content)
    assert set(data) >= {
        *("addresses", "assignments", "chat", "daily_puzzles", "mail_log", "notes", "players"),
        *("rating_history", "ratings", "seeks", "sign_ins", "solver_ratings", "tournaments"),
    }
    assert data["players"][0]["preferences"]["timezone"] == "UTC"
    assert [note["text"] for note in data["notes"]] == ["my plan"]
    assert data["ladders"] == [{"game": "y", "place": 1}]
    secrets = ["guest@", "argon2", "Sesame77", "hash", *(mail.key for mail in host.inbox)]
    assert [word for word in secrets if word in content] == []

    admin(club, "erase", "host", "--yes")
    club.flush()
    left = rows_about(club.store, club.store.players.get(1))
    assert set(left) == {"players", "handles", "tournaments"}
    assert not re.search("host@|my plan|my greeting", "".join(club.store.db.iterdump()))
    guest.unread()
    assert "their plan" in exported(guest)


def test_an_alarm_needs_no_mail_and_is_not_lost_or_repeated(open_club, tmp_path, caplog):
    heard = tmp_path / "phone" / "heard"
    heard.parent.mkdir()
    heard.touch()
    script = f"import sys; open({str(heard)!r}, 'a').write(sys.stdin.read())"
    club = open_club(alarm_command=(sys.executable, "-S", "-c", script))
    alarms, health = Alarms(club.runner, lambda: club.now), club.runner.health

    def after(seconds):
        club.now += seconds
        asyncio.run(alarms.look())
        return heard.read_text().splitlines() if heard.exists() else None

    health.fail("relay", "a hiccup")
    assert after(0) == after(30) == []
    health.recover("relay")
    health.fail("mailbox", "login refused")
    club.runner.perform(lambda tx: warn_operator(tx, "login refused"))
    assert after(1) == after(3600) == ["login refused"]
    assert after(DAY) == ["login refused"] * 2

    heard.parent.rename(tmp_path / "away")
    health.recover("mailbox")
    health.fail("store", "disk full")
    assert after(0) is after(60) is None
    assert "alarm_command failed" in caplog.text
    caplog.clear()
    (tmp_path / "away").rename(heard.parent)
    assert after(60)[2:] == after(60)[2:] == ["disk full"]


def test_the_operator_is_mailed_daily_if_no_backup_was_ever_made(open_club):
    club = open_club(operator="operator@example.org")
    operator, alarms = club.person("operator"), Alarms(club.runner, lambda: club.now)
    expect_backups(club.store.folder)
    os.utime(club.store.folder / "last-backup", (club.now, club.now))
    expect_backups(club.store.folder)  # A restart begins no new count.
    for seconds, mails in ((2 * DAY, 0), (2 * DAY, 1), (DAY / 2, 0), (DAY, 1)):
        club.now += seconds
        asyncio.run(alarms.look())
        club.flush()
        assert ["No backup" in mail.text for mail in operator.unread()] == [True] * mails


def test_a_reply_that_is_forwarded_from_the_clubs_old_address_plays(club):
    host, guest = club.game()
    club.config = replace(club.config, address="club@example.net")
    club.restart()
    raw, _ = club.compose(host.address, "c3", host.last)
    assert club.deliver(raw, "club@example.net") == 250
    assert guest.expect("board")["Reply-To"].endswith("@example.net")
    assert club.moves() == "c3"
