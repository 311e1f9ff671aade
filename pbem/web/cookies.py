"""The site's cookies."""

from aiohttp import web
from yarl import URL

from pbem.config import Config
from pbem.features.accounts.sessions import SESSION_LIFE

COOKIE = "pbem_session"
SIGNING_IN = "pbem_signing_in"
"""The secret that ties a mailed code to the browser that asked for it."""
LANGUAGE = "pbem_language"


def set_cookie(
    config: Config, response: web.Response, name: str, value: str, life: int = SESSION_LIFE
) -> web.Response:
    """An empty value deletes it."""
    site = URL(config.web_url or "/")
    response.set_cookie(
        name,
        value,
        max_age=life if value else 0,
        path=site.path,
        secure=site.scheme == "https",
        httponly=True,
        samesite="Lax",  # Strict would sign out whoever follows a link in a mail.
    )
    return response
