"""What follows from the fate of our mail: clocks start, and failing addresses are suspended."""

import logging

from pbem.club.clock import DAY
from pbem.club.outgoing import Outgoing
from pbem.club.player import Player
from pbem.features.play.previews import show_board
from pbem.features.play.turns import end_board, start_clock
from pbem.outbound.events import Addressee, Notice
from pbem.transaction import Transaction, addressee

FAILURES_TO_SUSPEND = 3
_FAILURES_COUNT_FOR = 60 * DAY

log = logging.getLogger(__name__)


def delivered(tx: Transaction, mail: Outgoing) -> None:
    if mail.board and mail.starts_clock_at is not None:
        board = tx.store.boards.find_without_moves(mail.board)
        if board and board.revision == mail.starts_clock_at:
            start_clock(tx, board)


def refused(tx: Transaction, mail: Outgoing) -> None:
    """The relay will never take mail for this recipient. That is no fault of ours."""
    delivered(tx, mail)
    player = tx.store.players.find(mail.player) if mail.player else None
    if player is None or player.address != mail.recipient:
        return
    board = tx.store.boards.find(mail.board) if mail.board else None
    if board and board.stage == "invited" and player.kind == "stranger":
        end_board(tx, board, "expired")
        to = addressee(tx.player_at(board, board.challenger))
        tx.send(Notice(to, "invitations.undeliverable", {}, "result", board.number))
    count_failure(tx, player)


def given_up(tx: Transaction, mail: Outgoing, recipient_at_fault: bool) -> None:
    if recipient_at_fault:
        refused(tx, mail)
    elif mail.board and mail.starts_clock_at is not None:
        board = tx.store.boards.get(mail.board)
        if board.stage == "open" and board.revision == mail.starts_clock_at:
            show_board(tx, addressee(tx.player_at(board, board.turn)), board)


def count_failure(tx: Transaction, player: Player) -> None:
    counters, subject = tx.store.counters, str(player.number)
    counters.add("bounce", subject, tx.now + _FAILURES_COUNT_FOR)
    if player.suspended or counters.count("bounce", subject, tx.now) < FAILURES_TO_SUSPEND:
        return
    player.suspended = True
    tx.store.players.save(player)
    tx.store.outbox.drop_for(player.number)
    for board in tx.store.boards.running_of(player.number):
        if board.stage == "open" and not board.is_solo:
            seat = board.players.index(player.number)
            if seat == board.turn:
                start_clock(tx, board)
            to = addressee(tx.player_at(board, 1 - seat))
            tx.send(Notice(to, "board.opponent_suspended", board=board.number))


def heard_from(tx: Transaction, player: Player) -> None:
    """A proven mail shows that the address works."""
    tx.store.counters.clear("bounce", str(player.number))
    if player.suspended:
        player.suspended = False
        tx.store.players.save(player)
        tx.footnote(player, "revived")


def warn_of_quota(tx: Transaction, sent: int, quota: int) -> None:
    log.warning("%d of the relay's %d mails a day are used", sent, quota)
    _tell_operator(tx, "warnings.quota", sent=sent, quota=quota)


def warn_operator(tx: Transaction, problem: str) -> None:
    """Each problem is mailed once a day at most."""
    log.warning("%s", problem)
    if not tx.store.counters.count("warning", problem, tx.now):
        tx.store.counters.add("warning", problem, tx.now + DAY)
        _tell_operator(tx, "warnings.problem", problem=problem)


def _tell_operator(tx: Transaction, wording: str, **facts: object) -> None:
    tx.send(Notice(Addressee(tx.config.operator), wording, facts, urgent=True))
