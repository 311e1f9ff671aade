"""DKIM in and out of the real daemon, with a resolver of our own."""

import dkim
import pytest

from pbem.config import Config, Signing
from pbem.transport.signing import Signer, new_key_pem
from tests.live import ADDRESS, Daemon, Player, Sink, compose, start_game
from tests.transport.dns_server import DnsServer


def new_key(file, address):
    """Make a key for the address's domain, and return its DNS record's name and text."""
    file.write_bytes(new_key_pem())
    return Signer(Config(address=address, signing=Signing(key_file=str(file)))).dns_record()


@pytest.fixture(scope="module")
def dns():
    with DnsServer() as server:
        yield server


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, dns):
    folder = tmp_path_factory.mktemp("dkim")
    name, text = new_key(folder / "ours.pem", ADDRESS)
    dns.add(name, "TXT", text)
    name, text = new_key(folder / "theirs.pem", "host@example.net")
    for domain in ("example.net", "example.com"):
        dns.add(name.replace("example.net", domain), "TXT", text)
    settings = f'proof.nameserver = "{dns.address}"\nsigning.key_file = "ours.pem"'
    with Sink() as sink, Daemon(folder, sink, settings=settings) as running:
        yield running


def signed_challenge(daemon, sender, domain, **options):
    raw = compose(sender, f"hex challenge guest-of-{sender}").as_bytes()
    key = daemon.settings_file.with_name("theirs.pem").read_bytes()
    return dkim.sign(raw, b"pbem", domain.encode(), key, **options) + raw


def send(daemon, sender, raw):
    with daemon.connect() as client:
        client.sendmail(sender, ADDRESS, raw)
    return Player(daemon, sender)


def test_a_signed_challenge_needs_no_yes_and_our_answers_verify(daemon, dns):
    raw = signed_challenge(daemon, "host@example.net", "example.net")
    host = send(daemon, "host@example.net", raw)
    send(daemon, host.address, b"Received: from elsewhere\r\n" + raw)
    guest = Player(daemon, f"guest-of-{host.address}")
    mails = [host.expect("info"), guest.expect("invite")]
    guest.reply("accept")
    mails += [host.expect("board"), guest.expect("board")]

    def look_up(name, timeout):
        (text,) = dns.records[name.decode().rstrip("."), "TXT"]
        return text.replace('" "', "").strip('"').encode()

    assert [dkim.verify(mail.raw, dnsfunc=look_up) for mail in mails] == [True] * 4


@pytest.mark.parametrize(
    ("sender", "domain", "length", "fault"),
    [
        ("unaligned@example.net", "example.com", False, None),
        ("partial@example.net", "example.net", True, None),
        ("unlucky@other.example.net", "other.example.net", False, "servfail"),
    ],
)
def test_without_a_sound_signature_the_sender_is_asked(daemon, dns, sender, domain, length, fault):
    dns.fault = fault
    try:
        player = send(daemon, sender, signed_challenge(daemon, sender, domain, length=length))
    finally:
        dns.fault = None
    assert player.read()["X-PBeM-Event"] == "confirm"


@pytest.mark.parametrize("unsigned", [b"to", b"in-reply-to"])
def test_a_signature_that_is_no_proof_still_protects_the_keys(daemon, unsigned):
    """As Microsoft and iCloud sign."""
    addresses = [f"{name}-{unsigned.decode()}@example.net" for name in ("one", "two")]
    host, guest = start_game(daemon, "hex", "-size=5", addresses)
    key = daemon.settings_file.with_name("theirs.pem").read_bytes()
    fields = list(
        {b"from", b"date", b"subject", b"content-type", b"to", b"in-reply-to"} - {unsigned}
    )

    def signed_reply(text):
        raw = compose(host.address, text, host.last).as_bytes()
        send(
            daemon,
            host.address,
            dkim.sign(raw, b"pbem", b"example.net", key, include_headers=fields) + raw,
        )
        host.expect("board")

    signed_reply("a1")
    guest.expect("board")
    guest.reply("b1")
    board = host.expect("board")
    host.reply("resign")
    host.expect("confirm")
    signed_reply("a2")
    assert int(host.last["X-PBeM-Moves"]) == int(board["X-PBeM-Moves"]) + 1
