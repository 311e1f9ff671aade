"""Big jobs in small pieces, with spectators' mail as the example."""

import pytest

from pbem.config import Limits, Relay
from pbem.features.accounts import leaving
from pbem.features.operator.admin import ban, exclude, forget
from pbem.features.watching import spectators
from pbem.transport.sending.results import SendStatus
from tests.conversation.club import play
from tests.messages import said


def watching(club, count):
    people = [club.member(f"fan{number}") for number in range(count)]
    for person in people:
        person.write("hex subscribe all").expect("info")
    return people


def test_players_go_first_and_a_restart_between_pieces_loses_nothing(club, monkeypatch):
    host, guest = club.game()
    fans = watching(club, 9)
    with monkeypatch.context() as patch:
        patch.setattr(club, "flush", lambda: None)
        host.reply("c3")
    assert len(club.store.outbox.lines()) == 2
    club.restart()
    assert [mail.recipient for mail in club.sent[-11:-9]] == [guest.address, host.address]
    for fan in fans:
        fan.expect(
            "board", said("board_events.moved", player="host", move="c3"), said("board.role")
        )


def test_while_the_relay_is_down_little_is_written_and_spectators_get_the_latest(club):
    host, guest = club.game()
    fans = watching(club, 12)
    club.statuses = {fan.address: SendStatus.UNREACHABLE for fan in fans}
    host.reply("c3")
    for player, move in ((guest, "b2"), (host, "d4")):
        club.restart()
        player.unread()
        player.reply(move)
    assert sum(line.mails for line in club.store.outbox.lines()) <= 10
    club.statuses = {}
    club.restart()
    assert all(
        said("board_events.moved", player="host", move="d4") in fan.unread()[-1].words
        for fan in fans
    )
    assert club.store.tasks.count() == 0


def test_spectators_leave_the_quota_to_the_boards(open_club):
    club = open_club(relay=Relay(daily_quota=40))
    players = club.game()
    fans = watching(club, 6)  # 19 mails so far
    play(players, "c3 b2 d4 a1")
    assert 0 < sum(len(fan.unread()) for fan in fans) <= (40 - 19) / 3
    club.wait(1.25)
    assert all(
        said("board_events.moved", player="guest", move="a1") in fan.unread()[-1].words
        for fan in fans
    )


def test_a_task_that_fails_is_tried_again(club, monkeypatch, caplog):
    host, _ = club.game()
    (fan,) = watching(club, 1)
    with monkeypatch.context() as patch:
        patch.setattr(spectators, "for_spectators", lambda *_: 1 / 0)
        host.reply("c3")
    fan.expect_nothing()
    assert "a fault in the task tell_spectators" in caplog.text
    caplog.clear()
    club.wait(0.01)
    fan.expect("board", said("board_events.moved", player="host", move="c3"))


def test_many_results_and_pictures_come_whole_though_they_are_written_later(open_club):
    club = open_club(limits=Limits(rate_limits=False))
    host, guest = club.member("host"), club.member("guest")
    host.write("\n".join(f"hex challenge guest -size=3 -days={n}" for n in range(1, 13)))
    assert all(b"image/png" in mail.raw for mail in guest.unread()[-12:])
    host.write("\n".join(f"hex move {number} a1" for number in range(101, 113)))
    guest.write("\n".join(f"hex move {number} b2" for number in range(101, 113))).unread()
    club.runner.perform(lambda tx: ban(tx, "host"))
    assert club.store.tasks.count() == 2
    club.restart()
    results = guest.unread()
    assert len({mail["X-PBeM-Board"] for mail in results}) == len(results) == 12
    assert all(
        said("results.reason.resign", player="host") in mail.words
        and said("footnotes.rated.else") in mail.words
        for mail in results
    )


@pytest.mark.parametrize("leave", [exclude, forget])
def test_a_leavers_games_all_end_though_few_are_resigned_at_once(club, monkeypatch, leave):
    monkeypatch.setattr(leaving, "_BOARDS_AT_ONCE", 2)
    others = [club.member(f"other{number}") for number in range(5)]
    host = club.member("host")
    for other in others:
        host.write(f"hex challenge {other.address}")
        other.reply("accept", other.unread()[-1]).unread()
    player = club.store.players.by_address(host.address)
    club.runner.perform(lambda tx: leave(tx, player))
    assert club.store.boards.count_running(player.number) == (3 if leave is exclude else 0)
    club.restart()
    for other in others:
        other.expect("result")
