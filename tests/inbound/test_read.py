import random

import pytest

from pbem.addresses import clean_address
from pbem.club.parsed_mail import Envelope
from tests.inbound.letters import (
    HEADERS,
    OUR_MAIL,
    QUOTE,
    WROTE,
    mail,
    multipart,
    part,
    read,
    read_raw,
)


@pytest.mark.parametrize(
    ("value", "name", "sender"),
    [
        ("Host@Example.ORG", "", "Host@Example.ORG"),
        ('"Person, \\"Host\\"" <host@example.org>', 'Person, "Host"', "host@example.org"),
        ("Person, Host <host@example.org>", "Host", "host@example.org"),
        ("host@example.org (Host)", "Host", "host@example.org"),
        ("host@example.org <host@example.org>", "", "host@example.org"),
        ("Host @ home <host@example.org>", "", "host@example.org"),
        ('"guest@example.org" <host@example.org>', "guest@example.org", "host@example.org"),
        ("=?utf-8?q?J=C3=B6rg=0D=0A?=\n <host@example.org>", "Jörg", "host@example.org"),
        ("Jörg <jörg@bücher.example>", "Jörg", "jörg@bücher.example"),
        ('<"host"@example.org>', "", "host@example.org"),
        ('"a b"host@example.org <>', "", ""),
        ("guest@example.org <host@example.org>", "", ""),
        ("host@example.org, guest@example.org", "", ""),
        ("host@example.org\nFrom: guest@example.org", "", ""),
        ("host@", "", ""),
        ('"', "", ""),
    ],
)
def test_from(value, name, sender):
    letter = read("f6", f"From: {value}\n")
    assert (letter.name, letter.sender) == (name, sender)


@pytest.mark.parametrize(
    "address", ["o'host+x@example.org", "games@localhost", "用户@例子.example", "A.B@EXAMPLE.org"]
)
def test_good_addresses(address):
    assert clean_address(address) == clean_address(f" <{address}> ") == address


@pytest.mark.parametrize(
    "address",
    [
        "host@example.org\r\nBcc: x",
        "host@example.org\n",
        "ho st@example.org",
        "host@guest@example.org",
        "host..x@example.org",
        "-oQ@example.org",
        "|command@example.org",
        "../x@example.org",
        "host%other.example@example.org",
        "=?utf-8?q?a=0Ab?=@example.org",
        "host\u2028@example.org",
        "host\udc80@example.org",
        "host@[127.0.0.1]",
        "a" * 65 + "@example.org",
        "",
    ],
)
def test_unsafe_addresses(address):
    assert clean_address(address) is None


@pytest.mark.parametrize(
    ("value", "subject", "is_reply"),
    [
        ("twixt challenge\n guest@example.org", "twixt challenge guest@example.org", False),
        ("[EXTERNAL] ***SPAM*** help", "help", False),
        ("RE: [EXT] Fwd: AW: Re[2]: Board 101: a vs b", "Board 101: a vs b", True),
        ("回复：help", "help", True),
        ("=?koi8-r?b?79TXxdQ6?= help", "help", True),
        ("=?utf-8?q?he?= =?utf-8?b?bHA?=", "help", False),
        ("=?utf-8?q?a=0Ab=E2=80=A8c?=", "a b c", False),
        ("=?utf-8?q?caf=C3?= =?utf-8?q?=A9?= Åse", "café Åse", False),
        ("=?utf-8?b?x?= help", "=?utf-8?b?x?= help", False),
        ("resign: no", "resign: no", False),
        ("help\nIn-Reply-To: <a@example.org>", "help", True),
    ],
)
def test_subject(value, subject, is_reply):
    letter = read("", f"From: host@example.org\nSubject: {value}\n")
    assert (letter.subject, letter.is_reply) == (subject, is_reply)


@pytest.mark.parametrize(
    ("value", "date"),
    [
        ("Thu, 1 Jan 1970 02:00:00 +0100 (CET)", 3600),
        ("1 Jan 1970 00:01 GMT", 60),
        ("1 Jan 99999 00:00 +0000", None),
        ("soon", None),
    ],
)
def test_date(value, date):
    assert read("", f"{HEADERS}Date: {value}\n").date == date


@pytest.mark.parametrize(
    ("value", "message_id"),
    [
        ("<[a@example.org]>", "<[a@example.org]>"),
        ("a@example.org", "<a@example.org>"),
        ("<>", None),
        ("<=?utf-8?q?a=0Ab?=@example.org>", None),
    ],
)
def test_message_id(value, message_id):
    assert read("", f"{HEADERS}Message-ID: {value}\n").message_id == message_id


