import base64

import pytest

from pbem.club.failure_reasons import names_recipient
from pbem.club.parsed_mail import Envelope
from tests.inbound.letters import HEADERS, mail, multipart, part, read

OUR_ID = f"<{'a2' * 30}.nonce234@example.org>"
RETURNED = mail("guest says: my train has been delayed", f"Message-ID:\n {OUR_ID}\n")
DAEMON = "From: MAILER-DAEMON@example.org\n"


@pytest.mark.parametrize(
    "header",
    [
        "Return-Path: <>",
        "Return-Path:",
        "Auto-Submitted: Auto-Replied (vacation); owner=x",
        "List-Id: <club.example.org>",
        "list-unsubscribe: <mailto:x@example.org>",
        "Precedence: Bulk",
        "Precedence: auto_reply",
        "X-Autoreply: yes",
        "X-Autorespond: x",
        "X-Apple-Action: VACATION",
        "X-PBeM-Event: board",
        "X-MLServer: fml",
    ],
)
def test_robot_header(header):
    assert read("f6", f"{header}\n{HEADERS}").robot


@pytest.mark.parametrize("sender", ["", "<>", "MAILER-DAEMON@example.org"])
def test_robot_envelope(sender):
    assert read("f6", envelope=Envelope("smtp", sender)).robot


@pytest.mark.parametrize(
    "name", ["Mailer_Daemon", "postmaster", "no-reply", "NoReply+x", "shop.do_not_reply"]
)
def test_robot_address(name):
    assert read("f6", f"From: {name}@example.org\n").robot


@pytest.mark.parametrize("headers", ["From: <>\n", "From: Mail System\n", "Subject: x\n"])
def test_no_author(headers):
    assert read("f6", headers).robot


@pytest.mark.parametrize(
    "subject",
    [
        "Automatic reply: TwixT Board 101",
        "[EXTERNAL] Out of Office AutoReply: TwixT Board 101",
        "Out of office",
        "Re: TwixT Board 101 [Auto-Reply]",
        "AUTO: Host is out of the office (returning Monday)",
        "Abwesenheitsnotiz: TwixT Board 101",
        "=?utf-8?q?R=C3=A9ponse_automatique=C2=A0:_TwixT?=",
        "Read: TwixT Board 101",
        "Undeliverable: TwixT Board 101",
        "Your mail to guest@example.org could not be delivered",
        "Warning -- could not send mail for a day",
        "Re: TwixT Board 101 (verification)",
    ],
)
def test_robot_subject(subject):
    assert read("f6", f"From: host@example.org\nSubject: {subject}\n").robot


@pytest.mark.parametrize(
    "body",
    [
        "This is an automatic reply. I am back on Monday.\n\nf6",
        "Hello,\nthis message was generated automatically.",
        "Your message could not be delivered to\nhost@example.org",
        "Sorry.\n\n<<< 550 5.1.1 nobody here by that name",
        "The original message was received at noon",
        "Your message\n\n  To: host\n  Subject: TwixT\n  Sent: Monday\n\nwas read on Tuesday",
        "I use Spam Arrest. Please verify that you are a person.",
    ],
)
def test_robot_wording(body):
    assert read(body).robot


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ("I am out of the office, but\nf6", HEADERS),
        ("f6\nThis is an automated message, ha ha", HEADERS),
        ("My last try got this:\n550 5.7.1 Go away\nSo once more:\nf6", HEADERS),
        ("Sorry\n> This is an automatic reply", HEADERS),
        ("f6", f"Auto-Submitted: No (a person)\nPrecedence: normal\n{HEADERS}"),
        ("f6", f"X-Auto-Response-Suppress: DR, OOF\nDisposition-Notification-To: a@b\n{HEADERS}"),
        ("f6", f"Return-Path: <bounces+SRS=x=host@example.net>\nX-Loop: a@b\n{HEADERS}"),
        ("f6", "From: demon@example.org\nSubject: Re: Automatic reply: TwixT Board 101\n"),
        ("f6", "From: bruno.replyer@example.org\nSubject: Read this first\n"),
    ],
)
def test_people(body, headers):
    assert read(body, headers, Envelope("smtp", "host@example.org")).robot is None


