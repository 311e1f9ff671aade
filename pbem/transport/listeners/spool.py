"""Reads a message's DATA in blocks, and keeps a large one on disk until it is handled."""

import asyncio
import shutil
import sys
from pathlib import Path
from tempfile import SpooledTemporaryFile

_END = b"\r\n.\r\n"  # nothing else ends a message, or one could be smuggled inside another
_CRLF = b"\r\n"
_IN_MEMORY_BYTES = 128 * 1024
_DISK_RESERVE_BYTES = 32 * 1024 * 1024
"""Disk space that large mail must leave free for the database."""


class Spool:
    """One incoming message. Past the limit, or with no room on disk, the rest is thrown away."""

    def __init__(self, folder: Path, limit: int) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=str(folder))  # noqa: SIM115
        self._folder = folder
        self._limit = limit
        self._size = -len(_CRLF)
        self.out_of_room = False

    @property
    def too_large(self) -> bool:
        return self._size > self._limit

    @property
    def on_disk(self) -> bool:
        return self._size + len(_CRLF) > _IN_MEMORY_BYTES

    async def fill(self, reader: asyncio.StreamReader) -> None:
        """Read to the closing dot, and leave any pipelined commands in the reader."""
        pending = _CRLF  # so that the first line begins like any other
        while (end := pending.find(_END)) < 0:
            maybe_end = pending.find(b"\r", 1 - len(_END))
            cut = len(pending) if maybe_end < 0 else maybe_end
            self._write(pending[:cut])
            block = await reader.read(sys.maxsize)
            if not block:
                raise ConnectionResetError
            pending = pending[cut:] + block
        self._write(pending[: end + len(_CRLF)])
        if rest := pending[end + len(_END) :]:
            reader.feed_data(rest)  # in order, as the last read left the reader empty

    def content(self) -> bytes:
        self._file.seek(len(_CRLF))
        return self._file.read()

    def close(self) -> None:
        try:
            self._file.close()
        except OSError:  # closing flushes, which a full disk refuses
            self.out_of_room = True

    def _write(self, stuffed: bytes) -> None:
        block = stuffed.replace(b"\r\n.", _CRLF)  # RFC 5321, 4.5.2
        self._size += len(block)
        if self.too_large or self.out_of_room:
            return
        try:
            if self.on_disk and shutil.disk_usage(self._folder).free < _DISK_RESERVE_BYTES:
                self.out_of_room = True
            else:
                self._file.write(block)
        except OSError:
            self.out_of_room = True
