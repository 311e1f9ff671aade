"""`pbem init` and `pbem authorize`, in a world in which every host name leads to loopback."""

import os
import re
import socket
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import click
import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from pbem.cli import main
from pbem.config_file import load_config
from pbem.transport.oauth import TokenRefused, tokens_of
from tests.hosting.servers import PASSWORD, Dovecot
from tests.live import ADDRESS, Sink
from tests.tools.test_check import forwarding
from tests.transport.dns_server import DnsServer
from tests.transport.token_server import TokenServer

OWN = "autoconfig.example.org/mail/config-v1.1.xml"
WELL_KNOWN = "example.org/.well-known/autoconfig/mail/config-v1.1.xml"
DATABASE = "autoconfig.thunderbird.net/v1.1/"
HOSTS = (
    *("example.org", "*.example.org", "autoconfig.example.net", "autoconfig.thunderbird.net"),
    *("oauth2.googleapis.com", "login.microsoftonline.com"),
)


def server(kind, where, socket_type, user="%EMAILADDRESS%", login="password-cleartext"):
    tag = "outgoingServer" if kind == "smtp" else "incomingServer"
    host, port = where.split(":")
    return (
        f'<{tag} type="{kind}"><hostname>{host}</hostname><port>{port}</port>'
        f"<socketType>{socket_type}</socketType><username>{user}</username>"
        f"<authentication>{login}</authentication></{tag}>"
    )


def autoconfig(*servers, name="example.org"):
    provider = f'<emailProvider id="{name}">{"".join(servers)}</emailProvider>'
    return f'<?xml version="1.0" encoding="UTF-8"?><clientConfig>{provider}</clientConfig>'


USUAL = autoconfig(
    server("pop3", "pop.example.org:995", "SSL"),
    server("imap", "open.example.org:143", "plain"),
    server("imap", "imap.%EMAILDOMAIN%:143", "STARTTLS", " %EMAILLOCALPART%\n"),
    server("smtp", "smtp.example.org:465", "SSL"),
)


class World:
    """One HTTPS server for all hosts, a DNS server, and an operator at a terminal."""

    def __init__(self, folder, dns, provider, monkeypatch):
        self.file, self.dns, self.provider = folder / "pbem.toml", dns, provider
        self.pages, self.fetched, self.printed = {}, [], []
        self.browse = self.browse_here
        world, authority = self, trustme.CA()
        authority.cert_pem.write_to_path(folder / "ca.pem")
        self.ca_file = folder / "ca.pem"
        monkeypatch.setenv("SSL_CERT_FILE", str(self.ca_file))

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                world.fetched.append(self.headers["Host"] + self.path.partition("?")[0])
                page = world.pages.get(world.fetched[-1])
                self.send_response(404 if page is None else 302 if page[:4] == "http" else 200)
                self.send_header("Location", page if page and page[:4] == "http" else "")
                self.end_headers()
                self.wfile.write((page or "").encode())

            def do_POST(self):
                world.fetched.append(self.headers["Host"] + self.path)
                form = self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response(200)
                self.end_headers()
                self.wfile.write(fetch(provider.url, form))

            def log_message(self, *_):
                pass

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(*HOSTS).configure_cert(tls)
        self.https = HTTPServer(("127.0.0.1", 0), Handler)
        self.https.socket = tls.wrap_socket(self.https.socket, server_side=True)
        real = socket.getaddrinfo

        def on_loopback(host, port, *rest, **options):
            assert port != 80
            port = self.https.server_port if port == 443 else port
            return real("127.0.0.1", port, *rest, **options)

        monkeypatch.setattr("socket.getaddrinfo", on_loopback)
        monkeypatch.setattr("click.echo", self._see)
        self._monkeypatch = monkeypatch

    def _see(self, text):
        self.printed.append(text)
        if found := re.search(r"(?m)^(http\S+state=\S+)$", text):
            self.sign_in_page = found[1].partition("?")[0]
            threading.Thread(target=self.browse, args=[found[1]]).start()

    def browse_here(self, url):
        ending = self.provider.sign_in(url)
        with suppress(HTTPError):
            fetch(ending.replace("state=", "state=stale").replace("code=", "code=stale"))
        fetch(ending)

    def browse_elsewhere(self, url):
        os.write(self._keyboard, f"4/code\n {self.provider.sign_in(url)} \n".encode())

    def run(self, *words, typed=None):
        """What it printed, with its error. Without `typed`, standard input stays open."""
        reading, self._keyboard = os.pipe()
        with os.fdopen(reading, "rb", 0) as raw, os.fdopen(self._keyboard, "wb", 0) as keyboard:
            if typed is not None:
                keyboard.write(typed.encode())
                keyboard.close()
            self._monkeypatch.setattr("sys.stdin", Terminal(raw))
            umask = os.umask(0o022)
            try:
                main([*words, "--config", str(self.file)], standalone_mode=False)
            except click.ClickException as error:
                self.printed.append(f"Error: {error.message}")
            finally:
                os.umask(umask)
        return "\n".join(self.printed)

    def init(self, *flags, typed="secret\n", check=False):
        if not check:
            self._monkeypatch.setattr("pbem.tools.init.run_checks", lambda config, site: None)
        self.run(
            "init", "--address", ADDRESS, "--nameserver", self.dns.address, *flags, typed=typed
        )
        return load_config(self.file)


