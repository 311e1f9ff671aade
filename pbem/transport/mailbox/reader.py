"""Passes each new message in the mailbox to the intake, and saves how far we have read."""

import asyncio
import logging
from typing import Any

import msgspec

from pbem.club.parsed_mail import Envelope
from pbem.config import Mailbox
from pbem.features.delivery import warn_operator
from pbem.pipeline.intake import Intake, Verdict
from pbem.pipeline.runner import TransactionRunner
from pbem.store.upkeep import RESTORED_AT
from pbem.transport.mailbox.progress import FolderCursor, OldMailFilter, Progress
from pbem.transport.mailbox.session import ConnectionLost, Folder, Session
from pbem.transport.mailbox.thread import CallThread

log = logging.getLogger(__name__)

_BATCH = 50  # after this many messages, our position is saved and the other folders get a turn
_REMEMBERED = 1000  # so many earlier messages are known by hash, and older ones by date


class Reader:
    """Reads the new mail of every folder, over one IMAP connection."""

    def __init__(
        self,
        runner: TransactionRunner,
        intake: Intake,
        settings: Mailbox,
        thread: CallThread,
        session: Session,
    ) -> None:
        self._runner = runner
        self._intake = intake
        self._settings = settings
        self._call = thread.call
        self._session = session
        self._as_last_read: dict[str, Folder] = {}
        self._progress_key = f"mailbox {settings.user}".lower()
        self._before_key = f"{self._progress_key} before"
        saved = runner.store.meta.get(self._progress_key)
        self._progress = msgspec.convert(saved, Progress, str_keys=True) if saved else None
        self._there_before = frozenset(runner.store.meta.get(self._before_key) or ())

    async def catch_up(self) -> None:
        """Read until nothing is new or due in any folder."""
        progress = self._progress or await self._begin()
        old_mail = self._old_mail_filter(progress)
        more = True
        while more:
            more = False
            for name in await self._call(self._session.folder_names):
                folder = await self._call(self._session.open, name)
                self._as_last_read[name] = folder
                more |= await self._read_batch(folder, progress, old_mail)

    async def wait(self) -> None:
        """Return when there may be something to read."""
        progress = self._progress or await self._begin()
        now = self._runner.clock()
        places = [
            progress.places.get(name) for name in await self._call(self._session.folder_names)
        ]
        delays = [
            retry.due - now for cursor in places if cursor for retry in cursor.retries.values()
        ]
        seconds = max(0, min([self._settings.poll_seconds, *delays]))
        if not self._session.can_idle:
            await asyncio.sleep(seconds)
            return
        folder = await self._call(self._session.open, self._settings.folders[0])
        # Do not search here: the server may announce a new message only once, in that answer.
        if folder == self._as_last_read.get(folder.name):
            await self._call(self._session.idle, seconds)

    def _old_mail_filter(self, progress: Progress) -> OldMailFilter:
        restored = self._runner.store.meta.get(RESTORED_AT) or 0
        return OldMailFilter.of(progress, self._there_before, restored, self._runner.clock())

    async def _begin(self) -> Progress:
        """On the first connection, note the mail that is already there, so as to skip it."""
        progress = Progress(started=self._runner.clock(), newest=0, places={})
        newest = {}
        for name in await self._call(self._session.folder_names):
            folder = await self._call(self._session.open, name)
            newest[name] = await self._call(self._session.newest, folder, _REMEMBERED)
            progress.places[name] = FolderCursor(folder.validity, max(newest[name], default=0))
        # Saved first, so that a damaged old message cannot keep us from ever starting.
        await self._save(self._progress_key, progress)
        self._progress = progress
        for name, uids in newest.items():
            await self._call(self._session.open, name)
            self._there_before |= set(await self._call(self._session.identities, uids))
            await self._save(self._before_key, self._there_before)
        return progress

    async def _read_batch(
        self, folder: Folder, progress: Progress, old_mail: OldMailFilter
    ) -> bool:
        cursor = progress.places.get(folder.name)
        if cursor is None or not cursor.fits(folder):
            log.info("mailbox: the folder %s is new or renumbered", folder.name)
            top = max(await self._call(self._session.newest, folder, 1), default=0)
            cursor = progress.places[folder.name] = FolderCursor(folder.validity, rescan_until=top)
            await self._save(self._progress_key, progress)
        uids = cursor.due(self._runner.clock())[:_BATCH]
        uids += (await self._call(self._session.after, cursor.last_uid, old_mail.earliest))[:_BATCH]
        if not uids:
            return False
        try:
            for uid in uids:
                await self._read(uid, folder, progress, old_mail)
        except ConnectionLost:
            await self._save(self._progress_key, progress)
            raise
        await self._save(self._progress_key, progress)
        return True

    async def _read(
        self, uid: int, folder: Folder, progress: Progress, old_mail: OldMailFilter
    ) -> None:
        cursor = progress.places[folder.name]
        # One byte too many is enough for the intake to tell the sender of the limit.
        most_bytes = self._runner.config.limits.message_bytes + 1
        try:
            message = await self._call(self._session.fetch, uid, most_bytes)
        except Exception as error:
            log.warning("mailbox: cannot fetch UID %d of %s: %s", uid, folder.name, error)
            await self._postpone(uid, folder, cursor)
            if isinstance(error, ConnectionLost):  # some servers hang up on a damaged message
                raise
            return
        if message is None or old_mail.hides(message, rescan=uid <= cursor.rescan_until):
            cursor.finish(uid)
            return
        verdict = await self._intake.take(message.raw, Envelope("imap"))
        if verdict in (Verdict.LATER, Verdict.TOO_MANY):
            await self._postpone(uid, folder, cursor)
            return
        cursor.finish(uid)
        progress.newest = max(progress.newest, min(message.arrived or 0, self._runner.clock()))
        if verdict is Verdict.TAKEN:
            await self._call(self._session.mark_read, uid)

    async def _postpone(self, uid: int, folder: Folder, cursor: FolderCursor) -> None:
        if not cursor.postpone(uid, self._runner.clock()):
            problem = (
                f"Gave up on the message with UID {uid} in the mailbox's folder {folder.name}."
            )
            await self._runner.submit(lambda tx: warn_operator(tx, problem))

    async def _save(self, key: str, value: Any) -> None:
        plain = msgspec.to_builtins(value, str_keys=True)
        await self._runner.submit(lambda tx: tx.store.meta.set(key, plain))
