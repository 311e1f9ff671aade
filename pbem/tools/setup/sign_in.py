"""The OAuth2 sign-in of a desktop program: a redirect to loopback (RFC 8252), with PKCE."""

import secrets
import select
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import urlsplit

import click
from oauthlib.oauth2 import MismatchingStateError, OAuth2Error, WebApplicationClient

from pbem.config import OAuth
from pbem.tools.setup.providers import ISSUERS, Issuer
from pbem.transport.oauth import TokenRefused, request_grant, require_https

_PATIENCE_SECONDS = 15 * 60
_INSTRUCTIONS = """\
Open this address in a browser, and sign in as {user}:

{url}

If the browser is on another machine, it will end at a page that does not load.
Paste that page's address here, and press Enter."""


def sign_in(settings: OAuth, user: str) -> str:
    """Lead the operator through it, and return the refresh token. Raises OAuthError."""
    issuer = ISSUERS.get(urlsplit(settings.token_url).hostname or "", Issuer())
    client = WebApplicationClient(settings.client_id)
    state, verifier = secrets.token_urlsafe(), secrets.token_urlsafe(64)
    with _RedirectServer(client, state) as server:
        redirect = f"http://{issuer.loopback_host}:{server.server_port}"
        url = client.prepare_request_uri(
            "https://page",  # oauthlib would refuse a provider on loopback
            redirect,
            settings.scope or issuer.scope,
            state,
            code_challenge=client.create_code_challenge(verifier, "S256"),
            code_challenge_method="S256",
            login_hint=user,
            **dict(issuer.parameters),
        )
        page = _sign_in_page(settings, issuer)
        url = f"{page}{'&' if '?' in page else '?'}{urlsplit(url).query}"
        click.echo(_INSTRUCTIONS.format(user=user, url=url))
        code = server.wait_for_code()
    secret: dict[str, Any] = {"client_secret": settings.client_secret or None}
    form = client.prepare_request_body(code, redirect, code_verifier=verifier, **secret)
    if token := request_grant(settings, form).refresh_token:
        return token
    raise TokenRefused("the provider gave no refresh token; oauth.scope may need offline_access")


def _sign_in_page(settings: OAuth, issuer: Issuer) -> str:
    page = settings.authorize_url or issuer.authorize_url
    page = page or settings.token_url.removesuffix("token") + "authorize"
    require_https(page, "oauth.authorize_url")
    return page


class _RedirectServer(HTTPServer):
    """Takes the provider's answer from a browser on this machine, or as a pasted address."""

    def __init__(self, client: WebApplicationClient, state: str) -> None:
        super().__init__(("127.0.0.1", 0), _RedirectHandler)
        self._client, self._state = client, state
        self._code: str | None = None
        self._refusal: OAuth2Error | None = None

    def wait_for_code(self) -> str:
        sources = [self, sys.stdin]
        while self._code is None:
            if error := self._refusal:
                raise TokenRefused(f"the sign-in failed: {error.error} {error.description}".strip())
            ready, _, _ = select.select(sources, [], [], _PATIENCE_SECONDS)
            if not ready:
                raise TokenRefused(f"nobody signed in within {_PATIENCE_SECONDS // 60} minutes")
            if self in ready:
                self.handle_request()
            elif not (line := sys.stdin.readline()):
                sources.remove(sys.stdin)
            elif not self.take(line):
                click.echo("That is not where this sign-in ended. Paste the whole address.")
        return self._code

    def take(self, address: str) -> bool:
        """Whether this is the answer to our own request."""
        query = address.strip().partition("?")[2]
        try:
            answer = self._client.parse_request_uri_response(f"https://us?{query}", self._state)
            self._code = answer["code"]
        except MismatchingStateError:
            return False
        except OAuth2Error as error:
            self._refusal = error
        return True


class _RedirectHandler(BaseHTTPRequestHandler):
    server: _RedirectServer
    timeout = 2  # browsers open spare connections, and send nothing on them

    def do_GET(self) -> None:
        is_ours = self.server.take(self.path)
        with suppress(ConnectionError):
            self.send_response(200 if is_ours else 404)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(b"Go back to the terminal.\n" if is_ours else b"Not this sign-in.\n")

    def log_message(self, *_: object) -> None:
        """The request holds the code."""
