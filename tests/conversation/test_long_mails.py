"""A mail that asks for much is carried out in several transactions, and none of it is lost."""

from itertools import count

import pytest

from pbem.rules.records.read import read_records
from tests.conversation.club import play
from tests.messages import said
from tests.web.visiting import add_board


@pytest.fixture(params=["quick", "slow"])
def sizes(club, request, monkeypatch):
    """The mails that wait after each commit. On the slow machine, any work at all fills one."""
    if request.param == "slow":
        monkeypatch.setattr(club.runner, "_stopwatch", count().__next__)
    found = []

    def note():
        found.append(sum(line.mails for line in club.store.outbox.lines()))

    club.runner.after_commit(note)
    return found


def add_boards(club, how_many, moves=""):
    def add(tx):
        for _ in range(how_many):
            add_board(tx, "hex", moves, handles=("red", "blue"), size=5)
        tx.news.events.clear()

    club.runner.perform(add)
    return club.person("red", proven=True), club.person("blue", proven=True)


def test_fifty_moves_are_all_played_or_refused(club, sizes):
    red, blue = add_boards(club, 50)
    cells = ["c3", "z9"] * 25
    red.write("\n".join(f"hex move {101 + n} {cell}" for n, cell in enumerate(cells)))
    assert [club.moves(101 + n) for n in range(50)] == ["c3", ""] * 25
    assert sorted(mail.event for mail in red.unread()) == ["board"] * 25 + ["error"] * 25
    assert len(blue.unread()) == 25
    assert max(sizes) <= 9


def test_each_challenge_takes_the_message_along_also_over_a_restart(club, sizes, monkeypatch):
    host, guests = club.member("host"), [club.member(f"guest{n}") for n in range(12)]
    lines = [f"hex challenge {guest.address}" for guest in guests]
    with monkeypatch.context() as patch:
        patch.setattr(club, "flush", lambda: None)
        host.write("\n".join([*lines, "", "Bring your own pencil"]))
    assert club.store.boards.count_running(1) <= 3
    club.restart()
    for guest in guests:
        assert "Bring your own pencil" in guest.unread()[0].text
    assert len(host.unread()) == 12


def test_unproven_commands_get_one_question_and_all_run_after_its_yes(club, sizes):
    host = club.person("host")
    host.write("\n".join(f"hex challenge me -size={size}" for size in range(3, 15)))
    host.expect("confirm")
    host.reply("yes")
    assert [club.board(101 + n).setup["size"] for n in range(12)] == list(range(3, 15))


def test_a_move_does_not_make_the_commands_behind_it_stale(club, sizes):
    host, guest = players = club.game("twixt", "")
    play(players, "e5 g7")
    host.reply("c3\ndraw\nnote Mind the corner")
    assert not [mail.text for mail in host.unread() if mail.event == "error"]
    assert club.moves() == "e5 g7 c3"
    assert club.board().offer.kind == "draw"
    assert not any("corner" in mail.text for mail in guest.unread())


def test_a_large_export_has_each_game_once(club, sizes, monkeypatch):
    monkeypatch.setattr("pbem.features.accounts.export._GAMES_IN_AN_EXPORT_MAIL", 60)
    red, _ = add_boards(club, 130, "c3")
    mails = red.write("export").unread()
    files = [list(mail.message.iter_attachments()) for mail in mails]
    assert [len(each) for each in files] == [2, 1, 1]
    games = [[game.record.event for game in read_records(each[0].get_content())] for each in files]
    assert list(map(len, games)) == [60, 60, 10]
    assert len(set().union(*games)) == 130
    assert said("account.export", count=10) in mails[-1].words
