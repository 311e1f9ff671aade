"""Asking for a link and a code, using them or an invitation, and signing out."""

import re
import time
from collections.abc import Mapping
from functools import partial
from secrets import token_urlsafe
from typing import Any
from unicodedata import normalize

from aiohttp import web

from pbem.addresses import clean_address
from pbem.club.terms import Terms
from pbem.config import Config
from pbem.features.accounts.sessions import LINK_LIFE, end_session, holder_of, session_token
from pbem.features.challenges import invite_links
from pbem.features.challenges.invitations import invitation_for
from pbem.features.challenges.visitors import visitor_with
from pbem.languages.phrases import translatable
from pbem.pipeline import joining
from pbem.pipeline.page import accept_invitation
from pbem.puzzles.shipped import all_lessons
from pbem.rules.catalog import game_named
from pbem.store.sessions import Arrival, SignIn
from pbem.store.store import Store
from pbem.web.actions import Actions, PageError, form_of
from pbem.web.cookies import COOKIE, LANGUAGE, SIGNING_IN, set_cookie
from pbem.web.fair_queue import visitor_of
from pbem.web.layout import Layout, own_path, redirect
from pbem.web.puzzle_pages import LESSONS_DONE, names_in

_SECRET = re.compile(r"[\w-]{43}", re.ASCII)
"""As `token_urlsafe` makes one."""


