import asyncio
import base64
import sqlite3
import ssl
import threading
import time
from contextlib import asynccontextmanager, closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from pbem.club.outgoing import Outgoing
from pbem.config import Config, OAuth, Relay
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store
from pbem.transport.oauth import TokenSource
from pbem.transport.sending.relay import RelayPool
from pbem.transport.sending.sender import Sender, retry_now
from tests.live import Sink

DAY = 24 * 3600
AUTHORITY = trustme.CA()
OPERATOR = "operator@example.org"


class Post:
    """A real store and sender, on a clock that the test moves."""

    def __init__(self, folder, sink, **relay):
        self.now = time.time()
        self.sink = sink
        self.store = Store.open(folder, patience=0.01)
        config = Config(data=str(folder), operator=OPERATOR, relay=Relay(url=sink.url, **relay))
        self.runner = TransactionRunner(config, self.store, lambda: self.now, Random(0))
        oauth = config.relay.oauth
        tokens = oauth and TokenSource(oauth, folder, time.time)
        if tokens:
            tokens.keep("refresh")
        self.pool = RelayPool(config, tokens)

    def queue(self, recipient, text="hello", urgent=False):
        mail = Outgoing(recipient, f"Subject: {text}\r\n\r\n{text}\r\n".encode(), urgent)
        self.runner.perform(lambda tx: tx.store.outbox.add(mail, tx.now))

    def drain(self, sign=None):
        """Send all that can go now, as a daemon does between its start and its stop."""
        sender = Sender(self.runner, self.pool, sign)
        sender.finish()
        asyncio.run(sender.run())

    @asynccontextmanager
    async def running(self):
        task = asyncio.create_task(Sender(self.runner, self.pool).run())
        async with asyncio.timeout(30):
            yield
        task.cancel()
        await asyncio.wait([task])

    @property
    def sent(self):
        return [mail["Subject"] for mail in self.sink.mails]

    @property
    def waiting(self):
        return {line.recipient: line.mails for line in self.store.outbox.lines()}

    @property
    def problem(self):
        return self.runner.health.problems().get("relay")


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


@pytest.fixture
def open_post(tmp_path, request):
    def open_post(sink=None, **relay):
        sink = (sink or Sink()).__enter__()
        post = Post(tmp_path, sink, **relay)
        request.addfinalizer(sink.__exit__)
        request.addfinalizer(post.store.close)
        return post

    return open_post


def refusing(stage, answer, address=""):
    return lambda at, whom: answer if at == stage and whom.startswith(address) else None


def test_mail_keeps_its_order_on_a_few_reused_connections(open_post):
    post = open_post()
    for number in range(60):
        post.queue(f"p{number % 5}@x", str(number), urgent=number % 7 == 0)
    post.drain()
    for seat in range(5):
        assert [int(mail["Subject"]) for mail in post.sink.inboxes[f"p{seat}@x"]] == [
            *range(seat, 60, 5)
        ]
    assert len({mail.peer for mail in post.sink.mails}) == 3
    assert not post.waiting


def test_the_relay_gets_the_signed_bytes_exactly(open_post):
    post = open_post()
    post.queue("a@x", ".")
    post.drain(sign=lambda content: b"Signed: yes\r\n" + content)
    assert post.sink.mails[0].raw == b"Signed: yes\r\nSubject: .\r\n\r\n.\r\n"


@pytest.mark.parametrize(
    ("stage", "answer", "kept"),
    [
        ("RCPT", "550 5.1.1 Unknown", 0),
        ("DATA", "554 5.7.1 Spam", 2),
        ("RCPT", "450 4.2.0 Greylisted", 2),
        ("RCPT", "554 5.7.1 Relay access denied", 2),
        ("DATA", "421 4.3.0 Goodbye", 2),
    ],
)
def test_one_bad_recipient_holds_up_nobody(open_post, stage, answer, kept):
    post = open_post(connections=1)
    post.sink.refuse = refusing(stage, answer, "bad")
    for recipient in ("bad@x", "bad@x", "good@x"):
        post.queue(recipient, recipient)
    for _ in range(3):
        post.drain()
    assert post.sink.inboxes.keys() - {OPERATOR} == {"good@x"}
    assert len(post.sink.inboxes[OPERATOR]) == ("Spam" in answer)
    assert sum(post.waiting.values()) == kept


