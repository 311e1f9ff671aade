"""The loop that sends the mail in the outbox."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from pbem.features.delivery import count_sent, resend_board
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.store.outbox import Queued
from pbem.store.store import Store
from pbem.transaction import Transaction
from pbem.transport.sending.attempts import SEVERAL, Attempt, backoff, record, record_bare
from pbem.transport.sending.results import THEIR_FAULT, Destination, Result, SendStatus

log = logging.getLogger(__name__)

RELAY_PROBLEM = "relay_problem"
"""The name in the store's `meta` of the reason why no mail leaves, if there is one."""

_RETRY_ASKED = "retry_asked"
_POLL_SECONDS = 0.25  # other processes add mail too, and cannot wake us
_BATCH_MAILS = 16
_BATCH_SECONDS = 0.1
"""What is sent within this time is recorded in one commit."""
_IDLE_SECONDS = 30
_LONGEST_PAUSE_SECONDS = 300
_STORE_GRACE_SECONDS = 5
_PRIORITIES = ((True, False), (False, False), (False, True))
"""Whether a line is urgent and whether it is of low priority, from the first to go to the last."""


def retry_now(store: Store, now: float) -> None:
    """From any process: end all waits, also that for the relay and for boards to be sent again."""
    store.outbox.make_all_due(now)
    store.tasks.make_due(resend_board.name)
    store.meta.set(_RETRY_ASKED, store.meta.get(RELAY_PROBLEM) is not None)


