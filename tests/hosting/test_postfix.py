"""Players to Postfix to LMTP, and back out through Postfix."""

import smtplib

import pytest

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
def daemon(tmp_path, sink, postfix):
    with DnsServer() as dns, BehindPostfix(tmp_path, sink, postfix, dns) as running:
        yield running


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


def test_check_makes_its_round_trip_through_postfix(daemon):
    report = pbem("check", "--config", daemon.settings_file).stdout
    assert "ok     round trip: mail to games@example.org and games+check@example.org" in report
