"""Deadlines, reminders, vacations, and faults of ours."""

import pytest

from pbem.features.operator.admin import add_time
from pbem.transport.sending.results import SendStatus
from tests.conversation.club import DAY, play
from tests.messages import said


@pytest.fixture
def players(club):
    """With 12 days each, and the host to move."""
    players = club.game()
    play(players, "c3 b2")
    return players


def days_until_the_end(club, number=101):
    began = club.now
    while not club.board(number).is_over and club.now < began + 60 * DAY:
        club.wait(0.25)
    return (club.now - began) / DAY


def test_the_bank_gains_two_days_a_move_up_to_21(club):
    players = host, _ = club.game("hex", "")
    assert "Mon, 25 Jan 2027, 08:00 UTC" in host.last.words
    club.wait(3)
    play(players, "a1 b1")
    assert said("position.deadline", time="9 days") in host.last.words
    play(players, " ".join(f"{column}{row}" for row in range(2, 10) for column in "ab"))
    assert said("position.deadline", time="21 days") in host.last.words


def test_reminders_come_and_then_the_game_is_lost_on_time(club, players):
    host, guest = players
    club.wait(8.9)
    host.expect_nothing()
    club.wait(0.1)
    host.expect("reminder", said("board.reminder.else", time="3 days"))
    club.wait(2)
    host.expect("reminder", said("board.reminder.else", time="24 hours"))
    guest.expect_nothing()
    assert days_until_the_end(club) == 1
    host.expect(
        "result",
        said("board.opening.else"),
        said("results.reason.time.reader"),
        said("footnotes.rated.else"),
    )
    guest.expect("result", said("board.opening.won"))


def test_a_reminder_is_answered_with_the_move(club, players):
    club.wait(10)
    players[0].expect("reminder")
    players[0].reply("d4").expect("board", said("position.deadline", time="4 days"))


def test_unsubscribing_from_a_reminder_ends_reminders_only(club, players):
    host, _ = players
    club.wait(9)
    address = host.expect("reminder")["List-Unsubscribe"].split(":")[1].split("?")[0]
    host.write("", To=address, Subject="unsubscribe")
    club.wait(3)
    host.expect("result")


def test_a_fixed_time_for_each_move(club):
    players = club.game("hex", "-days=3")
    play(players, "c3 b2")
    club.wait(2.5)
    players[0].expect("reminder")
    play(players, "d4 a1")
    assert days_until_the_end(club) == 3


def test_a_move_that_is_made_again_gets_its_whole_fixed_time(club):
    players = host, guest = club.game("hex", "-days=3")
    play(players, "c3 b2 d4")
    host.reply("undo").expect("board")
    offer = guest.expect("board")
    club.wait(2.75)
    guest.reply("yes", offer).unread()
    host.expect("board")
    play(players, "e4")
    assert days_until_the_end(club) == 3


def test_no_clock(club):
    players = host, _ = club.game("hex", "-noclock")
    play(players, "c3 b2")
    club.wait(400, step=10 * DAY)
    host.expect_nothing()
    assert said("position.deadline") not in host.last.words and not club.board().is_over


@pytest.mark.parametrize(
    ("zone", "deadline"),
    [
        ("Europe/Paris", "27 Jan 2027, 09:00 CET"),
        ("new york", "27 Jan 2027, 03:00 EST"),
        ("UTC+2", "27 Jan 2027, 10:00 +02"),
    ],
)
def test_the_deadline_is_in_the_players_time_zone(players, zone, deadline):
    host, _ = players
    host.proven = True
    host.write("timezone Europe/Pariss").expect(
        "error", said("words.did_you_mean", near="Europe/Paris")
    )
    host.write(f"timezone {zone}").expect("info")
    host.write("hex show 101").expect("board", deadline)


def test_vacation_days_stop_the_clock(club, players):
    host, _ = players
    host.proven = True
    host.write("vacation 31").expect("error", said("refusals.too_few_vacation_days", count=30))
    host.write("vacation 20 days").expect("info", said("account.settings", days=10))
    club.wait(5)
    host.write("vacation off").expect("info", said("account.settings", days=25))
    assert days_until_the_end(club) == 12


def test_a_turn_that_begins_in_a_vacation_waits_for_its_end(club, players):
    host, guest = players
    guest.proven = True
    guest.write("vacation 7").expect("info")
    host.reply("d4")
    guest.expect("board", said("position.deadline.your_turn"), "3 Feb 2027")
    assert days_until_the_end(club) == 19


def test_a_clock_starts_when_the_relay_takes_the_mail(club, players):
    host, guest = players
    club.statuses[guest.address] = SendStatus.RETRY_RELAY
    host.reply("d4")
    club.wait(20)
    del club.statuses[guest.address]
    club.wait(0.25)
    guest.expect("board", said("board.opening.your_turn"))
    assert days_until_the_end(club) == 12


def test_clocks_stand_while_the_server_is_down(club, players):
    club.wait(2)
    club.restart(down_for=30 * DAY)
    assert days_until_the_end(club) == 10


def test_nothing_is_forfeited_for_a_day_after_a_fault(club, players):
    club.wait(11.75)
    club.restart(down_for=60)
    assert days_until_the_end(club) == 1


def test_the_operator_adds_time(club, players):
    club.runner.perform(lambda tx: add_time(tx, 101, "host", 2))
    club.flush()
    players[0].expect("board", said("board_events.time_added.is_reader", time="2 days"))
    assert days_until_the_end(club) == 14


def test_an_unstarted_board_expires_quietly(club):
    players = host, guest = club.game()
    play(players, "c3")
    assert days_until_the_end(club) == 10
    host.expect_nothing()
    assert {mail.event for mail in guest.unread()} == {"reminder"}
    assert club.board().winner is None
