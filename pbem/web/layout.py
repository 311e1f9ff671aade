"""What all pages share: their templates, and reading the query."""

import re
from collections.abc import Mapping
from functools import cache, partial
from secrets import token_urlsafe
from urllib.parse import quote

from aiohttp import web
from jinja2 import Environment, PackageLoader

from pbem.config import Config
from pbem.languages.catalogues import languages
from pbem.languages.environment import template_environment
from pbem.languages.names import own_name
from pbem.languages.phrases import translatable
from pbem.outbound.wording import Wording, wordings
from pbem.rules.catalog import all_games, game_named
from pbem.store.store import Store
from pbem.web.actions import Actions
from pbem.web.cookies import SIGNING_IN
from pbem.web.language import page_language
from pbem.web.rulebook import Rulebook

_OWN_PATH = re.compile(r"(?!/|.*(?:\.\.|%2e))[\w%?=&+.,*~/-]{0,300}", re.ASCII | re.IGNORECASE)


class BadQuery(Exception):
    """The URL's query is wrong. The text tells the visitor how."""


class Layout:
    """Renders a page from its template in `pages/`, which has the signed-in player as `me`."""

    def __init__(self, config: Config, store: Store, actions: Actions) -> None:
        self._config, self._store, self._actions = config, store, actions
        self._environment_in, self._wording_in = cache(self._environment), wordings(config)

    def language(self, request: web.Request) -> str:
        return page_language(self._config, request, self._actions.player(request))

    def wording(self, request: web.Request) -> Wording:
        """The mails' macros, in the page's language."""
        return self._wording_in(self.language(request))

    def _environment(self, language: str) -> Environment:
        config = self._config
        environment = template_environment(PackageLoader("pbem.web", "pages"), language)
        environment.globals.update(
            club=config.name,
            address=config.address,
            games=all_games(),
            game_named=game_named,
            plays_on_page=config.plays_on_page,
            nonce=token_urlsafe,
            say=partial(_said, self._wording_in(language)),
            has_computer=config.computer.is_available,
            members_only=config.members is not None,
            takes_visitors=config.plays_on_page and config.members is None,
            site_url=config.web_url,
            languages={tag: own_name(tag) for tag in languages()},
            player_of=self._store.players.get,
            rulebook=Rulebook(self._wording_in(language)),
        )
        environment.filters.update(
            points=_points,
            mailbox=partial(quote, safe="@+"),
        )
        environment.tests.update(shown=self._store.players.has_page)
        return environment

    def page(
        self, request: web.Request, name: str, /, *, status: int = 200, **facts: object
    ) -> web.Response:
        member = self._actions.member(request)
        me = member or self._actions.player(request)
        language = page_language(self._config, request, me)
        template = self._environment_in(language).get_template(f"{name}.html")
        if "waiting" not in facts:
            facts["waiting"] = member and self._store.boards.count_waiting(member.number)
        html = template.render(
            facts,
            root=_root(request),
            here=request.rel_url.raw_path_qs[1:] if request.method == "GET" else "",
            status=status,
            me=me,
            member=member,
            has_asked=SIGNING_IN in request.cookies,
        )
        response = text_response(html, "text/html", status=status)
        response.headers["Content-Language"] = language
        response.headers["Vary"] += ", Accept-Language"
        return response


def _said(wording: Wording, macro: str, /, **facts: object) -> str:
    """The sentences of a macro in mail_templates, so that mail and page word a thing once."""
    return " ".join(wording.say(macro, facts).split())


def _root(request: web.Request) -> str:
    """Links are relative, so that a proxy may serve the site under any path."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"


def redirect(request: web.Request, path: str, status: int = 303) -> web.Response:
    """`path` is one of the site's own, without the leading slash."""
    return web.Response(status=status, headers={"Location": _root(request) + path})


def own_path(fields: Mapping[str, str], otherwise: str = "me") -> str:
    """The page that the field `next` names, if it is one of ours."""
    path = fields.get("next", otherwise)
    return path if _OWN_PATH.fullmatch(path) else otherwise


def text_response(text: str, media_type: str, *, status: int = 200) -> web.Response:
    response = web.Response(text=text, content_type=media_type, status=status)
    response.headers["Vary"] = "Accept-Encoding"
    response.enable_compression()
    return response


def number_in(request: web.Request, name: str) -> int | None:
    return number_from(request.query, name)


def number_from(fields: Mapping[str, str], name: str) -> int | None:
    text = fields.get(name, "").strip()
    if text and not re.fullmatch("[0-9]{1,9}", text):
        raise BadQuery(translatable("“%(name)s” must be a number.", name=name))
    return int(text) if text else None


def _points(points: float) -> str:
    whole, quarters = divmod(round(points * 4), 4)
    return f"{whole if whole or not quarters else ''}{('', '¼', '½', '¾')[quarters]}"
