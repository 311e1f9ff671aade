"""What follows when our mail is sent, refused or bounced.

A clock runs only while its player has been sent the board and can be answered. A board that
did not arrive is sent again. Only a failure that names the recipient counts against them.
"""

import logging

from pbem.club.board import Board
from pbem.club.clock import DAY, HOUR
from pbem.club.outgoing import Outgoing
from pbem.club.player import Player
from pbem.features.clocks.lost_mail import UNANSWERED, may_have_time
from pbem.features.play.turns import end_board, start_clock
from pbem.features.tasks import task
from pbem.outbound.board_news import board_event, invitation
from pbem.outbound.events import Addressee, Notice
from pbem.store.store import Store
from pbem.transaction import Transaction, addressee

FAILURES_TO_SUSPEND = 3
_FAILURES_COUNT_FOR = 60 * DAY
_RESENDS_COUNT_FOR = 30 * DAY
_INVITATION_IS_TRIED_FOR = 3 * DAY
_NOTICEABLE_WAIT = 60
_WARNING_SHARE = 0.8
_OUT_OF_DAYS = "out_of_vacation_days"

log = logging.getLogger(__name__)


def delivered(tx: Transaction, mail: Outgoing) -> None:
    if mail.board and mail.starts_clock_at is not None:
        board = tx.store.boards.find_without_moves(mail.board)
        if board and board.revision == mail.starts_clock_at:
            start_clock(tx, board)


def give_back_wait(tx: Transaction, address: str) -> None:
    """While mail waits for a player they cannot be answered, so their clocks get that time back."""
    waited = tx.store.outbox.take_wait(address, tx.now, at_least=_NOTICEABLE_WAIT)
    player = tx.store.players.by_address(address) if waited else None
    if player and not tx.store.counters.count(_OUT_OF_DAYS, str(player.number), tx.now):
        for board in tx.store.boards.waiting_for(player.number):
            clock = board.clock
            if clock and clock.since is not None and board.terms.days:
                clock.since = max(clock.since, min(clock.since + waited, tx.club_time))
                tx.store.boards.save(board)


def refused_for_them_alone(tx: Transaction, player: Player, seconds: float) -> None:
    """The relay takes others' mail, while theirs must wait so long for its next try."""
    if not _gets_time(tx, player, tx.club_time, tx.club_time + seconds):
        for board in tx.store.boards.waiting_for(player.number):
            start_clock(tx, board)


def _gets_time(tx: Transaction, player: Player, start: float, end: float) -> bool:
    if may_have_time(tx, player, start, end):
        return True
    tx.store.counters.add(_OUT_OF_DAYS, str(player.number), tx.now + 2 * HOUR)
    problem = "A player's mail keeps failing. Their vacation days are spent, so their clocks run."
    warn_operator(tx, problem, f"See: pbem admin player {player.handle}")
    return False


def failed_by_our_fault(tx: Transaction, player: Player, board: Board | None) -> None:
    """`board` is the one whose present state the mail showed."""
    tx.store.counters.add(UNANSWERED, str(player.number), tx.now + DAY)
    if board is None or player.number not in board.players:
        return
    # A mistyped domain may simply never answer, which names no recipient.
    if tx.now - board.opened_at > _INVITATION_IS_TRIED_FOR and _give_up_inviting(tx, player, board):
        return
    counters, subject = tx.store.counters, f"{player.number} {board.number} {board.revision}"
    counters.add("resend", subject, tx.now + _RESENDS_COUNT_FOR)
    delay = min(DAY, 5 ** counters.count("resend", subject, tx.now))
    resend_board.schedule_in(tx, delay, board.number, board.revision, player.number)
    clock = board.clock
    if not (clock and board.terms.days and board.seat_of(player.number) == board.turn):
        return
    if _gets_time(tx, player, clock.since or tx.club_time, tx.club_time + delay):
        clock.since, clock.reminders = None, []  # This turn has cost nothing so far.
        tx.store.boards.save(board)
    else:
        start_clock(tx, board)


def is_owed_an_answer(tx: Transaction, player: Player, seconds: float) -> bool:
    """Whether to wait so long, as we have lately lost a mail that may have asked for their yes."""
    was_lost = tx.store.counters.count(UNANSWERED, str(player.number), tx.now) > 0
    return was_lost and _gets_time(tx, player, tx.club_time, tx.club_time + seconds)


