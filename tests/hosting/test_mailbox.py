"""A club that lives in an ordinary mailbox."""

import re
import time
from email.utils import formatdate

import msgspec
import pytest

from pbem.config import Config
from pbem.transport.oauth import tokens_of
from tests.hosting.servers import PASSWORD
from tests.live import ADDRESS, Daemon, Player, compose, play, start_game, wait_for
from tests.transport.token_server import TokenServer

DAY = 86_400


class InMailbox(Daemon):
    """Players' mail lands in the mailbox's `folder`; `delivered` names each message."""

    def __init__(self, folder, sink, dovecot, settings=None):
        super().__init__(folder, sink, settings=settings or dovecot.settings())
        self.dovecot = dovecot
        self.folder = "INBOX"
        self.delivered = []

    def submit(self, mail, **details):
        self.delivered.append(self.dovecot.deliver(mail.as_bytes(), self.folder, **details))
        return self.delivered[-1]

    def connections(self):
        return self.log.count("mailbox: reading")

    def __enter__(self):
        self.start()
        try:
            wait_for(self.connections, "the first look into the mailbox")
        except TimeoutError:
            self.kill()
            raise AssertionError(self.log) from None
        return self


def ask_for_help(daemon, address):
    """Mail is read in order, so once this is answered, all before it has been dealt with."""
    player = Player(daemon, address)
    player.write("help")
    player.expect("info")


def test_a_game_through_a_mailbox_that_is_restarted_in_mid_game(tmp_path, sink, dovecot):
    dovecot.start()
    with InMailbox(tmp_path, sink, dovecot) as daemon:
        host, guest = start_game(daemon, "hex", "-size=3")
        play((host, guest), ["b1", "a1"])
        dovecot.stop()
        host.reply("b2")
        wait_for(lambda: "Cannot read the mailbox" in daemon.log)
        dovecot.start()
        assert [player.expect("board")["X-PBeM-Moves"] for player in (host, guest)] == ["3", "3"]
        play((guest, host), ["a2", "b3"])
        assert (host.last["X-PBeM-Result"], guest.last["X-PBeM-Result"]) == ("won", "lost")
        wait_for(lambda: all(map(dovecot.is_read, daemon.delivered)))
        assert daemon.stop() == 0
    assert PASSWORD not in daemon.log


def test_the_owner_plays_and_their_own_mail_stays_unread(tmp_path, sink, dovecot):
    dovecot.start()
    with InMailbox(tmp_path, sink, dovecot) as daemon:
        owner, guest = start_game(daemon, "hex", "-size=3", (ADDRESS, "guest@example.org"))
        newsletter = compose("news@example.net", "help")
        newsletter["List-Id"] = "<news.example.net>"
        private = [dovecot.deliver(mail.raw) for mail in owner.inbox]
        private += [daemon.submit(newsletter), daemon.submit(compose("aunt@example.net", "Tea?"))]
        play((owner, guest), ["b1"])
        assert owner.last["X-PBeM-Moves"] == "1"
    assert not any(map(dovecot.is_read, private))
    assert {mail.recipient for mail in sink.mails} == {ADDRESS, guest.address}


@pytest.mark.parametrize("copied_at", [None, time.time()], ids=["reindexed", "copied"])
def test_old_mail_is_never_answered_even_after_renumbering(tmp_path, sink, dovecot, copied_at):
    daemon = InMailbox(tmp_path, sink, dovecot)
    before = [daemon.submit(compose("old@example.org", "help"), arrived=time.time() - 5 * DAY)]
    before += [daemon.submit(compose("old@example.org", "help hex"))]
    dovecot.start()
    with daemon:
        ask_for_help(daemon, "first@example.org")
        dovecot.stop()
        dovecot.renumber()
        archived = compose("old@example.org", "help y")
        archived.replace_header("Date", formatdate(time.time() - 90 * DAY))
        before += [daemon.submit(archived, arrived=copied_at or time.time() - 90 * DAY)]
        second = Player(daemon, "second@example.org")
        second.write("help")
        dovecot.start()
        second.expect("info")
        ask_for_help(daemon, "third@example.org")
        assert "renumbered" in daemon.log
    assert [mail.recipient.partition("@")[0] for mail in sink.mails] == ["first", "second", "third"]
    assert not any(map(dovecot.is_read, before))


