"""A relay that hands each mail to whoever waits for it, and drops the rest."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from typing import NamedTuple

_LARGEST_MAIL = 16 * 1024 * 1024


class Arrival(NamedTuple):
    content: bytes
    at: float

    def header(self, name: str) -> str:
        found = re.search(rf"\n{name}: (.*)\r\n".encode(), self.content)
        return found[1].decode() if found else ""


class Relay:
    def __init__(self) -> None:
        self.url = ""
        self.received = 0
        self._awaited: dict[tuple[str, str], asyncio.Future[Arrival]] = {}

    def expect(self, recipient: str, board: int | None = None) -> asyncio.Future[Arrival]:
        """The next mail to this address about this board, or about none."""
        arrival = asyncio.get_running_loop().create_future()
        self._awaited[recipient, str(board or "")] = arrival
        return arrival

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Offers no extension, so the server cannot save round trips by pipelining."""
        with closing(writer), suppress(ConnectionError, asyncio.IncompleteReadError):
            writer.write(b"220 relay\r\n")
            while (line := await reader.readline()) and not line.startswith(b"QUIT"):
                if line.startswith(b"DATA"):
                    writer.write(b"354 Go on\r\n")
                    self._hand_on(await reader.readuntil(b"\r\n.\r\n"))
                writer.write(b"250 OK\r\n")
            writer.write(b"221 Bye\r\n")

    def _hand_on(self, stuffed: bytes) -> None:
        self.received += 1
        mail = Arrival(stuffed[:-3].replace(b"\r\n.", b"\r\n"), time.monotonic())
        if arrival := self._awaited.pop((mail.header("To"), mail.header("X-PBeM-Board")), None):
            arrival.set_result(mail)


@asynccontextmanager
async def running_relay() -> AsyncIterator[Relay]:
    relay = Relay()
    with closing(
        await asyncio.start_server(relay.converse, "127.0.0.1", 0, limit=_LARGEST_MAIL)
    ) as server:
        relay.url = f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield relay
