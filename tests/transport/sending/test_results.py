import pytest

from pbem.transport.sending.results import SendStatus, classify_refusal


@pytest.mark.parametrize(
    ("stage", "answer", "status"),
    [
        (
            "RCPT",
            "550 5.1.1 <a@x>: Recipient address rejected: User unknown",
            SendStatus.BAD_RECIPIENT,
        ),
        (
            "RCPT",
            "550 5.1.1 <a@x>: User unknown in relay recipient table",
            SendStatus.BAD_RECIPIENT,
        ),
        ("RCPT", "550 No such user", SendStatus.BAD_RECIPIENT),
        ("RCPT", "550 <sender.quota@x> is unknown", SendStatus.BAD_RECIPIENT),
        ("RCPT", "552 5.2.2 Mailbox is over quota", SendStatus.BAD_RECIPIENT),
        ("DATA", "550 5.1.1 User unknown", SendStatus.BAD_RECIPIENT),
        ("RCPT", "550 Requested action not taken: mailbox unavailable", SendStatus.BAD_RECIPIENT),
        ("RCPT", "550 5.4.1 Recipient address rejected: Access denied", SendStatus.BAD_RECIPIENT),
        ("RCPT", "550 Mailbox unavailable\nTry again later", SendStatus.RETRY_RELAY),
        ("RCPT", "550 Your address 5.1.1.7 is not welcome", SendStatus.RETRY_RELAY),
        ("RCPT", "550 5.1.8 Sender address rejected: Domain not found", SendStatus.RETRY_RELAY),
        ("RCPT", "554 Access denied", SendStatus.RETRY_RELAY),
        ("DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exc", SendStatus.SENDER_BLOCKED),
        ("DATA", "554 5.2.0 OutboundSpamException", SendStatus.SENDER_BLOCKED),
        ("DATA", "554 Sending paused for this account.", SendStatus.SENDER_BLOCKED),
        ("RCPT", "450 4.2.0 Greylisted", SendStatus.RETRY_RELAY),
        ("RCPT", "452 4.2.2 Over quota", SendStatus.RETRY_RECIPIENT),
        ("RCPT", "554 5.7.1 <a@x>: Relay access denied", SendStatus.RETRY_RELAY),
        ("RCPT", "454 4.7.1 <a@x>: Relay access denied", SendStatus.RETRY_RELAY),
        ("RCPT", "550 relay not permitted", SendStatus.RETRY_RELAY),
        (
            "RCPT",
            "550 5.7.54 Unable to relay recipient in non-accepted domain",
            SendStatus.RETRY_RELAY,
        ),
        (
            "RCPT",
            "553 5.7.1 <g@x>: Sender address rejected: not owned by user",
            SendStatus.RETRY_RELAY,
        ),
        ("RCPT", "421 4.3.2 Shutting down", SendStatus.RETRY_RELAY),
        ("DATA", "451 4.3.0 Queue file write error", SendStatus.RETRY_RELAY),
        ("DATA", "554 Message rejected: Email address is not verified", SendStatus.BAD_CONTENT),
        ("DATA", "554 5.7.1 This looks like spam", SendStatus.BAD_CONTENT),
        ("DATA", "552 5.3.4 Message too big", SendStatus.BAD_CONTENT),
        ("MAIL", "550 Go away", SendStatus.SENDER_BLOCKED),
        ("RCPT", "530 5.7.0 Must issue a STARTTLS command first", SendStatus.SENDER_BLOCKED),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", SendStatus.SENDER_BLOCKED),
        (
            "DATA",
            "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceeded",
            SendStatus.SENDER_BLOCKED,
        ),
        ("DATA", "554 5.2.252 SendAsDenied", SendStatus.SENDER_BLOCKED),
    ],
)
def test_what_a_refusal_means(stage, answer, status):
    assert classify_refusal(stage, int(answer[:3]), answer[4:]).status is status


def test_the_problem_is_one_storable_line():
    problem = classify_refusal("RCPT", 550, "caf\udce9\nsecond line").problem
    assert problem == "the relay answered RCPT with 550 caf? second line"
