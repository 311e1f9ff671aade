"""Logging in at the relay and the mailbox."""

import asyncio
import ssl
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from aiosmtplib import SMTPAuthenticationError, SMTPException
from imapclient.exceptions import IMAPClientError

from pbem.config import Account, Config, Mailbox
from pbem.tools.checks.result import CheckResult, failed, note, ok
from pbem.tools.setup.providers import MICROSOFT_SCOPE
from pbem.transport.mailbox.session import LoginRefused, NoSuchFolder, Session
from pbem.transport.oauth import OAuthError, TokenRefused, TokenSource, tokens_of
from pbem.transport.sending.relay import connect

RELAY_ERRORS = (SMTPException, OAuthError, OSError)
MAILBOX_ERRORS = (IMAPClientError, LoginRefused, NoSuchFolder, OAuthError, OSError)
_MICROSOFT_REMEDIES = {
    "authenticated but not connected": (
        "Run pbem authorize, sign in as mailbox.user and as nobody else, and see that IMAP is on"
        f" for that mailbox. The scopes must be: {MICROSOFT_SCOPE}"
    ),
    "SmtpClientAuthentication is disabled": (
        "On Microsoft 365, open the user in the admin center, then Mail, then Manage email apps,"
        " and tick Authenticated SMTP. A personal Outlook.com account has no such switch:"
        " give the club a mailbox at another provider."
    ),
}


def check_relay(config: Config) -> CheckResult:
    if config.relay.url is None:
        return note("relay", "there is none, so no mail leaves this machine", "Set relay.url.")
    try:
        send_through_relay(config, [])
    except RELAY_ERRORS as error:
        hint = "Check relay.url: smtps:// goes with port 465, and smtp:// with 587 or 25."
        return failed(
            "relay", f"{config.relay.endpoint()}: {error}", _remedy(error, "relay") or hint
        )
    login = f"takes the login as {config.relay.user}" if config.relay.user else "answers"
    return ok("relay", f"{config.relay.endpoint()} {login}")


def check_mailbox(config: Config, mailbox: Mailbox) -> CheckResult:
    try:
        with open_mailbox(config, mailbox) as session:
            folders = [session.open(name).name for name in session.folder_names()]
    except MAILBOX_ERRORS as error:
        hint = 'Check mailbox.host and port: tls = "implicit" goes with 993, "starttls" with 143.'
        return failed(
            "mailbox", f"{mailbox.endpoint()}: {error}", _remedy(error, "mailbox") or hint
        )
    how = "IDLE" if session.can_idle else f"polled every {mailbox.poll_seconds:g} s"
    return ok("mailbox", f"{mailbox.endpoint()} has {', '.join(folders)} ({how})")


def send_through_relay(config: Config, mails: Sequence[tuple[str, bytes]]) -> None:
    async def send() -> None:
        with closing(await connect(config, _tokens(config, config.relay))) as client:
            for recipient, content in mails:
                options = [] if content.isascii() else ["SMTPUTF8"]
                await client.sendmail(
                    config.bounce_address, recipient, content, mail_options=options
                )

    asyncio.run(send())


def open_mailbox(config: Config, mailbox: Mailbox) -> closing[Session]:
    return closing(Session(mailbox, _tokens(config, mailbox)))


def _tokens(config: Config, account: Account) -> TokenSource | None:
    return tokens_of(account, Path(config.data), time.time)


def _remedy(error: BaseException, table: str) -> str | None:
    for words, remedy in _MICROSOFT_REMEDIES.items():
        if words in str(error):
            return remedy
    if isinstance(error, TokenRefused):
        return f"Check {table}.oauth, and sign in with pbem authorize."
    if isinstance(error, OAuthError):
        return f"Check {table}.oauth.token_url, or try again later."
    if isinstance(error, SMTPAuthenticationError | LoginRefused):
        return f"Check {table}.user and its secret. Many providers want an app password or OAuth2."
    if isinstance(error, NoSuchFolder):
        return "Spell mailbox.folders as the server does."
    if isinstance(error, ssl.SSLCertVerificationError | FileNotFoundError):
        return f"Use the host name on the certificate. Name a private CA in {table}.ca_file."
    return _remedy(error.__cause__, table) if error.__cause__ else None
