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
from filelock import FileLock

from pbem.config import OAuth, is_loopback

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


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: float = 600
    refresh_token: str | None = None


class _Refusal(msgspec.Struct):
    error: str
    error_description: str | None = None


class TokenSource:
    """Fetches and caches access tokens. Several threads and processes may share them.

    Some providers replace the refresh token each time it is used. The newest is kept in a file
    named after the one in the settings, so that a new one there takes over.
    """

    def __init__(self, settings: OAuth, folder: Path, clock: Callable[[], float]) -> None:
        self._settings = settings
        self._clock = clock
        digest = hashlib.sha256(settings.refresh_token.encode()).hexdigest()[:16]
        self._file = folder / f"oauth-{digest}.token"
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

    def _refresh(self) -> _Grant:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._file.with_suffix(".lock"), timeout=2 * _TIMEOUT_SECONDS):
                grant = self._ask(used := self._unsaved or self._saved())
                if grant.refresh_token and grant.refresh_token != used:
                    self._unsaved = grant.refresh_token
                self._save()
                return grant
        except (OSError, HTTPException, msgspec.DecodeError) as error:
            raise TokenUnavailable(f"no token from {self._settings.token_url}: {error}") from error

    def _saved(self) -> str:
        return self._file.read_text() if self._file.exists() else self._settings.refresh_token

    def _save(self) -> None:
        if self._unsaved is None:
            return
        draft = self._file.with_suffix(".new")
        try:
            draft.touch(mode=0o600)
            with draft.open("w") as stream:
                stream.write(self._unsaved)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(self._file)
            self._unsaved = None
        except OSError as error:
            log.warning("the new refresh token is held in memory only: %s", error)

    def _ask(self, refresh_token: str) -> _Grant:
        settings = self._settings
        url = urlsplit(settings.token_url)
        if url.scheme != "https" and not (url.scheme == "http" and is_loopback(url.hostname or "")):
            raise TokenRefused("oauth.token_url must begin with https://")
        form = {
            "grant_type": "refresh_token",
            "refresh_token": refresh_token,
            "client_id": settings.client_id,
            "client_secret": settings.client_secret,
            "scope": settings.scope,
        }
        body = urlencode({name: value for name, value in form.items() if value}).encode()
        trust = ssl.create_default_context(cafile=settings.ca_file)
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trust))
        try:
            with opener.open(settings.token_url, body, _TIMEOUT_SECONDS) as answer:
                # Not strict, as some providers give `expires_in` as a string.
                return msgspec.json.decode(answer.read(_ANSWER_BYTES), type=_Grant, strict=False)
        except HTTPError as error:
            with error:
                if error.code >= 500 or error.code in (408, 429):
                    raise
                raise TokenRefused(f"{settings.token_url} refused: {_reason(error)}") from None


def _reason(answer: HTTPError) -> str:
    try:
        refusal = msgspec.json.decode(answer.read(_ANSWER_BYTES), type=_Refusal)
    except msgspec.DecodeError:
        return f"HTTP {answer.code}"
    return " ".join(f"{refusal.error} {refusal.error_description or ''}".split())[:300]
