"""Automatic mail, bounces and suspension."""

import pytest

from pbem.transport.sending.results import SendStatus
from tests.conversation.club import DAY, play
from tests.messages import said


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "auto-replied"},
        {"Precedence": "bulk"},
        {"List_Id": "<games.example.org>"},
        {"X_Autoreply": "yes"},
        {"Subject": "Automatic reply: Hex Board 101: host vs guest"},
    ],
)
def test_a_robot_with_a_valid_key_causes_nothing(club, headers):
    host, _ = club.game()
    count = len(club.sent)
    host.reply("c3", **headers)
    assert len(club.sent) == count and club.moves() == ""


def test_our_own_mail_come_back_causes_nothing(club):
    host, _ = club.game()
    count = len(club.sent)
    club.deliver(host.last.raw.replace(b"Auto-Submitted", b"X-Was"), host.last["Reply-To"])
    assert len(club.sent) == count


def bounce(club, returned, action="failed", status="5.1.1", diagnosis="", notice="It is lost."):
    head = returned.split(b"\r\n\r\n")[0].decode().replace("\r\n", "\n")
    diagnosis = diagnosis and f"Diagnostic-Code: smtp; {diagnosis}\n"
    report = (
        f"--r\nContent-Type: text/plain\n\n{notice}\n"
        "--r\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example.org\n\n"
        f"Final-Recipient: rfc822; guest@example.org\nAction: {action}\nStatus: {status}\n"
        f"{diagnosis}"
        f"--r\nContent-Type: text/rfc822-headers\n\n{head}\n--r--"
    )
    kind = "multipart/report; report-type=delivery-status; boundary=r"
    raw, _ = club.compose("MAILER-DAEMON@example.org", report, Content_Type=kind)
    assert club.deliver(raw, "games+bounces@example.org", sender="") == 250


def test_an_address_that_keeps_bouncing_is_suspended_until_it_writes(club):
    players = host, guest = club.game()
    play(players, "c3 b2")
    for mail in guest.inbox[-3:-1] * 2:
        bounce(club, mail.raw)
    bounce(club, guest.last.raw, "delayed")
    host.expect_nothing()
    bounce(club, guest.last.raw)
    host.expect("info", said("board.opponent_suspended", player="guest"))
    host.reply("d4").expect("board")
    guest.expect_nothing()

    guest.reply("show").expect("board", "3.d4", said("footnotes.revived"))
    play(players, "a1")


def test_a_forged_bounce_suspends_nobody(club):
    players = host, guest = club.game()
    for letter in "abcd":
        forged = f"<{guest.last.key}.{letter * 16}@example.org>"
        bounce(club, guest.last.raw.replace(guest.last["Message-ID"].encode(), forged.encode()))
    host.expect_nothing()
    play(players, "c3")


def test_a_challenger_is_told_of_an_address_that_does_not_exist(club):
    club.statuses["guest@example.org"] = SendStatus.BAD_RECIPIENT
    host = club.member("host")
    host.write("hex challenge guest@example.org").read("info")
    club.wait(2 / DAY)  # for the second try
    host.expect("result", said("invitations.undeliverable"))
