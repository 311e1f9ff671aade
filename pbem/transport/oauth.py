"""Gets OAuth2 access tokens for the mailbox and the relay (RFC 6749, section 6)."""

import hashlib
import logging
import os
import ssl
import threading
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import msgspec
from filelock import BaseFileLock, FileLock

from pbem.config import Account, OAuth, is_loopback

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 20
_ANSWER_BYTES = 1 << 20
_USED_SHARE_OF_LIFETIME = 0.9


class OAuthError(Exception):
    """No access token could be had. The text holds no secret."""


class TokenRefused(OAuthError):
    """Trying again will not help until the operator acts."""


class TokenUnavailable(OAuthError):
    """A later try may work."""


class Grant(msgspec.Struct):
    """The token endpoint's answer."""

    access_token: str
    expires_in: float = 600
    refresh_token: str | None = None


class _Refusal(msgspec.Struct):
    error: str
    error_description: str | None = None


class TokenSource:
    """Fetches and caches access tokens. Several threads and processes may share them.

    The refresh token that `pbem authorize` got, or that the provider has replaced, is kept in a
    file named after the client and the user.
    """

    def __init__(
        self, settings: OAuth, folder: Path, clock: Callable[[], float], user: str | None = None
    ) -> None:
        self._settings = settings
        self._clock = clock
        name = f"{settings.client_id} {user}"
        self.file = folder / f"oauth-{hashlib.sha256(name.encode()).hexdigest()[:16]}.token"
        self._unsaved: str | None = None
        self._access_token: str | None = None
        self._good_until = 0.0
        self._lock = threading.Lock()

    def access_token(self) -> str:
        """A current token. This blocks while a new one is fetched, and may raise OAuthError."""
        with self._lock:
            token = self._access_token
            if token is None or self._clock() >= self._good_until:
                asked = self._clock()
                grant = self._refresh()
                token = self._access_token = grant.access_token
                self._good_until = asked + grant.expires_in * _USED_SHARE_OF_LIFETIME
            return token

    def forget(self) -> None:
        """Call this when a server has refused the token."""
        self._access_token = None

    def keep(self, refresh_token: str) -> None:
        """Use this token from now on, in every process. Raises OSError."""
        with self._file_lock():
            self._write(refresh_token)

    def _file_lock(self) -> BaseFileLock:
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.file.with_suffix(".lock"), timeout=2 * _TIMEOUT_SECONDS)

    def _refresh(self) -> Grant:
        try:
            with self._file_lock():
                grant = self._ask(used := self._unsaved or self._saved())
                if grant.refresh_token and grant.refresh_token != used:
                    self._unsaved = grant.refresh_token
                self._save()
                return grant
        except OSError as error:
            raise TokenUnavailable(f"cannot use {self.file}: {error}") from error

    def _saved(self) -> str:
        if not self.file.exists():
            raise TokenRefused("nobody has signed in yet: run pbem authorize")
        return self.file.read_text()

    def _save(self) -> None:
        try:
            if self._unsaved:
                self._write(self._unsaved)
            self._unsaved = None
        except OSError as error:
            log.warning("the new refresh token is held in memory only: %s", error)

    def _write(self, refresh_token: str) -> None:
        draft = self.file.with_suffix(".new")
        draft.touch(mode=0o600)
        with draft.open("w") as stream:
            stream.write(refresh_token)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(self.file)

    def _ask(self, refresh_token: str) -> Grant:
        form = {
            "grant_type": "refresh_token",
            "refresh_token": refresh_token,
            "client_id": self._settings.client_id,
            "client_secret": self._settings.client_secret,
            "scope": self._settings.scope,
        }
        filled = {name: value for name, value in form.items() if value}
        return request_grant(self._settings, urlencode(filled))


def tokens_of(account: Account, folder: Path, clock: Callable[[], float]) -> TokenSource | None:
    return TokenSource(account.oauth, folder, clock, account.user) if account.oauth else None


def request_grant(settings: OAuth, form: str) -> Grant:
    """Post an encoded form to the token endpoint. Raises OAuthError."""
    url = settings.token_url
    require_https(url, "oauth.token_url")
    try:
        trust = ssl.create_default_context(cafile=settings.ca_file)
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trust))
        with opener.open(url, form.encode(), _TIMEOUT_SECONDS) as answer:
            # Not strict, as some providers give `expires_in` as a string.
            return msgspec.json.decode(answer.read(_ANSWER_BYTES), type=Grant, strict=False)
    except HTTPError as error:
        with error:
            if error.code >= 500 or error.code in (408, 429):
                raise TokenUnavailable(f"no token from {url}: {error}") from error
            raise TokenRefused(f"{url} refused: {_reason(error)}") from None
    except (OSError, HTTPException, msgspec.DecodeError) as error:
        raise TokenUnavailable(f"no token from {url}: {error}") from error


def require_https(url: str, setting: str) -> None:
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and is_loopback(parts.hostname or "")
    if parts.scheme != "https" and not is_local:
        raise TokenRefused(f"{setting} must begin with https://")


def _reason(answer: HTTPError) -> str:
    try:
        refusal = msgspec.json.decode(answer.read(_ANSWER_BYTES), type=_Refusal)
    except (OSError, HTTPException, msgspec.DecodeError):
        return f"HTTP {answer.code}"
    return " ".join(f"{refusal.error} {refusal.error_description or ''}".split())[:300]
