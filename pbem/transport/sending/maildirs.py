"""Where mail goes when there is no relay: a Maildir for each recipient in the data folder."""

import hashlib
import os
import time
from pathlib import Path
from urllib.parse import quote

from pbem.transport.sending.results import Result, SendStatus

_LONGEST_NAME = 200


class Maildir:
    """One Maildir, whose files sort by name in the order of their arrival."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of(cls, address: str, data: Path) -> "Maildir":
        name = quote(address.lower(), safe="@+", errors="replace")
        if name.startswith(".") or len(name) > _LONGEST_NAME:
            name = hashlib.sha256(name.encode()).hexdigest()
        return cls(data / "mail" / name)

    @staticmethod
    def all_files(data: Path) -> set[Path]:
        """Every recipient's mail."""
        return {file for folder in data.glob("mail/*") for file in Maildir(folder).files()}

    def add(self, content: bytes) -> None:
        for part in ("tmp", "new", "cur"):
            (self.folder / part).mkdir(parents=True, exist_ok=True)
        seconds, nanoseconds = divmod(time.time_ns(), 10**9)
        draft = self.folder / "tmp" / f"{seconds}.N{nanoseconds:09}P{os.getpid()}.pbem"
        try:
            with draft.open("xb") as file:
                file.write(content.replace(b"\r\n", b"\n"))
                file.flush()
                os.fsync(file.fileno())
            draft.rename(self.folder / "new" / draft.name)
        finally:
            draft.unlink(missing_ok=True)

    def files(self) -> list[Path]:
        """Oldest first."""
        found = [*self.folder.glob("new/*"), *self.folder.glob("cur/*")]
        return sorted(found, key=lambda file: file.name)


class Maildirs:
    """The destination that writes each mail to its recipient's Maildir."""

    concurrency = 4

    def __init__(self, data: Path) -> None:
        self._data = data

    async def send(self, recipient: str, content: bytes) -> Result:
        try:
            Maildir.of(recipient, self._data).add(content)
        except OSError as error:
            return Result(SendStatus.SENDER_BLOCKED, f"cannot write to a Maildir: {error}")
        return Result(SendStatus.SENT)

    async def close(self) -> None:
        """Nothing is kept open."""