def test_mail_that_came_while_we_were_down_is_read_though_the_owner_opened_it(
    tmp_path, sink, dovecot
):
    dovecot.start()
    with InMailbox(tmp_path, sink, dovecot) as daemon:
        host = Player(daemon, "host@example.org")
    file = dovecot.file(host.write("help"))
    file.rename(file.parent.with_name("cur") / f"{file.name}:2,S")
    with daemon:
        assert "help" in host.expect("info").text


@pytest.mark.parametrize("capability", ["", "imap_capability = IMAP4rev1 SPECIAL-USE"])
def test_junk_is_read_too_with_idle_and_without(tmp_path, sink, dovecot, capability):
    dovecot.start(extra=capability)
    with InMailbox(tmp_path, sink, dovecot, dovecot.settings("poll_seconds = 0.2")) as daemon:
        daemon.folder = "Unwanted"
        ask_for_help(daemon, "host@example.org")
        daemon.folder = "INBOX"
        ask_for_help(daemon, "guest@example.org")
        assert daemon.connections() == 1


def test_an_oversized_and_an_unreadable_message_block_nothing(tmp_path, sink, dovecot):
    dovecot.start()
    settings = "limits.message_bytes = 20000\n" + dovecot.settings()
    with InMailbox(tmp_path, sink, dovecot, settings) as daemon:
        host, guest = start_game(daemon, "hex", "-size=3")
        damaged = daemon.submit(compose(host.address, "b1", host.last), mode=0)
        guest.reply("show\n" + "long line\n" * 3000)
        assert re.search("20,?000|20 kB|too (large|big)", guest.expect("error").text)
        dovecot.file(damaged).chmod(0o600)
        assert guest.expect("board")["X-PBeM-Moves"] == "1"


def test_a_sender_past_the_limit_waits_unread_and_holds_up_nobody(tmp_path, sink, dovecot):
    dovecot.start()
    settings = "limits.proven_mails_per_hour = 3\n" + dovecot.settings()
    with InMailbox(tmp_path, sink, dovecot, settings) as daemon:
        host, guest = start_game(daemon, "hex", "-size=3")
        *_, waiting = [host.reply("show") for _ in range(5)]
        guest.reply("show")
        guest.expect("board")
    assert not dovecot.is_read(waiting)
    daemon.settings_file.write_text(daemon.settings_file.read_text().replace("= 3\n", "= 30\n"))
    with daemon:
        assert [host.expect("board")["X-PBeM-Moves"] for _ in range(5)] == ["0"] * 5
        wait_for(lambda: dovecot.is_read(waiting))


def test_the_operator_is_told_once_of_a_refused_login(tmp_path, sink, dovecot):
    dovecot.set_password("changed")
    dovecot.start()
    settings = 'operator = "operator@example.org"\n' + dovecot.settings()
    daemon = InMailbox(tmp_path, sink, dovecot, settings).start()
    try:
        operator = Player(daemon, "operator@example.org")
        assert "the login as games@example.org was refused" in " ".join(
            operator.read().text.split()
        )
        wait_for(lambda: daemon.log.count("Cannot read the mailbox") >= 3)
        dovecot.stop()
        dovecot.set_password(PASSWORD)
        dovecot.start()
        wait_for(daemon.connections)
        ask_for_help(daemon, "host@example.org")
    finally:
        daemon.stop()
    assert len(operator.inbox) == 1


def test_the_servers_own_trouble_is_not_taken_for_a_refused_login(tmp_path, sink, dovecot):
    (dovecot.folder / "passwd").chmod(0)
    dovecot.start()
    with Daemon(tmp_path, sink, settings=dovecot.settings()) as daemon:
        wait_for(lambda: "[UNAVAILABLE]" in daemon.log)
    assert "was refused" not in daemon.log


def test_oauth_over_starttls_survives_a_revoked_access_token(tmp_path, sink, dovecot):
    with TokenServer(rotate=True) as provider:
        dovecot.start(token_server=provider)
        oauth = f'token_url = "{provider.url}", client_id = "club"'
        settings = dovecot.settings('tls = "starttls"', f"oauth = {{ {oauth} }}", password=None)
        settings = settings.replace(f"port = {dovecot.tls_port}", f"port = {dovecot.port}")
        mailbox = msgspec.toml.decode(settings, type=Config).mailbox
        tokens_of(mailbox, tmp_path / "data", time.time).keep("refresh-0")
        with InMailbox(tmp_path, sink, dovecot, settings) as daemon:
            dovecot.stop()
            provider.valid.clear()
            dovecot.start(token_server=provider)
            ask_for_help(daemon, "host@example.org")
    assert [form["refresh_token"] for form in provider.requests] == ["refresh-0", "refresh-1"]
