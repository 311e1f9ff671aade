"""A board's page and its downloads."""

import time
from dataclasses import dataclass
from textwrap import fill
from typing import Any
from urllib.parse import urlencode

from aiohttp import web
from markupsafe import Markup

from pbem.club.board import Board
from pbem.config import Config
from pbem.features.challenges.challenges import open_rematch
from pbem.features.puzzles.reviews import review_of, review_stage
from pbem.outbound.headers import keyed_address
from pbem.outbound.records import current_title, record_file
from pbem.outbound.view import BoardView
from pbem.pictures.png import render_png
from pbem.pictures.svg import render_svg
from pbem.rules.scenes.pieces import side_colours
from pbem.store.store import Store
from pbem.web import link_drafts
from pbem.web.actions import Actions
from pbem.web.board_state import state_of, visible_board
from pbem.web.layout import BadQuery, Layout, number_in, text_response
from pbem.web.variation import MOST_CHARACTERS, Variation

_PICTURES_KEPT = 32


@dataclass(frozen=True)
class PagePosition:
    """The move and variation that a page shows, from which its links are made."""

    board: Board
    token: str | None
    at: int
    """How many of the game's moves are shown, a swap among them."""
    variation: Variation

    @property
    def is_latest(self) -> bool:
        return self.at == len(self.board.moves)

    def link(self, at: int | None = None, words: list[str] | None = None, suffix: str = "") -> str:
        """A URL for this board. With no `at`, it always shows the latest position."""
        if at == len(self.board.moves) and not words:
            at = None
        query = {"t": self.token, "at": at, "try": " ".join(words) if words else None}
        text = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{self.board.number}{suffix}{'?' * bool(text)}{text}"

    def here(self, suffix: str = "") -> str:
        return self.link(self.at, self.variation.words, suffix)


class BoardPages:
    """Serves a board as a page, and as text, PNG, SVG or SGF."""

    def __init__(self, config: Config, store: Store, layout: Layout, actions: Actions) -> None:
        self._store, self._layout, self._actions = store, layout, actions
        self._longest_message = config.limits.message_characters
        self._pictures: dict[tuple[object, ...], Markup] = {}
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
                board, own = view.board, self._for_players(view)
                if not self._actions.has_whole_account(request):
                    own["next_board"] = None
                stamp = state_of(store, board, own["player"])["stamp"]
        except web.HTTPNotFound:
            return self._called_off(request)
        place = _place(request, board)
        variation = place.variation
        mistyped = variation.problem and "tap" not in request.query
        tournament = self._store.tournaments.find(board.tournament or 0)
        return self._layout.page(
            request,
            "board",
            view=view,
            board=board,
            place=place,
            variation=variation,
            stamp=stamp,
            subject=current_title(store, board),
            link_changes=variation.link_changes(),
            longest_message=self._longest_message,
            ratings=[self._store.ratings.find(board.game, player) for player in board.players],
            colours=side_colours(view.game.sides),
            picture=self._picture(place),
            moves_without_a_cell=variation.moves_without_a_cell(),
            typed=request.query.get("try", "") if mistyped else " ".join(variation.words),
            most_characters=MOST_CHARACTERS,
            link_sides=variation.sides_whose_links_can_change(),
            links_on_offer=[link_drafts.holes_of(link) for link in variation.links_on_offer()],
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
        place = _place(request, view.board)
        if place.variation.problem:
            raise BadQuery(f"That line cannot be played: {place.variation.problem}.")
        position = place.variation.shown
        if kind == "png":
            return web.Response(body=render_png(position.scene()), content_type="image/png")
        if kind == "svg":
            return text_response(render_svg(position.scene()), "image/svg+xml")
        return text_response(_as_text(view, place), "text/plain")

    def _picture(self, place: PagePosition) -> Markup:
        """All who watch a board ask for it at once after a move, so it is drawn only once."""
        board, variation = place.board, place.variation
        key = board.number, board.revision, place.at, *variation.words
        if key not in self._pictures:
            if len(self._pictures) >= _PICTURES_KEPT:
                del self._pictures[next(iter(self._pictures))]
            has_targets = variation.position.outcome is None
            self._pictures[key] = Markup(render_svg(variation.shown.scene(), targets=has_targets))
        return self._pictures[key]

    def _view(self, request: web.Request) -> BoardView:
        me = self._actions.player(request)
        board = visible_board(self._store, self._keyring, request, me)
        return BoardView(self._store, board, me, time.time(), all_moves=True)

    def _for_players(self, view: BoardView) -> dict[str, Any]:
        store, number = self._store, view.board.number
        if view.seat is None:
            return {"player": None}
        player = view.board.players[view.seat]
        return {
            "player": player,
            "chat": store.chat.seen_by(number, player),
            "notes": store.notes.of(player, number),
            "rematch": view.board.is_over and open_rematch(store, view.board),
            "review_stage": (stage := review_stage(store, view.board)),
            "review_id": stage and review_of(view.board).id,
            "next_board": store.boards.next_waiting(player, besides=number),
        }

    def _called_off(self, request: web.Request) -> web.Response:
        """A board that was public until it was declined or lapsed. The page names nobody."""
        store = self._store
        board = store.boards.find_without_moves(int(request.match_info["number"]))
        if board is None or board.terms.private or not board.is_over:
            raise web.HTTPNotFound
        if any(store.players.get(number).kind == "stranger" for number in board.players):
            raise web.HTTPNotFound
        return self._layout.page(request, "called_off", board=board)


def _place(request: web.Request, board: Board) -> PagePosition:
    query, at = request.query, number_in(request, "at")
    line, tap = query.get("try", ""), query.get("tap")
    if at is not None and at > len(board.moves):  # Those moves may have been taken back.
        at, line, tap = None, "", None
    at = len(board.moves) if at is None else at
    variation = Variation.read(board.position_after(at), line)
    if tap and not variation.problem:
        variation = variation.tapped(tap, instead="instead" in query)
    return PagePosition(board, None if board.is_visible_to(None) else query.get("t"), at, variation)


def _as_text(view: BoardView, place: PagePosition) -> str:
    first, second = (player.handle for player in view.players)
    parts = [
        f"{view.game.title} Board {view.board.number}: {first} vs {second}",
        place.variation.shown.diagram(),
        fill(" ".join(view.numbered_moves[: place.at]), break_on_hyphens=False),
        f"Then, not played: {' '.join(place.variation.words)}" if place.variation.words else "",
    ]
    return "\n\n".join(part for part in parts if part) + "\n"
