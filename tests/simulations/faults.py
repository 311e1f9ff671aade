"""The faults that `kills` draws, and the daemon and relay that can suffer them."""

import signal
import smtplib
import time
from collections.abc import Callable
from contextlib import closing
from email.message import Message
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import BytesHeaderParser
from pathlib import Path
from random import Random

from aiosmtpd.smtp import SMTP, Envelope, Session

from pbem.club.clock import DAY
from pbem.store.store import Store
from pbem.transport.sending.sender import retry_now
from tests.live import ADDRESS, Daemon, Sink, wait_for

_LIFE_SECONDS = (0.0, 0.3)
_COLD_KILLS = 0.25
_CLOCK_ERRORS = (600, DAY, 30 * DAY, 365 * DAY)
_REFUSALS = (
    ("DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException"),
    ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException"),
    ("DATA", "554 6.6.0 Error sending message for delivery"),
    ("DATA", "554 Sending paused for this account"),
    ("DATA", "451 4.3.0 Queue file write error"),
    ("RCPT", "554 Access denied"),
    ("RCPT", "550 Mailbox unavailable. Try again later"),
    ("RCPT", "550 5.1.1 User unknown"),
    ("RCPT", "599 Words that no table knows"),
    ("MAIL", "421 4.3.2 Shutting down"),
)
_BOUNCE_STATUSES = ("5.0.0", "5.1.8", "5.7.26", "5.7.705")
_WITH_A_CLOCK_TO_SET = """
import os, time
true_time = time.time
time.time = lambda: true_time() + int(os.readlink("clock-error"))
"""


class FaultySink(Sink):
    """Shows a repeated mail once. One with a new Message-ID would stand out as a second mail."""

    def __init__(self) -> None:
        super().__init__()
        self.copies: dict[str, list[bytes]] = {}
        self.lost: list[Message] = []
        self.loses_a_board = False

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        if refusal := self.refuse("DATA", envelope.rcpt_tos[0]):
            return refusal
        raw = envelope.original_content or b""
        head = BytesHeaderParser().parsebytes(raw)
        copies = self.copies.setdefault(head["Message-ID"], [])
        copies.append(raw)
        if copies[1:]:
            return "250 OK"
        if self.loses_a_board and head["X-PBeM-Event"] in ("board", "result"):
            self.loses_a_board = False
            self.lost.append(head)
            return "250 OK"
        return self.keep(session, envelope)


class FaultyDaemon(Daemon):
    """Is offered the same message until it answers 250, as a mail server would do."""

    def __init__(self, folder: Path, sink: FaultySink) -> None:
        settings = "computer.enabled = false"
        super().__init__(
            folder, sink, "--no-rate-limits", settings=settings, prelude=_WITH_A_CLOCK_TO_SET
        )
        self.relay, self._folder = sink, folder
        self.broken_off: list[Message] = []
        self.set_clock(0)

    def set_clock(self, error: int) -> None:
        self.clock_error = error
        (self._folder / "new-error").symlink_to(str(error))
        (self._folder / "new-error").replace(self._folder / "clock-error")

    def retry(self) -> bool:
        """As `pbem queue --retry` does. Returns whether no mail is failing any more."""
        with closing(Store.open(self.data)) as store, store.transaction():
            retry_now(store, time.time() + self.clock_error)
            return not any(line.attempts for line in store.outbox.lines())

    def submit(self, mail: Message) -> int:
        wait_for(lambda: self._is_taken(mail), "the daemon to take a message")
        return 250

    def _is_taken(self, mail: Message) -> bool:
        try:
            client = self.connect()
        except OSError:
            time.sleep(0.05)
            return False
        try:
            client.send_message(mail)
        except (smtplib.SMTPServerDisconnected, ConnectionError):
            self.broken_off.append(mail)
            return False
        except smtplib.SMTPDataError as refusal:
            if refusal.smtp_code >= 500:
                raise
            return False
        finally:
            client.close()
        return True


def kill(daemon: FaultyDaemon, rng: Random) -> None:
    if rng.random() > _COLD_KILLS:
        _await_new_mail(daemon.relay)
    time.sleep(rng.uniform(*_LIFE_SECONDS))
    daemon.kill()
    daemon.start()


def refuse_all_mail(daemon: FaultyDaemon, rng: Random) -> None:
    (stage, answer), refused = rng.choice(_REFUSALS), []

    def refuse(at: str, address: str) -> str | None:
        if at != stage:
            return None
        refused.append(address)
        return answer

    _await_new_mail(daemon.relay)
    daemon.relay.refuse = refuse
    wait_for(lambda: refused, "the daemon to offer mail")
    time.sleep(rng.uniform(0, 1.5))
    daemon.relay.refuse = lambda *_: None
    while not daemon.retry():
        time.sleep(0.2)


def bounce_a_board(daemon: FaultyDaemon, rng: Random) -> None:
    relay, before = daemon.relay, len(daemon.relay.lost)
    relay.loses_a_board = True
    (head,) = wait_for(lambda: relay.lost[before:], "a board to lose")
    if rng.random() < 0.5:  # as at Amazon SES
        head.replace_header("Message-ID", f"<{before}@relay.example.org>")
    fields, status = Message(), MIMEBase("message", "delivery-status")
    fields["Action"], fields["Status"] = "failed", rng.choice(_BOUNCE_STATUSES)
    status.set_payload([fields])
    returned = MIMEText("".join(f"{n}: {v}\n" for n, v in head.items()), "rfc822-headers")
    parts = [MIMEText("Your mail was not sent."), status, returned]
    report = MIMEMultipart("report", _subparts=parts, report_type="delivery-status")
    report["From"], report["To"] = "MAILER-DAEMON@example.org", ADDRESS
    daemon.submit(report)


def pause(daemon: FaultyDaemon, rng: Random) -> None:
    """Some last for days by the system clock, as those of a suspended machine do."""
    _await_new_mail(daemon.relay)
    daemon.send_signal(signal.SIGSTOP)
    time.sleep(rng.uniform(0, 3))
    daemon.set_clock(daemon.clock_error + rng.choice((0, 60, 3 * DAY)))
    daemon.send_signal(signal.SIGCONT)


def set_the_clock(daemon: FaultyDaemon, rng: Random) -> None:
    _await_new_mail(daemon.relay)
    daemon.set_clock(rng.choice((-1, 0, 1)) * rng.choice(_CLOCK_ERRORS))


Fault = Callable[[FaultyDaemon, Random], None]
FAULTS: tuple[Fault, ...] = (kill, refuse_all_mail, bounce_a_board, pause, set_the_clock)


def _await_new_mail(sink: Sink) -> None:
    """On a busy machine, a daemon that is struck by the clock alone may never get to work."""
    before = len(sink.mails)
    wait_for(lambda: len(sink.mails) > before, "the daemon to send mail")
