import pytest

from pbem.club.failure_reasons import names_recipient


@pytest.mark.parametrize(
    "reason",
    [
        "550 Requested action not taken: mailbox unavailable Bad DNS PTR resource record",
        "550 Requested action not taken: mailbox unavailable invalid DNS MX or A/AAAA record",
        "550 Mailbox unavailable. Words that no table knows",
        "550 5.2.1 The user is receiving mail at a rate that prevents delivery",
        "553 5.1.0 The From address does not exist",
        "550 5.1.1 MAIL FROM address unknown",
        "550 5.2.2 Your mailbox is full",
        "554 Account not found",
        "550 Invalid user name or password",
        "504 Helo command rejected: Domain not found",
        "550 Relaying denied: user unknown or not logged in",
        "421 4.2.1 Service refused, please try later",
        "450 4.2.1 Greylisted for 300 seconds",
        "550 5.1.1 Too many unknown recipients",
        "451 4.4.3 DNS type 'mx' lookup of example.org responded with code SERVFAIL",
        "550 5.1.8 Sender domain has no MX record",
        "554 5.7.1 <a@example.org>: Recipient address rejected: Access denied",
        "550 Your account is over quota",
    ],
)
def test_a_refusal_that_only_sounds_like_a_bad_address_blames_nobody(reason):
    assert not names_recipient(reason)


@pytest.mark.parametrize(
    "reason",
    [
        "550 5.5.0 Requested action not taken: mailbox unavailable (S2017062302). [a.example]",
        "550 5.1.1 <a@example.org>: mailbox unavailable. Ask the postmaster",
        "550 5.1.1 The email account that you tried to reach does not exist",
        "550 5.1.1 host mx.spamfilter.example[192.0.2.1] said: no such user",
        "5.4.4 Name service error for name=acme-limited.example type=A: Host not found",
        "552 5.2.2 Mailbox size limit exceeded",
        "552 User is over quota",
        "Technical details of permanent failure: Storage quota exceeded",
        "4.0.0 DNS Error: DNS type 'mx' lookup of exmple.org had no relevant answers.",
        "4.0.0 DNS Error: the domain example.org returned Null MX",
        "5.0.0 550 #5.1.0 Address rejected.",
        "550 5.4.1 <a@example.org>: Recipient address rejected: Access denied",
        "5.1.0 Domain exmple.org does not accept mail (nullMX)",
        "all relevant MX records point to non-existent hosts",
        "550 Host unknown (Name server: exmple.org: host not found)",
        "550 5.1.0 <a@example.org> recipient rejected",
        "550 <a@example.org>: Recipient address rejected.",
        "552 Requested mail action aborted: exceeded storage allocation",
        "452 4.2.2 Mailbox full. Please try again later",
        "552-5.2.2 The recipient's inbox is out of storage space. Please direct the recipient to",
        "525 5.7.13 Disabled recipient address",
        "5.0.0 The email account that you tried to reach does not exist.",
        "The message was received from games@example.org. Errors: a@example.org [User unknown]",
    ],
)
def test_a_bad_address_is_named_whatever_its_host_is_called(reason):
    assert names_recipient(reason)
