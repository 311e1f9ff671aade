"""The signed-in player's own page, and the forms that begin a game."""

import re
import time
from typing import Any

from aiohttp import web

from pbem.outbound.view import BoardView
from pbem.store.store import Store
from pbem.web.actions import Actions, PageError, form_of
from pbem.web.board_state import stamp_of
from pbem.web.layout import Layout, redirect

MOST_LISTED = 200
MOST_PICTURED = 30
_CLOCKS = re.compile(r"(?: ?-(?:days|minutes|increment)=[0-9]+| ?-noclock)*")


class OwnPages:
    def __init__(self, store: Store, layout: Layout, actions: Actions) -> None:
        self._store, self._layout, self._actions = store, layout, actions

    def me(self, request: web.Request) -> web.Response:
        store, now = self._store, time.time()
        with store.reading():
            if (me := self._actions.player(request)) is None:
                return self._layout.page(request, "sign_in", step="ask")
            boards = store.boards.running_of(me.number, MOST_LISTED)
            views = [BoardView(store, board, me, now) for board in boards]
            state, finished = own_state(store, me.number), store.boards.finished_of(me.number, 5)
            count_waiting = store.boards.count_waiting(me.number)
        asking = [view for view in views if view.board.asks(me.number)]
        waiting = [view for view in views if view.your_turn]
        return self._layout.page(
            request,
            "me",
            state=state,
            waiting=waiting,
            count_waiting=count_waiting,
            asking=asking,
            others=[view.board for view in views if not (view.your_turn or view in asking)],
            finished=finished,
            most_pictured=MOST_PICTURED,
            own_seeks=store.seeks.of(me.number),
            live_seeks=store.seeks.live(),
            player_of=store.players.get,
        )

    def new_game(self, request: web.Request) -> web.Response:
        if self._actions.player(request) is None:
            return self._layout.page(request, "sign_in", step="ask")
        return self._layout.page(request, "new_game", chosen=request.query)

    async def begin_game(self, request: web.Request) -> web.Response:
        form = await form_of(request)
        return await self._command(request, _command_for_game(form), form)

    async def post(self, request: web.Request) -> web.Response:
        """The buttons that take up or withdraw a seek."""
        form = await form_of(request)
        if not re.fullmatch(r"\w+ (un)?seek( [\w=+ -]*)?", form.get("text", "")):
            raise PageError(400, "This page takes only a seek.")
        return await self._command(request, form["text"], form)

    async def _command(self, request: web.Request, line: str, form: dict[str, str]) -> web.Response:
        done = await self._actions.command(request, line, form.get("nonce", ""))
        return redirect(request, f"board/{done.value[0]}" if done.value else "me#seeking")


def own_state(store: Store, player: int) -> dict[str, Any]:
    """What the page's stream tells: a `stamp` of what it shows, and the player's live boards."""
    boards = store.boards.running_without_moves(player)
    shown = [(each.number, each.revision, each.stage, each.accepted, each.offer) for each in boards]
    live = [each.number for each in boards if each.terms.is_live and each.accepted]
    return {"stamp": stamp_of((shown, store.seeks.live())), "live": live}


def _command_for_game(form: dict[str, str]) -> str:
    """The command that the form stands for. The pipeline checks its values."""
    game, against, clock = (form.get(name, "") for name in ("game", "against", "clock"))
    opponent = form.get("opponent", "").strip()
    if not (game.isalnum() and _CLOCKS.fullmatch(clock)):
        raise PageError(400, "Choose a game and a clock.")
    if against == "friend" and not opponent:
        raise PageError(400, "Name your opponent, by id or mail address.")
    words = {
        "friend": ["challenge", opponent],
        "computer": ["challenge computer", f"-level={form.get('level', '')}"],
    }.get(against, ["seek"])
    words += [f"-size={size}"] if (size := form.get("size", "").strip()) else []
    flags = ("unrated", "private", *(["second"] if words[0] != "seek" else []))
    return " ".join([game, *words, clock, *(f"-{name}" for name in flags if name in form)])