def test_refusals_for_several_in_a_row_are_ours_and_a_retry_ends_the_wait(open_post):
    async def story():
        async with post.running():
            await until(lambda: OPERATOR in post.waiting and post.problem)
            post.sink.refuse = refusing("MAIL", "550 Go away")
            post.now += DAY
            await until(lambda: "Go away" in (post.problem or ""))
            post.sink.refuse = lambda *_: None
            while post.waiting:  # A refusal that is under way is recorded after the first retry.
                post.runner.perform(lambda tx: retry_now(tx.store, tx.now))
                await asyncio.sleep(0.1)

    post = open_post()
    post.sink.refuse = refusing("RCPT", "550 5.1.1 User unknown")
    for name in "abc":
        post.queue(f"{name}@x")
    asyncio.run(story())
    assert post.sink.inboxes.keys() == {"a@x", "b@x", "c@x", OPERATOR}
    assert "several recipients" in post.sink.inboxes[OPERATOR][0].text


def test_a_deferred_mail_is_tried_ever_more_rarely_for_five_days(open_post):
    post, waits = open_post(), []
    post.sink.refuse = refusing("RCPT", "452 4.2.2 Over quota")
    post.queue("a@x")
    start = post.now
    for _ in range(25):
        post.drain()
        waits.append(post.store.outbox.lines()[0].due_at - post.now)
    assert waits == sorted(waits)
    assert (waits[0], waits[-1]) == (1, 3600)
    post.now = start + 5 * DAY - 1
    post.queue("a@x", "younger")
    post.drain()
    assert post.waiting == {"a@x": 2}
    post.now += 1
    post.drain()
    post.sink.refuse = lambda *_: None
    post.drain()
    assert post.sent == ["younger"]


@pytest.mark.parametrize(
    ("stage", "answer"), [("MAIL", "530 5.7.0 Log in"), ("DATA", "550 5.4.5 Daily limit exceeded")]
)
def test_a_relay_that_bars_us_costs_no_mail_however_long(open_post, stage, answer):
    post = open_post()
    post.sink.refuse = refusing(stage, answer)
    post.queue("a@x")
    for _ in range(2):
        post.drain()
        post.now += 30 * DAY
    assert answer in post.problem
    post.sink.refuse = lambda *_: None
    post.drain()
    assert (sorted(post.sent), post.problem) == (["hello", "pbem needs attention"], None)


def test_it_outlasts_a_relay_that_goes_down(open_post):
    async def story():
        async with post.running():
            post.queue("a@x", "before")
            await until(lambda: not post.waiting)
            post.sink.__exit__()
            post.queue("a@x", "during")
            await until(lambda: post.problem)
            post.sink.__enter__()
            await until(lambda: not post.waiting)

    post = open_post()
    asyncio.run(story())
    assert (post.sent, post.problem) == (["before", "during"], None)


def test_a_connection_that_the_relay_has_tired_of_is_replaced(open_post):
    post = open_post(Sink(command_call_limit={"MAIL": 2}))
    for number in range(5):
        post.queue("a@x", str(number))
    post.drain()
    assert post.sent == list("01234")


def test_sending_halts_while_it_cannot_be_recorded(open_post, tmp_path):
    async def story(db):
        async with post.running():
            await asyncio.sleep(0)  # the first mail is on its way
            db.execute("BEGIN IMMEDIATE")
            await until(lambda: post.sent)
            await asyncio.sleep(0.5)
            assert post.sent == ["0"]
            db.rollback()
            await until(lambda: not post.waiting)

    post = open_post(connections=1)
    for number in range(3):
        post.queue(f"p{number}@x", str(number))
    with closing(sqlite3.connect(tmp_path / "pbem.db")) as db:
        asyncio.run(story(db))
    assert post.sent == list("012")


def test_the_quota_is_kept_with_urgent_mail_first_and_the_operator_is_told(open_post):
    post = open_post(daily_quota=20, connections=1)
    for number in range(25):
        post.queue(f"p{number}@x")
    post.queue("mover@x", "your move", urgent=True)
    post.drain()
    assert (len(post.sent), post.sent[0], len(post.sink.inboxes[OPERATOR])) == (20, "your move", 1)
    assert "quota" in post.problem
    post.now += DAY + 60
    post.drain()
    assert (len(post.sent), post.problem) == (27, None)


