import re
import smtplib
import socketserver
import threading
from contextlib import contextmanager

import pytest
from aiosmtpd.smtp import AuthResult
from click.testing import CliRunner

from pbem.config_file import load_config
from pbem.tools.check import command
from pbem.tools.checks.local import check_local
from pbem.transport.signing import Signer, new_key_pem
from tests.hosting.proxies import Nginx
from tests.hosting.servers import Dovecot
from tests.live import Daemon, Sink, free_port, wait_for
from tests.transport.dns_server import DnsServer
from tests.transport.token_server import TokenServer

KEY_NAME = "pbem._domainkey.example.org"


@pytest.fixture(scope="module")
def key():
    return new_key_pem()


class Club:
    """A club whose DNS is in order."""

    def __init__(self, folder, dns, key):
        self.folder, self.dns = folder, dns
        (folder / "dkim.pem").write_bytes(key)
        dns.add("example.org", "MX", "10 mail.example.org.")
        dns.add("example.org", "TXT", "v=spf1 mx -all")
        dns.add("example.org", "TXT", "some-verification=1")
        dns.add("_dmarc.example.org", "TXT", "v=DMARC1; p=reject")
        dns.add(KEY_NAME, "TXT", Signer(load_config(self.write(""))).dns_record()[1])

    def write(self, settings, address="games@example.org"):
        file = self.folder / "pbem.toml"
        file.write_text(
            f'address = "{address}"\ndata = "data"\nproof.nameserver = "{self.dns.address}"\n'
            f'signing.key_file = "dkim.pem"\n{settings}'
        )
        return file

    def check(self, settings="", wait=30, **options):
        """Each topic's status, text and cure."""
        flags = ["--config", str(self.write(settings, **options)), "--wait", str(wait)]
        result = CliRunner().invoke(command, flags, catch_exceptions=False)
        found = re.findall(r"(?m)^(\w+) +([\w ]+): (.*)(?:\n {7}(.*))?", result.stdout)
        assert result.exit_code == any(status == "FAILED" for status, *_ in found)
        assert all(cure for status, *_, cure in found if status == "FAILED")
        return {topic: f"{status} {text} {cure}" for status, topic, text, cure in found}


@pytest.fixture
def club(tmp_path, key):
    with DnsServer() as dns:
        yield Club(tmp_path, dns, key)


@contextmanager
def forwarding(sink, deliver):
    """While this lasts, the relay passes its mail on."""
    done = threading.Event()

    def forward():
        while not done.wait(0.02):
            while sink.mails:
                deliver(sink.mails.pop())

    thread = threading.Thread(target=forward)
    thread.start()
    try:
        yield f'relay.url = "{sink.url}"\n'
    finally:
        done.set()
        thread.join()


def failures(report):
    return {topic: text for topic, text in report.items() if text.startswith("FAILED")}


def test_good_records_pass(club):
    report = club.check()
    assert [report[topic][:2] for topic in ("MX", "SPF", "DKIM", "DMARC", "data")] == ["ok"] * 5
    assert "no mail leaves this machine" in report["relay"]
    assert not (club.folder / "data").exists()


@pytest.mark.parametrize(
    ("name", "kind", "values", "topic", "words"),
    [
        ("example.org", "MX", [], "MX", "IN MX"),
        ("example.org", "MX", ["0 ."], "MX", "takes no mail"),
        ("example.org", "TXT", [], "SPF", 'example.org. IN TXT "v=spf1'),
        ("example.org", "TXT", ["v=spf1 mx -all", "V=SPF1 a -all"], "SPF", "has 2"),
        ("example.org", "TXT", ["v=spf1 +all"], "SPF", "anyone"),
        ("example.org", "TXT", ["v=spf1 -all"], "SPF", "nobody"),
        (KEY_NAME, "TXT", [], "DKIM", f'{KEY_NAME}. IN TXT "v=DKIM1; k=rsa; p=MII'),
        (KEY_NAME, "TXT", ["v=DKIM1; p=AAAA"], "DKIM", "another key"),
        ("_dmarc.example.org", "TXT", [], "DMARC", "v=DMARC1; p=none"),
        ("_dmarc.example.org", "TXT", ["v=DMARC1; p=nun"], "DMARC", "no policy"),
    ],
)
def test_a_bad_record_fails_alone_with_its_cure(club, name, kind, values, topic, words):
    del club.dns.records[name, kind]
    for value in values:
        club.dns.add(name, kind, value)
    failed = failures(club.check())
    assert list(failed) == [topic]
    assert words in failed[topic]