class Sender:
    """Sends each mail at least once: a row leaves the outbox only after the relay has taken it."""

    def __init__(
        self,
        runner: TransactionRunner,
        destination: Destination,
        sign: Callable[[bytes], bytes] | None = None,
    ) -> None:
        self._runner = runner
        self._destination = destination
        self._sign = sign
        self._quota = runner.config.relay.daily_quota
        self._unfinished = runner.leave_pictures_to_the_sender()
        self._painting = asyncio.Lock()
        self._wake = asyncio.Event()
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._unrecorded: list[Attempt] = []
        self._record_by = 0.0
        self._last_attempt = 0.0
        self._refused: set[str] = set()
        """The recipients whose mail has failed since any last went."""
        self._outages = 0
        self._paused_until = 0.0
        self._problem: str | None = None
        self._noted_problem: str | None = "unknown"
        self._halted_since: float | None = None
        self._finishing = False
        self._has_backlog = False
        """Whether more mail may wait for a connection, or for the one before it in its line."""
        runner.after_commit(self._wake.set)

    async def run(self) -> None:
        """Send until cancelled, or after `finish` until nothing more is due."""
        loop = asyncio.get_running_loop()
        starting = True
        try:
            while True:
                try:
                    self._start_due_mail(starting)
                except StorageUnavailable as error:
                    await self._halt(error)
                    continue
                starting = False
                if not self._sending:
                    if self._finishing:
                        return
                    if loop.time() - self._last_attempt > _IDLE_SECONDS:
                        await self._destination.close()
                alarm = loop.call_later(_POLL_SECONDS, self._wake.set)
                await self._wake.wait()
                alarm.cancel()
        finally:
            for task in self._sending.values():
                task.cancel()
            with suppress(StorageUnavailable):  # those mails go again after the next start
                self._record()
            await self._destination.close()

    def finish(self) -> None:
        self._finishing = True
        self._wake.set()

    def _start_due_mail(self, starting: bool) -> None:
        store, now = self._runner.store, asyncio.get_running_loop().time()
        is_held_up = (self._has_backlog or self._finishing) and not self._sending
        if is_held_up or len(self._unrecorded) >= _BATCH_MAILS or now >= self._record_by:
            self._record()
        self._wake.clear()
        with store.transaction():  # send only while the result could be recorded
            if starting or (now < self._paused_until and store.meta.get(_RETRY_ASKED)):
                store.meta.set(_RETRY_ASKED, False)
                self._paused_until = 0
                store.outbox.make_all_due(self._runner.clock())
            chosen = self._choose() if now >= self._paused_until else []
            if self._problem and store.outbox.is_empty():
                self._report(None)
            if self._problem != self._noted_problem:
                store.meta.set(RELAY_PROBLEM, self._problem)
        self._noted_problem = self._problem
        self._resume()
        for queued in chosen:
            self._sending[queued.line] = asyncio.create_task(self._send(queued))

    def _choose(self) -> list[Queued]:
        outbox, now = self._runner.store.outbox, self._runner.clock()
        busy = self._sending.keys() | {attempt.queued.line for attempt in self._unrecorded}
        free = (1 if self._outages else self._destination.concurrency) - len(self._sending)
        if self._quota is not None:  # `Budget` has shared it out. This only keeps to the total.
            left = self._quota - outbox.sent_in_last_day(now)
            free = min(free, left - len(busy))
            if left <= 0 and not outbox.is_empty():
                self._report(f"the daily quota of {self._quota} mails is used up")
        lines: list[str] = []
        for urgent, low in _PRIORITIES:
            if (wanted := free - len(lines)) > 0:
                due = outbox.due_lines(
                    now, urgent=urgent, low_priority=low, limit=wanted + len(busy)
                )
                lines += [line for line in due if line not in busy][:wanted]
        self._has_backlog = len(lines) >= free or outbox.has_second_mail([*busy, *lines])
        if self._has_backlog and self._unrecorded and not (lines or self._sending):
            self._wake.set()  # to record at once
        return [outbox.first_in(line) for line in lines]

    async def _content_of(self, queued: Queued) -> bytes:
        """Adds the pictures that were left for later, and stores them for any second try."""
        with_pictures = self._unfinished.pop(queued.id, None)
        if with_pictures is None:
            return queued.mail.content
        async with self._painting:
            content = await asyncio.to_thread(with_pictures)
        await self._runner.submit(lambda tx: tx.store.outbox.replace_content(queued, content))
        return content

    async def _send(self, queued: Queued) -> None:
        mail = queued.mail
        try:
            content = await self._content_of(queued)
            content = self._sign(content) if self._sign else content
            result = await self._destination.send(mail.recipient, content)
        except Exception as error:
            log.exception("a fault of ours while sending to %s", mail.recipient)
            result = Result(SendStatus.RETRY_RELAY, f"a fault of ours: {type(error).__name__}")
        if result.status is SendStatus.SENT:
            about = f" of board {mail.board}" if mail.board else ""
            log.info("sent %s%s to <%s> %s", mail.event, about, mail.recipient, result.problem)
            self._refused.clear()
        else:
            self._refused.add(mail.recipient)
            log.warning("not sent to %s: %s", mail.recipient, result.problem)
        self._last_attempt = asyncio.get_running_loop().time()
        self._note_relay_state(result, self._last_attempt)
        if not self._unrecorded:
            self._record_by = self._last_attempt + _BATCH_SECONDS
            asyncio.get_running_loop().call_at(self._record_by, self._wake.set)
        self._unrecorded.append(Attempt(queued, result))
        del self._sending[queued.line]
        if self._has_backlog or self._finishing:
            self._wake.set()

    def _note_relay_state(self, result: Result, now: float) -> None:
        if result.status in (SendStatus.SENDER_BLOCKED, SendStatus.UNREACHABLE):
            if now >= self._paused_until:  # mails that fail together are one outage
                self._paused_until = now + backoff(self._outages, _LONGEST_PAUSE_SECONDS)
                self._outages += 1
        else:
            self._outages, self._paused_until = 0, 0.0
        is_theirs = result.status in THEIR_FAULT and len(self._refused) < SEVERAL
        self._report(None if result.status is SendStatus.SENT or is_theirs else result.problem)

    def _report(self, problem: str | None) -> None:
        self._problem = problem
        if problem:
            self._runner.health.fail("relay", problem)
        else:
            self._runner.health.recover("relay")

    def _record(self) -> None:
        if not self._unrecorded:
            return
        try:
            self._runner.perform(self._record_in)
        except StorageUnavailable:
            raise
        except Exception:
            # Left in the outbox, these mails would be sent again and again.
            log.exception("a fault of ours while recording deliveries")
            self._runner.perform(partial(record_bare, attempts=self._unrecorded))
        self._unrecorded = []

    def _record_in(self, tx: Transaction) -> None:
        record(tx, self._unrecorded)
        sent = sum(each.result.status is SendStatus.SENT for each in self._unrecorded)
        if sent and self._quota is not None:
            count_sent(tx, sent, self._quota)

    async def _halt(self, error: StorageUnavailable) -> None:
        now = asyncio.get_running_loop().time()
        self._record_by = now  # nothing more is sent until the rest is recorded
        if self._halted_since is None:
            self._halted_since = now
        if now - self._halted_since < _STORE_GRACE_SECONDS:
            await asyncio.sleep(_BATCH_SECONDS)
            return
        if "store" not in self._runner.health.problems():
            log.error("sending is halted, as it cannot be recorded: %s", error)
        self._runner.health.fail("store", str(error))
        await asyncio.sleep(_POLL_SECONDS)

    def _resume(self) -> None:
        if self._halted_since is not None:
            self._halted_since = None
            self._runner.health.recover("store")