class Terminal:
    """Hands over one line at a time, as a terminal does."""

    def __init__(self, raw):
        self.fileno, self.isatty = raw.fileno, raw.isatty
        self.readline = lambda: raw.readline().decode()


def fetch(url, form=None):
    with build_opener(ProxyHandler({})).open(url, form) as answer:
        return answer.read()


def access_token(config, account):
    return tokens_of(account, Path(config.data), time.time).access_token()


@pytest.fixture
def world(tmp_path, monkeypatch):
    with DnsServer() as dns, TokenServer() as provider:
        world = World(tmp_path, dns, provider, monkeypatch)
        with world.https:
            threading.Thread(target=world.https.serve_forever, args=[0.01], daemon=True).start()
            yield world
            world.https.shutdown()


def test_an_address_and_a_password_make_a_club_that_passes_its_checks(world):
    def authenticate(*details):
        return AuthResult(success=details[-1].password.decode() == PASSWORD, handled=False)

    world.dns.add("example.org", "MX", "10 mail.example.org.")
    world.dns.add("example.org", "TXT", "v=spf1 mx -all")
    world.dns.add("_dmarc.example.org", "TXT", "v=DMARC1; p=reject")
    with Dovecot() as dovecot, Sink(authenticator=authenticate, auth_require_tls=False) as sink:
        dovecot.start()
        world.ca_file.write_bytes(world.ca_file.read_bytes() + dovecot.ca_file.read_bytes())
        world.pages[OWN] = autoconfig(
            server("imap", f"127.0.0.1:{dovecot.tls_port}", "SSL"),
            server("smtp", f"127.0.0.1:{sink.port}", "STARTTLS"),
        )
        with forwarding(sink, lambda mail: dovecot.deliver(mail.raw)):
            world.init(typed=f"{PASSWORD}\r\n", check=True)
    assert world.printed[-2].startswith("ok     round trip")
    assert world.printed[-1] == "The club is ready to start."
    assert world.file.with_name("password").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "place",
    [
        OWN,
        WELL_KNOWN,
        f"{DATABASE}example.org",
        "autoconfig.example.net/mail/config-v1.1.xml",
        f"{DATABASE}eu.example.net",
        f"{DATABASE}example.net",
    ],
)
def test_autoconfig_is_found_wherever_mail_programs_look(world, place):
    world.dns.add("example.org", "MX", "20 mx.example.com.")
    world.dns.add("example.org", "MX", "5 MX.eu.example.net.")
    world.pages[place] = USUAL
    config = world.init()
    mailbox, relay = config.mailbox, config.relay
    assert (mailbox.host, mailbox.port, mailbox.tls) == ("imap.example.org", 143, "starttls")
    assert (mailbox.user, mailbox.password, relay.password) == ("games", "secret", "secret")
    assert (relay.url, relay.user) == ("smtps://smtp.example.org:465", ADDRESS)
    assert (relay.daily_quota, config.plus_addresses) == (None, True)


@pytest.mark.parametrize(
    "useless",
    [
        "<html><p>Welcome",
        "http://example.org/plain",
        USUAL.replace("STARTTLS", "plain"),
        USUAL.replace("smtp.example.org", 'x"\nurl = "y'),
        USUAL.replace("465", "99999"),
    ],
    ids=["page", "redirect", "no TLS", "host", "port"],
)
def test_srv_records_serve_when_autoconfig_does_not(world, useless):
    world.pages[OWN] = useless
    world.dns.add("_imaps._tcp.example.org", "SRV", "10 0 1993 spare.example.org.")
    world.dns.add("_imaps._tcp.example.org", "SRV", "2 0 993 in.example.org.")
    world.dns.add("_submissions._tcp.example.org", "SRV", "0 0 0 .")
    world.dns.add("_submission._tcp.example.org", "SRV", "0 0 587 out.example.org.")
    config = world.init()
    assert (str(config.mailbox.endpoint()), config.mailbox.tls) == (
        "in.example.org:993",
        "implicit",
    )
    assert config.relay.url == "smtp://out.example.org:587"