def test_a_subdomain_inherits_dmarc_but_not_spf(club):
    report = club.check(address="games@club.example.org")
    assert (report["DMARC"][:2], report["SPF"][:6]) == ("ok", "FAILED")


def test_a_failing_resolver_is_not_taken_for_missing_records(club):
    club.dns.fault = "servfail"
    assert "DNS gave no answer" in club.check()["SPF"]


def test_local_faults_are_named(club):
    (club.folder / "data").mkdir()
    (club.folder / "data" / "pbem.db").write_text("not a database" * 100)
    (club.folder / "dkim.pem").write_text("not a key")
    settings = """
        listen.certificate_file = "dkim.pem"
        computer.engines.wolf = { command = ["no-such-engine"], games = ["hex"] }
    """
    assert set(failures(club.check(settings))) == {"data", "DKIM", "STARTTLS", "engine"}


def test_a_certificate_that_cannot_be_read_is_not_called_a_mismatch(club):
    text = club.check('listen.certificate_file = "none.pem"')["STARTTLS"]
    assert ("No such file" in text, "matching" in text) == (True, False)


@pytest.mark.parametrize(
    ("settings", "status"),
    [("", "FAILED"), ('operator = "me@example.org"', ""), ('alarm_command = ["true"]', "")],
)
def test_a_public_club_must_tell_someone_of_trouble(club, settings, status):
    config = load_config(club.write(f'relay.url = "smtp://relay.example.org"\n{settings}'))
    assert (
        "".join(each.status for each in check_local(config) if each.topic == "operator") == status
    )


@pytest.mark.parametrize(
    ("pointer", "status"),
    [("Mail.example.org.", "ok"), ("vps7.example.net.", "FAILED"), (None, "FAILED")],
)
def test_a_club_that_sends_for_itself_needs_reverse_dns(club, pointer, status):
    club.dns.add("mail.example.org", "A", "192.0.2.7")
    if pointer:
        club.dns.add("7.2.0.192.in-addr.arpa", "PTR", pointer)
    with Sink(hostname="mail.example.org") as sink:
        text = club.check(f'relay.url = "{sink.url}"')["reverse DNS"]
    assert text.startswith(status)
    assert status == "ok" or "7.2.0.192.in-addr.arpa. IN PTR mail.example.org." in text


def test_a_relay_needs_a_site_that_players_can_open(club, sink):
    settings = f'relay.url = "{sink.url}"\nweb.listen = "127.0.0.1:{free_port()}"\n'
    assert "Set web.url" in failures(club.check(settings))["site"]
    settings += f'web.url = "http://127.0.0.1:{free_port()}"'
    assert "cannot be opened" in failures(club.check(settings))["site"]


def test_the_site_is_tested_through_its_proxy(club, monkeypatch):
    monkeypatch.setattr("pbem.tools.checks.site._SECONDS", 2)
    with Nginx() as good, Nginx("proxy_ignore_headers X-Accel-Buffering;", good.listen) as bad:
        assert "no good certificate" in failures(club.check(good.settings))["site"]
        monkeypatch.setenv("SSL_CERT_FILE", str(good.ca_file))
        assert "502" in failures(club.check(good.settings))["site"]
        with Daemon(club.folder, settings=good.settings + "computer.enabled = false"):
            wait_for(lambda: club.check(good.settings).get("events", "").startswith("ok"))
            other = club.check(good.settings, address="other@example.org")
            assert "not this club's" in failures(other)["events"]
            monkeypatch.setenv("SSL_CERT_FILE", str(bad.ca_file))
            assert "buffering" in failures(club.check(bad.settings))["events"]


