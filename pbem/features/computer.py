"""Hints, and carrying out what a computer player has decided."""

from pbem.club.board import Board
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Needs
from pbem.commands.grammar import board_word_forms
from pbem.features.challenges.engines import require_own_engine
from pbem.features.play.moves import play_move, resign_board
from pbem.features.play.offers import answer_offer
from pbem.features.play.previews import send_preview
from pbem.store.engine_tasks import EngineTask
from pbem.transaction import Transaction, addressee


@CommandSpec("hint", board_word_forms("hint"), "computer", Needs.SEAT, topics="level")
def hint(ctx: CommandContext) -> None:
    tx, board, seat = ctx.tx, ctx.board, ctx.seat
    board.require_open()
    if board.terms.rated or not tx.player_at(board, 1 - seat).is_computer:
        raise Refusal("computer.no_hints")
    if seat != board.turn:
        raise Refusal("club.not_your_turn")
    require_own_engine(tx)
    tx.store.engine_tasks.add(EngineTask(board.number, "hint", board.revision), tx.now)


def is_current(task: EngineTask, board: Board) -> bool:
    offer_stands = board.offer is not None and board.offer.kind == "draw"
    unchanged = board.stage == "open" and board.revision == task.revision
    return unchanged and (task.kind != "draw" or offer_stands)


def carry_out(tx: Transaction, task: EngineTask, decision: str) -> None:
    """`decision` is a move or `resign`; to an offer of a draw, `yes` or `no`."""
    tx.store.engine_tasks.drop(task)
    board = tx.store.boards.find(task.board)  # A visitor's may have been deleted meanwhile.
    if not (board and is_current(task, board)):
        return
    if task.kind == "draw" and board.offer:
        answer_offer(tx, board, 1 - board.offer.seat, agreed=decision == "yes")
    elif task.kind == "hint":
        to = addressee(tx.player_at(board, board.turn))
        send_preview(
            tx, to, board, [] if decision == "resign" else [decision], wording="previews.hint"
        )
    elif decision == "resign":
        resign_board(tx, board, board.turn)
    else:
        play_move(tx, board, board.turn, decision)
