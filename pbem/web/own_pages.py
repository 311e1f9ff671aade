"""The signed-in player's own page."""

from aiohttp import web

from pbem.store.store import Store
from pbem.web.actions import Actions
from pbem.web.layout import Layout


class OwnPages:
    def __init__(self, store: Store, layout: Layout, actions: Actions) -> None:
        self._store, self._layout, self._actions = store, layout, actions

    def me(self, request: web.Request) -> web.Response:
        if (player := self._actions.player(request)) is None:
            return self._layout.page(request, "sign_in", step="ask")
        boards = self._store.boards.running_of(player.number)
        return self._layout.page(request, "me", boards=boards, player_of=self._store.players.get)
