"""A tiny mail client for a server that has no relay: SMTP out, its Maildirs in."""

import smtplib
import time
from contextlib import closing
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path

import click

from pbem.config import Config, Endpoint
from pbem.store.store import FILE_NAME, Store
from pbem.transport.sending.maildirs import Maildir

DEFAULT_SMTP = "127.0.0.1:8025"
_ANSWER_SECONDS = 5
_POLICY = policy.SMTPUTF8.clone(max_line_length=998)  # folding would encode a long Message-ID


class Client:
    """Sends a mail to the local server, and collects the mail that it causes."""

    def __init__(self, config: Config, smtp: str) -> None:
        self._address = config.address
        self._data = Path(config.data)
        self._server = Endpoint.parse(smtp, "--smtp")

    def exchange(self, sender: str, text: str, *, reply: bool) -> list[EmailMessage]:
        """Send a mail, and return all the mail that followed, the sender's own first."""
        own = Maildir.of(sender, self._data)
        answered = own.files()[-1:] if reply else []
        if reply and not answered:
            raise click.ClickException(f"{sender} has no mail to reply to in {own.folder}")
        before = Maildir.all_files(self._data)
        self._send(self._compose(sender, text, _read(answered[0]) if answered else None))
        self._wait_for_delivery()
        new = Maildir.all_files(self._data) - before
        return [_read(f) for f in sorted(new, key=lambda f: (own.folder not in f.parents, f.name))]

    def _compose(self, sender: str, text: str, answered: EmailMessage | None) -> EmailMessage:
        mail = EmailMessage(_POLICY)
        mail["From"] = sender
        mail["Date"] = formatdate(localtime=True)
        mail["Message-ID"] = make_msgid(domain="localhost")
        if answered is None:
            mail["To"] = self._address
        else:
            mail["To"] = str(answered["Reply-To"] or answered["From"])
            mail["Subject"] = f"Re: {answered['Subject']}"
            mail["In-Reply-To"] = mail["References"] = str(answered["Message-ID"])
        mail.set_content(text)
        return mail

    def _send(self, mail: EmailMessage) -> None:
        try:
            with smtplib.SMTP(*self._server, local_hostname="localhost", timeout=60) as server:
                server.send_message(mail)
        except smtplib.SMTPRecipientsRefused:
            problem = "does not take mail for that address; give it the server's own --data"
            raise click.ClickException(f"the server at {self._server} {problem}") from None
        except smtplib.SMTPException as error:
            raise click.ClickException(f"the server did not take the mail: {error}") from None
        except OSError as error:
            problem = f"no server answers at {self._server} ({error}); start one with `pbem serve`"
            raise click.ClickException(problem) from None

    def _wait_for_delivery(self) -> None:
        if not (self._data / FILE_NAME).exists():
            raise click.ClickException(
                f"the mail was sent, but the server's data is not in {self._data}; give --data"
            )
        deadline = time.monotonic() + _ANSWER_SECONDS
        with closing(Store.open(self._data, read_only=True)) as store:
            while not store.outbox.is_empty() and time.monotonic() < deadline:
                time.sleep(0.01)


def as_text(mail: EmailMessage) -> str:
    """A mail as a person would see it."""
    body = mail.get_body(("plain",))
    text = body.get_content().strip("\n") if body else ""
    return "\n".join(["-" * 78, f"To: {mail['To']}", f"Subject: {mail['Subject']}", "", text, ""])


def _read(file: Path) -> EmailMessage:
    return message_from_bytes(file.read_bytes(), policy=policy.default)