def test_a_relay_without_smtputf8_gets_the_domain_in_ascii(open_post):
    post = open_post(Sink(enable_SMTPUTF8=False))
    for recipient in ("josé@example.org", "a>\r\nRCPT TO:<b@x", "anna@straße.example"):
        post.queue(recipient)
    post.drain()
    assert [mail.recipient for mail in post.sink.mails] == ["anna@xn--strae-oqa.example"]
    assert not post.waiting


def secure_sink(implicit=False, logins=None):
    def check(server, session, envelope, mechanism, login):
        logins.append(login.password)
        return AuthResult(success=login.password == b"right", handled=False)

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    AUTHORITY.issue_cert("127.0.0.1").configure_cert(context)
    if implicit:
        return Sink(context, authenticator=check, auth_require_tls=False)
    return Sink(tls_context=context, require_starttls=True, authenticator=check)


@pytest.fixture
def ca_file(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    return str(tmp_path / "ca.pem")


@pytest.mark.parametrize("implicit", [False, True])
@pytest.mark.parametrize("password", ["right", "wrong"])
def test_tls_and_a_password(open_post, ca_file, implicit, password):
    logins = []
    post = open_post(secure_sink(implicit, logins), user="u", password=password, ca_file=ca_file)
    post.queue("a@x")
    post.drain()
    assert set(logins) == {password.encode()}
    if password == "right":
        assert [mail.sender for mail in post.sink.mails] == ["games@localhost"]
    else:
        assert post.waiting == {"a@x": 1}
        assert "refused our login" in post.problem


@pytest.mark.parametrize("implicit", [False, True])
def test_no_password_goes_to_an_unknown_certificate(open_post, implicit):
    logins = []
    post = open_post(secure_sink(implicit, logins), user="u", password="right")
    post.queue("a@x")
    post.drain()
    assert (logins, post.waiting) == ([], {"a@x": 1})
    assert "certificate" in post.problem


def test_no_password_goes_to_another_machine_in_the_clear(open_post, monkeypatch):
    monkeypatch.setattr("pbem.transport.sending.relay.is_loopback", lambda host: False)
    post = open_post(Sink(auth_require_tls=False), user="u", password="right")
    post.queue("a@x")
    post.drain()
    assert "STARTTLS" in post.problem


def test_on_this_machine_a_self_made_certificate_will_do(open_post):
    post = open_post(secure_sink())
    post.queue("a@x")
    post.drain()
    assert post.sent == ["hello"]


def test_oauth_takes_a_new_token_when_one_is_refused(open_post, ca_file):
    tokens = iter(["revoked", "fresh"])

    class Provider(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"access_token":"%s","expires_in":3600}' % next(tokens).encode())

    async def xoauth2(server, arguments):
        accepted = base64.b64decode(arguments[1]) == b"user=u\1auth=Bearer fresh\1\1"
        return AuthResult(success=accepted, handled=False)

    sink = secure_sink()
    sink.auth_XOAUTH2 = xoauth2
    with HTTPServer(("127.0.0.1", 0), Provider) as provider:
        url = f"http://127.0.0.1:{provider.server_port}/"
        oauth = OAuth(token_url=url, client_id="pbem")
        post = open_post(sink, user="u", oauth=oauth, ca_file=ca_file)
        post.queue("a@x")
        for expected in ([], ["hello"]):
            threading.Thread(target=provider.handle_request, daemon=True).start()
            post.drain()
            assert post.sent == expected


@pytest.mark.parametrize(("offers_tls", "cause"), [(True, "certificate"), (False, "STARTTLS")])
def test_no_key_goes_to_an_unproven_relay_elsewhere(open_post, monkeypatch, offers_tls, cause):
    monkeypatch.setattr("pbem.transport.sending.relay.is_loopback", lambda host: False)
    post = open_post(secure_sink() if offers_tls else Sink())
    post.queue("a@x")
    post.drain()
    assert post.waiting == {"a@x": 1} and cause in post.problem
