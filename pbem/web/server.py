"""The HTTP server, with a connection to the database that can only read."""

import asyncio
import logging
import socket
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from aiohttp import web

from pbem.config import Config
from pbem.rules.catalog import all_games, register, unregister
from pbem.rules.game import Game
from pbem.store.store import Store
from pbem.web.daemon_link import DaemonClient
from pbem.web.routes import make_application
from pbem.web.site import BACKLOG, BEAT_SECONDS
from pbem.web.site_jobs import SiteJobs

_IDLE_SECONDS = 30


def serve(
    config: Config, games: Sequence[Game], link: socket.socket, listeners: Sequence[socket.socket]
) -> None:
    """Serve until the daemon closes `link`. `games` are the daemon's games."""
    for game in all_games():
        unregister(game.name)
    for game in games:
        register(game)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # aiohttp quotes a malformed request in its log, keys and all.
    logging.getLogger("aiohttp").setLevel(logging.CRITICAL + 1)
    asyncio.run(_serve(config, link, listeners))


async def _serve(config: Config, link: socket.socket, listeners: Sequence[socket.socket]) -> None:
    daemon = DaemonClient(*await asyncio.open_connection(sock=link))
    with closing(Store.open(Path(config.data), read_only=True, patience=1)) as store:
        runner = web.AppRunner(
            make_application(config, store, daemon),
            access_log=None,
            keepalive_timeout=_IDLE_SECONDS,
            handler_cancellation=True,
        )
        await runner.setup()
        for listener in listeners:
            await web.SockSite(runner, listener, backlog=BACKLOG).start()
        listening = asyncio.create_task(daemon.listen())
        while not listening.done():
            daemon.tell(SiteJobs.note_beat)
            await asyncio.wait([listening], timeout=BEAT_SECONDS)