@pytest.mark.parametrize("pages", [{}, {OWN: USUAL}])
def test_with_no_servers_or_no_password_the_file_is_left_to_edit(world, pages):
    world.pages, world.dns.fault = pages, "servfail"
    config = world.init(typed="")
    assert (config.mailbox, config.relay.url) == (None, None)
    assert ('#url = "smtps://smtp.example.org:465"' in world.file.read_text()) == bool(pages)
    assert "Edit the settings" in "".join(world.printed)


def big_provider(name, smtp, login="password-cleartext"):
    imap = server("imap", "imap.example.org:993", "SSL", login=login)
    return autoconfig(imap, server("smtp", f"{smtp}:587", "STARTTLS", login=login), name=name)


@pytest.mark.parametrize(
    ("smtp", "quota", "plus"),
    [("smtp.gmail.com", 400, True), ("smtp.mail.yahoo.com", 100, False), ("home.com", None, True)],
)
def test_a_big_provider_gets_a_cautious_quota(world, smtp, quota, plus):
    world.pages[OWN] = big_provider("example.org", smtp)
    config = world.init()
    assert (config.relay.daily_quota, config.plus_addresses) == (quota, plus)


@pytest.mark.parametrize(
    ("name", "tenant"), [("hotmail.com", "consumers"), ("office365.com", "example.org")]
)
def test_microsoft_needs_only_a_client_id_and_a_sign_in(world, name, tenant):
    world.pages[OWN] = big_provider(name, "smtp.office365.com", "OAuth2")
    config = world.init(typed="club\n")
    place = f"login.microsoftonline.com/{tenant}/oauth2/v2.0"
    assert (world.sign_in_page, world.fetched[-1]) == (
        f"https://{place}/authorize",
        f"{place}/token",
    )
    assert re.fullmatch(r"http://localhost:\d+", world.provider.asked["redirect_uri"])
    assert {"offline_access", "https://outlook.office.com/SMTP.Send"} < set(
        world.provider.asked["scope"].split()
    )
    (exchange,) = world.provider.requests
    assert "client_secret" not in exchange
    assert {access_token(config, each) for each in (config.mailbox, config.relay)} == {
        *("access-2", "access-3")
    }


def test_google_is_signed_in_to_on_request(world):
    world.pages[OWN] = big_provider("googlemail.com", "smtp.gmail.com")
    config = world.init("--client-id", "club", typed="its secret\n")
    assert world.sign_in_page == "https://accounts.google.com/o/oauth2/v2/auth"
    assert world.provider.asked["scope"] == "https://mail.google.com/"
    assert world.provider.requests[0]["client_secret"] == "its secret"
    assert access_token(config, config.relay) in world.provider.valid


def with_oauth(world, *more):
    oauth = [f'token_url = "{world.provider.url}"', 'client_id = "club"', *more]
    relay = ["[relay]", 'url = "smtp://127.0.0.1"', 'user = "club"', "[relay.oauth]"]
    world.file.write_text("\n".join(relay + oauth))
    return load_config(world.file)


@pytest.mark.parametrize("old", [None, "revoked"])
def test_a_pasted_address_gives_a_running_server_a_new_token(world, old):
    config = with_oauth(world)
    running = tokens_of(config.relay, Path(config.data), time.time)
    if old:
        running.keep(old)
    with pytest.raises(TokenRefused):
        running.access_token()
    world.browse = world.browse_elsewhere
    output = world.run("authorize")
    assert re.search("Paste the whole address.\nSigned in", output)
    assert "refresh-0" not in output
    assert running.access_token() in world.provider.valid
    assert running.file.stat().st_mode & 0o077 == 0


def test_a_sign_in_that_fails_says_why_and_keeps_nothing(world):
    world.file.touch()
    assert "have no [mailbox.oauth]" in world.run("authorize")
    config = with_oauth(world)
    world.provider.next_answer = 200, {"access_token": "short-lived"}
    assert "may need offline_access" in world.run("authorize")
    world.browse = lambda url: fetch(world.provider.sign_in(url, error="access_denied"))
    assert "the sign-in failed: access_denied" in world.run("authorize")
    with pytest.raises(TokenRefused, match="run pbem authorize"):
        access_token(config, config.relay)
