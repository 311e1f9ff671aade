"""One connection to the IMAP server. Every call blocks; none deletes or moves a message."""

import hashlib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.parser import BytesHeaderParser
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from imapclient.imapclient import JUNK, SEEN

from pbem.club.clock import DAY
from pbem.config import Mailbox
from pbem.transport.oauth import TokenSource

_TIMEOUT_SECONDS = 60
_FIRST_IDLE_SECONDS = 1.0
_IDLE_SECONDS = 240  # RFC 2177 allows 29 minutes, but servers and routers hang up sooner
_IDENTITY = ["RFC822.SIZE", "BODY.PEEK[HEADER.FIELDS (RECEIVED DATE MESSAGE-ID FROM SUBJECT)]"]

ConnectionLost = (IMAPClientAbortError, OSError)


class LoginRefused(Exception):
    """The server would not take the password or token."""


class NoSuchFolder(Exception):
    """The server would not open a folder."""


@dataclass(frozen=True)
class Folder:
    """The state of a folder as it was opened."""

    name: str
    validity: str
    """While this stays the same, a UID means the same message."""
    messages: int
    next_uid: int | None


@dataclass(frozen=True)
class Message:
    """One fetched message, with the times of its arrival and of its Date header."""

    raw: bytes
    identity: str
    """The same wherever the message is moved or copied."""
    arrived: float | None
    written: float | None
    seen: bool


class Session:
    """A logged-in IMAP connection."""

    def __init__(self, settings: Mailbox, tokens: TokenSource | None) -> None:
        self._settings = settings
        self._junk: str | None = None
        trust = ssl.create_default_context(cafile=settings.ca_file)
        host, port = settings.endpoint()
        self._client = IMAPClient(
            host, port, ssl=settings.tls == "implicit", ssl_context=trust, timeout=_TIMEOUT_SECONDS
        )
        self._client.normalise_times = False
        try:
            if settings.tls == "starttls":
                self._client.starttls(trust)
            self._log_in(tokens)
            self.can_idle: bool = self._client.has_capability("IDLE")
        except BaseException:
            self.close()
            raise

    def _log_in(self, tokens: TokenSource | None) -> None:
        user, password = self._settings.user, self._settings.password
        try:
            if tokens:
                self._client.oauth2_login(user, tokens.access_token())
            elif f"{user}{password}".isascii():
                self._client.login(user, password)
            else:
                self._client.plain_login(user, password)
        except LoginError as error:
            if isinstance(error.__context__, IMAPClientAbortError):  # IMAPClient wraps these too
                raise error.__context__ from None
            if "[UNAVAILABLE]" in str(error):  # the server's own trouble (RFC 5530 section 3)
                raise
            if tokens:
                tokens.forget()
            raise LoginRefused(f"the login as {user} was refused: {error}") from None

    def folder_names(self) -> list[str]:
        """The folders to look in. Many servers make Junk only when the first spam comes."""
        if self._settings.junk and self._junk is None:
            self._junk = self._client.find_special_folder(JUNK)
        return list(dict.fromkeys(filter(None, (*self._settings.folders, self._junk))))

    def open(self, name: str) -> Folder:
        """Make this the folder that later calls refer to."""
        try:
            state = self._client.select_folder(name)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            raise NoSuchFolder(f"cannot open the folder {name}: {error}") from None
        validity = f"{self._settings.host.lower()}/{state[b'UIDVALIDITY']}"
        return Folder(name, validity, state[b"EXISTS"], state.get(b"UIDNEXT"))

    def newest(self, folder: Folder, count: int) -> list[int]:
        if not folder.messages:
            return []
        return sorted(self._client.search([f"{max(1, folder.messages - count + 1)}:*"]))

    def after(self, uid: int, since: float) -> list[int]:
        """The higher UIDs, leaving out mail that came days before `since`."""
        day = datetime.fromtimestamp(since - 2 * DAY, UTC).date()
        found = self._client.search(["UID", f"{uid + 1}:*", "SINCE", day])
        return sorted(each for each in found if each > uid)  # `n:*` always holds the newest

    def with_subject(self, subject: str) -> list[int]:
        return list(self._client.search(["SUBJECT", subject]))

    def identities(self, uids: list[int]) -> list[str]:
        return [_identity(parts) for parts in self._client.fetch(uids, _IDENTITY).values()]

    def fetch(self, uid: int, most_bytes: int) -> Message | None:
        """The message, left unread and cut at `most_bytes`; None if it is no longer there."""
        wanted = ["FLAGS", "INTERNALDATE", *_IDENTITY, f"BODY.PEEK[]<0.{most_bytes}>"]
        parts = self._client.fetch([uid], wanted).get(uid)
        if parts is None:
            return None
        arrived = parts.get(b"INTERNALDATE")
        return Message(
            raw=_part(parts, b"BODY[]"),
            identity=_identity(parts),
            arrived=arrived.timestamp() if arrived else None,
            written=_date(_part(parts, b"BODY[HEADER")),
            seen=SEEN in parts.get(b"FLAGS", ()),
        )

    def mark_read(self, uid: int) -> None:
        with _unless_refused():
            self._client.add_flags([uid], [SEEN], silent=True)

    def idle(self, seconds: float) -> None:
        """Return once the open folder may have changed, or the time is up."""
        self.can_idle = False
        with _unless_refused():
            # An update that arrives in the same packet as the reply to IDLE stays buffered
            # until DONE. So the first waits, when more mail is most likely, are short.
            stretch, left = _FIRST_IDLE_SECONDS, min(seconds, _IDLE_SECONDS)
            while left > 0 and not self._idle_once(min(stretch, left)):
                stretch, left = 2 * stretch, left - stretch
            self.can_idle = True

    def _idle_once(self, seconds: float) -> bool:
        self._client.idle()
        news = self._client.idle_check(seconds)
        _, late_news = self._client.idle_done()
        return bool(news or late_news)

    def interrupt(self) -> None:
        """From any thread: make a call that is under way fail at once."""
        with suppress(OSError):
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)

    def close(self) -> None:
        with suppress(OSError):
            self._client.shutdown()


@contextmanager
def _unless_refused() -> Iterator[None]:
    """Ignores a refusal, for commands that are optional."""
    try:
        yield
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        pass


def _part(parts: dict[bytes, Any], prefix: bytes) -> bytes:
    """Servers spell the name of a fetched part in several ways."""
    for name, content in parts.items():
        if name.startswith(prefix) and isinstance(content, bytes):
            return content
    return b""


def _identity(parts: dict[bytes, Any]) -> str:
    words = sorted(_part(parts, b"BODY[HEADER").split())
    size = str(parts.get(b"RFC822.SIZE")).encode()
    return hashlib.blake2b(b" ".join([size, *words]), digest_size=8).hexdigest()


def _date(header: bytes) -> float | None:
    try:
        fields = parsedate_tz(str(BytesHeaderParser().parsebytes(header)["Date"]))
        return mktime_tz(fields) if fields else None
    except (ValueError, OverflowError):
        return None
