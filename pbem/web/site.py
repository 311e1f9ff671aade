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

from pbem.config import Endpoint
from pbem.pipeline.runner import TransactionRunner
from pbem.rules.catalog import all_games
from pbem.web.daemon_link import serve_site_requests

BACKLOG = 512
OPEN_FILES = 8192


class SiteEnded(Exception):
    """The site's process died."""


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
