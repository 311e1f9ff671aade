"""A board's page and its downloads."""

import time
from collections.abc import Mapping
from textwrap import fill
from typing import Any

from aiohttp import web

from pbem.club.board import Board
from pbem.config import Config
from pbem.features.challenges.challenges import open_rematch
from pbem.features.puzzles.reviews import review_of, review_stage
from pbem.features.questions import open_question, what_is_asked
from pbem.languages.phrases import translatable
from pbem.outbound.headers import keyed_address
from pbem.outbound.records import current_title, record_file
from pbem.outbound.view import BoardView
from pbem.pictures.png import render_png
from pbem.pictures.svg import render_svg
from pbem.store.store import Store
from pbem.web.actions import Actions, wants_json
from pbem.web.board_state import state_of, visible_board
from pbem.web.layout import BadQuery, Layout, number_in, text_response
from pbem.web.position_view import PositionView
from pbem.web.variation import MOST_CHARACTERS, Variation


class BoardPages:
    """Serves a board as a page, and as text, PNG, SVG or SGF."""

    def __init__(self, config: Config, store: Store, layout: Layout, actions: Actions) -> None:
        self._config, self._store, self._layout, self._actions = config, store, layout, actions
        self._keyring = store.meta.keyring()
        self._longest_key_in_address = max(
            (size for size in range(1, 80) if keyed_address(config, "k" * size) != config.address),
            default=0,
        )

    def page(self, request: web.Request) -> web.Response:
        store = self._store
        try:
            # Draw after the read ends: a long read would block the daemon's WAL checkpoint.
            with store.reading():
                view = self._view(request)
                board, own = view.board, self._for_players(request, view)
                state = state_of(store, board, own["player"])
        except web.HTTPNotFound:
            return self._no_board(request)
        shown = _shown(request, board)
        is_mistyped = shown.variation.problem and "tap" not in request.query
        tournament = store.tournaments.find(board.tournament or 0)
        return self._layout.page(
            request,
            "board",
            view=view,
            board=board,
            shown=shown,
            state=state,
            moment=_moment_of(board),
            subject=current_title(store, board),
            longest_message=self._config.limits.message_characters,
            ratings=[store.ratings.find(player, board.game) for player in board.players],
            typed=request.query.get("try", "") if is_mistyped else " ".join(shown.variation.words),
            most_characters=MOST_CHARACTERS,
            tournament=tournament if tournament and tournament.is_visible_to(None) else None,
            longest_key_in_address=self._longest_key_in_address,
            **own,
        )

    def download(self, request: web.Request) -> web.Response:
        with self._store.reading():
            view, kind = self._view(request), request.match_info["format"]
        if kind == "sgf":
            name, content = record_file(self._store, view.board)
            headers = {"Content-Disposition": f'attachment; filename="{name}"'}
            return web.Response(body=content, content_type="application/x-go-sgf", headers=headers)
        shown = _shown(request, view.board)
        if reason := shown.variation.problem:
            raise BadQuery(translatable("Not possible: %(reason)s.", reason=reason))
        position = shown.variation.shown
        if kind == "png":
            return web.Response(body=render_png(position.scene()), content_type="image/png")
        if kind == "svg":
            return text_response(render_svg(position.scene()), "image/svg+xml")
        return text_response(_as_text(view, shown), "text/plain")

    def _view(self, request: web.Request) -> BoardView:
        me = self._actions.player(request)
        board = visible_board(self._store, self._keyring, request, me)
        return BoardView(self._store, board, me, time.time(), all_moves=True)

    def _for_players(self, request: web.Request, view: BoardView) -> dict[str, Any]:
        store, number = self._store, view.board.number
        if view.seat is None:
            return {"player": None, "chat": [], "waiting": 0}
        player, is_whole = view.board.players[view.seat], self._actions.has_whole_account(request)
        return {
            "player": player,
            "has_whole_account": is_whole,
            "chat": store.chat.seen_by(number, player),
            "notes": store.notes.of(player, number),
            "rematch": view.board.is_over and open_rematch(store, view.board),
            "open_question": (question := open_question(store, player, view.board)),
            "what_is_asked": question and what_is_asked(question),
            "review_stage": (stage := review_stage(store, view.board)),
            "review_id": stage and review_of(view.board).id,
            "next_board": is_whole and store.boards.next_waiting(player, after=number),
            "waiting": store.boards.count_waiting(player) if is_whole else int(view.your_turn),
            "view_token": self._keyring.view_token(number),
        }

    def _no_board(self, request: web.Request) -> web.Response:
        """A board that was public until it was declined or lapsed says so, and names nobody."""
        store = self._store
        board = store.boards.find_without_moves(int(request.match_info["number"]))
        kinds = [store.players.get(number).kind for number in board.players] if board else []
        if board and board.is_over and not board.terms.private and "stranger" not in kinds:
            return self._layout.page(request, "called_off", board=board)
        if wants_json(request) or self._actions.player(request) or not self._config.plays_on_page:
            raise web.HTTPNotFound
        return self._layout.page(request, "sign_in", status=404, step="board")


def _moment_of(board: Board) -> str:
    return f"{board.stage}{board.revision}"


def _shown(request: web.Request, board: Board) -> PositionView:
    """What was tried is dropped if the game has gone on `since`, or if moves were taken back."""
    at, total = number_in(request, "at"), len(board.moves)
    query: Mapping[str, str] = request.query
    if (at or 0) > total or query.get("since", _moment_of(board)) != _moment_of(board):
        at, query = None, {}
    at = total if at is None else at
    start = board.position if at == total else board.position_after(at)
    variation = Variation.asked_for(start, query)
    token = None if board.is_visible_to(None) else request.query.get("t")
    return PositionView(board.rules, variation, str(board.number), {"t": token}, at, total, total)


def _as_text(view: BoardView, shown: PositionView) -> str:
    first, second = (player.handle for player in view.players)
    parts = [
        f"{view.game.title} Board {view.board.number}: {first} vs {second}",
        shown.variation.shown.diagram(),
        fill(" ".join(view.numbered_moves[: shown.at]), break_on_hyphens=False),
        f"Then, not played: {' '.join(shown.variation.words)}" if shown.variation.words else "",
    ]
    return "\n\n".join(part for part in parts if part) + "\n"
