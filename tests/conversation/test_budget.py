"""Nobody spends the mail that others need."""

from contextlib import suppress
from functools import partial

import pytest

from pbem.club.refusal import Refusal
from pbem.config import Limits, Relay, Web
from pbem.features.accounts.identity import new_player
from pbem.features.operator.status import stored_problems
from pbem.pipeline.joining import mail_link_and_code
from pbem.store.sessions import Arrival, SignIn
from tests.conversation.club import DAY, HOUR, play
from tests.web.visiting import add_board

WEB = Web(listen="127.0.0.1:8080")


@pytest.fixture
def club(open_club):
    return open_club(relay=Relay(daily_quota=60), web=WEB)


def add_members(club, count):
    def add(tx):
        return [new_player(tx, f"m{n}@example.org", "member").address for n in range(count)]

    return club.runner.perform(add)


def add_games(club, count):
    """Each has a first player of its own, who is to move, and nobody has had any mail."""

    def add(tx):
        for number in range(count):
            add_board(tx, "hex", handles=(f"red{number}", f"blue{number}"), size=5)
        tx.news.events.clear()

    club.runner.perform(add)


def move_everywhere(club, count):
    """How many of the opponents get their board."""
    for number in range(count):
        club.person(f"red{number}", proven=True).write(f"hex move {101 + number} c3")
    return sum(bool(club.inboxes[f"blue{number}@example.org"]) for number in range(count))


def problems(club):
    return stored_problems(club.store, club.now).keys() - {"disk"}


@pytest.mark.parametrize("request_", ["login", "list", "show 101", "hex challenge me -size=3"])
def test_one_member_gets_a_third_of_the_spare_quota_and_the_rest_later(club, request_):
    add_games(club, 6)
    greedy = club.person("red0", proven=True)
    for _ in range(55):
        greedy.write(request_)
    assert len(greedy.unread()) - (60 - 2 * 6) // 3 in (0, 1)  # A first `show` starts the clock.
    assert problems(club) == {"withheld"}
    assert move_everywhere(club, 6) == 6
    club.member("other")
    club.wait(4.25)
    assert len(greedy.inbox) >= 55
    assert not problems(club)


def test_past_a_days_quota_of_withheld_mail_only_moves_are_taken(open_club):
    club = open_club(relay=Relay(daily_quota=8))
    add_games(club, 1)
    greedy = club.person("red0", proven=True)
    for _ in range(2 + 8):
        greedy.write("list")
    greedy.write("list", code=451)
    assert move_everywhere(club, 1) == 1


def test_however_many_ask_each_board_keeps_its_reserve(club):
    add_games(club, 20)
    for address in add_members(club, 40):
        club.person(address, proven=True).write("list")
    assert len(club.sent) == 60 - 2 * 20
    assert move_everywhere(club, 20) == 20


def test_an_organiser_leaves_room_for_boards_and_for_answers(club):
    add_games(club, 10)
    host, guests = club.member("host"), add_members(club, 50)
    host.write(f"hex tournament {' '.join(guests)}").write("tournament remind 1")
    assert len(club.sent) <= 60 // 4
    assert move_everywhere(club, 10) == 10
    club.member("other")
    club.wait(12, step=DAY / 2 + HOUR)
    assert all(club.inboxes[guest] for guest in guests)


def test_a_fast_game_goes_on_beyond_its_reserve_without_receipts(open_club):
    club = open_club(relay=Relay(daily_quota=30))
    players = club.game("hex", "-size=9")
    play(players, "c3 b2")
    for move, player in zip(["a1", "a2", "a3", "a4", "a5", "a6"], players * 3, strict=True):
        player.unread()
        assert player.last["X-PBeM-Turn"] == "yours"
        player.reply(move)
    assert sum(mail["X-PBeM-Turn"] == "theirs" for mail in club.sent) < 2 + 8
    assert not problems(club)


def ask_for_links(club, addresses, visitors):
    for number, address in enumerate(addresses):
        visitor = f"192.0.2.{number % visitors}"
        asked = SignIn(address, Arrival())
        ask = partial(mail_link_and_code, asked=asked, browser="b", network_address=visitor)
        with suppress(Refusal):
            club.runner.perform(ask)
    club.flush()


@pytest.mark.parametrize("visitors", [1, 200])
@pytest.mark.parametrize("named", [1, 4, 50])
@pytest.mark.parametrize("quota", [None, 100])
def test_what_visitors_ask_for_costs_nobody_an_answer(open_club, quota, named, visitors):
    club = open_club(relay=Relay(daily_quota=quota), web=WEB)
    add_games(club, 10)
    members = add_members(club, named)
    ask_for_links(club, members * (200 // named), visitors)
    assert 2 <= len(club.sent) <= (10 if quota else 2 * named)
    assert "withheld" in problems(club)
    member = club.person(members[0])
    member.unread()
    member.write("login").expect("info")
    member.write("hex challenge me").expect("confirm")
    club.person("newcomer").write("hex challenge me").expect("confirm")
    assert move_everywhere(club, 10) == 10


def test_visitors_get_nothing_of_the_reserve(club):
    add_games(club, 10)
    members = add_members(club, 50)
    for address in members[:40]:
        club.person(address, proven=True).write("list")
    ask_for_links(club, members[40:], 10)
    assert len(club.sent) == 60 - 2 * 10
    assert move_everywhere(club, 10) == 10


def test_junk_and_forged_members_leave_newcomers_their_answers(open_club):
    club = open_club(limits=Limits(unproven_answers_per_hour=6))
    for number, address in enumerate(add_members(club, 8)):
        club.person(address).write("help")
        club.person(f"seller{number}").write("Cheap watches for sale today")
    club.person("newcomer").write("hex challenge me").expect("confirm")
    assert problems(club) == {"withheld"}
