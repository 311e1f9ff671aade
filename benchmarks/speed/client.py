"""An SMTP client that takes little of the machine from the server that it measures."""

import asyncio
import time
from typing import NamedTuple

PATIENCE = 120


class Submission(NamedTuple):
    sender: str
    recipient: str
    content: bytes


class Deferred(RuntimeError):
    """The server asks for the mail again later."""


async def submit(port: int, mail: Submission) -> float:
    """Send on a new connection, without pipelining. Returns when the 250 came."""
    lines = (
        b"EHLO client.example.net\r\n",
        f"MAIL FROM:<{mail.sender}>\r\n".encode(),
        f"RCPT TO:<{mail.recipient}>\r\n".encode(),
        b"DATA\r\n",
        mail.content.replace(b"\r\n.", b"\r\n..") + b".\r\n",
    )
    async with asyncio.timeout(PATIENCE):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        try:
            await _agreement(reader)
            for line in lines:
                writer.write(line)
                await _agreement(reader)
            taken_at = time.monotonic()
            writer.write(b"QUIT\r\n")
            await _agreement(reader)
        finally:
            writer.close()
    return taken_at


async def _agreement(reader: asyncio.StreamReader) -> None:
    while (line := await reader.readline())[3:4] == b"-":
        pass
    if not line.startswith((b"2", b"3")):
        fault = Deferred if line.startswith(b"4") else RuntimeError
        raise fault(f"the server answered {line!r}")
