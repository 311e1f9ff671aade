"""The relay's daily quota, and who may spend it.

Each running game has two mails a day in reserve, which only its boards can use. All other mail is
charged to whoever asked for it, and is withheld while they have had their share of the rest.
"""

from collections import Counter
from functools import cached_property

from pbem.addresses import address_digest
from pbem.club.board import Board
from pbem.club.clock import DAY, HOUR
from pbem.club.outgoing import Charge, Outgoing
from pbem.features.clocks.lost_mail import UNANSWERED
from pbem.features.delivery import warn_operator
from pbem.outbound.events import Footnote
from pbem.transaction import Transaction

GAME_SHARE, OWN_SHARE, BULK_SHARE = 1 / 2, 1 / 3, 1 / 4
"""Of the spare quota that others have left: for two players' boards, for the answers to one
person, and for their receipts and what they send to others."""
LOW_PRIORITY = "low priority"
"""The payer of all mail that nobody waits for."""
DROPPED = "dropped_answers"
"""The kind of counter that shows for an hour that somebody went unanswered."""
WITHHELD_WARNING = "Mail is withheld, as somebody has had their share of the daily quota."

_RESERVED_FOR_A_BOARD = 2
_LARGEST_RESERVE = 3 / 4
_MODEST_USE = 10
_RELEASED_AT_ONCE = 100


def payer_at(address: str) -> str:
    return str(address_digest(address))


class Budget:
    """The state of the quota during one transaction."""

    def __init__(self, tx: Transaction) -> None:
        self._tx, self._store, self._quota = tx, tx.store, tx.config.relay.daily_quota
        self._spent: dict[str, int] = {}

    def queue(self, mail: Outgoing) -> int | None:
        """Put a mail into the outbox, and return its id. None if it is a receipt that we spare."""
        tx, outbox = self._tx, self._store.outbox
        low_priority = tx.low_priority and not mail.urgent
        is_warning = mail.urgent and mail.recipient == tx.config.operator and not mail.player
        if not self._quota or is_warning or self._pay(charge := self._charge(mail, low_priority)):
            return outbox.add(mail, tx.now, low_priority=low_priority)
        if self._is_receipt(mail):
            return None
        is_answer = mail.player and mail.recipient in tx.news.answered
        if is_answer and self._spent_by(charge.payer) < _MODEST_USE:
            self._store.counters.add(UNANSWERED, str(mail.player), tx.now + DAY)
        return outbox.withhold(mail, tx.now, charge, low_priority=low_priority)

    def release(self) -> None:
        """Let go the withheld mail for which there is room now."""
        released, is_held = 0, False
        for number, charge in self._store.outbox.withheld():
            if released == _RELEASED_AT_ONCE:
                return
            if not self._quota or self._pay(charge):
                self._store.outbox.release(number, self._tx.now)
                released += 1
            else:
                is_held |= charge.payer != LOW_PRIORITY
        if is_held and not self._store.counters.count("warning", WITHHELD_WARNING, self._tx.now):
            warn_operator(self._tx, WITHHELD_WARNING)

    def has_room(self, charge: Charge) -> bool:
        if not self._quota:
            return True
        spent, spare = self._spent_by(charge.payer), self._left - self._reserve
        return spare > 0 and spent < charge.share * (spent + spare)

    def _charge(self, mail: Outgoing, low_priority: bool) -> Charge:
        if low_priority:
            return Charge(LOW_PRIORITY, OWN_SHARE)
        if board := self._game_of(mail):
            return Charge(f"players {sorted(board.players)}", GAME_SHARE, board.number)
        reader = payer_at(mail.recipient)
        payer = self._tx.payer or reader
        is_own = payer == reader or mail.recipient in self._tx.news.answered
        return Charge(payer, OWN_SHARE if is_own and not self._is_receipt(mail) else BULK_SHARE)

    def _game_of(self, mail: Outgoing) -> Board | None:
        """The game between two people that this mail keeps going, or ends."""
        is_news = mail.recipient not in self._tx.news.answered and (
            mail.urgent or mail.event == "result"
        )
        board = self._store.boards.find_without_moves(mail.board or 0)
        if not (board and (is_news or mail.starts_clock_at is not None)):
            return None
        has_computer = any(self._tx.player_at(board, seat).is_computer for seat in (0, 1))
        return board if board.accepted and not (board.is_solo or has_computer) else None

    def _is_receipt(self, mail: Outgoing) -> bool:
        """Whether it only shows a player their own move. A day late, that would mislead."""
        news = self._tx.news
        has_remark = any(isinstance(e, Footnote) and not e.is_optional for e in news.events)
        kinds = {event.kind for event in news.board_events() if event.board == mail.board}
        is_echo = mail.recipient in news.answered and mail.event == "board" and not mail.urgent
        return is_echo and kinds == {"moved"} and not has_remark

    def _pay(self, charge: Charge) -> bool:
        counters, until = self._store.counters, self._tx.now + DAY
        if self._may_use_reserve(charge):
            self._reserve = max(0, self._reserve - 1)
            self._reserved[str(charge.board)] += 1
            counters.add("reserved_mail", str(charge.board), until)
        elif not self.has_room(charge):
            return False
        self._left -= 1
        self._spent[charge.payer] += 1
        counters.add("mail", charge.payer, until)
        return True

    def _may_use_reserve(self, charge: Charge) -> bool:
        """No two players get all of it by opening many boards."""
        if not charge.board or self._reserved[str(charge.board)] >= _RESERVED_FOR_A_BOARD:
            return False
        return self._left > 0 and self._spent_by(charge.payer) < GAME_SHARE * (self._quota or 0)

    def _spent_by(self, payer: str) -> int:
        if payer not in self._spent:
            self._spent[payer] = self._store.counters.count("mail", payer, self._tx.now)
        return self._spent[payer]

    @cached_property
    def _left(self) -> int:
        outbox = self._store.outbox
        return (self._quota or 0) - outbox.sent_in_last_day(self._tx.now) - outbox.count_ready()

    @cached_property
    def _reserved(self) -> Counter[str]:
        """What each board has had of the reserve."""
        return Counter(self._store.counters.subjects("reserved_mail", self._tx.now))

    @cached_property
    def _reserve(self) -> int:
        """What is left of it."""
        most = int(_LARGEST_RESERVE * (self._quota or 0))
        boards = self._store.boards.between_people(most)
        owed = sum(_RESERVED_FOR_A_BOARD - self._reserved[str(board)] for board in boards)
        return max(0, min(owed, most - self._reserved.total()))


def is_overdrawn(tx: Transaction) -> bool:
    """Whether a whole day's quota of answers waits for this transaction's payer."""
    quota = tx.config.relay.daily_quota
    return bool(quota and tx.store.outbox.count_withheld(tx.payer or "", OWN_SHARE) >= quota)


def note_dropped_answer(tx: Transaction) -> None:
    if not tx.store.counters.count(DROPPED, "", tx.now):
        tx.store.counters.add(DROPPED, "", tx.now + HOUR)
