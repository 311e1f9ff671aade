"""What the daemon does for the site. This runs in the daemon's process."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pbem.club.player import Language, Player
from pbem.features.accounts.language import learn_language
from pbem.features.accounts.sessions import holder_of
from pbem.features.clocks.live import withdraw_unattended_seeks
from pbem.features.operator.status import is_mail_overdue
from pbem.outbound.wording import language_read, wordings
from pbem.pipeline.page import Done, Refused, run_for_player, run_for_visitor
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.store.page_seats import OWN_PAGE
from pbem.transaction import Transaction

T = TypeVar("T")

_WRITE_TEST_SECONDS = 2


class SiteJobs:
    """Lives as long as one process of the site."""

    def __init__(self, runner: TransactionRunner) -> None:
        self._runner, self._wording_in = runner, wordings(runner.config)
        self._next_write_test = 0.0

    def close(self) -> None:
        self._runner.store.page_seats.open_pages.clear()

    async def note_beat(self) -> None:
        store = self._runner.store
        store.page_seats.site_seen_at = store.meta.uptime().club_time(self._runner.clock())

    async def count_open_page(self, page: tuple[int, int], step: int, ago: float = 0) -> None:
        """The page was opened or closed so many seconds `ago`."""
        store, (player, board) = self._runner.store, page
        open_pages = store.page_seats.open_pages
        open_pages[page] += step
        if not open_pages[page]:
            del open_pages[page]
            if board == OWN_PAGE and any(seek.terms.is_live for seek in store.seeks.of(player)):
                await self._runner.submit(
                    lambda tx: withdraw_unattended_seeks(tx, player, tx.now - ago)
                )

    async def for_visitor(
        self, action: Callable[[Transaction], T], browser: Language
    ) -> Done[T] | Refused:
        def run(tx: Transaction) -> Done[T] | Refused:
            tx.news.language = browser
            return run_for_visitor(tx, self._wording_in(language_read(tx.config, browser)), action)

        return await self._runner.submit(run)

    async def for_player(
        self,
        action: Callable[[Transaction, Player], T],
        session: str,
        board: int | None,
        browser: Language,
    ) -> Done[T] | Refused:
        def run(tx: Transaction) -> Done[T] | Refused:
            language = browser
            if player := holder_of(tx.store, session, tx.now, board):
                learn_language(tx, player, browser)
                language = browser.or_better(player.preferences.language)
            wording = self._wording_in(language_read(tx.config, language))
            return run_for_player(tx, wording, action, session, board)

        return await self._runner.submit(run)

    async def failing_parts(self) -> list[str]:
        runner, loop = self._runner, asyncio.get_running_loop()
        if loop.time() >= self._next_write_test:
            with suppress(StorageUnavailable):  # already recorded in `health`
                await runner.submit(_write_something)
            self._next_write_test = loop.time() + _WRITE_TEST_SECONDS
        failing: set[str] = set(runner.health.problems())
        if is_mail_overdue(runner.store, runner.clock()):
            failing.add("relay")
        return sorted(failing)


def _write_something(tx: Transaction) -> None:
    """A full disk shows only when written to."""
    tx.store.meta.set("health_checked_at", tx.now)
