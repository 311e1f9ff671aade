"""What all pages share: their templates, and reading the query."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from math import ceil
from secrets import token_urlsafe
from urllib.parse import quote
from zoneinfo import ZoneInfo

from aiohttp import web
from jinja2 import PackageLoader

from pbem.club.clock import DAY, HOUR
from pbem.club.player import Player
from pbem.config import Config
from pbem.languages.catalogues import ENGLISH
from pbem.languages.environment import template_environment
from pbem.rules.catalog import all_games, game_named
from pbem.store.store import Store


class BadQuery(Exception):
    """The URL's query is wrong. The text tells the visitor how."""


class Layout:
    """Renders a page from its template in `pages/`, which has the signed-in player as `me`."""

    def __init__(
        self, config: Config, store: Store, signed_in: Callable[[web.Request], Player | None]
    ) -> None:
        self._signed_in = signed_in
        self._environment = template_environment(PackageLoader("pbem.web", "pages"), ENGLISH)
        self._environment.globals.update(
            club=config.name,
            address=config.address,
            games=all_games(),
            game_named=game_named,
            plays_on_page=config.plays_on_page,
            nonce=token_urlsafe,
            has_computer=config.computer.is_available,
        )
        self._environment.filters.update(
            span=span,
            minutes=_minutes,
            moment=_moment,
            date=_date,
            points=_points,
            mailbox=partial(quote, safe="@+"),
        )
        self._environment.tests.update(shown=store.players.has_page)

    def page(
        self, request: web.Request, name: str, /, *, status: int = 200, **facts: object
    ) -> web.Response:
        template = self._environment.get_template(f"{name}.html")
        html = template.render(
            facts, root=_root(request), status=status, me=self._signed_in(request)
        )
        return text_response(html, "text/html", status=status)


def _root(request: web.Request) -> str:
    """Links are relative, so that a proxy may serve the site under any path."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"


def redirect(request: web.Request, path: str, status: int = 303) -> web.Response:
    """`path` is one of the site's own, without the leading slash."""
    return web.Response(status=status, headers={"Location": _root(request) + path})


def text_response(text: str, media_type: str, *, status: int = 200) -> web.Response:
    response = web.Response(text=text, content_type=media_type, status=status)
    response.headers["Vary"] = "Accept-Encoding"
    response.enable_compression()
    return response


def number_in(request: web.Request, name: str) -> int | None:
    text = request.query.get(name, "")
    if text and not re.fullmatch("[0-9]{1,9}", text):
        raise BadQuery(f"“{name}” must be a number.")
    return int(text) if text else None


def span(seconds: float) -> str:
    """Rounded up, so that a ten-day clock that has just started shows ten days."""
    if seconds > DAY:
        days, hours = divmod(int(-(-seconds // HOUR)), 24)
        return f"{days} d {hours} h" if hours else f"{days} day{'s' * (days != 1)}"
    hours, minutes = divmod(int(-(-seconds // 60)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(ceil(seconds), 60))


def _moment(time: float, zone: str) -> str:
    local = datetime.fromtimestamp(time, ZoneInfo(zone))
    return f"{local:%a} {local.day} {local:%b, %H:%M %Z}"


def _date(time: float) -> str:
    day = datetime.fromtimestamp(time, UTC)
    return f"{day.day} {day:%b %Y}"


def _points(points: float) -> str:
    whole, quarters = divmod(round(points * 4), 4)
    return f"{whole if whole or not quarters else ''}{('', '¼', '½', '¾')[quarters]}"
