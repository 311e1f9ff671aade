"""What falls due: reminders, losses on time, expiries, digests and tournaments."""

from dataclasses import replace

from pbem.club.board import Board
from pbem.club.clock import HOUR
from pbem.club.keys import Purpose
from pbem.features.budget import Budget
from pbem.features.clocks.vacation import begin_booked_vacation
from pbem.features.competitions.seasons import keep_championships
from pbem.features.competitions.tournaments import attend_to_tournament
from pbem.features.delivery import give_back_wait, is_owed_an_answer
from pbem.features.play.listings import schedule_digest, send_list
from pbem.features.play.turns import end_board
from pbem.features.questions import carry_out_proposal, open_question, what_is_asked
from pbem.outbound.events import Notice
from pbem.transaction import Transaction, addressee

_BATCH = 10
"""Small, so that no move waits long behind the sweep."""
_SECONDS_TO_RECONNECT = 5


def sweep(tx: Transaction) -> bool:
    """Do some of what is due, and say whether there may be more."""
    Budget(tx).release()
    if leaving := tx.store.players.due_a_vacation(tx.now, _BATCH):
        for player in leaving:
            begin_booked_vacation(tx, player)
        return True
    boards = tx.store.boards.due(tx.club_time, _BATCH)
    for board in boards:
        _handle_due_board(tx, board)
    readers = [] if boards else tx.store.players.due_a_digest(tx.now, 1)
    for player in readers:
        schedule_digest(tx, player)
        if player.vacation.until <= tx.club_time:
            send_list(tx, player, digest=True)
    keep_championships(tx)
    if tournament := tx.store.tournaments.due(tx.club_time):
        attend_to_tournament(tx, tournament)
    return bool(boards or readers or tournament)


def _handle_due_board(tx: Transaction, board: Board) -> None:
    give_back_wait(tx, tx.player_at(board, board.turn).address or "")
    if board.due_at is None or board.due_at > tx.club_time:
        return
    clock = board.clock
    running = clock is not None and clock.since is not None
    left = clock.left(board.turn, tx.club_time) if clock and running else 0
    if clock and left > 0 and clock.reminders:
        clock.reminders = [ahead for ahead in clock.reminders[1:] if ahead < left]
        _remind(tx, board)
    elif (grace := _grace(tx, board)) > 0:
        board.expires_at = tx.club_time + grace
        if clock and running:
            clock.since, clock.banks[board.turn], clock.reminders = tx.club_time, grace, []
    elif carry_out_proposal(tx, board):
        return
    elif board.may_lapse:
        end_board(tx, board, "expired")
    else:
        end_board(tx, board, "time", 1 - board.turn)
    tx.store.boards.save(board)


def _grace(tx: Transaction, board: Board) -> float:
    """How much longer a move may need to reach us, because of a fault of ours."""
    uptime = tx.store.meta.uptime()
    if board.terms.is_live:
        return uptime.back_at + _SECONDS_TO_RECONNECT - tx.now
    if uptime.no_forfeits_before > tx.now:
        return uptime.no_forfeits_before - tx.now
    return HOUR if is_owed_an_answer(tx, tx.player_at(board, board.turn), HOUR) else 0


def _remind(tx: Transaction, board: Board) -> None:
    player = tx.player_at(board, board.turn)
    if not player.preferences.reminders:
        return
    to, leave = addressee(player), Purpose.QUIT_REMINDERS
    notice = Notice(to, "board.reminder", {}, "reminder", board.number, unsubscribe=leave)
    if question := open_question(tx.store, player.number, board):
        notice = replace(notice, purpose=Purpose.CONFIRM, question=question.number)
        notice = replace(notice, wording="questions.reminder", facts=what_is_asked(question))
    tx.send(notice)
