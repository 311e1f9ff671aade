"""Refusals and bounces as providers give them. Nobody may lose by a fault of ours."""

import re

import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.transport.sending.results import SendStatus, classify_refusal
from pbem.transport.sending.sender import retry_now
from tests.conversation.club import DAY, play
from tests.conversation.test_robots import bounce
from tests.messages import said

OPERATOR = "operator@example.org"


@pytest.fixture
def club(open_club):
    return open_club(operator=OPERATOR)


@pytest.fixture
def players(club):
    """With a day for each move, and the host to move."""
    players = club.game("hex", "-days=1")
    play(players, "c3 b2")
    return players


def refuse(club, stage, answer, *addresses):
    result = classify_refusal(stage, int(answer[:3]), answer[4:])
    club.statuses = dict.fromkeys(addresses or [*club.inboxes, OPERATOR], result)


def days_until_the_end(club):
    began = club.now
    while not club.board().is_over and club.now < began + 9 * DAY:
        club.wait(0.25)
    return (club.now - began) / DAY


def admin(club, *words):
    result = CliRunner().invoke(main, ["admin", *words, "--data", club.config.data])
    assert result.exit_code == 0, result.output
    return result.output


def warnings(club):
    return " ".join(mail.words for mail in club.inboxes[OPERATOR])


@pytest.mark.parametrize(
    ("stage", "answer"),
    [
        ("DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException"),
        ("DATA", "554 6.6.0 Error sending message for delivery"),
        ("RCPT", "550 Requested action not taken: mailbox unavailable. Try again later"),
        ("RCPT", "599 Words that no table knows"),
        ("RCPT", "550 5.1.1 User unknown"),
    ],
)
def test_what_is_refused_for_everyone_is_kept_and_costs_nobody(club, players, stage, answer):
    host, guest = players
    refuse(club, stage, answer)
    host.reply("d4\nGood luck")
    club.wait(20, step=2 * DAY)
    assert answer in admin(club, "player", "guest")
    club.statuses = {}
    club.runner.perform(lambda tx: retry_now(tx.store, tx.now))
    club.flush()
    guest.expect("board", said("board.opening.your_turn"), "Good luck")
    host.expect("board")
    assert answer in warnings(club) or "User unknown" in answer
    assert not club.store.players.by_address(guest.address).suspended
    assert days_until_the_end(club) == 1


def test_an_address_is_blamed_once_the_relay_works_for_others(club, players):
    host, guest = players
    refuse(club, "RCPT", "550 5.1.1 User unknown", guest.address)
    host.reply("d4").expect("board")
    assert club.board().clock.since is None
    club.wait(2 / DAY)
    assert club.store.outbox.is_empty()
    assert 1 <= days_until_the_end(club) <= 1.25  # its reminder is refused twice, too
    assert re.search(r"refused .* board 101 .*User unknown", admin(club, "player", "guest"))


def test_a_rejected_mail_holds_up_no_other_and_its_board_comes_anew(club, players, monkeypatch):
    async def filtering(recipient, content, send=club.send):
        if b"pills" in content and recipient == "guest@example.org":
            return classify_refusal("DATA", 554, "5.7.1 This looks like spam")
        return await send(recipient, content)

    host, guest = players
    with monkeypatch.context() as patch:
        patch.setattr(club, "send", filtering)
        host.reply("d4\nCheap pills")
        club.member("third")  # whose mail shows that the relay works
        club.wait(10 / DAY, step=2)
        guest.expect("board", said("board.opening.your_turn"), said("board.resent"))
        assert "This looks like spam" in warnings(club)
    club.wait(0.25)
    guest.expect("board", "Cheap pills")


