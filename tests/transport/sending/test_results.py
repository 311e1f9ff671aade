import pytest

from pbem.transport.sending.results import Fate, judge


@pytest.mark.parametrize(
    ("stage", "answer", "fate"),
    [
        ("RCPT", "550 5.1.1 <a@x>: Recipient address rejected: User unknown", Fate.REFUSED),
        ("RCPT", "550 5.1.1 <a@x>: User unknown in relay recipient table", Fate.REFUSED),
        ("RCPT", "550 No such user", Fate.REFUSED),
        ("RCPT", "550 <sender.quota@x> is unknown", Fate.REFUSED),
        ("RCPT", "552 5.2.2 Mailbox is over quota", Fate.REFUSED),
        ("DATA", "550 5.1.1 User unknown", Fate.REFUSED),
        ("RCPT", "450 4.2.0 Greylisted", Fate.DEFERRED),
        ("RCPT", "452 4.2.2 Over quota", Fate.DEFERRED),
        ("RCPT", "554 5.7.1 <a@x>: Relay access denied", Fate.DELAYED),
        ("RCPT", "454 4.7.1 <a@x>: Relay access denied", Fate.DELAYED),
        ("RCPT", "550 relay not permitted", Fate.DELAYED),
        ("RCPT", "550 5.7.54 Unable to relay recipient in non-accepted domain", Fate.DELAYED),
        ("RCPT", "553 5.7.1 <g@x>: Sender address rejected: not owned by user", Fate.DELAYED),
        ("RCPT", "421 4.3.2 Shutting down", Fate.DELAYED),
        ("DATA", "451 4.3.0 Queue file write error", Fate.DELAYED),
        ("DATA", "554 Message rejected: Email address is not verified", Fate.DELAYED),
        ("DATA", "554 5.7.1 This looks like spam", Fate.REJECTED),
        ("DATA", "552 5.3.4 Message too big", Fate.REJECTED),
        ("MAIL", "550 Go away", Fate.BARRED),
        ("RCPT", "530 5.7.0 Must issue a STARTTLS command first", Fate.BARRED),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", Fate.BARRED),
        ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceeded", Fate.BARRED),
        ("DATA", "554 5.2.252 SendAsDenied", Fate.BARRED),
    ],
)
def test_what_a_refusal_means(stage, answer, fate):
    assert judge(stage, int(answer[:3]), answer[4:]).fate is fate


def test_the_problem_is_one_storable_line():
    problem = judge("RCPT", 550, "caf\udce9\nsecond line").problem
    assert problem == "the relay answered RCPT with 550 caf? second line"
