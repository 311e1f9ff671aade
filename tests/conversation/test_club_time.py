"""Pauses of the server, and a system clock that is wrong."""

import pytest

from pbem.features.clocks.heartbeat import until_next_beat
from pbem.pipeline.priority import LowPriorityGate
from pbem.transport.sending.results import SendStatus
from tests.conversation.club import DAY, play


@pytest.fixture
def players(club):
    """With a day for each move, and the host to move."""
    players = club.game("hex", "-days=1")
    play(players, "c3 b2")
    return players


def left(club):
    board = club.board()
    return board.clock.left(board.turn, club.store.meta.uptime().club_time(club.now))


@pytest.mark.parametrize("pause", [3, 60, 299, 3 * DAY])
def test_a_pause_across_the_deadline_costs_no_time(club, players, pause):
    host, _ = players
    club.wait(1 - 2 / DAY)
    host.expect("reminder")
    club.now += pause
    club.beat()
    assert left(club) == pytest.approx(2)
    club.wait(10 / DAY)  # the move has to get through the backlog
    host.reply("d4").expect("board")
    assert club.moves() == "c3 b2 d4"


def test_the_next_beat_meets_a_near_deadline(club, players):
    assert until_next_beat(club.store, club.now) == 30
    club.wait(0.99)
    assert until_next_beat(club.store, club.now) == 1
    club.wait(0.01 - 0.25 / DAY)
    assert until_next_beat(club.store, club.now) == pytest.approx(0.25, abs=0.001)


@pytest.mark.parametrize("error", [-365 * DAY, -30 * DAY, -600, 600, 30 * DAY, 365 * DAY])
@pytest.mark.parametrize("noticed_by", ["a move", "a beat", "a start"])
def test_a_wrong_system_clock_changes_no_result(club, players, error, noticed_by):
    host, guest = players
    club.member("seeker").write("hex seek").expect("info")
    club.now += error
    {"a move": list, "a beat": club.beat, "a start": club.restart}[noticed_by]()
    host.reply("d4")
    guest.expect("board")
    club.statuses[host.address] = SendStatus.RETRY_RELAY
    host.reply("show").unread()
    club.now -= error
    club.beat()
    assert left(club) == pytest.approx(DAY)
    assert len(club.store.seeks.oldest(None, 9)) == 1
    del club.statuses[host.address]
    club.wait(0.01)
    host.expect("board")
    club.wait(0.98)
    assert not club.board().is_over
    club.wait(0.02)
    assert (club.board().end, club.board().winner) == ("time", 0)


def test_mail_that_a_flood_defers_counts_as_an_outage(club, monkeypatch):
    monkeypatch.setattr(club._intake, "_keyless", LowPriorityGate(0))
    assert not club.runner.health.intake_failed_since_last_asked()
    club.person("host").write("help", code=451).expect_nothing()
    assert club.runner.health.intake_failed_since_last_asked()
