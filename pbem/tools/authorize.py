"""`pbem authorize`: gets the refresh token for the mailbox and the relay."""

import time
from pathlib import Path

import click

from pbem.config import Config
from pbem.store.folder import make_private
from pbem.tools.data import plain_errors
from pbem.tools.options import with_config
from pbem.tools.setup.sign_in import sign_in
from pbem.transport.oauth import TokenSource


@click.command("authorize")
@with_config(secrets=True)
def command(config: Config) -> None:
    """Sign in at the provider, and keep the OAuth2 refresh token in the data folder.

    The browser may be on another machine. A running server takes the new token by itself.
    """
    authorize(config)


def authorize(config: Config) -> None:
    folder = Path(config.data)
    granted: dict[tuple[str | None, ...], str] = {}  # one sign-in serves both tables, if they agree
    for account in (config.mailbox, config.relay):
        if account and account.user and (oauth := account.oauth):
            login = account.user, oauth.token_url, oauth.client_id, oauth.scope
            with plain_errors():
                make_private(folder)
                if login not in granted:
                    granted[login] = sign_in(oauth, account.user)
                TokenSource(oauth, folder, time.time, account.user).keep(granted[login])
    if not granted:
        raise click.ClickException("the settings have no [mailbox.oauth] or [relay.oauth]")
    click.echo(f"Signed in. The token is kept in {folder}.")
