"""`pbem send`: play from the command line."""

from email.utils import parseaddr
from pathlib import Path

import click

from pbem.config import Config, require_address
from pbem.store.folder import last_served
from pbem.tools.client import DEFAULT_SMTP, Client, as_text
from pbem.tools.options import with_config


@click.command("send", context_settings={"ignore_unknown_options": True})  # as in -size=12
@click.option("--from", "sender", required=True, metavar="ADDRESS", help="Who writes.")
@click.option("--reply", is_flag=True, help="Answer that address's newest mail.")
@click.option("--smtp", metavar="HOST:PORT", help="The server.  [default: the one on that data]")
@with_config()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
def command(
    config: Config, sender: str, reply: bool, smtp: str | None, words: tuple[str, ...]
) -> None:
    """Mail TEXT to a server that has no relay, and print the mail that it causes."""
    for word in words:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    sender = parseaddr(sender)[1] or sender
    require_address(sender, "--from")
    served = last_served(Path(config.data))  # the server's own --smtp overrides the settings
    client = Client(config, smtp or served.listen.smtp or config.listen.smtp or DEFAULT_SMTP)
    answers = client.exchange(sender, " ".join(words), reply=reply)
    for mail in answers:
        click.echo(as_text(mail))
    if not answers:
        click.echo("The server took the mail, but put none in a Maildir. Its log says why.")
