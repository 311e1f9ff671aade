"""Asking for a sign-in link, using it, and signing out."""

import time
from functools import partial

from aiohttp import web
from yarl import URL

from pbem.addresses import clean_address
from pbem.config import Config
from pbem.features.accounts.sessions import SESSION_LIFE, end_session, holder_of
from pbem.features.challenges.invitations import invitation_for
from pbem.outbound.view import BoardView
from pbem.pipeline.page import accept_invitation, mail_sign_in_link, use_sign_in_link
from pbem.store.store import Store
from pbem.web.actions import COOKIE, Actions, PageError, form_of
from pbem.web.fair_queue import visitor_of
from pbem.web.layout import Layout, redirect


class SignInPages:
    def __init__(self, config: Config, store: Store, layout: Layout, actions: Actions) -> None:
        self._store, self._layout, self._actions = store, layout, actions
        self._site = URL(config.web_url or "")

    async def ask_for_link(self, request: web.Request) -> web.Response:
        self._actions.refuse_other_sites(request)
        address = clean_address((await form_of(request)).get("address", "").strip())
        if address is None:
            raise PageError(400, "That is not a mail address.")
        mail_link = partial(mail_sign_in_link, address=address, visitor=visitor_of(request))
        await self._actions.for_visitor(request, mail_link)
        return self._layout.page(request, "sign_in", step="sent")

    def show_link(self, request: web.Request) -> web.Response:
        """Mail scanners open links, so this changes nothing."""
        if board := invitation_for(self._store, request.match_info["key"]):
            view = BoardView(self._store, board, None, time.time())
            return self._layout.page(request, "sign_in", step="invitation", view=view)
        player = holder_of(self._store, "link", request.match_info["key"], time.time())
        if player is None:
            return self._layout.page(request, "sign_in", status=410, step="used")
        return self._layout.page(request, "sign_in", step="link", player=player)

    async def use_link(self, request: web.Request) -> web.Response:
        self._actions.refuse_other_sites(request)
        if (page := self.show_link(request)).status != 200:
            return page
        token = request.match_info["key"]
        if board := invitation_for(self._store, token):
            path = f"board/{board.number}"
            session = await self._actions.for_visitor(
                request, partial(accept_invitation, token=token)
            )
        else:
            path = "me"
            session = await self._actions.for_visitor(
                request, partial(use_sign_in_link, link=token)
            )
        return self._signed_in(request, session, path) if session else redirect(request, "me")

    async def sign_out(self, request: web.Request) -> web.Response:
        self._actions.refuse_other_sites(request)
        if "everywhere" in await form_of(request):
            await self._actions.command(request, "logout")
        else:
            token = request.cookies.get(COOKIE, "")
            await self._actions.for_visitor(request, partial(end_session, token=token))
        response = redirect(request, "me")
        response.del_cookie(COOKIE, path=self._site.path)
        return response

    def _signed_in(self, request: web.Request, session: str, path: str) -> web.Response:
        response = redirect(request, path)
        response.set_cookie(
            COOKIE,
            session,
            max_age=SESSION_LIFE,
            path=self._site.path,
            secure=self._site.scheme == "https",
            httponly=True,
            samesite="Lax",  # Strict would sign out whoever follows a link in a mail.
        )
        return response