def test_key_places_are_in_order_of_trust():
    headers = (
        "References: <first@x><sec\n ond@x>\nIn-Reply-To: <parent@x> (a comment)\nCc: cc@x\n"
        'To: "name@x" <to@x>, other@x\nX-Original-To: original@x\nDelivered-To: delivered@x\n'
        "Subject: Re: words\nFrom: host@example.org\n"
    )
    assert read("", headers, Envelope("smtp", "host@example.org", ("rcpt@x",))).key_places == (
        *("rcpt@x", "delivered@x", "original@x", "to@x", "other@x", "cc@x"),
        *("<parent@x>", "<second@x>", "<first@x>", "words"),
    )


def test_of_many_references_the_newest_are_kept():
    references = "\n ".join(f"<{n}@example.org>" for n in range(3000))
    places = read("", f"{HEADERS}References: {references}\n").key_places
    assert places[1] == "<2999@example.org>"
    assert len(places) < 50


def test_fingerprint_ignores_the_route():
    raw = mail(multipart("mixed", part("f6 ü"), part("a\nb\n", "application/x-sgf")))
    again = [
        b"Received: by x\r\nDelivered-To: games@example.org\r\n" + raw,
        raw.replace(b"\r\n", b"\n") + b"\n",
        raw.replace(b"101: host", b"101:\r\n host"),
        raw.replace(
            b"8\r\n\r\nf6 \xc3\xbc", b"8\r\nContent-Transfer-Encoding: base64\r\n\r\nZjYgw7w="
        ),
    ]
    assert {read_raw(each).fingerprint for each in again} == {read_raw(raw).fingerprint}


def test_fingerprint_tells_apart_mails_with_one_message_id():
    raw = mail("f6", f"{HEADERS}Message-ID: <a@x>\nDate: 1 Jan 2027 10:00:00 +0000\n")
    changes = [(b"f6", b"f7"), (b"+key", b"+other"), (b":00 +", b":01 +"), (b"<a@", b"<b@")]
    prints = {read_raw(each).fingerprint for each in [raw, *(raw.replace(*c) for c in changes)]}
    assert len(prints) == 5


SEEDS = [
    mail(
        multipart(
            "alternative", part(f"f6\n{WROTE}{QUOTE}"), part(f"<p>f6<pre>{OUR_MAIL}", "text/html")
        )
    ),
    mail(part(f"f6 \nRegards\nHost\nFrom: a@b\nTo: c\n{OUR_MAIL}", "text/plain; format=flowed")),
    mail(part("<div class=gmail_quote><hr><blockquote>a</blockquote>b</div>", "text/html")),
    mail(
        multipart(
            "report",
            part("Action: failed", "message/delivery-status"),
            part(mail("a"), "message/rfc822"),
        ),
        "From: =?utf-8?b?w7Y=?= <mailer-daemon@example.org>\nDate: 1 Jan 2027 10:00 +0100\n",
    ),
]
SPLINTERS = [
    *(b"\r\n", b"\r\n\r\n", b"\r", b"\0", b"\xff\xfe", b"=?", b"<", b">", b'"', b"(", b"--", b":"),
    *(b"\r\nContent-Transfer-Encoding: base64\r\n", b"; charset=utf-7", b"+2AA-", b"&#xd800;"),
    *(b"\r\nContent-Type: message/rfc822\r\n", b"\x1b$B", b"\r\n-- \r\n", b"9" * 30, b"\r\n> "),
]


def mutated(rng):
    raw = bytearray(rng.choice(SEEDS))
    for _ in range(rng.randint(1, 8)):
        start = rng.randrange(len(raw) + 1)
        other = rng.choice(SEEDS)[rng.randrange(300) :][: rng.randrange(120)]
        new = rng.choice([b"", rng.randbytes(2), rng.choice(SPLINTERS), other])
        raw[start : start + rng.choice([0, 1, 10, 100])] = new
    return bytes(raw)


def test_any_bytes_give_a_clean_letter():
    rng = random.Random(1)
    for raw in [b"", *(mutated(rng) for _ in range(1200))]:
        letter = read_raw(raw, mime_parts=rng.choice([1, 200]))
        texts = [*letter.lines, *letter.unsure_lines, letter.subject, letter.name, letter.sender]
        data = "".join([*texts, letter.message_id or "", *letter.bounced_ids]).encode()
        assert min(data, default=32) >= 32, raw
        assert len(letter.fingerprint) == 16


def test_nothing_in_a_quote_becomes_new_text():
    rng = random.Random(2)
    words = ["e5", "--", "wrote:", "From: a@b", "Sent from my iPhone", "\n", "\n\n", " ", "_" * 20]
    for _ in range(500):
        text = "".join(rng.choices(words, k=20))
        marked = "".join(f"> {line}\n" for line in text.split("\n"))
        for quote in (
            WROTE + marked,
            f"-----Original Message-----\n{text}",
            WROTE + OUR_MAIL + text,
        ):
            assert read(f"f6\n\n{quote}").lines == ("f6",), quote
