"""What a player posts about a board: a move, or whatever else a reply could hold."""

from collections.abc import Callable
from functools import partial

from aiohttp import web

from pbem.languages.phrases import translatable
from pbem.pipeline.page import answer_question, reply_on_board
from pbem.store.store import Store
from pbem.web.actions import Actions, PageError, form_of, wants_json
from pbem.web.board_state import state_of, visible_board
from pbem.web.layout import Layout, number_from, redirect


class BoardActions:
    def __init__(self, store: Store, layout: Layout, actions: Actions) -> None:
        self._store, self._layout, self._actions = store, layout, actions
        self._keyring = store.meta.keyring()

    def state(self, request: web.Request) -> web.Response:
        with self._store.reading():
            me = self._actions.player(request)
            board = visible_board(self._store, self._keyring, request, me)
            return web.json_response(state_of(self._store, board, me.number if me else None))

    async def post(self, request: web.Request) -> web.Response:
        me, form = self._actions.require_player(request), await form_of(request)
        number = visible_board(self._store, self._keyring, request, me).number
        has_whole_account = self._actions.has_whole_account(request)
        nonce = form.get("nonce", "")
        reply = partial(
            _reply_in(form), number=number, nonce=nonce, only_this_board=not has_whole_account
        )
        done = await self._actions.for_player(request, reply, board=number)
        opened = next((each for each in done.value if each > number), None)
        if not wants_json(request):
            path = f"board/{opened or number}"
            if done.notes and "command" not in form:
                return self._layout.page(request, "done", notes=done.notes, path=path)
            return redirect(request, path)
        with self._store.reading():
            state = state_of(self._store, self._store.boards.get(number), me.number)
            following = self._store.boards.next_waiting(me.number, after=number)
        following = following if has_whole_account else None
        return web.json_response(state | {"notes": done.notes, "opened": opened, "next": following})


def _reply_in(form: dict[str, str]) -> Callable[..., list[int]]:
    text = "\n".join(form[name] for name in ("command", "text") if name in form)
    if question := number_from(form, "question"):
        return partial(answer_question, question=question, agreed=text == "yes")
    if (revision := number_from(form, "revision")) is None:
        raise PageError(400, translatable("“%(name)s” must be a number.", name="revision"))
    return partial(reply_on_board, text=text, revision=revision, offer=number_from(form, "offer"))