class SignInPages:
    def __init__(self, config: Config, store: Store, layout: Layout, actions: Actions) -> None:
        self._config, self._store, self._layout, self._actions = config, store, layout, actions

    def form(self, request: web.Request) -> web.Response:
        if self._actions.member(request):
            return redirect(request, own_path(request.query))
        return self._page(request, "ask", back=own_path(request.query))

    async def ask_for_code(self, request: web.Request) -> web.Response:
        """A browser keeps its secret, so the code of an earlier mail that comes late is good."""
        self._actions.refuse_other_sites(request)
        form, invite_link = await form_of(request), request.match_info.get("key")
        browser, typed = _secret(request.cookies, SIGNING_IN), form.get("address", "").strip()
        path = f"join/{invite_link}" if invite_link else own_path(form)
        visitor = visitor_with(self._store, request.cookies.get(COOKIE, ""), time.time())
        lessons = tuple(all_lessons().keys() & names_in(request, LESSONS_DONE))
        try:
            if (address := clean_address(typed)) is None:
                raise PageError(400, translatable("That is not a mail address."))
            arrival = Arrival(path, visitor.number if visitor else None, lessons, invite_link)
            mail = partial(
                joining.mail_link_and_code,
                asked=SignIn(address, arrival),
                browser=browser,
                network_address=visitor_of(request),
            )
            if not await self._actions.for_visitor(request, mail):
                wording = self._layout.wording(request)
                raise PageError(429, wording.say("page.no_more_links", {}))
        except PageError as error:
            return self._page(
                request, "ask", error.status, problem=error.text, typed=typed, back=path
            )
        response = redirect(request, "login/code")
        return set_cookie(self._config, response, SIGNING_IN, browser, LINK_LIFE)

    def code_form(self, request: web.Request) -> web.Response:
        """It names no address, as that would tell whether we have written to it."""
        return (
            redirect(request, "me")
            if self._actions.member(request)
            else self._page(request, "code")
        )

    async def use_code(self, request: web.Request) -> web.Response:
        self._actions.refuse_other_sites(request)
        form, browser = await form_of(request), _secret(request.cookies, SIGNING_IN)
        code = re.sub("[^0-9]", "", normalize("NFKC", form.get("code", "")))
        session = session_token(browser + code, _secret(form, "nonce"))
        if holder_of(self._store, session, time.time()):
            return self._signed_in(request, session, "me")
        action = partial(joining.use_code, browser=browser, code=code, session=session)
        if path := await self._actions.for_visitor(request, action):
            return self._signed_in(request, session, path)
        if self._store.sessions.by_browser(browser, time.time()):
            return self._page(request, "code", 400, problem=translatable("That code is wrong."))
        problem = translatable("That code does not work here any more. Ask for a new one.")
        return self._page(request, "ask", 400, problem=problem, back="me")

    def show_link(self, request: web.Request) -> web.Response:
        """Mail scanners open links, so this changes nothing."""
        store, token = self._store, request.match_info["key"]
        if board := invitation_for(store, token):
            inviter, invitee = (board.players[board.challenger ^ each] for each in (0, 1))
            variant = board.rules.describe(board.setup)
            return self._joining(request, board.game, variant, board.terms, inviter, invitee)
        if (asked := store.sessions.by_link(token, time.time())) is None:
            return self._page(request, "used", 410, back="me")
        player = store.players.by_address(asked.address)
        seek = invite_links.open_link(store, asked.arrival.invite_link or "", time.time())
        return self._page(
            request, "link", name=player.handle if player else asked.address, seek=seek
        )

    async def use_link(self, request: web.Request) -> web.Response:
        self._actions.refuse_other_sites(request)
        token = request.match_info["key"]
        session = session_token(token, _secret(await form_of(request), "nonce"))
        board = int(token[-9:]) if re.search("[0-9]{9}$", token) else None
        path = f"board/{board}" if board else "me"
        if holder_of(self._store, session, time.time(), board):
            return self._signed_in(request, session, path)
        if (page := self.show_link(request)).status != 200:
            return page
        if not invitation_for(self._store, token):
            signing_in = partial(joining.use_link, link=token, session=session)
            path = await self._actions.for_visitor(request, signing_in)
        elif not await self._actions.for_visitor(
            request, partial(accept_invitation, token=token, session=session)
        ):
            return redirect(request, path)
        return self._signed_in(request, session, path)

    def show_invite_link(self, request: web.Request) -> web.Response:
        token, me = request.match_info["key"], self._actions.member(request)
        if me and (board := invite_links.board_begun_by(self._store, token, me)):
            return redirect(request, f"board/{board}")
        if (seek := invite_links.open_link(self._store, token, time.time())) is None:
            wording = self._layout.wording(request)
            raise PageError(410, wording.say("refusals/challenges.invite_link_is_gone", {}))
        return self._joining(request, seek.game, seek.variant, seek.terms, seek.player)

    async def use_invite_link(self, request: web.Request) -> web.Response:
        if self._actions.member(request) is None:
            self.show_invite_link(request)  # It refuses a link that is gone.
            return await self.ask_for_code(request)
        action = partial(invite_links.use_link, token=request.match_info["key"])
        return redirect(request, f"board/{(await self._actions.for_player(request, action)).value}")

    async def sign_out(self, request: web.Request) -> web.Response:
        self._actions.refuse_other_sites(request)
        if "everywhere" in await form_of(request):
            await self._actions.command(request, "logout")
        else:
            token = request.cookies.get(COOKIE, "")
            await self._actions.for_visitor(request, partial(end_session, token=token))
        return set_cookie(self._config, redirect(request, "me"), COOKIE, "")

    def _page(
        self, request: web.Request, step: str, status: int = 200, **facts: object
    ) -> web.Response:
        return self._layout.page(request, "sign_in", status=status, step=step, **facts)

    def _joining(
        self, request: web.Request, game: str, variant: str, terms: Terms, *players: int
    ) -> web.Response:
        """`players` are the inviter, and the invitee if that is known."""
        inviter, invitee, *_ = *players, None
        facts: dict[str, Any] = {"game": game_named(game), "variant": variant, "terms": terms}
        return self._layout.page(request, "join", inviter=inviter, invitee=invitee, **facts)

    def _signed_in(self, request: web.Request, session: str, path: str) -> web.Response:
        response = set_cookie(self._config, redirect(request, path), COOKIE, session)
        if LANGUAGE in request.cookies:
            set_cookie(self._config, response, LANGUAGE, "")  # The player's own choice holds now.
        return response


def _secret(fields: Mapping[str, str], name: str) -> str:
    """The one that the browser has from us, or else a new one."""
    return fields[name] if _SECRET.fullmatch(fields.get(name, "")) else token_urlsafe()
