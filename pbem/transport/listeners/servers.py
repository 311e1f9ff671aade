"""The listening sockets, and the limit on their connections."""

import asyncio
import logging
import re
import ssl
from functools import partial
from pathlib import Path

from pbem.config import ConfigError, Endpoint, Listen
from pbem.pipeline.intake import Intake
from pbem.pipeline.runner import TransactionRunner
from pbem.transport.listeners.receiver import Receiver
from pbem.transport.listeners.session import LmtpSession, SmtpSession

log = logging.getLogger(__name__)

_BACKLOG = 512
_QUIET_SECONDS = 10
"""At the connection limit, a client that has been silent for this long is disconnected."""


class CannotListen(Exception):
    """A port or socket could not be opened. The text says which, and why."""

    def __init__(self, what: str, where: object, error: OSError) -> None:
        # asyncio wraps the reason in words of its own, which differ between releases.
        reason = re.split(r": |\] ", error.strerror or str(error))[-1].lower()
        super().__init__(f"cannot listen for {what} on {where}: {reason}")


class _Busy(asyncio.Protocol):
    """Answers a connection with 421 and closes it."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        if isinstance(transport, asyncio.WriteTransport):
            transport.write(b"421 4.3.2 Too many connections; please try again later\r\n")
        transport.close()


class _Certificate:
    """The STARTTLS certificate, read again when it has been renewed."""

    def __init__(self, file: str, key_file: str | None) -> None:
        self._files = (file, key_file or file)
        try:
            self._stamps, self._context = self._read_stamps(), self._load()
        except OSError as error:
            raise ConfigError(f"listen: cannot use the certificate {file}: {error}") from None

    def context(self) -> ssl.SSLContext:
        try:
            if (stamps := self._read_stamps()) != self._stamps:
                self._stamps = stamps
                self._context = self._load()
        except OSError as error:
            log.warning("keeping the old certificate: %s", error)
        return self._context

    def _read_stamps(self) -> list[int]:
        return [Path(file).stat().st_mtime_ns for file in self._files]

    def _load(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(*self._files, password="")  # never prompt for one
        return context


class Listeners:
    """Opens and closes the SMTP and LMTP servers that the settings name."""

    def __init__(self, runner: TransactionRunner, intake: Intake) -> None:
        self._runner = runner
        self._settings: Listen = runner.config.listen
        self._receiver = Receiver(runner, intake)
        self._sessions: set[SmtpSession] = set()
        self._servers: list[asyncio.Server] = []
        file = self._settings.certificate_file
        self._certificate = _Certificate(file, self._settings.key_file) if file else None

    async def open(self) -> Listen:
        """Start listening, and return the settings with any port 0 replaced by the real one."""
        settings = self._settings
        smtp = settings.smtp and await self._open_port(SmtpSession, settings.smtp)
        lmtp = settings.lmtp and await self._open_port(LmtpSession, settings.lmtp)
        if settings.lmtp_socket:
            await self._open_socket(Path(settings.lmtp_socket))
        return Listen(smtp=smtp, lmtp=lmtp, lmtp_socket=settings.lmtp_socket)

    async def close(self, patience: float) -> None:
        """Take no more mail, but finish and answer the messages already received."""
        for server in self._servers:
            server.close()
        for session in list(self._sessions):
            if not session.awaits_status:
                session.disconnect()
        if self._receiver.in_progress:
            await asyncio.wait(self._receiver.in_progress, timeout=patience)
            await asyncio.sleep(0.05)  # for the sessions to send their statuses
        for session in list(self._sessions):
            session.disconnect()
        for task in self._receiver.in_progress:
            task.cancel()

    async def _open_port(self, kind: type[SmtpSession], where: str) -> str:
        host, port = Endpoint.parse(where)
        loop = asyncio.get_running_loop()
        try:
            server = await loop.create_server(
                partial(self._admit, kind), host, port, backlog=_BACKLOG
            )
        except OSError as error:
            raise CannotListen(kind.route.upper(), where, error) from None
        self._servers.append(server)
        return str(Endpoint(host, server.sockets[0].getsockname()[1]))

    async def _open_socket(self, path: Path) -> None:
        loop, admit = asyncio.get_running_loop(), partial(self._admit, LmtpSession)
        try:
            self._servers.append(await loop.create_unix_server(admit, path, backlog=_BACKLOG))
            path.chmod(0o666)  # like a loopback port; its folder decides who may reach it
        except OSError as error:
            raise CannotListen("LMTP", path, error) from None

    def _admit(self, kind: type[SmtpSession]) -> asyncio.Protocol:
        if not self._make_room():
            return _Busy()
        tls = self._certificate.context() if self._certificate and kind is SmtpSession else None
        return kind(self._runner.config, self._receiver, self._sessions, tls)

    def _make_room(self) -> bool:
        most = self._settings.connections
        if len(self._sessions) >= most:
            quiet_since = asyncio.get_running_loop().time() - _QUIET_SECONDS
            quietest = min(self._sessions, key=lambda s: (s.awaits_status, s.last_heard))
            if not quietest.awaits_status and quietest.last_heard < quiet_since:
                quietest.disconnect()
        if max(len(self._sessions), len(self._receiver.in_progress)) < most:
            return True
        self._runner.health.note_turned_away("too many connections")
        return False
