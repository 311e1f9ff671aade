"""Nobody gains or loses time by an undo, by lost mail or by a wrong system clock."""

from datetime import UTC, datetime

import pytest

from pbem.features.operator.admin import add_time
from pbem.transport.sending.results import classify_refusal
from tests.conversation.club import DAY, HOUR, play
from tests.conversation.test_robots import bounce


def player(club, person):
    return club.store.players.by_address(person.address)


@pytest.mark.parametrize("terms", ["-minutes=5 -increment=30", ""])
@pytest.mark.parametrize("moves", ["d4", "d4 a1"])
def test_the_same_position_has_the_same_clocks(club, terms, moves):
    players = host, guest = club.game("hex", f"-size=5 {terms}")
    play(players, "c3 b2")
    banks = club.board().clock.banks
    for _ in range(3):
        club.wait(10 / DAY)
        play(players, moves)
        host.reply("undo").unread()
        guest.unread()
        guest.reply("accept").unread()
        host.unread()
        assert (club.moves(), club.board().clock.banks) == ("c3 b2", banks)


def test_forged_bounces_cost_vacation_days_and_then_give_no_time(open_club):
    club = open_club(vacation_days=5)
    players = host, _ = club.game("hex", "-days=2")
    play(players, "c3 b2")
    began = club.now
    while not club.board().is_over and club.now < began + 20 * DAY:
        club.wait(0.5)
        host.unread()
        bounce(club, host.last.raw, status="5.7.1")
    assert 5 + 2 <= (club.now - began) / DAY <= 5 + 2 + 1.5
    assert club.board().winner == 1
    assert player(club, host).vacation.days_left(5, club.now) == 0


@pytest.mark.parametrize("answer", ["451 4.7.1 Try again later", "550 5.7.1 Not wanted"])
def test_a_server_that_refuses_our_mail_gives_only_the_vacation_days(open_club, answer):
    club = open_club(vacation_days=2)
    players = host, guest = club.game("hex", "-days=1")
    play(players, "c3 b2")
    club.statuses[guest.address] = classify_refusal("RCPT", int(answer[:3]), answer[4:])
    host.reply("d4")
    club.wait(2.5, step=HOUR)
    assert not club.board().is_over
    club.wait(3, step=HOUR)
    assert (club.board().end, club.board().winner) == ("time", 0)


def test_bounces_cost_nothing_while_all_mail_comes_back(open_club):
    club = open_club(vacation_days=1)
    players = host, guest = club.game("hex", "-days=1")
    play(players, "c3 b2")
    bounce(club, guest.last.raw, status="5.7.1")
    for _ in range(8):
        for person in (guest, host):
            person.unread()
            bounce(club, person.last.raw, status="5.7.1")
        club.wait(0.9, step=DAY)
    assert not club.board().is_over
    assert player(club, host).vacation.days_used == 0


@pytest.mark.parametrize("days_ahead", [45, 400])
def test_a_system_clock_that_was_ahead_leaves_a_booked_vacation_as_it_was(club, days_ahead):
    players = host, _ = club.game("hex", "-days=3")
    play(players, "c3 b2")
    host.reply("vacation 2027-02-27 to 2027-03-07").expect("info")
    booked, due_at = player(club, host).vacation, club.board().due_at
    for jump in (days_ahead * DAY, 0, -days_ahead * DAY):
        club.now += jump
        club.beat()
    assert booked.starts_at == datetime(2027, 2, 27, tzinfo=UTC).timestamp()
    assert (player(club, host).vacation, club.board().due_at) == (booked, due_at)


def test_time_that_the_operator_added_outlasts_an_undo(club):
    players = host, guest = club.game("hex", "-totaltime=10")
    play(players, "c3 b2 d4 a1")
    club.runner.perform(lambda tx: add_time(tx, 101, "host", 5))
    club.flush()
    host.unread()
    host.reply("undo")
    guest.reply("accept", guest.unread()[-1])
    assert (club.moves(), club.board().clock.banks) == ("c3 b2", [15 * DAY, 10 * DAY])
