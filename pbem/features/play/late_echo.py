"""Telling a player with `echo off` of a move that someone else may have made with their key."""

from pbem.club.board import Board
from pbem.club.clock import DAY
from pbem.features.tasks import task
from pbem.outbound.board_news import for_spectators
from pbem.outbound.events import BoardEvent
from pbem.transaction import Transaction


def echo_later(tx: Transaction, board: Board) -> None:
    """The mail for the opponent's answer shows the move too, so wait a day for that."""
    if board.unechoed:
        _echo.schedule_in(tx, DAY, board.number, board.revision)


@task("late_echo")
def _echo(tx: Transaction, number: int, revision: int) -> None:
    board = tx.store.boards.get(number)
    if board.revision == revision and board.stage == "open":
        last = board.moves[-1]
        event = BoardEvent(number, "moved", last.seat, {"move": last.text})
        tx.news.events += for_spectators(tx.store, board, [event], [tx.player_at(board, last.seat)])
