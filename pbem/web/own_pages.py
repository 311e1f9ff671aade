"""The signed-in player's own pages, and the buttons that give a command in their name."""

import re
import time
from functools import cache, partial
from typing import Any
from zoneinfo import available_timezones

from aiohttp import web

from pbem.config import Config
from pbem.features.challenges.seeks import take_seek
from pbem.languages.names import language_tagged
from pbem.languages.phrases import translatable
from pbem.outbound.view import BoardView
from pbem.store.seeks import Seek
from pbem.store.store import Store
from pbem.web.actions import Actions, PageError, form_of
from pbem.web.board_state import stamp_of
from pbem.web.cookies import LANGUAGE, set_cookie
from pbem.web.layout import Layout, own_path, redirect

MOST_LISTED = 200
MOST_PICTURED = 30
_MOST_IN_THE_LOBBY = 30
_BUTTONS = re.compile(
    r"\w+ (un)?seek( [\w=+ -]*)?|tournament (join|withdraw) [0-9]+"
    r"|\w+ ladder (join|leave|challenge \S+)|(vacation|timezone) \S+"
)
"""A session proves these commands. Others, such as a new address, need a yes by mail."""


class OwnPages:
    def __init__(self, config: Config, store: Store, layout: Layout, actions: Actions) -> None:
        self._config, self._store, self._layout, self._actions = config, store, layout, actions

    def me(self, request: web.Request) -> web.Response:
        store, now = self._store, time.time()
        with store.reading():
            if (me := self._actions.player(request)) is None:
                return self._layout.page(request, "sign_in", step="ask")
            boards = store.boards.running_of(me.number, MOST_LISTED)
            views = [BoardView(store, board, me, now) for board in boards]
            state, finished = own_state(store, me.number), store.boards.finished_of(me.number, 5)
        asking = [view for view in views if view.board.asks(me.number)]
        return self._layout.page(
            request,
            "me",
            state=state,
            turns=[view for view in views if view.your_turn],
            asking=asking,
            others=[view.board for view in views if not (view.your_turn or view in asking)],
            finished=finished,
            most_pictured=MOST_PICTURED,
            own_seeks=store.seeks.of(me.number),
            links=store.seeks.links_of(me.number),
            seeks=[seek for seek in lobby(store) if seek.player != me.number],
        )

    def settings(self, request: web.Request) -> web.Response:
        if (me := self._actions.player(request)) is None:
            return self._layout.page(request, "sign_in", step="ask")
        now = time.time()
        away = me.vacation.until - self._store.meta.uptime().club_time(now)
        return self._layout.page(
            request,
            "settings",
            back_at=now + away if away > 0 else None,
            days_left=me.vacation.days_left(self._config.vacation_days, now),
            zones=_zones(),
        )

    async def post(self, request: web.Request) -> web.Response:
        """It leads to the board that has opened, if any, and else to the page `next`."""
        form = await form_of(request)
        line = " ".join(f"{form.get('text', '')} {form.get('value', '')}".split())
        if re.fullmatch("[0-9]{1,9}", form.get("seek", "")):
            taking = partial(take_seek, number=int(form["seek"]))
            boards = [(await self._actions.for_player(request, taking)).value]
        elif _BUTTONS.fullmatch(line):
            boards = (await self._actions.command(request, line, form.get("nonce", ""))).value
        else:
            raise PageError(400, translatable("The form could not be read."))
        has_opened = boards and not line.startswith("tournament")
        return redirect(request, f"board/{boards[0]}" if has_opened else own_path(form))

    async def choose_language(self, request: web.Request) -> web.Response:
        """A member's choice holds for their mail too. Anyone else's is kept in the browser."""
        self._actions.refuse_other_sites(request)
        form = await form_of(request)
        tag = language_tagged(form.get("tag", "")) or ""
        if tag and self._actions.member(request):
            await self._actions.command(request, f"language {tag}")
            tag = ""
        return set_cookie(self._config, redirect(request, own_path(form)), LANGUAGE, tag)


def lobby(store: Store) -> list[Seek]:
    return store.seeks.oldest(None, _MOST_IN_THE_LOBBY)


def own_state(store: Store, player: int) -> dict[str, Any]:
    """What the page's stream tells: a `stamp` of what it shows, and the player's live boards."""
    boards = store.boards.running_without_moves(player)
    shown = [(each.number, each.revision, each.stage, each.accepted, each.offer) for each in boards]
    live = [each.number for each in boards if each.terms.is_live and each.accepted]
    return {"stamp": stamp_of((shown, lobby(store), store.seeks.of(player))), "live": live}


@cache
def _zones() -> list[str]:
    continents = "Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific"
    return sorted(name for name in available_timezones() if re.match(f"({continents})/", name))
