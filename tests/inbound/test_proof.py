import hashlib
import random
from base64 import b64encode
from email.utils import formatdate

import dkim
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
from dkim.canonicalization import Relaxed

from pbem.club.parsed_mail import Envelope
from pbem.config import Config, Proof
from pbem.inbound.proof import Prover
from tests.inbound.letters import mail, multipart, part, read_raw
from tests.transport.dns_server import DnsServer

NOW = 1_800_000_000
DAY = 86_400
KEY = rsa.generate_private_key(65537, 1024)
PEM = KEY.private_bytes(
    serialization.Encoding.PEM,
    serialization.PrivateFormat.TraditionalOpenSSL,
    serialization.NoEncryption(),
)
PUBLIC = KEY.public_key().public_bytes(
    serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
)
RECORD = f"v=DKIM1; k=rsa; p={b64encode(PUBLIC).decode()}"
GMAIL_FIELDS = [b"from", b"to", b"subject", b"date", b"message-id"]
PASSED = "mx.example.org; spf=pass;\n dmarc=pass (p=NONE) header.from=example.net"


def message(content="list  now\n", sender="host@example.net", to="games@example.org", age=0):
    return mail(
        content,
        f"From: {sender}\nTo: {to}\nSubject: help\n me\nDate: {formatdate(NOW - age)}\n"
        "Message-ID: <1@example.net>\n",
    )


def signed(raw=None, domain="example.net", **options):
    raw = raw or message()
    options.setdefault("canonicalize", (b"relaxed", b"relaxed"))
    return dkim.sign(raw, b"s", domain.encode(), PEM, **options) + raw


def with_results(raw, *values):
    fields = "".join(f"Authentication-Results: {value}\n" for value in values)
    return fields.replace("\n", "\r\n").encode() + raw


@pytest.fixture
def dns():
    with DnsServer() as server:
        for domain in ("example.net", "example.com", "one.github.io"):
            server.add(f"s._domainkey.{domain}", "TXT", RECORD)
        yield server


@pytest.fixture
def prove(dns):
    def prove(raw, route="smtp", **settings):
        proof = Proof(nameserver=dns.address, **settings)
        prover, envelope = Prover(Config(address="games@example.org", proof=proof)), Envelope(route)
        found = prover.prove(raw, read_raw(raw, envelope), envelope, NOW)
        token = found.digest if found and found.is_proof else None
        assert token is None or (len(token) == 16 and prover.may_prove(raw, envelope))
        return token

    return prove


@pytest.mark.parametrize("headers", [b"simple", b"relaxed"])
@pytest.mark.parametrize("body", [b"simple", b"relaxed"])
@pytest.mark.parametrize("content", ["", "list", "a \t b \n\n \n\n"])
def test_signatures_of_another_implementation(prove, headers, body, content):
    raw = signed(message(content), canonicalize=(headers, body))
    assert prove(raw)
    assert prove(raw.replace(b"\r\n", b"\n"), "pipe")
    assert not prove(raw + b"resign\r\n")
    assert not prove(raw.replace(b"help", b"stop"))


def test_ed25519(prove, dns):
    key, raw = ed25519.Ed25519PrivateKey.generate(), message("list\n")
    public = b64encode(key.public_key().public_bytes_raw()).decode()
    dns.add("e._domainkey.example.net", "TXT", f"k=ed25519; p={public}")
    tags = b"v=1; a=ed25519-sha256; c=relaxed; d=example.net; s=e; h=from:to:subject:date; bh="
    tags += b64encode(hashlib.sha256(b"list\r\n").digest()) + b"; b="
    fields = Relaxed.canonicalize_headers(dkim.rfc822_parse(raw)[0][:4])
    data = b"".join(b":".join(field) for field in fields) + b"dkim-signature:" + tags
    value = b64encode(key.sign(hashlib.sha256(data).digest()))
    raw = b"DKIM-Signature: " + tags + value + b"\r\n" + raw
    assert prove(raw)
    assert not prove(raw.replace(b"help", b"stop"))


