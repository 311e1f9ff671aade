"""One SMTP or LMTP connection. aiosmtpd handles every command but DATA."""

import asyncio
import logging
import re
import ssl
from functools import cache
from typing import AnyStr, ClassVar, Literal

from aiosmtpd import smtp
from aiosmtpd.lmtp import LMTP

from pbem.addresses import encoded_domain
from pbem.club.parsed_mail import Envelope
from pbem.config import Config
from pbem.transport.listeners.receiver import LATER, Receiver

log = logging.getLogger(__name__)

_MOST_RECIPIENTS = 100  # RFC 5321, 4.5.3.1.8
_DOTTED = r"[\w+=-]+(?:\.[\w+=-]+)*"
_PLAIN_PATH = re.compile(rf"<({_DOTTED}@{_DOTTED})> *(\w.*|)", re.ASCII)
_WITHOUT_STATUS = re.compile(r"^([245])\d\d (?!\d\.\d)")


class _Hooks:
    """The handler that aiosmtpd calls for EHLO, RCPT and errors."""

    def __init__(self, receiver: Receiver) -> None:
        self._receiver = receiver

    def __dir__(self) -> list[str]:
        return _hooks_of(type(self))  # type: ignore[arg-type]

    async def handle_EHLO(
        self, _: smtp.SMTP, session: smtp.Session, __: smtp.Envelope, name: str, lines: list[str]
    ) -> list[str]:
        session.host_name = name
        offers = [line for line in lines[:-1] if not line.startswith("250-AUTH")]
        return ["\r\n".join([*offers, "250-ENHANCEDSTATUSCODES", "250 PIPELINING"])]

    async def handle_RCPT(
        self, _: smtp.SMTP, __: smtp.Session, envelope: smtp.Envelope, address: str, ___: list[str]
    ) -> str:
        receiver, earlier = self._receiver, envelope.rcpt_tos
        if not receiver.accepts(address):
            return "550 5.1.1 No such address here"
        mixed = earlier and receiver.is_game_address(earlier[0]) != receiver.is_game_address(
            address
        )
        if mixed or len(earlier) >= _MOST_RECIPIENTS:
            return "452 4.5.3 Send to this recipient in a transaction of its own"
        earlier.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        log.warning("a connection failed with %s", type(error.__cause__ or error).__name__)
        return LATER


class SmtpSession(smtp.SMTP):
    """One connection. Its DATA takes lines of any length, and spools large mail to disk."""

    route: ClassVar[Literal["smtp", "lmtp"]] = "smtp"
    line_length_limit = 32 * 1024  # only sizes the read buffer: DATA has no limit on lines

    def __init__(
        self,
        config: Config,
        receiver: Receiver,
        open_sessions: set["SmtpSession"],
        tls: ssl.SSLContext | None,
    ) -> None:
        super().__init__(
            _Hooks(receiver),
            data_size_limit=config.limits.message_bytes,
            enable_SMTPUTF8=True,
            hostname=encoded_domain(config.domain),
            ident=f"{'LMTP' if self.route == 'lmtp' else 'ESMTP'} pbem",
            tls_context=tls,
            loop=asyncio.get_running_loop(),
        )
        self._receiver = receiver
        self._open_sessions = open_sessions
        open_sessions.add(self)
        self.last_heard = self.loop.time()
        self.awaits_status = False

    def __dir__(self) -> list[str]:
        return _hooks_of(type(self))  # type: ignore[arg-type]

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        """aiosmtpd's own is slow, as it makes a class each time. It gets the unusual addresses."""
        plain = _PLAIN_PATH.fullmatch(arg)
        return (plain[1], plain[2]) if plain else super()._getaddr(arg)

    def connection_lost(self, error: Exception | None) -> None:
        self._open_sessions.discard(self)
        super().connection_lost(error)

    def data_received(self, data: bytes) -> None:
        self.last_heard = self.loop.time()
        super().data_received(data)

    def disconnect(self) -> None:
        self._open_sessions.discard(self)
        if isinstance(self.transport, asyncio.WriteTransport) and not self.transport.is_closing():
            self.transport.write(b"421 4.3.2 Closing; please try again later\r\n")
            self.transport.abort()

    async def push(self, status: AnyStr) -> None:
        """RFC 2034 wants an enhanced code in each answer but the greetings. aiosmtpd has few."""
        text = status if isinstance(status, str) else status.decode()
        is_greeting = text.startswith((f"220 {self.hostname} ", f"250 {self.hostname}"))
        await super().push(text if is_greeting else _WITHOUT_STATUS.sub(r"\g<0>\1.0.0 ", text))

    def _timeout_cb(self) -> None:
        self.disconnect()  # aiosmtpd's close() would wait for ever on a client that does not read

    @smtp.syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        given = self.envelope
        if given is None or not given.rcpt_tos:
            await self.push("503 5.5.1 No recipient has been accepted")
            return
        if arg:
            await self.push("501 5.5.4 Syntax: DATA")
            return
        self.envelope = smtp.Envelope()
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        spool = self._receiver.new_spool()
        try:
            await spool.fill(self._reader)
        except BaseException:
            spool.close()
            raise
        sender = "" if given.mail_from == "<>" else _printable(given.mail_from or "")
        envelope = Envelope(self.route, sender, tuple(map(_printable, given.rcpt_tos)))
        self.awaits_status = True
        status = await self._receiver.take(spool, envelope)
        self.awaits_status = False
        copies = len(given.rcpt_tos) if self.route == "lmtp" else 1  # RFC 2033, 4.2
        await self.push("\r\n".join([status] * copies))


class LmtpSession(SmtpSession, LMTP):
    """One LMTP connection, which gets a status for each recipient."""

    route = "lmtp"


@cache
def _hooks_of(kind: type) -> list[str]:
    """For each connection, aiosmtpd looks for these and for ways to log in. Nobody logs in here."""
    return [name for name in dir(kind) if name.startswith(("smtp_", "handle_"))]


def _printable(address: str) -> str:
    """Without the lone surrogates that stand for bytes which are not UTF-8."""
    return address.encode(errors="replace").decode()
