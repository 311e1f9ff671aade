"""Test mails to our own address, out through the relay and back in."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import formatdate, make_msgid
from pathlib import Path

from pbem.config import Config, Mailbox
from pbem.daemon import is_served
from pbem.features.operator.probe import SUBJECT, await_probes, awaited_probes
from pbem.store.errors import StorageUnavailable, UnusableStore
from pbem.store.store import Store
from pbem.tools.checks.result import CheckResult, failed, note, ok
from pbem.tools.checks.servers import MAILBOX_ERRORS, RELAY_ERRORS, open_mailbox, send_through_relay
from pbem.transport.signing import Signer

TOPIC = "round trip"
_PAUSE_SECONDS = 0.5

Missing = Callable[[], list[str]]
"""Gives the subjects that have not come back yet."""


def check_round_trip(config: Config, seconds: float) -> CheckResult:
    try:
        signer = Signer(config) if config.signing else None
    except ValueError as error:
        return failed(TOPIC, f"cannot sign the test mail: {error}", "Mend signing.key_file.")
    recipients = [config.address]
    if config.plus_addresses:
        recipients.append(f"{config.address.rpartition('@')[0]}+check@{config.domain}")
    probes = {SUBJECT + secrets.token_hex(8): recipient for recipient in recipients}
    mails = [(to, _probe(config, subject, to, signer)) for subject, to in probes.items()]
    if config.mailbox:
        watch = _watch_mailbox(config, config.mailbox, list(probes))
    elif is_served(Path(config.data)):
        watch = _watch_database(Path(config.data), list(probes))
    else:
        return note(TOPIC, "not tried, as no server is running", "Start it and check again.")
    try:
        with watch as missing:
            return _send(config, mails) or _await(config, probes, missing, seconds)
    except (*MAILBOX_ERRORS, StorageUnavailable, UnusableStore) as error:
        return failed(TOPIC, f"cannot watch for the test mail: {error}", "Check again.")


def _send(config: Config, mails: list[tuple[str, bytes]]) -> CheckResult | None:
    try:
        send_through_relay(config, mails)
    except RELAY_ERRORS as error:
        remedy = (
            f"It must take mail from {config.bounce_address} (see relay.sender)"
            f" to {' and '.join(to for to, _ in mails)} (see plus_addresses)."
        )
        return failed(TOPIC, f"the relay refused the test mail: {error}", remedy)
    return None


def _await(config: Config, probes: dict[str, str], missing: Missing, seconds: float) -> CheckResult:
    deadline = time.monotonic() + seconds
    while (lost := [probes[subject] for subject in missing()]) and time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
    if not lost:
        return ok(TOPIC, f"mail to {' and '.join(probes.values())} came back")
    if config.address in lost:
        way_in = "the mailbox's folders" if config.mailbox else "the server's listener"
        remedy = f"See that this address leads to {way_in}. Greylisting may need a longer --wait."
    else:
        remedy = (
            "Set plus_addresses = false, or have the mail server deliver NAME+anything to NAME."
        )
    return failed(TOPIC, f"mail to {lost[0]} did not come back in {seconds:g} s", remedy)


def _probe(config: Config, subject: str, recipient: str, signer: Signer | None) -> bytes:
    mail = EmailMessage(SMTPUTF8)
    mail["From"], mail["To"], mail["Subject"] = config.address, recipient, subject
    mail["Date"] = formatdate()
    mail["Message-ID"] = make_msgid(domain=config.domain)
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content("A test of the game server's settings. It can be deleted.")
    return signer.sign(mail.as_bytes()) if signer else mail.as_bytes()


@contextmanager
def _watch_database(folder: Path, subjects: list[str]) -> Iterator[Missing]:
    with closing(Store.open(folder)) as store:
        with store.transaction():
            await_probes(store, subjects)
        yield lambda: [subject for subject in awaited_probes(store) if subject in subjects]


@contextmanager
def _watch_mailbox(config: Config, mailbox: Mailbox, subjects: list[str]) -> Iterator[Missing]:
    with open_mailbox(config, mailbox) as session:

        def has_come(subject: str) -> bool:
            for name in session.folder_names():
                session.open(name)
                for uid in session.with_subject(subject):
                    session.mark_read(uid)
                    return True
            return False

        yield lambda: [subject for subject in subjects if not has_come(subject)]
