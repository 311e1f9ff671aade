"""The pages about the club: its games, boards, players and tournaments."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from aiohttp import web

from pbem.club.board import Board
from pbem.club.player import Player
from pbem.features.challenges.visitors import visitor_with
from pbem.rules.catalog import game_named
from pbem.rules.game import Game
from pbem.store.store import Store
from pbem.web.cookies import COOKIE
from pbem.web.layout import Layout, number_in
from pbem.web.own_pages import lobby
from pbem.web.rating_graph import MOST_POINTS, rating_graph

PAGE = 50
_GLIMPSE = 8


class Listing(NamedTuple):
    """One page of a list, and the queries of the pages around it."""

    rows: Sequence[Any]
    earlier: str | None = None
    later: str | None = None
    skipped: int = 0


class ClubPages:
    """Serves the front page, and the pages of games, boards, players and tournaments."""

    def __init__(self, store: Store, layout: Layout) -> None:
        self._store, self._layout = store, layout

    def front(self, request: web.Request) -> web.Response:
        visitor = visitor_with(self._store, request.cookies.get(COOKIE, ""), time.time())
        return self._layout.page(
            request,
            "front",
            running=self._glimpse(over=False),
            seeks=lobby(self._store),
            begun=self._store.boards.running_without_moves(visitor.number) if visitor else [],
        )

    def boards(self, request: web.Request) -> web.Response:
        """Paged by board number, so that a late page costs no more than the first."""
        query, before = request.query, number_in(request, "before")
        game = _game(query["game"]) if query.get("game") else None
        over, sought = query.get("show") == "finished", query.get("player", "").strip()
        players = self._players_like(sought) if sought else []
        player = players[0] if len(players) == 1 else None
        among = {name: query[name] for name in ("game", "player") if query.get(name)}
        page = partial(self._layout.page, request, "boards", over=over, game=game, among=among)
        if sought and not player:
            return page(status=200 if players else 404, player=None, players=players)
        with self._store.reading():
            found = self._store.boards.public(
                limit=PAGE + 1,
                game=game.name if game else None,
                player=player.number if player else None,
                over=over,
                before=before,
            )
        choice = among | ({"show": "finished"} if over else {})
        listing = Listing(
            found[:PAGE],
            earlier=urlencode(choice) if before else None,
            later=urlencode(choice | {"before": found[PAGE - 1].number}) if found[PAGE:] else None,
        )
        return page(listing=listing, player=player)

    def game(self, request: web.Request) -> web.Response:
        game = _game(request.match_info["name"])
        return self._layout.page(
            request,
            "game",
            game=game,
            standings=_numbered(request, partial(self._store.ratings.best, game.name)),
            running=self._glimpse(over=False, game=game.name),
        )

    def players(self, request: web.Request) -> web.Response:
        sought = request.query.get("id", "").strip()
        listing = _numbered(request, partial(self._store.players.members, containing=sought))
        ratings_of = self._store.ratings.of
        return self._layout.page(
            request, "players", listing=listing, ratings_of=ratings_of, sought=sought
        )

    def player(self, request: web.Request) -> web.Response:
        player = self._player(request.match_info["id"])
        return self._layout.page(
            request,
            "player",
            player=player,
            ratings=self._store.ratings.of(player.number),
            rank_of=self._store.ratings.rank_of,
            page_size=PAGE,
            graph_of=lambda rating: rating_graph(
                self._store.rating_history.latest(rating.game, rating.player, MOST_POINTS)
            ),
            running=self._glimpse(over=False, player=player.number),
            finished=self._glimpse(over=True, player=player.number),
        )

    def tournaments(self, request: web.Request) -> web.Response:
        listing = _numbered(request, self._store.tournaments.public)
        return self._layout.page(request, "tournaments", listing=listing)

    def _glimpse(
        self, *, over: bool, game: str | None = None, player: int | None = None
    ) -> list[Board]:
        with self._store.reading():
            return self._store.boards.public(limit=_GLIMPSE, game=game, player=player, over=over)

    def _players_like(self, part: str) -> list[Player]:
        with suppress(web.HTTPNotFound):
            return [self._player(part)]
        return self._store.players.members(PAGE, containing=part)

    def _player(self, handle: str) -> Player:
        """An earlier id is often made from the address, so it counts only if it was public."""
        store, handle = self._store, handle.strip().lower()
        player = store.players.by_handle(handle)
        if player is None or not store.players.has_page(player):
            raise web.HTTPNotFound
        if handle != player.handle and not store.boards.has_shown(player.number, handle):
            raise web.HTTPNotFound
        return player


def _game(name: str) -> Game:
    try:
        return game_named(name)
    except ValueError:
        raise web.HTTPNotFound from None


def _numbered(request: web.Request, fetch: Callable[[int, int], Sequence[Any]]) -> Listing:
    """`fetch` takes a limit and an offset."""
    page = number_in(request, "page") or 1
    skipped = (page - 1) * PAGE
    found = fetch(PAGE + 1, skipped)
    if skipped and not found:
        raise web.HTTPNotFound
    earlier, later = (urlencode({**request.query, "page": page + step}) for step in (-1, 1))
    return Listing(
        found[:PAGE], earlier if skipped else None, later if found[PAGE:] else None, skipped
    )
