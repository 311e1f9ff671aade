"""The analysis board: the computer's view of any position that a finished game's page shows."""

import asyncio
from contextlib import suppress
from functools import partial

from aiohttp import web

from pbem.features.puzzles.analyses import request_analysis
from pbem.languages.phrases import translatable
from pbem.store.store import Store
from pbem.web.actions import Actions, PageError, form_of
from pbem.web.board_state import visible_board
from pbem.web.layout import Layout, number_from
from pbem.web.variation import moves_in

_PATIENCE_SECONDS = 120
_LOOK_SECONDS = 0.1


async def analyse(
    store: Store, layout: Layout, actions: Actions, request: web.Request
) -> web.Response:
    me, form = actions.require_player(request), await form_of(request)
    if me.is_visitor:
        raise PageError(401, translatable("You are not signed in."))
    board = visible_board(store, store.meta.keyring(), request, me)
    at = len(board.moves) if (asked := number_from(form, "at")) is None else asked
    tried = moves_in(form.get("try", ""))
    ask = partial(
        request_analysis, player=me.number, number=board.number, at=at, tried=tried, by_mail=False
    )
    number = await actions.for_visitor(request, ask)
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while (analysis := store.analyses.find(number)) and not analysis.judgement:
                await asyncio.sleep(_LOOK_SECONDS)
    if not (analysis and (judgement := analysis.judgement)):
        raise PageError(503, translatable("The computer did not answer. Try again later."))
    facts = {"judgement": judgement, "line": analysis.line(board)}
    return web.json_response(
        {
            "chance": judgement.chance,
            "proven": judgement.is_proven,
            "moves": [{"move": move, "chance": chance} for move, chance in judgement.ranked],
            "text": " ".join(layout.wording(request).say("reviews.judged", facts).split()),
        }
    )
