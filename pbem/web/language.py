"""The language of a page."""

from aiohttp import web

from pbem.club.player import Language, Player
from pbem.config import Config
from pbem.languages.names import language_accepted, language_tagged
from pbem.outbound.wording import language_read
from pbem.web.cookies import LANGUAGE


def browser_language(request: web.Request) -> Language:
    if chosen := language_tagged(request.cookies.get(LANGUAGE, "")):
        return Language(chosen, "choice")
    tag = language_accepted(request.headers.get("Accept-Language", ""))
    return Language(tag, "header") if tag else Language()


def page_language(config: Config, request: web.Request, player: Player | None) -> str:
    """Only a player's own choice goes before the browser."""
    own = player.preferences.language if player else Language()
    return language_read(config, browser_language(request).or_better(own))