PROVEN = {
    "subdomain": signed(message(sender="Host <HOST@Mail.Example.NET>")),
    "keyed address": signed(message(to="a@example.com, Club <Games+key@EXAMPLE.org>")),
    "in Cc": signed(message(to="a@example.com\nCc: games@example.org")),
    "six days old": signed(message(age=6 * DAY)),
    "below a forwarder's": signed(signed(), "example.com"),
}
UNPROVEN = {
    "unsigned": message(),
    "another domain": signed(domain="example.com"),
    "look-alike domain": signed(message(sender="host@notexample.net")),
    "neighbour under a public suffix": signed(message(sender="a@two.github.io"), "one.github.io"),
    "no key": signed(message(sender="host@example.edu"), "example.edu"),
    "body length": signed(length=True),
    "sha1": signed(signature_algorithm=b"rsa-sha1"),
    "to someone else": signed(message(to="guest@example.org")),
    "us in a name only": signed(message(to='"games@example.org" <guest@example.org>')),
    "us in an added Cc": b"Cc: games@example.org\r\n" + signed(message(to="guest@example.org")),
    "eight days old": signed(message(age=8 * DAY)),
    "from the future": signed(message(age=-2 * DAY)),
    "two authors": signed(b"From: guest@example.net\r\n" + message()),
    "added In-Reply-To": b"In-Reply-To: <key@example.org>\r\n" + signed(),
    **{
        f"text slipped in above the blank line: {line!r}": signed().replace(
            b"\r\n\r\n", b"\r\n%b\r\n\r\n" % line
        )
        for line in (b"resign", b"X: y\r\rresign", b"From me")
    },
    "hidden second Subject": b"X: y\r\n" * 30_000
    + b"Subject: stop\r\n"
    + b"X: y\r\n" * 30_000
    + signed(),
    **{
        f"unsigned {name}": signed(include_headers=[f for f in GMAIL_FIELDS if f != name.encode()])
        for name in ("to", "subject", "date")
    },
    **{
        f"second {name}": f"{name}: games@example.org\r\n".encode() + signed()
        for name in ("From", "To", "Subject", "Date", "Content-Type")
    },
}


@pytest.mark.parametrize("case", PROVEN)
def test_proven(prove, case):
    assert prove(PROVEN[case])


@pytest.mark.parametrize("case", UNPROVEN)
def test_unproven(prove, case):
    assert prove(UNPROVEN[case]) is None


def test_unsigned_content_fields_count_only_if_they_change_nothing(prove):
    attached = part("resign", headers="Content-Disposition: attachment\n")
    raw = signed(message(multipart("mixed", part("list"), attached)), include_headers=GMAIL_FIELDS)
    assert prove(raw)
    assert not prove(raw.replace(b"multipart/mixed", b"text/plain"))
    raw = signed(message("never=0Aresign\n"), include_headers=GMAIL_FIELDS)
    assert prove(raw)
    assert not prove(b"Content-Transfer-Encoding: quoted-printable\r\n" + raw)


def test_a_replay_has_the_same_token_and_another_mail_has_not(prove):
    raw = signed()
    replays = [
        b"Received: by x\r\nCc: other@example.org\r\n" + raw,
        raw.replace(b"list  now", b"list \tnow ").replace(b"Subject: ", b"SUBJECT:   ") + b"\r\n",
        signed(raw, canonicalize=(b"simple", b"simple")),
    ]
    assert {prove(replay) for replay in replays} == {prove(raw)} != {None}
    assert prove(signed(message().replace(b"<1@", b"<2@"))) not in (None, prove(raw))


@pytest.mark.parametrize("record", ["p=", "p=AAAA", f"t=y; {RECORD}", f"h=sha1; {RECORD}", "?"])
def test_a_key_that_is_revoked_or_unfit(prove, dns, record):
    dns.add("s._domainkey.example.edu", "TXT", record)
    assert prove(signed(message(sender="host@example.edu"), "example.edu")) is None


def test_dns_failure_leaves_it_unproven(prove, dns):
    dns.fault = "servfail"
    assert prove(signed()) is None


def test_no_lookup_when_switched_off_or_for_a_reserved_name(prove, dns):
    assert prove(signed(), dkim=False) is None
    assert prove(signed(message(sender="host@localhost"), "localhost")) is None
    assert dns.questions == []


def test_the_operators_server_is_believed_only_when_named_and_off_the_public_port(prove):
    raw = with_results(message(), "mx.example.org; dkim=none", PASSED)
    assert prove(raw, "lmtp", trusted_authserv_id="MX.example.org")
    assert not prove(raw, "smtp", trusted_authserv_id="mx.example.org")
    assert not prove(raw, "lmtp", trusted_authserv_id="example.org")
    assert not prove(raw, "lmtp")


@pytest.mark.parametrize(
    "raw",
    [
        with_results(message(), PASSED.replace("dmarc=pass", "dmarc=fail"), PASSED),
        with_results(message(), PASSED.replace("example.net", "example.net.example.com")),
        with_results(message(), "mx.example.org; spf=pass (; dmarc=pass header.from=example.net )"),
        with_results(
            b"Received: by mx\r\n" + with_results(message(), PASSED), "mx.example.org; none"
        ),
        with_results(message(to="guest@example.org"), PASSED),
        with_results(message(age=8 * DAY), PASSED),
        with_results(signed(length=True), PASSED),
        with_results(b"Cc: games@example.org\r\n" + signed(message(to="a@example.org")), PASSED),
    ],
    ids=range(8),
)
def test_results_that_prove_nothing(prove, raw):
    assert prove(raw, "imap", trusted_authserv_id="mx.example.org") is None


def test_a_damaged_signature_never_raises_or_proves_something_else(prove):
    rng, raw = random.Random(1), signed()
    token = prove(raw)
    for _ in range(500):
        at = rng.randrange(len(raw))
        damage = rng.choice([b"", b";", b"=", b"\xff", b"\r\n", b"; x=9", b"..", rng.randbytes(1)])
        assert prove(raw[:at] + damage + raw[at + rng.randrange(4) :]) in (None, token)
