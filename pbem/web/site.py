"""The daemon's end of the site: it holds the port, and keeps a process serving it.

No request reaches the daemon's own process, so no crawler can take its time, its interpreter
lock or its file descriptors. What the site wants changed goes through `daemon_link`.
"""

import asyncio
import os
import pickle
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from pbem.config import Endpoint
from pbem.features.clocks.live import give_back_time
from pbem.pipeline.runner import TransactionRunner
from pbem.rules.catalog import all_games
from pbem.store.errors import StorageUnavailable
from pbem.web.daemon_link import serve_site_requests

BACKLOG = 512
OPEN_FILES = 8192
BEAT_SECONDS = 0.5
_PAUSE_SECONDS = 2
"""A longer silence of the site is taken off the live clocks."""
_PROBLEM_SECONDS = 5


class SiteEnded(Exception):
    """The site's process died, or hung."""


@contextmanager
def listening_on(where: Endpoint) -> Iterator[list[socket.socket]]:
    """A socket for each address of the host. Connections queue there until the site is up."""
    found = socket.getaddrinfo(*where, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    port, sockets = where.port, []
    with ExitStack() as stack:
        for family, host in dict.fromkeys((entry[0], entry[4][0]) for entry in found):
            try:
                listener = stack.enter_context(socket.socket(family))
            except OSError:  # `localhost` may have an IPv6 address where the system has no IPv6
                if family == socket.AF_INET or len(found) == 1:
                    raise
                continue
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind((host, port))
            listener.listen(BACKLOG)
            port = listener.getsockname()[1]
            sockets.append(listener)
        yield sockets


async def watch_site(runner: TransactionRunner) -> None:
    """Nobody can move on the page while its process is starting, dead or frozen."""
    store, seats = runner.store, runner.store.page_seats

    def club_time() -> float:
        with store.reading():
            return store.meta.uptime().club_time(runner.clock())

    started_at = given_until = club_time()
    while True:
        await asyncio.sleep(BEAT_SECONDS)
        with suppress(StorageUnavailable):
            seen_at, now = seats.site_seen_at or started_at, club_time()
            if now - seen_at > _PAUSE_SECONDS:
                await runner.submit(partial(give_back_time, since=max(seen_at, given_until)))
                given_until = now
            if now - seen_at > _PROBLEM_SECONDS:
                runner.health.fail("site", "The site does not answer. Live clocks stand.")
            else:
                runner.health.recover("site")


async def run_site(runner: TransactionRunner, listeners: Sequence[socket.socket]) -> None:
    """Serve until cancelled. Raises SiteEnded if the process dies, and may then be run again."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            handles = [theirs.fileno(), *(listener.fileno() for listener in listeners)]
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "pbem.web.process", *map(str, handles)),
                stdin=asyncio.subprocess.PIPE,
                pass_fds=handles,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # Ctrl-C is for the daemon
            )
        try:
            if process.stdin:  # It stays open, for the process to notice our death.
                process.stdin.write(pickle.dumps(pickle.dumps((runner.config, all_games()))))
            await serve_site_requests(runner, ours)
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    raise SiteEnded
