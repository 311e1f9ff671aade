"""Parses large mail in a process of its own.

A thread would share the interpreter's lock, and so slow every move for as long as it reads.
"""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from pbem.club.parsed_mail import Envelope, ParsedMail
from pbem.config import Limits
from pbem.inbound.read import parse_mail

_IDLE_SECONDS = 10
"""Then the process ends, which gives its memory back."""


class LargeMailParser:
    """Parses one mail at a time. The process starts when it is needed."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "large mail")
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: asyncio.TimerHandle | None = None

    async def parse(self, raw: bytes, envelope: Envelope, limits: Limits) -> ParsedMail:
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._thread, self._ask, raw, envelope, limits)
        finally:
            if self._idle:
                self._idle.cancel()
            self._idle = loop.call_later(_IDLE_SECONDS, self._thread.submit, self._end_process)

    def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._end_process()

    def _ask(self, *arguments: object) -> ParsedMail:
        self._process = process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert process.stdin and process.stdout
        try:
            pickle.dump(arguments, process.stdin)
            process.stdin.flush()
            parsed: ParsedMail = pickle.load(process.stdout)
        except BaseException:
            self._end_process()  # If the mail made it fail, its traceback is in our log.
            raise
        return parsed

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


def _parse_all() -> None:
    os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends with the daemon, which closes the pipe.
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        pickle.dump(parse_mail(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    _parse_all()
