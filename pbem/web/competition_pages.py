"""The pages and files of one tournament or ladder."""

import asyncio
import time

from aiohttp import web

from pbem.outbound.ladder_view import LadderView
from pbem.outbound.result_files import GAMES_AT_A_TIME, games_sgf, ladder_csv, tournament_csv
from pbem.outbound.tournament_view import TournamentView
from pbem.rules.catalog import game_named
from pbem.store.store import Store
from pbem.web.fair_queue import FairQueue, visitor_of
from pbem.web.layout import Layout


class CompetitionPages:
    def __init__(self, store: Store, layout: Layout, queue: FairQueue) -> None:
        self._store, self._layout, self._queue = store, layout, queue

    def tournament(self, request: web.Request) -> web.Response:
        with self._store.reading():
            view = self._tournament(request)
            return self._layout.page(request, "tournament", view=view)

    def table(self, request: web.Request) -> web.Response:
        with self._store.reading():
            view = self._tournament(request)
            return _file(f"tournament-{view.state.number}.csv", tournament_csv(view), "text/csv")

    async def games(self, request: web.Request) -> web.Response:
        """Other visitors get their turns while a large tournament's games are written."""
        view, parts = self._tournament(request), []
        boards = view.state.boards()
        for at in range(0, len(boards), GAMES_AT_A_TIME):
            async with self._queue.turn(visitor_of(request)):
                with self._store.reading():
                    parts.append(games_sgf(self._store, view, boards[at : at + GAMES_AT_A_TIME]))
            await asyncio.sleep(0)
        name = f"tournament-{view.state.number}.sgf"
        return _file(name, "".join(parts).encode(), "application/x-go-sgf")

    def ladder(self, request: web.Request) -> web.Response:
        try:
            game = game_named(request.match_info["game"])
        except ValueError:
            raise web.HTTPNotFound from None
        with self._store.reading():
            view = LadderView(self._store, game, self._store.meta.uptime().club_time(time.time()))
            if request.path.endswith(".csv"):
                return _file(f"{game.name}-ladder.csv", ladder_csv(view), "text/csv")
            return self._layout.page(request, "ladder", ladder=view)

    def _tournament(self, request: web.Request) -> TournamentView:
        found = self._store.tournaments.find(int(request.match_info["number"]))
        if found is None or not found.is_visible_to(None):
            raise web.HTTPNotFound
        return TournamentView(self._store, found, time.time())


def _file(name: str, content: bytes, media_type: str) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    response = web.Response(body=content, content_type=media_type, charset="utf-8", headers=headers)
    response.headers["Vary"] = "Accept-Encoding"
    response.enable_compression()
    return response
