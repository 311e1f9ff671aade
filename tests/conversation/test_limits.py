"""Each limit of the manual."""

import pytest

from pbem.config import Limits, Relay
from tests.conversation.club import HOUR
from tests.messages import said

SHOWN_AS_DAYS = HOUR / 86_400


def nested(levels, parts=1):
    body = "Content-Type: text/plain\n\nhelp\n"
    for level in range(levels):
        inner = "".join(f"--b{level}\n{body}\n" for _ in range(1 if level else parts))
        body = f"Content-Type: multipart/mixed; boundary=b{level}\n\n{inner}--b{level}--\n"
    return f"From: host@example.org\n{body}".replace("\n", "\r\n").encode()


def test_a_message_past_ten_mebibytes_gets_552(club):
    host = club.person("host")
    host.write("help\n" + ("x" * 1023 + "\n") * 10_240, code=552).expect_nothing()


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        (nested(1, 199), nested(1, 201), said("refusals.over_limit.mime_parts", limit=200)),
        (nested(19), nested(21), said("refusals.over_limit.else", limit=20)),
    ],
    ids=["parts", "levels"],
)
def test_parts_and_levels(club, within, past, limit):
    host = club.person("host")
    club.deliver(past)
    host.expect("error", limit)
    club.deliver(within)
    assert limit not in host.unread()[0].words


def test_fifty_commands(club):
    host = club.member("host")
    host.write("".join(f"hex standings {page}\n" for page in range(1, 52)))
    host.expect("error", said("refusals.too_many_commands", limit=50))
    host.write("".join(f"hex standings {page}\n" for page in range(1, 51)))
    assert len(host.unread()) == 50


def test_the_server_is_never_a_relay(club):
    club.person("host").write("help", To="guest@example.org", code=550)
    assert club.sent == []


def test_a_long_message_is_cut_and_both_are_told(club):
    host, guest = club.game()
    host.reply("c3\n" + "word " * 399 + "five! beyond").expect(
        "board", said("words.message_cut", limit="2,000")
    )
    assert (
        "beyond"
        not in guest.expect("board", "five!", said("words.message_cut", limit="2,000")).text
    )


def test_mail_from_one_proven_player(open_club):
    assert Limits().proven_mails_per_hour == 600
    club = open_club(limits=Limits(proven_mails_per_hour=5))
    host = club.member("host")
    for _ in range(10):
        club.person("host").write("help")
    for _ in range(4):
        host.write("list")
    host.write("list", code=451)
    club.person("HOST+tag@example.org", proven=True).write("list", code=451)
    club.wait(SHOWN_AS_DAYS)
    host.write("list")


def test_answers_to_unproven_mail_from_one_address(club):
    host, _ = club.game()
    board, count = host.last, len(club.sent)
    for number in range(12):
        club.person(f"Host+{number}@example.org").write("help")
    assert len(club.sent) == count + 10  # the challenge's confirm was given back by its yes
    assert said("footnotes.last_unproven_answer") in club.sent[-1].words
    host.write("hex move 101 c3").expect_nothing()
    host.reply("c3", board).expect("board")
    club.wait(1)
    host.write("help").expect("info")


def test_answers_to_unproven_mail_in_all(club):
    for number in range(205):
        club.person(f"someone{number}").write("seeks")
    assert len(club.sent) == 200
    club.member("host")
    club.wait(SHOWN_AS_DAYS)
    club.person("guest").write("help").expect("info")


def test_unproven_mail_gets_a_tenth_of_the_relays_quota(open_club):
    club = open_club(relay=Relay(daily_quota=50))
    for number in range(8):
        club.person(f"someone{number}").write("help")
    assert len(club.sent) == 5


def test_mails_in_a_row_with_no_command(club):
    host, guest = club.game()
    for number in range(1, 13):
        host.reply(f"I am away, and this is notice number {number} of that")
    answers = host.unread()
    assert [said("footnotes.last_answer") in mail.words for mail in answers] == [False] * 9 + [True]
    assert len(guest.unread()) == 10
    host.reply("z99").expect("error")
    host.reply("Back again").expect("info")


def test_unproven_mail_with_no_command_spends_nothing_that_the_player_needs(club):
    host, guest = club.game()
    board = host.last
    for number in range(12):
        host.write(f"Forged mail number {number} of many")
    host.reply("Hello there", board)
    guest.expect("message")


def test_junk_that_gets_no_answer_is_not_counted_for_a_year(open_club):
    club = open_club(limits=Limits(unproven_answers_per_hour=4))
    for number in range(5):
        club.person(f"someone{number}").write("Cheap watches for sale today")
    club.wait(2)
    assert club.store.db["counters"].count == 2


def test_unanswered_invitations_from_one_player(club):
    host = club.member("host")
    for number in range(20):
        host.write(f"hex challenge guest{number}@example.org").expect("info")
    host.write("hex challenge guest@example.org").expect(
        "error", said("refusals.too_many_invitations", count=20)
    )
    club.person("guest0").reply("decline", club.inboxes["guest0@example.org"][0])
    host.unread()
    host.write("hex challenge guest@example.org").expect("info")


def test_invitations_to_one_stranger(club):
    hosts = [club.member(f"host{number}") for number in range(4)]
    for host in hosts[:3]:
        host.write("hex challenge guest@example.org").expect("info")
        host.write("y challenge GUEST+y@example.org").expect(
            "error", said("refusals.already_invited")
        )
    hosts[3].write("hex challenge guest@example.org").expect(
        "error", said("refusals.stranger_invited_enough", count=3)
    )


def test_no_rate_limits_lifts_all_but_the_first_three(open_club):
    club = open_club(limits=Limits(rate_limits=False))
    host, guest = club.member("host"), club.person("guest")
    for _ in range(12):
        host.write("hex challenge guest@example.org").expect("info")
        guest.write("Hello")
    assert len(guest.unread()) == 24
    host.write("".join(f"hex standings {page}\n" for page in range(51))).expect("error")
    host.write("help", To="guest@example.org", code=550)
