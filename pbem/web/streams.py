"""Server-sent events: each open page is told when what it shows has changed."""

import asyncio
import json
import logging
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from aiohttp import web

from pbem.club.board import Board
from pbem.config import is_loopback
from pbem.features.accounts.sessions import holder_of
from pbem.languages.phrases import translatable
from pbem.store.page_seats import OWN_PAGE
from pbem.store.store import Store
from pbem.web.actions import Actions, PageError
from pbem.web.board_state import state_of, visible_board
from pbem.web.cookies import COOKIE
from pbem.web.daemon_link import DaemonClient
from pbem.web.fair_queue import visitor_of
from pbem.web.own_pages import lobby, own_state
from pbem.web.site_jobs import SiteJobs

MOST_STREAMS = 2000
MOST_WITHOUT_SESSION = 1500
MOST_STREAMS_OF_ONE = 32
_LOOK_SECONDS = 1
"""Other processes write to the database too, and do not tell us."""
_QUIET_SECONDS = 20
"""Proxies close a connection that says nothing."""
_LIVE_QUIET_SECONDS = 3
"""A page takes twice this much silence for a dead connection."""
_RELOAD_SECONDS = 3
CHECK_SECONDS = 10
_TOO_MANY = translatable("Too many pages are open. Try again later.")
_HEADERS = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Stream:
    board: int
    player: int | None
    session: str
    has_token: bool = False
    quiet_seconds: int = _QUIET_SECONDS
    stamp: str = ""
    unsent: bytes = b""
    """Only the latest state waits, so a slow reader takes no more memory."""
    is_ending: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, state: dict[str, Any]) -> None:
        stamp = repr([state.get(name) for name in ("stamp", "clock_stamp", "opponent_here")])
        if stamp != self.stamp:
            self.stamp, self.unsent = stamp, f"data: {json.dumps(state)}\n\n".encode()
            self.woken.set()

    def end(self) -> None:
        self.is_ending = True
        self.woken.set()


async def stream_for_check(address: str, request: web.Request) -> web.StreamResponse:
    """Names the club and stays open, so a proxy that holds events back shows nothing meanwhile."""
    response = web.StreamResponse(headers=_HEADERS)
    with suppress(ConnectionError):
        await response.prepare(request)
        await response.write(f"data: {address}\n\n".encode())
        await asyncio.sleep(CHECK_SECONDS)
    return response


