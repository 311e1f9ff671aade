"""`pbem serve`: the daemon's flags, its log and its start-up message."""

import logging
import os
import re
import shlex
import socket
import sys
import sysconfig
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from pbem import daemon
from pbem.config import Config, Listen
from pbem.store.errors import OlderFormat, StorageUnavailable, UnusableStore
from pbem.store.folder import last_served
from pbem.store.migrations import FORMAT_VERSION
from pbem.store.store import Store
from pbem.tools.backup import back_up
from pbem.tools.client import DEFAULT_SMTP
from pbem.tools.data import plain_errors
from pbem.tools.options import with_config

_FIRST_GAME = (
    "--from host@example.org 'twixt challenge guest@example.org'",
    "--from host@example.org --reply yes",
    "--from guest@example.org --reply accept",
    "--from host@example.org --reply L12",
)


class _BadSettings(click.ClickException):
    """Tells systemd that starting again will not help."""

    exit_code = os.EX_CONFIG


@click.command("serve")
@with_config(secrets=True, as_served=False, failure=_BadSettings)
@click.option("--smtp", metavar="HOST:PORT", help=f"Take mail by SMTP.  [default: {DEFAULT_SMTP}]")
@click.option("--lmtp", metavar="HOST:PORT", help="Take mail by LMTP; also a socket's /PATH.")
@click.option("--relay", metavar="smtp://HOST:PORT", help="Send through this server.")
@click.option("--web", metavar="HOST:PORT", help="Serve the web site.")
@click.option("--no-rate-limits", is_flag=True, help="Lift the limits on senders, for load tests.")
def command(
    config: Config,
    smtp: str | None,
    lmtp: str | None,
    relay: str | None,
    web: str | None,
    no_rate_limits: bool,
) -> None:
    """Run the server. Flags override the settings file.

    The default SMTP port is opened only if mail has no other way in. With no relay, each
    recipient's mail goes to a Maildir in the data folder.
    """
    config = replace(
        config,
        listen=_listen(config, smtp, lmtp),
        relay=replace(config.relay, url=relay or config.relay.url),
        web=replace(config.web, listen=web or config.web.listen),
        limits=replace(config.limits, rate_limits=config.limits.rate_limits and not no_rate_limits),
    )
    _start_log()
    try:
        _upgrade(config)
        daemon.serve(config, partial(_announce, config))
    except daemon.CannotStart as error:
        raise click.ClickException(str(error)) from None


def _upgrade(config: Config) -> None:
    folder = Path(config.data)
    try:
        Store.open(folder, read_only=True).close()
    except OlderFormat:
        backup = folder / f"before-upgrade-to-format-{FORMAT_VERSION}.db"
        with plain_errors(), daemon.claim(folder):
            back_up(config, backup)
            Store.open(folder, if_older="migrate").close()
        click.echo(f"The data is upgraded. A backup from before is in {backup}")
    except (StorageUnavailable, UnusableStore):
        pass  # The daemon makes a new database, or says what is wrong with this one.


def _start_log() -> None:
    # Only our own log goes below WARNING: libraries log addresses and URLs, keys and all.
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("pbem").setLevel(logging.INFO)
    logging.getLogger("mail.log").setLevel(logging.ERROR)


def _listen(config: Config, smtp: str | None, lmtp: str | None) -> Listen:
    listen = config.listen
    if lmtp and "/" in lmtp:
        listen = replace(listen, lmtp_socket=lmtp.removeprefix("unix:"))
    elif lmtp:
        listen = replace(listen, lmtp=lmtp)
    other_way_in = listen.lmtp or listen.lmtp_socket or config.mailbox
    return replace(listen, smtp=smtp or listen.smtp or (None if other_way_in else DEFAULT_SMTP))


def _announce(config: Config, listening: Listen) -> None:
    data = Path(config.data).absolute()
    site = config.web.listen and last_served(data).web_url
    ways = (
        ("SMTP on", listening.smtp),
        ("LMTP on", listening.lmtp),
        ("LMTP on", listening.lmtp_socket),
        ("IMAP from", config.mailbox and config.mailbox.endpoint()),
        ("Web site at", site),
        ("Relay at", config.relay.url and config.relay.endpoint()),
    )
    lines = [f"pbem serves {config.address}, with its data in {data}"]
    lines += [f"  {way} {where}" for way, where in ways if where]
    if config.web.listen and not site:
        lines += ["", "Mail has no links to the site until web.url names its public address."]
    if not config.relay.url:
        lines += ["", "There is no relay, so no mail leaves this machine."]
        lines += [f"Each recipient's mail is in a Maildir under {data / 'mail'}"]
        if site:
            lines += ["", f"To play in your browser, open {site}"]
        if listening.smtp:
            send = shlex.join([*_program(), "send", "--data", str(data)])
            lines += ["To play by mail, paste these lines into another terminal:", ""]
            lines += [f"  {send} {rest}" for rest in _FIRST_GAME]
    click.echo("\n".join([*lines, "", "Ready. Ctrl-C stops the server."]))
    _tell_systemd()


def _tell_systemd() -> None:
    """`systemctl start` waits for this, and so reports a start that fails. See sd_notify(3)."""
    if place := os.environ.pop("NOTIFY_SOCKET", None):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
            link.sendto(b"READY=1", re.sub("^@", "\0", place))


def _program() -> list[str]:
    """How to call this very pbem from a shell with any PATH."""
    for script in (Path(sys.argv[0]), Path(sysconfig.get_path("scripts"), "pbem")):
        if script.name == "pbem" and script.is_file():
            return [str(script.absolute())]
    return [sys.executable, "-m", "pbem"]
