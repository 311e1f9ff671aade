"""Who pays for the time that a player's clocks get back when mail does not reach them.

No server can tell a forged bounce from a true one. So while others' mail arrives, such time
comes out of the player's vacation days, and when those are spent their clocks run.
"""

from pbem.club.clock import DAY
from pbem.club.player import Player
from pbem.transaction import Transaction

UNANSWERED = "unanswered"
"""The kind of counter that marks, for a day, each player to whom we have lost a mail."""


def may_have_time(tx: Transaction, player: Player, start: float, end: float) -> bool:
    """Whether their clocks may stand for this span of club time. No moment is paid for twice."""
    vacation, yearly = player.vacation, tx.config.vacation_days
    seconds = end - max(start, vacation.paid_until, vacation.until)
    if seconds <= 0 or not _others_get_their_mail(tx, player):
        return True
    days, rest = divmod(vacation.unpaid_seconds + seconds, DAY)
    left = vacation.days_left(yearly, tx.now) - int(days)
    if left < 0:
        return False
    vacation.set_days_left(left, yearly, tx.now)
    vacation.unpaid_seconds, vacation.paid_until = rest, end
    tx.store.players.save(player)
    return True


def _others_get_their_mail(tx: Transaction, player: Player) -> bool:
    """Judged by the club as a whole, and by the opponents who wait for this player's clock."""
    store = tx.store
    if len(set(store.counters.subjects(UNANSWERED, tx.now)) - {str(player.number)}) > 1:
        return False
    timed = (board for board in store.boards.waiting_for(player.number) if board.terms.days)
    return any(not store.mail_log.last_failed(board.players[1 - board.turn]) for board in timed)