class Streams:
    def __init__(self, store: Store, actions: Actions, daemon: DaemonClient) -> None:
        self._store, self._actions, self._daemon = store, actions, daemon
        self._keyring = store.meta.keyring()
        self._open: dict[int, set[_Stream]] = defaultdict(set)
        self._counts: Counter[str] = Counter()
        self._watching_pages: Counter[tuple[int, int]] = Counter()
        """By player and board."""
        self._last_change, _ = store.changes.after(0)
        self._lost = store.meta.uptime().lost
        self._changed_boards: set[int] = set()
        self._seeks = self._lobby()

    async def of_board(self, request: web.Request) -> web.StreamResponse:
        with self._store.reading():
            me = self._actions.player(request)
            board = visible_board(self._store, self._keyring, request, me)
            stream = _Stream(
                board.number, me.number if me else None, request.cookies.get(COOKIE, "")
            )
            stream.has_token = self._keyring.lets_view(request.query.get("t", ""), board.number)
            if board.terms.is_live and not board.is_over:
                stream.quiet_seconds = _LIVE_QUIET_SECONDS
            stream.offer(self._state_for(board, stream.player))
        return await self._serve(request, stream, is_own=stream.player in board.players)

    async def of_own_page(self, request: web.Request) -> web.StreamResponse:
        with self._store.reading():
            if (me := self._actions.player(request)) is None:
                raise PageError(401, translatable("You are not signed in."))
            stream = _Stream(OWN_PAGE, me.number, request.cookies[COOKIE])
            stream.offer(own_state(self._store, me.number))
        return await self._serve(request, stream, is_own=True)

    async def running(self, _: web.Application) -> AsyncIterator[None]:
        following = asyncio.create_task(self._follow_changes())
        yield
        following.cancel()

    async def _follow_changes(self) -> None:
        next_look = 0.0
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_SECONDS):
                    await self._daemon.committed.wait()
            self._daemon.committed.clear()
            try:
                with self._store.reading():
                    self._tell_of_boards()
                    if time.monotonic() >= next_look:
                        next_look = time.monotonic() + _LOOK_SECONDS / 2
                        self._tell_other_pages()
            except Exception:
                log.exception("open pages could not be told of changes")

    def _tell_of_boards(self) -> None:
        last, changed = self._store.changes.after(self._last_change)
        lost = self._store.meta.uptime().lost
        if changed is None or lost != self._lost:
            changed = {*self._open, *(changed or ())} - {OWN_PAGE}
        for number in changed & self._open.keys():
            self._tell_of_board(number)
        self._last_change, self._lost = last, lost
        self._changed_boards |= changed

    def _tell_of_board(self, number: int) -> None:
        if (board := self._store.boards.find(number)) is None:  # A visitor's has been deleted.
            for stream in self._open[number]:
                stream.end()
            return
        state_for = cache(partial(self._state_for, board))
        for stream in self._open[number]:
            if self._is_allowed(stream):
                stream.offer(state_for(stream.player if stream.player in board.players else None))
            if not (stream.has_token or board.is_visible_to(stream.player)):
                stream.end()

    def _state_for(self, board: Board, player: int | None) -> dict[str, Any]:
        state = state_of(self._store, board, player)
        if not (board.terms.is_live and (seat := board.seat_of(player)) is not None):
            return state
        return state | {
            "opponent_here": (board.players[1 - seat], board.number) in self._watching_pages
        }

    def _tell_other_pages(self) -> None:
        """A player's other pages count or list the boards that wait for them."""
        changed, self._changed_boards = self._changed_boards, set()
        if not self._watching_pages:
            return
        players: dict[int, set[int]] = defaultdict(set)
        for board in filter(None, map(self._store.boards.find_without_moves, changed)):
            for player in board.players:
                players[player].add(board.number)
        for player, number in self._watching_pages:
            if (
                number != OWN_PAGE
                and number in self._open
                and players.get(player, set()) - {number}
            ):
                self._tell_of_board(number)
        if OWN_PAGE not in self._open:
            return
        before, self._seeks = self._seeks, self._lobby()
        for stream in self._open[OWN_PAGE]:
            is_concerned = stream.player in players or self._seeks != before
            if stream.player and is_concerned and self._is_allowed(stream):
                stream.offer(own_state(self._store, stream.player))

    def _lobby(self) -> str:
        return repr(lobby(self._store))

    def _is_allowed(self, stream: _Stream) -> bool:
        """A stream ends with its session."""
        store, now = self._store, time.time()
        if stream.player and not holder_of(store, stream.session, now, stream.board):
            stream.end()
        return not stream.is_ending

    async def _serve(
        self, request: web.Request, stream: _Stream, *, is_own: bool
    ) -> web.StreamResponse:
        response = web.StreamResponse(
            headers=_HEADERS | {"X-Beat-Seconds": str(stream.quiet_seconds)}
        )
        admitted, watching = self._admitted(request, stream), self._watching(stream, is_own)
        with admitted, watching, suppress(ConnectionError):
            await response.prepare(request)
            while True:
                stream.woken.clear()
                event, stream.unsent = stream.unsent, b""
                await response.write(event or b":\n\n")
                if stream.is_ending:
                    break
                with suppress(TimeoutError):
                    async with asyncio.timeout(stream.quiet_seconds):
                        await stream.woken.wait()
        return response

    @contextmanager
    def _admitted(self, request: web.Request, stream: _Stream) -> Iterator[None]:
        player = self._store.players.find(stream.player or 0)
        is_known = player is not None and not player.is_visitor
        caller = f"player {stream.player}" if is_known else visitor_of(request)
        # Behind a proxy that does not name them, all visitors look like this machine.
        if self._counts[caller] >= MOST_STREAMS_OF_ONE and not is_loopback(caller):
            raise PageError(429, _TOO_MANY)
        if self._counts["all"] >= (MOST_STREAMS if is_known else MOST_WITHOUT_SESSION):
            raise PageError(503, _TOO_MANY)
        self._counts.update((caller, "all"))
        self._open[stream.board].add(stream)
        try:
            yield
        finally:
            self._counts -= Counter((caller, "all"))
            self._open[stream.board].remove(stream)
            if not self._open[stream.board]:
                del self._open[stream.board]

    @contextmanager
    def _watching(self, stream: _Stream, is_own: bool) -> Iterator[None]:
        """Tell the daemon that a player has a page of their own open. A reload is no leaving."""

        def count(step: int, ago: float = 0) -> None:
            if stream.player and is_own:
                page = stream.player, stream.board
                self._daemon.tell(partial(SiteJobs.count_open_page, page=page, step=step, ago=ago))
                self._watching_pages += Counter({page: step})
                if stream.quiet_seconds == _LIVE_QUIET_SECONDS and stream.board in self._open:
                    with self._store.reading():
                        self._tell_of_board(stream.board)

        count(1)
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(_RELOAD_SECONDS, count, -1, _RELOAD_SECONDS)
