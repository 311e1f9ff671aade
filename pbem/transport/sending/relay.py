"""Hand mail to the operator's relay, on connections that are kept open."""

import asyncio
import functools
import re
import ssl
from contextlib import suppress

from aiosmtplib import SMTP, SMTPAuthenticationError, SMTPException, SMTPServerDisconnected

from pbem.addresses import encoded_domain
from pbem.club.failure_reasons import as_reason
from pbem.config import Config, ConfigError, Relay, is_loopback
from pbem.transport.oauth import OAuthError, TokenSource
from pbem.transport.sending.results import Result, SendStatus, Stage, classify_refusal

_CONNECT_SECONDS = 30
_SEND_SECONDS = 300
_QUIT_SECONDS = 1
_UNSENDABLE = re.compile(r"[\x00-\x1f\x7f<>\ud800-\udfff]")


def _needs_tls(relay: Relay) -> bool:
    """Our mails carry reply keys, so they leave this machine only to a relay that is proven."""
    return bool(relay.ca_file) or not is_loopback(relay.endpoint().host)


@functools.cache
def tls_context(relay: Relay) -> ssl.SSLContext:
    if relay.user or relay.implicit_tls or _needs_tls(relay):
        return ssl.create_default_context(cafile=relay.ca_file)
    # A mail server on this machine often offers a certificate that it has made itself.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


async def connect(config: Config, tokens: TokenSource | None) -> SMTP:
    """A connection that is ready for MAIL. Raises SMTPException, OAuthError or OSError."""
    relay = config.relay
    host, port = relay.endpoint()
    client = SMTP(
        hostname=host,
        port=port,
        local_hostname=encoded_domain(config.domain),
        username=relay.user,
        password=relay.password,
        oauth_token_generator=(lambda: asyncio.to_thread(tokens.access_token)) if tokens else None,
        use_tls=relay.implicit_tls,
        start_tls=False if relay.implicit_tls else True if _needs_tls(relay) else None,
        tls_context=tls_context(relay),
        timeout=_CONNECT_SECONDS,
    )
    try:
        await client.connect()
        if client.is_ehlo_or_helo_needed:
            await client.ehlo()
    except BaseException as error:
        client.close()
        if tokens and isinstance(error, SMTPAuthenticationError):
            tokens.forget()
        raise
    return client


class _StaleConnection(Exception):
    """The relay had closed this connection before we offered the mail."""


class RelayPool:
    """The destination that sends through the relay, and reuses its idle connections."""

    def __init__(self, config: Config, tokens: TokenSource | None) -> None:
        self.concurrency = config.relay.connections
        self._config = config
        self._tokens = tokens
        self._idle: list[SMTP] = []
        try:
            tls_context(config.relay)
        except OSError as error:
            raise ConfigError(f"relay: cannot use {config.relay.ca_file}: {error}") from None

    async def send(self, recipient: str, content: bytes) -> Result:
        if _UNSENDABLE.search(recipient):
            return Result(SendStatus.UNSENDABLE, "this is not an address")
        while self._idle:
            with suppress(_StaleConnection):
                return await self._send_on(self._idle.pop(), recipient, content, reused=True)
        try:
            client = await connect(self._config, self._tokens)
        except (SMTPException, OAuthError, OSError) as error:
            refused = isinstance(error, SMTPAuthenticationError)
            what = "refused our login" if refused else "cannot be used"
            return Result(SendStatus.UNREACHABLE, f"the relay {what}: {error}")
        return await self._send_on(client, recipient, content, reused=False)

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(c.quit(timeout=_QUIT_SECONDS) for c in idle), return_exceptions=True)
        for client in idle:
            client.close()

    async def _send_on(self, client: SMTP, recipient: str, content: bytes, reused: bool) -> Result:
        reusable = False
        try:
            async with asyncio.timeout(_SEND_SECONDS):
                result = await self._transact(client, recipient, content, reused)
                reusable = result.status is SendStatus.SENT or await _reset(client)
        except (SMTPException, OSError) as error:
            result = Result(
                SendStatus.RETRY_RELAY, f"the relay broke off: {str(error) or 'no answer'}"
            )
        finally:
            if reusable:
                self._idle.append(client)
            else:
                client.close()
        return result

    async def _transact(self, client: SMTP, recipient: str, content: bytes, reused: bool) -> Result:
        """Sends MAIL, RCPT and DATA one by one, as a refusal means something else at each."""
        if not client.is_connected and reused:
            raise _StaleConnection
        try:
            mail_from, rcpt_to = _envelope(client, self._config.bounce_address, recipient, content)
        except UnicodeError:
            return Result(
                SendStatus.UNSENDABLE, "the relay cannot carry this international address"
            )
        try:
            refusal = await _command(client, "MAIL", mail_from)
        except SMTPServerDisconnected as error:
            refusal = Result(SendStatus.UNREACHABLE, f"the relay broke off: {error}")
        if refusal and reused:  # relays limit a connection's age and its number of mails
            raise _StaleConnection
        return (
            refusal
            or await _command(client, "RCPT", rcpt_to)
            or await _command(client, "DATA")
            or await _send_content(client, content)
        )


def _envelope(client: SMTP, sender: str, recipient: str, content: bytes) -> tuple[bytes, bytes]:
    """The arguments of MAIL and RCPT. Raises UnicodeError if the relay cannot take one."""
    options = ""
    if not content.isascii() and client.supports_extension("8bitmime"):
        options += " BODY=8BITMIME"
    paths = [address.rpartition("@") for address in (sender, recipient)]
    plain = content[: content.find(b"\r\n\r\n")].isascii() and all(p[0].isascii() for p in paths)
    if not plain and client.supports_extension("smtputf8"):
        return f"FROM:<{sender}>{options} SMTPUTF8".encode(), f"TO:<{recipient}>".encode()
    sender, recipient = (f"{local}@{encoded_domain(domain)}" for local, _, domain in paths)
    return f"FROM:<{sender}>{options}".encode("ascii"), f"TO:<{recipient}>".encode("ascii")


async def _command(client: SMTP, stage: Stage, *arguments: bytes) -> Result | None:
    """The refusal, if there is one."""
    code, text = await client.execute_command(stage.encode(), *arguments, timeout=None)
    accepted = code == 354 if stage == "DATA" else 200 <= code < 300
    return None if accepted else classify_refusal(stage, code, text)


async def _send_content(client: SMTP, content: bytes) -> Result:
    if client.protocol is None:
        raise SMTPServerDisconnected("Connection lost")
    stuffed = content.replace(b"\n.", b"\n..").removesuffix(b"\r\n")  # RFC 5321, 4.5.2
    client.protocol.write(stuffed + b"\r\n.\r\n")
    code, text = await client.protocol.read_response()
    if 200 <= code < 300:  # The answer has the id under which the relay's own log knows the mail.
        return Result(SendStatus.SENT, f"{code} {as_reason(text)[:100]}")
    return classify_refusal("DATA", code, text)


async def _reset(client: SMTP) -> bool:
    try:
        await client.rset()
    except (SMTPException, OSError):
        return False
    return True