@pytest.mark.parametrize(
    "report",
    [
        {"status": "5.0.0", "notice": "You have reached a limit for sending mail."},
        {"status": "5.1.8", "diagnosis": "550 5.1.8 Access denied, bad outbound sender"},
        {"status": "5.7.26", "diagnosis": "550-5.7.26 This mail is unauthenticated"},
        {"status": "5.7.705", "diagnosis": "550 Access denied, tenant has exceeded threshold"},
        {"status": "5.9.9"},
        {"status": "5.2.1", "diagnosis": "550 5.2.1 The user is receiving mail at a rate that"},
    ],
)
def test_a_bounce_by_our_fault_stops_the_clock_and_the_board_comes_again(club, players, report):
    host, guest = players
    host.reply("d4").expect("board")
    guest.expect("board")
    for _ in range(5):
        club.wait(0.5)
        bounce(club, guest.last.raw, **report)
        assert club.board().clock.since is None
        club.wait(0.05, step=DAY)
        guest.expect("board", said("board.opening.your_turn"), "3.d4")
    host.expect_nothing()
    assert report["status"] in warnings(club)
    assert days_until_the_end(club) == 1


def test_our_signature_in_the_returned_copy_is_no_part_of_the_reason(club, players):
    _, guest = players
    text = "Unable to deliver your message.\n550: User unknown\n\nDKIM-Signature: v=1; b=x\n"
    text += f"Message-ID: {guest.last['Message-ID']}"
    raw, _ = club.compose("MAILER-DAEMON@example.org", text, Subject="Failure Notice")
    club.deliver(raw, sender="")
    assert "with 1 of the 3 failures" in admin(club, "player", "guest")


def test_a_player_gains_no_time_by_sending_a_bounce_themselves(club, players):
    host, _ = players
    club.wait(0.75)
    host.reply("550 5.7.1 Message rejected", Subject="Undeliverable: Hex Board 101")
    assert days_until_the_end(club) == 0.25


def test_a_request_for_a_vacation_waits_for_the_relay(club, players):
    host, _ = players
    club.wait(0.75)
    host.unread()
    club.statuses[host.address] = SendStatus.UNREACHABLE
    host.write("vacation 7")
    club.wait(10, step=DAY / 2)
    club.statuses = {}
    club.restart()
    host.expect("confirm")
    host.reply("yes").expect("info", said("account.change.vacation"))
    assert days_until_the_end(club) == 7.25


def test_a_request_whose_answer_bounces_gains_a_day(club, players):
    host, _ = players
    club.wait(0.75)
    host.write("vacation 7")
    bounce(club, host.unread()[-1].raw, status="5.7.26")
    assert days_until_the_end(club) >= 1


def test_bounces_are_told_apart_when_the_relay_replaces_our_ids(club, players):
    host, guest = players
    for mail in guest.inbox[-3:]:
        host.expect_nothing()
        for _ in range(2):
            bounce(club, mail.raw.replace(mail["Message-ID"].encode(), b"<0100@relay.example>"))
    host.expect("info", said("board.opponent_suspended"))


def test_the_operator_sees_why_and_revives_the_address(club, players):
    host, guest = players
    for mail in guest.inbox[-3:]:
        bounce(club, mail.raw, status="5.2.2", diagnosis="552 5.2.2 Mailbox full")
    host.reply("d4")
    guest.expect_nothing()
    report = admin(club, "player", guest.address)
    assert "suspended" in report and report.count("552 5.2.2 Mailbox full") == 3
    assert re.search(r"received .* move 101", report) and re.search(r"sent .* invite", report)
    admin(club, "revive", "guest")
    club.flush()
    guest.expect("board", said("board.opening.your_turn"), "3.d4")
    admin(club, "erase", "guest", "--yes")
    club.flush()
    assert club.store.mail_log.of(club.board().second) == []


def test_an_international_domain_goes_out_in_punycode(club):
    club.person("anna@straße.example").write("help")
    assert b"\r\nTo: anna@xn--strae-oqa.example\r\n" in club.sent[-1].raw


def test_an_invitation_that_keeps_coming_back_is_given_up_after_three_days(club):
    host, guest = club.member("host"), club.person("guest@exmple.org")
    host.write(f"hex challenge {guest.address}").expect("info")
    for _ in range(2):
        bounce(club, guest.expect("invite").raw, status="4.4.1")
        club.wait(2)
        host.expect_nothing()
    bounce(club, guest.expect("invite").raw, status="4.4.1")
    host.expect("result", said("invitations.undeliverable", address=guest.address))
    club.wait(2)
    guest.expect_nothing()