def test_a_relay_that_is_down_or_refuses_the_login(club):
    assert "Check relay.url" in club.check(f'relay.url = "smtp://127.0.0.1:{free_port()}"')["relay"]

    def authenticate(*details):
        return AuthResult(success=details[-1].password == b"right", handled=False)

    with Sink(authenticator=authenticate, auth_require_tls=False) as sink:
        relay = f'relay.url = "{sink.url}"\nrelay.user = "club"\n'
        assert "app password" in failures(club.check(relay + 'relay.password = "wrong"'))["relay"]
        report = club.check(relay + 'relay.password = "right"')
    assert report["relay"].startswith("ok")
    assert "no server is running" in report["round trip"]


def test_the_round_trip_through_a_running_server(club):
    with Sink() as sink, Daemon(club.folder, settings="proof.dkim = false") as daemon:

        def deliver(mail):
            with smtplib.SMTP("127.0.0.1", daemon.port, "relay.example.org") as client:
                client.sendmail(mail.sender, mail.recipient, mail.raw)

        with forwarding(sink, deliver) as relay:
            assert club.check(relay)["round trip"].startswith("ok")
        assert "did not come back" in failures(club.check(relay, wait=0))["round trip"]
        sink.refuse = lambda stage, address: "550 not yours" if stage == "MAIL" else None
        assert "relay.sender" in failures(club.check(relay))["round trip"]


def test_the_round_trip_through_a_mailbox_without_plus_addresses(club):
    with Sink() as sink, Dovecot() as dovecot:
        dovecot.start()

        def deliver(mail):
            if "+" not in mail.recipient:
                dovecot.deliver(mail.raw, "Unwanted")

        with forwarding(sink, deliver) as relay:
            report = club.check(relay + dovecot.settings(), wait=3)
            assert "Set plus_addresses = false" in failures(report)["round trip"]
            assert not failures(club.check(f"plus_addresses = false\n{relay}{dovecot.settings()}"))


def test_each_mailbox_fault_has_its_own_cure(club):
    with Dovecot() as dovecot, TokenServer() as provider:
        dovecot.start()
        oauth = f'token_url = "{provider.url}", client_id = "club"'
        cures = {
            dovecot.settings(password="wrong"): "app password",
            dovecot.settings('folders = ["Games"]'): "mailbox.folders",
            dovecot.settings().replace("ca_file", "#ca_file"): "mailbox.ca_file",
            dovecot.settings().replace(f"= {dovecot.tls_port}", f"= {dovecot.port}"): "starttls",
            dovecot.settings(f"oauth = {{ {oauth} }}", password=None): "pbem authorize",
        }
        for settings, cure in cures.items():
            assert cure in failures(club.check(settings))["mailbox"]


class UnconnectedMailbox(socketserver.StreamRequestHandler):
    """Like Exchange with a token for the wrong scopes: it takes the login, and then nothing."""

    def handle(self):
        self.wfile.write(b"* OK ready\r\n")
        for line in self.rfile:
            tag, verb = line.split()[:2]
            if verb == b"CAPABILITY":
                self.wfile.write(b"* CAPABILITY IMAP4rev1\r\n")
            taken = verb in (b"CAPABILITY", b"LOGIN")
            answer = b"OK done" if taken else b"BAD User is authenticated but not connected."
            self.wfile.write(b"%s %s\r\n" % (tag, answer))


@pytest.mark.parametrize("junk", ["true", "false"])
def test_microsofts_two_riddles_are_explained(club, junk):
    def authenticate(*_):
        words = "535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled"
        return AuthResult(success=False, handled=False, message=f"{words} for the Tenant.")

    with (
        socketserver.TCPServer(("127.0.0.1", 0), UnconnectedMailbox) as imap,
        Sink(authenticator=authenticate, auth_require_tls=False) as sink,
    ):
        threading.Thread(target=imap.handle_request, daemon=True).start()
        login = 'user = "club"\npassword = "p"\n'
        report = club.check(
            f'[relay]\nurl = "{sink.url}"\n{login}[mailbox]\nhost = "127.0.0.1"\n{login}'
            f'port = {imap.server_address[1]}\ntls = "none"\njunk = {junk}'
        )
    assert "https://outlook.office.com/IMAP.AccessAsUser.All" in failures(report)["mailbox"]
    assert "Outlook.com account has no such switch" in failures(report)["relay"]
    assert "Authenticated SMTP" in failures(report)["relay"]
