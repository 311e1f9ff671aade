"""Players to Postfix to LMTP, and back out through Postfix."""

import smtplib

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.lmtp import LMTP

from tests.live import Daemon, free_port, pbem, play, start_game, wait_for
from tests.transport.dns_server import DnsServer

PLAYERS = ("host@example.net", "guest@example.net")


class BehindPostfix(Daemon):
    def __init__(self, folder, sink, postfix, dns):
        lmtp_port = free_port()
        settings = f"""
            listen.lmtp = "127.0.0.1:{lmtp_port}"
            relay.url = "smtp://127.0.0.1:{postfix.port}"
            proof.nameserver = "{dns.address}"
        """
        super().__init__(folder, settings=settings)
        self._sink = sink
        self._postfix = postfix
        postfix.start(lmtp_port=lmtp_port, next_hop=sink.port)

    def start(self):
        self.sink = None  # or the daemon would send straight to it
        super().start()
        self.sink = self._sink
        return self

    def connect(self):
        return smtplib.SMTP("127.0.0.1", self._postfix.port, "client.example.net", timeout=60)


@pytest.fixture
def daemon(tmp_path, sink, postfix, request):
    postfix.domain_class = request.param
    with DnsServer() as dns, BehindPostfix(tmp_path, sink, postfix, dns) as running:
        yield running


@pytest.mark.parametrize("daemon", ["virtual_alias_domains"], indirect=True)
def test_a_game_through_postfix_with_a_move_made_while_we_are_down(daemon, postfix):
    host, guest = start_game(daemon, "hex", "-size=3", PLAYERS)
    play((host, guest), ["b1", "a1"])
    daemon.stop()
    assert host.reply("b2") == 250
    wait_for(lambda: "status=deferred" in postfix.log())
    daemon.start()
    assert [player.expect("board")["X-PBeM-Moves"] for player in (host, guest)] == ["3", "3"]
    play((guest, host), ["a2", "b3"])
    assert (host.last["X-PBeM-Result"], guest.last["X-PBeM-Result"]) == ("won", "lost")
    assert "by mail.example.org (Postfix)" in host.last["Received"]


@pytest.mark.parametrize("daemon", ["mydestination", "virtual_mailbox_domains"], indirect=True)
def test_check_makes_its_round_trip_through_postfix(daemon):
    report = pbem("check", "--config", daemon.settings_file).stdout
    assert "ok     round trip: mail to games@example.org and games+check@example.org" in report


def test_postfix_changes_nothing_that_a_signature_covers(postfix):
    taken = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            taken.append(envelope)
            return "250 OK"

    class Lmtp(Controller):
        def factory(self):
            return type("Long", (LMTP,), {"line_length_limit": 9000})(self.handler)

    raw = (
        b'From: "Host"  <Host@example.net> (home)\r\nTo: club\r\n\t<Games+key@example.org>,\r\n'
        b" guest@example.net\r\nDate: Fri, 15 Jan 2027 08:00:00 +0000\r\nMessage-ID: <1@x>\r\n"
        b"Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\n%s\xc3\xa9 \r\n--b--\r\n"
    ) % (b"long " * 1000)
    lmtp = Lmtp(Handler(), "127.0.0.1", free_port())
    lmtp.start()
    try:
        postfix.domain_class = "virtual_alias_domains"
        postfix.start(lmtp_port=lmtp.port, next_hop=free_port())
        with smtplib.SMTP("127.0.0.1", postfix.port, "client.example.net") as client:
            client.sendmail("host@example.net", "Games+key@example.org", raw)
        (envelope,) = wait_for(lambda: taken)
    finally:
        lmtp.stop()
    assert envelope.rcpt_tos == ["games+key@example.org"]
    assert envelope.original_content.endswith(raw)
