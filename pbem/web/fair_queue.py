"""Pages are made one at a time, and visitors take turns, so a crawler delays mostly itself."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_address, ip_network

from aiohttp import web

MOST_WAITING_OF_ONE = 32
MOST_WAITING = 256
_RETRY = {"Retry-After": "5"}


class FairQueue:
    """Lets one request run at a time, taking each visitor's requests in turn."""

    def __init__(self) -> None:
        self._waiting: Counter[str] = Counter()
        self._visitor_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._page_lock = asyncio.Lock()

    @asynccontextmanager
    async def turn(self, visitor: str) -> AsyncIterator[None]:
        """Wait behind one request of each other visitor, or be refused at once."""
        if self._waiting[visitor] >= MOST_WAITING_OF_ONE:
            raise web.HTTPTooManyRequests(text="Too many requests at once.\n", headers=_RETRY)
        if self._waiting.total() >= MOST_WAITING:
            raise web.HTTPServiceUnavailable(text="The site is busy.\n", headers=_RETRY)
        self._waiting[visitor] += 1
        try:
            async with self._visitor_locks[visitor], self._page_lock:
                await asyncio.sleep(0)  # so that new requests are read, and join the queue
                yield
        finally:
            self._waiting[visitor] -= 1
            if not self._waiting[visitor]:
                del self._waiting[visitor], self._visitor_locks[visitor]


def visitor_of(request: web.Request) -> str:
    """The caller's address; behind a proxy on our own network, the one that the proxy adds."""
    try:
        address = ip_address(request.remote or "")
        if address.is_private and (passed := request.headers.getall("X-Forwarded-For", ())):
            address = ip_address(passed[-1].rpartition(",")[2].strip())
    except ValueError:
        return request.remote or ""
    if address.version == 4 or address.ipv4_mapped:
        return str(address)
    return str(ip_network((address.packed, 64), strict=False))  # One household has a whole /64.
