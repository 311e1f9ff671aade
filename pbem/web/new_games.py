"""Beginning a game on the site: at once against the computer, or by the form."""

import re
from collections.abc import Mapping
from functools import partial
from urllib.parse import urlencode

from aiohttp import web

from pbem.club.terms import terms_from
from pbem.config import Config
from pbem.features.challenges.challenges import options_of
from pbem.languages.phrases import translatable
from pbem.pipeline.joining import play_as_visitor
from pbem.rules.catalog import all_games
from pbem.rules.game import Game
from pbem.web.actions import Actions, PageError, form_of
from pbem.web.cookies import COOKIE, set_cookie
from pbem.web.fair_queue import visitor_of
from pbem.web.layout import Layout, redirect

_CLOCKS = re.compile(r"(?: ?-(?:days|minutes|increment)=[0-9]+| ?-noclock)*")
_LIVE_CLOCKS = ("-minutes=3 -increment=2", "-minutes=10 -increment=5", "-minutes=30 -increment=15")
_OFFERED_CLOCKS = {
    options: terms_from(options_of(options.replace("-", "")))
    for options in ("", "-days=3", "-noclock", *_LIVE_CLOCKS)
}


class NewGamePages:
    def __init__(self, config: Config, layout: Layout, actions: Actions) -> None:
        self._config, self._layout, self._actions = config, layout, actions

    async def play(self, request: web.Request) -> web.Response:
        """A cell that was tapped on the front page is shown on the new board, and not played."""
        self._actions.refuse_other_sites(request)
        form = await form_of(request)
        game = _game(form)
        size, level = _option(form, "size", game.small_size), _option(form, "level", 1)
        line = f"{game.name} challenge computer {size} {level} -noclock -private"
        session = request.cookies.get(COOKIE, "")
        if self._actions.member(request):
            (board,) = (await self._actions.command(request, line)).value
        else:
            address = visitor_of(request)
            action = partial(
                play_as_visitor, challenge=line, session=session, network_address=address
            )
            session, board = await self._actions.for_visitor(request, action)
        query = f"?{urlencode({'try': form['try']})}" if form.get("try") else ""
        return set_cookie(self._config, redirect(request, f"board/{board}{query}"), COOKIE, session)

    def form(self, request: web.Request) -> web.Response:
        if self._actions.player(request) is None:
            return self._layout.page(request, "sign_in", step="ask")
        return self._form(request, chosen=request.query)

    async def begin(self, request: web.Request) -> web.Response:
        self._actions.require_player(request)
        form = await form_of(request)
        try:
            done = await self._actions.command(request, _command(form), form.get("nonce", ""))
        except PageError as error:
            return self._form(request, error.status, problem=error.text, chosen=form)
        path = "me#links" if form.get("against") == "link" else "me#sought"
        return redirect(request, f"board/{done.value[0]}" if done.value else path)

    def _form(self, request: web.Request, status: int = 200, **facts: object) -> web.Response:
        return self._layout.page(
            request, "new_game", status=status, clocks=_OFFERED_CLOCKS, **facts
        )


def _game(form: Mapping[str, str]) -> Game:
    for game in all_games():
        if game.name == form.get("game", "").strip().lower():
            return game
    raise PageError(400, translatable("Choose a game."))


def _option(form: Mapping[str, str], name: str, usual: int | None = None) -> str:
    value = "".join(form.get(name, "").split()).lower().replace("×", "x") or usual
    if value and not re.fullmatch("[0-9]+(x[0-9]+)?", str(value)):
        raise PageError(400, translatable("“%(name)s” must be a number.", name=name))
    return f"-{name}={value}" if value else ""


def _command(form: Mapping[str, str]) -> str:
    """The command that the form stands for. The pipeline checks its values."""
    against, clock, opponent = (form.get(name, "") for name in ("against", "clock", "opponent"))
    if not _CLOCKS.fullmatch(clock):
        raise PageError(400, translatable("The form could not be read."))
    if against == "friend" and not opponent.strip():
        raise PageError(400, translatable("Name your opponent, by id or mail address."))
    verb = {
        "friend": f"challenge {opponent}",
        "computer": f"challenge computer {_option(form, 'level')}",
        "link": "invite",
    }.get(against, "seek")
    flags = ("unrated", "private", *(["second"] if verb != "seek" else []))
    chosen = (f"-{name}" for name in flags if name in form)
    return " ".join([_game(form).name, verb, _option(form, "size"), clock, *chosen])