def failed_by_their_fault(tx: Transaction, player: Player, board: Board | None) -> None:
    """Their clock runs, or a dead address would hold up the opponent for ever."""
    if board:
        _give_up_inviting(tx, player, board)
    if board and board.stage == "open" and board.seat_of(player.number) == board.turn:
        start_clock(tx, board)
        resend_board.schedule_in(tx, 2 * DAY, board.number, board.revision, player.number)
    tx.store.counters.add("bounce", str(player.number), tx.now + _FAILURES_COUNT_FOR)
    if not player.suspended and failures_of(tx.store, player, tx.now) >= FAILURES_TO_SUSPEND:
        _suspend(tx, player)


def _give_up_inviting(tx: Transaction, player: Player, board: Board) -> bool:
    if is_invitation := board.stage == "invited" and player.kind == "stranger":
        end_board(tx, board, "expired")
        to = addressee(tx.player_at(board, board.challenger))
        tx.send(Notice(to, "invitations.undeliverable", {}, "result", board.number))
    return is_invitation


def failures_of(store: Store, player: Player, now: float) -> int:
    return store.counters.count("bounce", str(player.number), now)


def _suspend(tx: Transaction, player: Player) -> None:
    log.warning("suspended %s, as mail to them keeps failing", player.address)
    player.suspended = True
    tx.store.players.save(player)
    tx.store.outbox.drop_for(player.number)
    for board in tx.store.boards.running_of(player.number):
        if board.stage == "open" and not board.is_solo:
            seat = board.players.index(player.number)
            if seat == board.turn:
                start_clock(tx, board)
            tell_of_suspension.schedule(tx, board.number, 1 - seat)


@task("tell_of_suspension")
def tell_of_suspension(tx: Transaction, number: int, seat: int) -> None:
    board = tx.store.boards.get(number)
    if not board.is_over and tx.player_at(board, 1 - seat).suspended:
        to = addressee(tx.player_at(board, seat))
        tx.send(Notice(to, "board.opponent_suspended", board=number))


@task("resend_board")
def resend_board(tx: Transaction, number: int, revision: int, reader: int) -> None:
    """If the game has gone on meanwhile, a later mail has taken the lost one's place."""
    board, player = tx.store.boards.get(number), tx.store.players.get(reader)
    if board.revision != revision or board.end == "expired":
        return
    if not player.gets_mail:
        if board.seat_of(reader) == board.turn:
            start_clock(tx, board)
    elif board.stage == "invited" and board.awaits_answer_of(reader):
        tx.send(invitation(addressee(player), board))
    else:
        tx.send(Notice(addressee(player), "board.resent", {}, board_event(board), number))


def revive(tx: Transaction, player: Player, *, but_board: int | None = None) -> None:
    """Forget an address's failures, and send the boards that wait for its player."""
    tx.store.counters.clear("bounce", str(player.number))
    player.suspended = False
    tx.store.players.save(player)
    for board in tx.store.boards.waiting_for(player.number):
        if board.number != but_board:
            resend_board.schedule(tx, board.number, board.revision, player.number)


def heard_from(tx: Transaction, player: Player, about_board: int | None) -> None:
    """A proven mail shows that the address works."""
    if player.suspended:
        revive(tx, player, but_board=about_board)
        tx.footnote(player, "revived")
    else:
        tx.store.counters.clear("bounce", str(player.number))


def count_sent(tx: Transaction, mails: int, quota: int) -> None:
    """Count mails that have gone, and tell the operator once a day if the quota is near."""
    outbox, meta = tx.store.outbox, tx.store.meta
    outbox.count_sent(mails, tx.now)
    sent, warned_at = outbox.sent_in_last_day(tx.now), meta.get("quota_warned_at") or 0
    if sent >= int(quota * _WARNING_SHARE) and abs(tx.now - warned_at) >= DAY:
        meta.set("quota_warned_at", tx.now)
        log.warning("%d of the relay's %d mails a day are used", sent, quota)
        _tell_operator(tx, "warnings.quota", sent=sent, quota=quota)


def warn_operator(tx: Transaction, problem: str, example: str = "") -> None:
    """Each problem is mailed once a day at most, whatever its example."""
    text = f"{problem} {example}".strip()
    log.warning("%s", text)
    if not tx.store.counters.count("warning", problem, tx.now):
        tx.store.counters.add("warning", problem, tx.now + DAY)
        _tell_operator(tx, "warnings.problem", problem=text)


def _tell_operator(tx: Transaction, wording: str, **facts: object) -> None:
    tx.send(Notice(Addressee(tx.config.operator), wording, facts, urgent=True))
