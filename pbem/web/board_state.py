"""Who may look at a board, and its state as JSON."""

import time
from hashlib import sha256
from typing import Any

from aiohttp import web

from pbem.club.board import Board
from pbem.club.keys import Keyring
from pbem.club.player import Player
from pbem.features.challenges.challenges import open_rematch
from pbem.features.puzzles.reviews import review_stage
from pbem.features.questions import open_question
from pbem.outbound.view import BoardView
from pbem.store.store import Store


def visible_board(store: Store, keyring: Keyring, request: web.Request, me: Player | None) -> Board:
    number = int(request.match_info["number"])
    board = store.boards.find(number)
    has_token = keyring.lets_view(request.query.get("t", ""), number)
    if board is None or not (has_token or board.is_visible_to(me.number if me else None)):
        raise web.HTTPNotFound
    return board


def state_of(store: Store, board: Board, player: int | None) -> dict[str, Any]:
    """`stamp` changes with all that this player's page shows, and with nothing that it does not."""
    view, clock = BoardView(store, board, None, time.time()), board.clock
    handles = [each.handle for each in view.players]
    winner = None if board.winner is None else handles[board.winner]
    state = {
        "game": board.game,
        "revision": board.revision,
        "players": handles,
        "moves": [move.text for move in board.moves],
        "to_move": handles[board.turn] if board.stage == "open" else None,
        "result": {"winner": winner, "end": board.end} if board.is_over else None,
    }
    is_running = board.stage == "open" and clock is not None and clock.since is not None
    # Apart from `stamp`, or after a pause of the server every open page would be fetched anew.
    ticking = board.terms.is_live and is_running and (clock, round(store.meta.uptime().lost))
    shown = state, clock and clock.banks, _shown_to_player(store, board, player)
    left = map(view.time_left, (0, 1))
    return state | {
        "clocks": [None if seconds is None else round(seconds, 2) for seconds in left],
        "running": board.turn if is_running else None,
        "stamp": stamp_of(shown),
        "clock_stamp": stamp_of(ticking),
    }


def _shown_to_player(store: Store, board: Board, player: int | None) -> object:
    if (seat := board.seat_of(player)) is None:
        return None
    chat = store.chat.seen_by(board.number, board.players[seat], limit=1)
    has_rematch = board.is_over and open_rematch(store, board) is not None
    review = review_stage(store, board)
    waiting = store.boards.count_waiting(board.players[seat])
    question = open_question(store, board.players[seat], board)
    own = board.conditional_moves[seat], chat, waiting, question and question.number
    return board.accepted, board.offer, has_rematch, review, own


def stamp_of(facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()[:16]