def test_a_person_may_attach_a_bounce():
    content = multipart("mixed", part("f6"), part(mail(report("failed")), "message/rfc822"))
    assert read(content).robot is None


def report(action, copy=None, kind="delivery-status"):
    status = part(f"Reporting-MTA: dns; x\n\nAction: {action}\n", f"message/{kind}")
    copy = copy or part(RETURNED, "message/rfc822")
    return multipart(f"report; report-type={kind}", part("A notice."), status, copy)


def encoded_copy(encoding, data):
    return part(data, "text/rfc822-headers", f"Content-Transfer-Encoding: {encoding}\n")


@pytest.mark.parametrize(
    ("content", "headers"),
    [
        (report("failed"), HEADERS),
        (report("Failed", encoded_copy("base64", base64.encodebytes(RETURNED))), DAEMON),
        (
            report("failed", encoded_copy("quoted-printable", RETURNED.replace(b".n", b"=\r\n.n"))),
            DAEMON,
        ),
        (report("failed", part(RETURNED.replace(b".n", b"\r\n .n"), "message/rfc822")), DAEMON),
        (report("failed", part("")), f"{DAEMON}In-Reply-To: {OUR_ID}\n"),
        (part(b"550 No such user\r\n\r\n--- A copy follows.\r\n\r\n" + RETURNED), DAEMON),
        (part(b"Sorry.\r\n\r\n" + RETURNED), f"X-Failed-Recipients: a@b\n{HEADERS}"),
    ],
    ids=range(7),
)
def test_final_failure_names_our_mail(content, headers):
    letter = read(content, headers)
    assert letter.robot
    assert letter.bounced_ids[0] == OUR_ID


@pytest.mark.parametrize(
    ("content", "headers"),
    [
        (report("delayed"), DAEMON),
        (report("delivered"), DAEMON),
        (report("failed", kind="feedback-report"), HEADERS),
        (report("failed", kind="disposition-notification"), HEADERS),
        (part(b"Delivery failed so far. This is a warning only.\r\n" + RETURNED), DAEMON),
        (
            part(b"Failed.\r\n" + RETURNED),
            f"{DAEMON}Subject: Delivery Status Notification (Delay)\n",
        ),
        ("I fail to read mail on holiday.", f"Return-Path: <>\nIn-Reply-To: {OUR_ID}\n{HEADERS}"),
    ],
    ids=range(7),
)
def test_other_reports_name_none(content, headers):
    letter = read(content, headers)
    assert letter.robot
    assert letter.bounced_ids == ()


@pytest.mark.parametrize(
    ("notice", "names_them"),
    [
        (
            "Returned to sender. It may be spam.\n\n<a@b>: host said:\n  550 5.1.1 No such user",
            True,
        ),
        ("Sorry, no mailbox here by that name. (#5.1.1)", True),
        ("Address not found\n\nYour message wasn't delivered to a@b.", True),
        ("Action: failed\nStatus: 5.2.2\n\nAsk the sender's postmaster.", True),
        ("Action: failed\nStatus: 5.1.1\nDiagnostic-Code: smtp; 550 Listed\n as spam", False),
        ("Perhaps the user is unknown.\n\n554 Your address 192.0.2.1 is not welcome", False),
        ("Failed: you have reached a limit for sending mail.", False),
        ("It failed.", False),
    ],
)
def test_whom_a_report_blames(notice, names_them):
    letter = read(part(f"{notice}\n\n".replace("\n", "\r\n").encode() + RETURNED), DAEMON)
    assert letter.bounced_ids
    assert names_recipient(letter.bounce_reason) is names_them
