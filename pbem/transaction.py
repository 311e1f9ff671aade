"""One transaction in progress."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from random import Random
from typing import Any, TypeVar

from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.question import Question, QuestionKind
from pbem.config import Config
from pbem.outbound.events import Addressee, BoardEvent, Footnote, News, Notice
from pbem.store.store import Store

T = TypeVar("T")

_MOST_SECONDS = 0.02
_MOST_MAILS = 6
"""They are written after all other work, so their time cannot be measured beforehand."""


class Transaction:
    """What a change to the club works with: the store, the time, and the news for players.

    The news is rendered into mails at the end, and is stored with the change or not at all.
    """

    def __init__(
        self,
        config: Config,
        store: Store,
        now: float,
        rng: Random,
        stopwatch: Callable[[], float] = lambda: 0,
    ) -> None:
        self.config, self.store, self.now, self.rng = config, store, now, rng
        self.news = News()
        self.low_priority = False
        """Whether its mail waits for all other mail, and leaves the quota to that."""
        self.payer: str | None = None
        """Whose share of the quota its mail takes, if not each reader's own."""
        self._events_taken = 0
        self._stopwatch, self._began = stopwatch, stopwatch()

    @cached_property
    def club_time(self) -> float:
        return self.store.meta.uptime().club_time(self.now)

    def is_full(self, more_mails: int = 0) -> bool:
        """Whether further work should wait for another transaction, as all moves wait for this."""
        events = self.news.events
        notices = sum(isinstance(each, Notice) and not each.replaces_earlier for each in events)
        mails = more_mails + notices + 2 * len({each.board for each in self.news.board_events()})
        return mails >= _MOST_MAILS or self._stopwatch() - self._began > _MOST_SECONDS

    def until_full(self, items: Iterable[T]) -> Iterator[T]:
        """The first item, and then as many as there is room for. A task must take up the rest."""
        for item in items:
            yield item
            if self.is_full():
                return

    def player_at(self, board: Board, seat: int) -> Player:
        return self.store.players.get(board.players[seat])

    def send(self, notice: Notice) -> None:
        self.news.events.append(notice)

    def tell(self, to: Player | Addressee, wording: str, /, **facts: object) -> None:
        """Send an `info` that is about no one board."""
        self.send(Notice(addressee(to), wording, facts))

    def record_event(
        self, board: Board, kind: str, seat: int | None = None, **facts: object
    ) -> None:
        self.news.events.append(BoardEvent(board.number, kind, seat, facts))

    def has_event(self, board: Board, kind: str | None = None) -> bool:
        events = self.news.board_events()
        return any(each.board == board.number and kind in (None, each.kind) for each in events)

    def take_new_events(self) -> Iterator[BoardEvent]:
        """Yield each board event once in a transaction, also those that are added meanwhile."""
        while self._events_taken < len(self.news.events):
            event = self.news.events[self._events_taken]
            self._events_taken += 1
            if isinstance(event, BoardEvent):
                yield event

    def footnote(
        self, to: Player | Addressee, kind: str, on: Board | None = None, /, **facts: object
    ) -> None:
        self.news.events.append(Footnote(addressee(to), kind, facts, on.number if on else None))

    def store_question(self, kind: QuestionKind, to: Player | Addressee, **held: Any) -> Question:
        """`held` are further fields of the Question."""
        (address, player), number = addressee(to), self.store.meta.next_number("question")
        return self.store.questions.add(
            Question(number, kind, player, address or "", self.now, **held)
        )

    def spend_allowance(self, kind: str, player: Player, most: int, seconds: float) -> bool:
        """Count one use. False if the player has had `most` within the last `seconds`."""
        counters, subject = self.store.counters, str(player.number)
        if self.config.limits.rate_limits and counters.count(kind, subject, self.now) >= most:
            return False
        counters.add(kind, subject, self.now + seconds)
        return True

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """An exception undoes this block's changes and news. Fetch rows anew after that."""
        count, taken = len(self.news.events), self._events_taken
        try:
            with self.store.attempt():
                yield
        except BaseException:
            del self.news.events[count:]
            self._events_taken = taken
            raise


def addressee(who: Player | Addressee) -> Addressee:
    return Addressee(who.address, who.number) if isinstance(who, Player) else who
