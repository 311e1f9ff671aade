"""Make the real clock, randomness, store and listeners, and run them."""

import asyncio
import gc
import logging
import os
import resource
import signal
import socket
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import (
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
    suppress,
)
from functools import partial
from pathlib import Path
from random import SystemRandom

from filelock import FileLock, Timeout
from msgspec.structs import replace

from pbem.club.player import Language
from pbem.config import Config, Endpoint, Listen
from pbem.features.competitions.seasons import championship_games
from pbem.features.delivery import warn_operator
from pbem.jobs.alarms import run_alarms
from pbem.jobs.computer import run_computer
from pbem.jobs.tasks import run_tasks
from pbem.jobs.timers import give_back_space, run_timers
from pbem.jobs.wiping import run_wiping
from pbem.outbound.wording import Wording, language_read
from pbem.pipeline.intake import Intake
from pbem.pipeline.runner import TransactionRunner
from pbem.reading.prose import read_prose
from pbem.reading.vocabulary import vocabulary_of
from pbem.store.errors import StorageUnavailable, UnusableStore
from pbem.store.folder import make_private, note_served
from pbem.store.store import Store
from pbem.transport.listeners.servers import CannotListen, Listeners
from pbem.transport.oauth import tokens_of
from pbem.transport.sending.attempts import backoff
from pbem.transport.sending.maildirs import Maildirs
from pbem.transport.sending.relay import RelayPool
from pbem.transport.sending.sender import Sender
from pbem.transport.signing import Signer
from pbem.web.site import OPEN_FILES, listening_on, run_site, watch_site

log = logging.getLogger(__name__)

_LOCK = "daemon.lock"
_PHASE_SECONDS = 4
"""When stopping, the time for the mail in hand, and again for the mail to be sent."""
_STOP_SECONDS = 13
_LONGEST_RESTART_SECONDS = 300
_STEADY_SECONDS = 60
"""A job that has run for this long is started again as quickly as the first time."""
_THREAD_TURN_SECONDS = 0.0001
"""While another thread is at work, a move may wait this long after each query and each write."""

Job = Callable[[], Awaitable[None]]


class CannotStart(Exception):
    """The text tells the operator why."""


def serve(config: Config, on_ready: Callable[[Listen], None]) -> None:
    """Run until SIGTERM or SIGINT."""
    championship_games(config)  # A misspelt name must stop the start, and not the timers.
    # Each connection may spool to a file. The site's process has the same limit for its own.
    _allow_open_files(max(2 * config.listen.connections + 256, OPEN_FILES))
    sys.setswitchinterval(_THREAD_TURN_SECONDS)

    async def until_signalled() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with running(config) as listening:
            await asyncio.to_thread(_prepare, config)  # Meanwhile the engine begins to compile.
            on_ready(listening)
            await stop.wait()
            log.info("stopping")
            # A thread that hangs on the network cannot be cancelled. The data is safe regardless.
            last_resort = threading.Timer(_STOP_SECONDS, os._exit, [0])
            last_resort.daemon = True
            last_resort.start()

    asyncio.run(until_signalled())


def _prepare(config: Config) -> None:
    """Do the slow work that would otherwise hold up the first mails."""
    language = language_read(config, Language())
    Wording(config, language).prepare()
    example, meaning = vocabulary_of(language).examples()[0]
    read_prose({0: example}, language)[0].chance(meaning)  # The readers learn on first use.
    gc.freeze()  # The collector need never again walk through all that is loaded by now.


