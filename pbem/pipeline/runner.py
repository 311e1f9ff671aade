"""Running a change to the club as one transaction, together with the mail that it causes."""

import asyncio
from collections.abc import Callable, Iterator
from random import Random
from typing import TypeVar

from pbem.club.health import Health
from pbem.config import Config
from pbem.features.budget import Budget
from pbem.features.clocks.heartbeat import account_for_gap
from pbem.features.consequences import apply_consequences
from pbem.features.play.many_results import postpone_many_results
from pbem.features.play.page_mail import spare_mail
from pbem.features.watching.spectators import schedule_spectators_mail
from pbem.outbound.renderer import RenderedMail, Renderer
from pbem.store.errors import StorageLocked, StorageUnavailable
from pbem.store.store import Store
from pbem.transaction import Transaction

T = TypeVar("T")

_LOCK_WAITS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
_MOST_UNFINISHED = 1000


class TransactionRunner:
    """Every change to the club goes through here. Use it on the thread that opened the store."""

    def __init__(
        self,
        config: Config,
        store: Store,
        clock: Callable[[], float],
        rng: Random,
        stopwatch: Callable[[], float] = lambda: 0,
    ) -> None:
        """`stopwatch` counts seconds of work. Without it only its mails fill a transaction."""
        self._stopwatch = stopwatch
        self.config, self.store, self.clock, self._rng = config, store, clock, rng
        self.health = Health()
        self.keyring = store.meta.keyring()
        self._renderer = Renderer(config, store, self.keyring, rng)
        self._unfinished: dict[int, Callable[[], bytes]] = {}
        self._listeners: list[Callable[[], None]] = []

    def after_commit(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def leave_pictures_to_the_sender(self) -> dict[int, Callable[[], bytes]]:
        """From now on a transaction with many pictures stores the later mails as plain text.

        Returns what builds each of those in full, by its id in the outbox. A kill loses only that.
        """
        self._renderer.leaves_pictures_for_later = True
        return self._unfinished

    def perform(self, action: Callable[[Transaction], T]) -> T:
        """Store the action's changes, what follows from them and the mail, or none of it."""
        with self.store.transaction():
            tx = Transaction(self.config, self.store, self.clock(), self._rng, self._stopwatch)
            account_for_gap(tx)
            result = action(tx)
            apply_consequences(tx)
            spare_mail(tx)
            schedule_spectators_mail(tx)
            postpone_many_results(tx)
            queued = dict(self._queue_mails(tx))
        self._keep_unfinished(queued)
        self.health.recover("store")
        for listener in self._listeners:
            listener()
        return result

    def _queue_mails(self, tx: Transaction) -> Iterator[tuple[int, RenderedMail]]:
        budget, store = Budget(tx), self.store
        for rendered in self._renderer.mails(tx.news, tx.now):
            mail = rendered.mail
            if (number := budget.queue(mail)) is None:
                continue
            if rendered.starts_thread and mail.player and mail.board:
                store.boards.start_thread(mail.player, mail.board, rendered.starts_thread)
            if rendered.welcomes:
                rendered.welcomes.welcomed = True
                store.players.save(rendered.welcomes)
            yield number, rendered

    def _keep_unfinished(self, queued: dict[int, RenderedMail]) -> None:
        for number, mail in queued.items():
            if mail.with_pictures:
                self._unfinished[number] = mail.with_pictures
            if len(self._unfinished) > _MOST_UNFINISHED:
                del self._unfinished[next(iter(self._unfinished))]

    async def submit(self, action: Callable[[Transaction], T]) -> T:
        """Like `perform`, but lets the event loop run while another process holds the lock."""
        try:
            for seconds in _LOCK_WAITS:
                try:
                    return self.perform(action)
                except StorageLocked:
                    await asyncio.sleep(seconds)
            return self.perform(action)
        except StorageUnavailable as trouble:
            self.health.fail("store", str(trouble))
            raise
