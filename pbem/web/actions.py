"""How a page changes the club: the daemon runs a function for the signed-in player or a visitor.

    await actions.for_player(request, partial(page.give_command, text="list", nonce=""))

The function crosses to the daemon by pickle, so it is one at the top level of a module, usually
of pbem.features, or a `partial` of one with plain values. So is its result. It runs in one
transaction, which is on the disk when the call returns. If it raises a Refusal, nothing is changed
and the call raises `PageError`, which becomes an error page, or JSON for a script.
"""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from aiohttp import web
from yarl import URL

from pbem.club.player import Player
from pbem.config import Config
from pbem.features.accounts.sessions import holder_of
from pbem.languages.phrases import translatable
from pbem.pipeline import page
from pbem.pipeline.page import Done, Refused
from pbem.store.store import Store
from pbem.transaction import Transaction
from pbem.web.cookies import COOKIE
from pbem.web.daemon_link import DaemonClient
from pbem.web.fair_queue import visitor_of
from pbem.web.language import browser_language
from pbem.web.site_jobs import SiteJobs

T = TypeVar("T")

_FROM_ELSEWHERE = translatable("That did not come from this site, so nothing was done.")
_STATUSES = {
    "not_signed_in": 401,
    "not_your_board": 403,
    "only_this_board": 403,
    "not_listed": 403,
    "board_changed": 409,
    "link_used_up": 410,
    "invite_link_is_gone": 410,
    "too_many_requests": 429,
    "too_many_visitors_games": 429,
}


class PageError(Exception):
    """The request is refused with this status, and the text tells the visitor why."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status, self.text = status, text


class Actions:
    """Knows who is signed in, and takes what they do to the daemon."""

    def __init__(self, config: Config, store: Store, daemon: DaemonClient) -> None:
        self._config, self._store, self._daemon = config, store, daemon

    def player(self, request: web.Request) -> Player | None:
        """The signed-in player, for showing a page. The daemon checks the session again."""
        is_board = request.path.startswith("/board/") and "number" in request.match_info
        return self._holder(request, int(request.match_info["number"]) if is_board else None)

    def has_whole_account(self, request: web.Request) -> bool:
        """False for a session that is good for one board, as that of an invitation's button is."""
        return self.member(request) is not None

    def member(self, request: web.Request) -> Player | None:
        return self._holder(request, None)

    def _holder(self, request: web.Request, board: int | None) -> Player | None:
        token = request.cookies.get(COOKIE) if self._config.plays_on_page else None
        return holder_of(self._store, token, time.time(), board) if token else None

    def require_player(self, request: web.Request) -> Player:
        """For a POST. Only our own pages can act with the cookie, as only they have our Origin."""
        self.refuse_other_sites(request)
        if (player := self.player(request)) is None:
            raise PageError(401, translatable("You are not signed in."))
        if "Origin" not in request.headers:
            raise PageError(403, _FROM_ELSEWHERE)
        return player

    def refuse_other_sites(self, request: web.Request) -> None:
        own = str(URL(self._config.web_url or request.url).origin())
        if request.headers.get("Origin", own) != own:
            raise PageError(403, _FROM_ELSEWHERE)

    async def for_player(
        self,
        request: web.Request,
        action: Callable[[Transaction, Player], T],
        *,
        board: int | None = None,
    ) -> Done[T]:
        """Checks the session, the Origin and the player's rate. `board` is the one acted on.

        A plain `info` that the action sends this player is not mailed, but given back in `notes`.
        """
        player, session = self.require_player(request), request.cookies[COOKIE]
        caller = visitor_of(request) if player.is_visitor else str(player.number)
        job = partial(
            SiteJobs.for_player,
            action=action,
            session=session,
            board=board,
            browser=browser_language(request),
        )
        return await _done(await self._daemon.run(job, caller, is_paced=player.is_visitor))

    async def command(self, request: web.Request, line: str, nonce: str = "") -> Done[list[int]]:
        """Give one command, such as `tournament join 3`, as if in a proven mail of the player's.

        The value lists the boards that it opened or changed. A repeated `nonce` does nothing.
        """
        text = " ".join(line.split())
        return await self.for_player(request, partial(page.give_command, text=text, nonce=nonce))

    async def for_visitor(self, request: web.Request, action: Callable[[Transaction], T]) -> T:
        """Needs no session. All visitors together get 20 of these a second."""
        job = partial(SiteJobs.for_visitor, action=action, browser=browser_language(request))
        answer = await self._daemon.run(job, visitor_of(request), is_paced=True)
        return (await _done(answer)).value


async def _done(answer: Done[T] | Refused) -> Done[T]:
    if isinstance(answer, Done):
        return answer
    if answer.cause == "too_many_requests":
        await asyncio.sleep(1)  # This slows a script that tries again at once.
    raise PageError(_STATUSES.get(answer.cause, 400), answer.text)


async def form_of(request: web.Request) -> dict[str, str]:
    """The text fields of a posted form."""
    try:
        fields = await request.post()
    except (ValueError, LookupError):
        raise PageError(400, translatable("The form could not be read.")) from None
    return {name: value for name, value in fields.items() if isinstance(value, str)}


def wants_json(request: web.Request) -> bool:
    is_asked = "application/json" in request.headers.get("Accept", "")
    return is_asked or request.path.endswith("/analysis")