@asynccontextmanager
async def running(config: Config) -> AsyncIterator[Listen]:
    """The whole server. Yields where it listens; raises CannotStart."""
    folder = Path(config.data)
    async with AsyncExitStack() as stack:
        try:
            stack.enter_context(claim(folder))
            config, web_sockets = stack.enter_context(_web_port(config))
            store = stack.enter_context(closing(Store.open(folder, patience=0.01)))
            runner = TransactionRunner(config, store, time.time, SystemRandom(), time.thread_time)
            intake = stack.enter_context(closing(Intake(runner)))
            sender = _make_sender(runner)
            listeners = Listeners(runner, intake)
            sending = _start(runner, "sending mail", sender.run)
            stack.push_async_callback(_finish_sending, sender, sending)
            stack.push_async_callback(listeners.close, _PHASE_SECONDS)
            listening = await listeners.open()
        except (CannotListen, OSError) as error:
            raise CannotStart(str(error)) from error
        except (StorageUnavailable, UnusableStore) as error:
            raise CannotStart(f"cannot use the database in {folder}: {error}") from error
        note_served(config, listening.smtp)
        wanted = _jobs(runner, intake, web_sockets)
        jobs = [_start(runner, name, job) for name, job in wanted.items()]
        stack.push_async_callback(_cancel, jobs)
        yield listening


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold the data folder as its one daemon. The system frees it if the process dies."""
    with ExitStack() as stack:
        try:
            make_private(folder)
            stack.enter_context(FileLock(folder / _LOCK, timeout=1, mode=0o600))
        except Timeout:
            raise CannotStart(f"another pbem server is already running on {folder}") from None
        except OSError as error:
            raise CannotStart(f"cannot use the data folder {folder}: {error.strerror}") from None
        yield


def is_served(folder: Path) -> bool:
    if not (folder / _LOCK).exists():
        return False
    try:
        with FileLock(folder / _LOCK, timeout=0.1, mode=0o600):  # another tool may be asking too
            return False
    except Timeout:
        return True


def _make_sender(runner: TransactionRunner) -> Sender:
    config, folder = runner.config, Path(runner.config.data)
    tokens = tokens_of(config.relay, folder, runner.clock)
    destination = RelayPool(config, tokens) if config.relay.url else Maildirs(folder)
    try:
        sign = Signer(config).sign if config.signing else None
    except ValueError as error:
        raise CannotStart(str(error)) from None
    return Sender(runner, destination, sign)


def _jobs(
    runner: TransactionRunner, intake: Intake, web_sockets: list[socket.socket]
) -> dict[str, Job]:
    jobs: dict[str, Job] = {
        "keeping time": partial(run_timers, runner),
        "watching for trouble": partial(run_alarms, runner),
        "wiping erased addresses": partial(run_wiping, runner),
        "giving back space": partial(give_back_space, runner.store),
        "doing tasks": partial(run_tasks, runner),
        "playing for the computer": partial(run_computer, runner),
    }
    if runner.config.mailbox:
        from pbem.transport.mailbox import run_mailbox

        jobs["fetching mail"] = partial(run_mailbox, runner, intake)
    if web_sockets:
        jobs["serving the web site"] = partial(run_site, runner, web_sockets)
        jobs["watching the web site"] = partial(watch_site, runner)
    return jobs


@contextmanager
def _web_port(config: Config) -> Iterator[tuple[Config, list[socket.socket]]]:
    """The site's sockets, and the settings with a port 0 replaced by the real one."""
    if not config.web.listen:
        yield config, []
        return
    where = Endpoint.parse(config.web.listen)
    with ExitStack() as stack:
        try:
            sockets = stack.enter_context(listening_on(where))
        except OSError as error:
            raise CannotListen("the web", where, error) from None
        bound = where._replace(port=sockets[0].getsockname()[1])
        yield replace(config, web=replace(config.web, listen=str(bound))), sockets


def _start(runner: TransactionRunner, name: str, job: Job) -> asyncio.Task[None]:
    return asyncio.create_task(keep_going(runner, name, job), name=name)


async def keep_going(runner: TransactionRunner, name: str, job: Job) -> None:
    """Run a job, and again if it fails: one job's fault must not stop the mail."""
    failures = 0
    while True:
        started = time.monotonic()
        try:
            return await job()
        except Exception as error:
            if time.monotonic() - started > _STEADY_SECONDS:
                failures = 0
            log.exception("a fault in %s, which will be started again", name)
            if not failures:
                problem = f"There was a fault in {name} ({type(error).__name__}). See the log."
                with suppress(StorageUnavailable):
                    await runner.submit(partial(warn_operator, problem=problem))
        await asyncio.sleep(backoff(failures, _LONGEST_RESTART_SECONDS))
        failures += 1


async def _finish_sending(sender: Sender, sending: asyncio.Task[None]) -> None:
    sender.finish()
    await asyncio.wait([sending], timeout=_PHASE_SECONDS)
    await _cancel([sending])


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks, timeout=_PHASE_SECONDS / 2)


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard)
        )
