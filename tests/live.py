"""The real daemon as a subprocess, a relay that keeps what it gets, and players to mail it.

with Sink() as sink, Daemon(tmp_path, sink) as daemon:
    host, guest = start_game(daemon, "hex", "-size=3")
    host.reply("b2")
    assert guest.expect("board")["X-PBeM-Turn"] == "yours"
"""

import asyncio
import os
import re
import smtplib
import socket
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import cached_property, lru_cache
from pathlib import Path
from ssl import SSLContext
from typing import Any, Self, TypeVar

from aiosmtpd.smtp import SMTP, Envelope, Session

from tests.forked import ForkedPbem
from tests.messages import Words

ADDRESS = "games@example.org"
PBEM = (sys.executable, "-m", "pbem")
PATIENCE = 60.0
_NO_COMPILING_AHEAD = """
import asyncio, pbem.jobs.gtp
pbem.jobs.gtp.OwnEngine.compile_ahead = lambda engine: asyncio.sleep(0)
"""

T = TypeVar("T")


def wait_for(condition: Callable[[], T | None], what: str = "", seconds: float = PATIENCE) -> T:
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what or condition}")
        time.sleep(0.01)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def pbem(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run a `pbem` command to its end."""
    command = [*PBEM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


# The library parses a header anew each time that it is asked for, which is slow.
_READING = policy.default.clone(header_factory=lru_cache(4096)(policy.default.header_factory))


@dataclass
class Received:
    sender: str
    recipient: str
    raw: bytes
    options: list[str]
    peer: object
    at: float
    """By `time.monotonic`."""

    @property
    def words(self):
        """The text on one line, however it was wrapped."""
        return Words(self.text, self["Content-Language"] or "en")

    @cached_property
    def message(self) -> EmailMessage:
        return message_from_bytes(self.raw, policy=_READING)

    def __getitem__(self, header: str) -> str:
        return str(self.message.get(header, ""))

    @cached_property
    def text(self) -> str:
        body = self.message.get_body(("plain",))
        return body.get_content().replace("\r\n", "\n") if body else ""


class Sink:
    """A relay on a free loopback port. `options` go to aiosmtpd's SMTP class."""

    def __init__(self, implicit_tls: SSLContext | None = None, **options: Any) -> None:
        self.port = 0
        self.mails: list[Received] = []
        self.inboxes: dict[str, list[Received]] = defaultdict(list)
        self.refuse: Callable[[str, str], str | None] = lambda stage, address: None
        """Given MAIL, RCPT or DATA and the address concerned, it may answer in the sink's place."""
        self._implicit_tls = implicit_tls
        self._options: dict[str, Any] = {"enable_SMTPUTF8": True, "hostname": "sink"} | options

    @property
    def url(self) -> str:
        return f"{'smtps' if self._implicit_tls else 'smtp'}://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        """Start, on the same port as before if this is not the first time."""
        listener = socket.create_server(("127.0.0.1", self.port), backlog=128)
        self.port = listener.getsockname()[1]
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._run(listener)], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._thread.join()

    async def _run(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        server = await loop.create_server(
            lambda: SMTP(self, loop=loop, **self._options), sock=listener, ssl=self._implicit_tls
        )
        while not self._stopped.is_set():
            await asyncio.sleep(0.02)
        server.close()

    async def handle_MAIL(
        self, _: SMTP, __: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if refusal := self.refuse("MAIL", address):
            return refusal
        envelope.mail_from, envelope.mail_options = address, options
        return "250 OK"

    async def handle_RCPT(
        self, _: SMTP, __: Session, envelope: Envelope, address: str, ___: list[str]
    ) -> str:
        if refusal := self.refuse("RCPT", address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _: SMTP, session: Session, envelope: Envelope) -> str:
        return self.refuse("DATA", envelope.rcpt_tos[0]) or self.keep(session, envelope)

    def keep(self, session: Session, envelope: Envelope) -> str:
        (recipient,) = envelope.rcpt_tos
        sender, raw = envelope.mail_from or "", envelope.original_content or b""
        options = envelope.mail_options
        mail = Received(sender, recipient, raw, options, session.peer, time.monotonic())
        self.mails.append(mail)
        self.inboxes[recipient.lower()].append(mail)
        return "250 OK"


class Daemon:
    """`pbem serve` on a free port, with its data, log and settings in `folder`.

    `settings` is the text of a settings file. With no sink, mail goes to Maildirs.
    `prelude` is Python that its process runs first.
    """

    def __init__(
        self,
        folder: Path,
        sink: Sink | None = None,
        *flags: str,
        settings: str = "",
        prelude: str = _NO_COMPILING_AHEAD,
    ) -> None:
        self.sink = sink
        self.data = folder / "data"
        self.settings_file = folder / "pbem.toml"
        self.settings_file.write_text(f'address = "{ADDRESS}"\ndata = "data"\n{settings}')
        self.port = 0
        self._log_file = folder / "daemon.log"
        self._command = ["serve", "--config", str(self.settings_file), *flags]
        self._prelude = prelude

    @property
    def log(self) -> str:
        """All that it has printed since its last start."""
        return self._log_file.read_text()

    def start(self) -> Self:
        relay = ["--relay", self.sink.url] if self.sink else []
        arguments = [*self._command, *relay, "--smtp", f"127.0.0.1:{self.port}"]
        self.process = ForkedPbem(arguments, self._log_file, self._prelude)
        try:
            wait_for(lambda: "Ready." in self.log or not self.process.is_alive(), "the start")
            self.port = self.port_of("SMTP")
        except BaseException:
            self.kill()
            raise
        return self

    def port_of(self, protocol: str) -> int:
        found = re.search(rf"{protocol} on 127.0.0.1:(\d+)\n", self.log)
        if not found:
            raise RuntimeError(f"the daemon is not listening for {protocol}:\n{self.log}")
        return int(found[1])

    def stop(self) -> int | None:
        self.process.terminate()
        self.process.join(15)
        self.kill()
        return self.process.exitcode

    def kill(self) -> None:
        self.process.kill()
        self.process.join()

    def send_signal(self, number: int) -> None:
        os.kill(self.process.pid, number)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def connect(self) -> smtplib.SMTP:
        return smtplib.SMTP("127.0.0.1", self.port, "client.example.org", timeout=PATIENCE)

    def submit(self, mail: EmailMessage) -> int:
        """Send by SMTP on a new connection, and return the answer's code."""
        try:
            with self.connect() as client:
                client.send_message(mail)
        except smtplib.SMTPDataError as refusal:
            return refusal.smtp_code
        return 250


def compose(sender: str, text: str, answered: Received | None = None) -> EmailMessage:
    """A new mail, or a reply above the whole quoted text."""
    mail = EmailMessage(policy.SMTP.clone(max_line_length=998))
    mail["From"] = sender
    mail["To"] = (answered["Reply-To"] or answered["From"]) if answered else ADDRESS
    mail["Date"] = formatdate()
    mail["Message-ID"] = make_msgid(domain="client.example.org")
    if answered:
        mail["Subject"] = f"Re: {answered['Subject']}"
        mail["In-Reply-To"] = mail["References"] = answered["Message-ID"]
        quote = "".join(f"> {line}\n" for line in answered.text.splitlines())
        text += f"\n\nOn {answered['Date']}, {answered['From']} wrote:\n{quote}"
    mail.set_content(text)
    return mail


class Player:
    """Reads their mail at the daemon's sink one by one, and answers the last one read."""

    def __init__(self, daemon: Daemon, address: str) -> None:
        if daemon.sink is None:
            raise ValueError("a player needs a daemon with a sink")
        self.address = address
        self.inbox = daemon.sink.inboxes[address.lower()]
        self.mails_read = 0
        self._daemon = daemon

    @property
    def last(self) -> Received:
        return self.inbox[self.mails_read - 1]

    def read(self) -> Received:
        wait_for(lambda: len(self.inbox) > self.mails_read, f"mail to {self.address}")
        self.mails_read += 1
        return self.last

    def expect(self, event: str) -> Received:
        """The next mail, which must be of this kind."""
        mail = self.read()
        if mail["X-PBeM-Event"] != event:
            raise AssertionError(f"expected {event}, got {mail['X-PBeM-Event']}:\n{mail.text}")
        return mail

    def write(self, text: str) -> int:
        return self._daemon.submit(compose(self.address, text))

    def reply(self, text: str, to: Received | None = None) -> int:
        return self._daemon.submit(compose(self.address, text, to or self.last))


def start_game(
    daemon: Daemon,
    game: str = "twixt",
    options: str = "",
    addresses: tuple[str, str] = ("host@example.org", "guest@example.org"),
) -> tuple[Player, Player]:
    """Two strangers, each having just read the empty board. The first is to move."""
    host, guest = (Player(daemon, address) for address in addresses)
    host.write(f"{game} challenge {guest.address} {options}")
    host.expect("confirm")
    host.reply("yes")
    host.expect("info")
    guest.expect("invite")
    guest.reply("accept")
    host.expect("board")
    guest.expect("board")
    return host, guest


def play(players: tuple[Player, Player], moves: Sequence[str]) -> None:
    """Make the moves in turn, the first by `players[0]`; both read the mail for each."""
    for number, move in enumerate(moves):
        players[number % 2].reply(move)
        for player in players:
            if (mail := player.read())["X-PBeM-Event"] not in ("board", "result"):
                raise AssertionError(f"{move} was answered with:\n{mail.text}")
