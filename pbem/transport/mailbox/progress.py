"""How far we have read in the mailbox, and which mail we must not read."""

from dataclasses import dataclass

from msgspec import Struct, field

from pbem.transport.mailbox.session import Folder, Message

_CLOCKS_DIFFER_SECONDS = 3600
_REPLAY_SECONDS = 45 * 86_400  # well within the time for which the intake knows a duplicate
_FIRST_RETRY_SECONDS = 2
_LONGEST_RETRY_SECONDS = 900
_MOST_TRIES = 500  # about five days


class Retry(Struct):
    """How often one message has failed, and when to try it again."""

    tries: int
    due: float


class FolderCursor(Struct):
    """How far we have read in one folder, and which of its messages wait for a retry."""

    validity: str
    last_uid: int = 0
    rescan_until: int = 0
    """The highest UID when the folder was renumbered, or first appeared."""
    retries: dict[int, Retry] = field(default_factory=dict)

    def fits(self, folder: Folder) -> bool:
        went_back = folder.next_uid is not None and folder.next_uid <= self.last_uid
        return folder.validity == self.validity and not went_back

    def due(self, now: float) -> list[int]:
        """A retry that is too far ahead was planned by a wrong clock."""
        waits = {uid: retry.due - now for uid, retry in self.retries.items()}
        return sorted(uid for uid, wait in waits.items() if not 0 < wait <= _LONGEST_RETRY_SECONDS)

    def finish(self, uid: int) -> None:
        self.last_uid = max(self.last_uid, uid)
        self.retries.pop(uid, None)

    def postpone(self, uid: int, now: float) -> bool:
        """Plan another try, or return False as there have been enough."""
        tries = self.retries[uid].tries if uid in self.retries else 0
        self.finish(uid)
        if tries < _MOST_TRIES:
            delay = min(_FIRST_RETRY_SECONDS * 2**tries, _LONGEST_RETRY_SECONDS)
            self.retries[uid] = Retry(tries + 1, now + delay)
        return uid in self.retries


class Progress(Struct):
    """The saved state of one mailbox. Its field names are stored in the database."""

    started: float
    """When we first looked into this mailbox."""
    newest: float
    """The latest arrival among the messages that we have read."""
    places: dict[str, FolderCursor]


@dataclass(frozen=True)
class OldMailFilter:
    """Recognises old mail that looks new because it was moved or renumbered."""

    started: float
    there_before: frozenset[str]
    forgotten: float
    """Mail this old was read once, and may no longer be known as a duplicate."""
    restored: float
    """A restored database has forgotten what was read between its backup and this time."""

    @classmethod
    def of(
        cls, progress: Progress, there_before: frozenset[str], restored: float, now: float
    ) -> "OldMailFilter":
        # A clock that was ahead at the start or at a restore must not hide all mail until then.
        started = progress.started - _CLOCKS_DIFFER_SECONDS if progress.started <= now else 0
        restored = restored if restored <= now else 0
        return cls(started, there_before, min(now - _REPLAY_SECONDS, progress.newest), restored)

    @property
    def earliest(self) -> float:
        return max(self.started, self.forgotten)

    def hides(self, message: Message, *, rescan: bool) -> bool:
        if message.identity in self.there_before:
            return True
        # Copying a mailbox can reset its arrival times. Otherwise Date is not worth believing.
        times = [message.arrived, message.written if rescan else None]
        earliest = min((time for time in times if time is not None), default=float("inf"))
        return earliest <= self.earliest or (message.seen and earliest <= self.restored)
