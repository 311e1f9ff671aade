"""The daemon's side of GTP: our own engine and an operator's, each in a process of its own."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from pbem.club.terms import LEVELS
from pbem.config import Engine
from pbem.rules.game import Game, IllegalMove, Position, Setup
from pbem.rules.notation import SWAP
from pbem.rules.options import dimensions
from pbem.rules.twixt.position import TwixtPosition, mirrored

T = TypeVar("T")

RESIGN = "resign"
IDLE_SECONDS = 300.0
"""An engine that has had nothing to do for this long is stopped, to give its memory back."""
COMPILE_SECONDS = 300.0
QUIET_SECONDS = 5.0
"""Compiling ahead looks so often whether the engine is idle again."""
GRACE_SECONDS = 20.0
"""How far a busy machine may hold up our own engine's answer."""
LONGEST_ANSWER = 1 << 16
NICENESS = 10

# The daemon's environment may hold passwords, so an engine gets only these.
_PASSED_ON = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "LD_LIBRARY_PATH", "JAVA_HOME"),
    *("PYTHONPATH", "PYTHONHOME", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME"),
)

log = logging.getLogger(__name__)


class EngineFailed(Exception):
    """The engine died, hung or talked nonsense. It is stopped, and the next call starts it anew."""


@dataclass(frozen=True)
class Turn:
    game: Game
    setup: Setup
    moves: tuple[str, ...]
    """As `Position.last_move` gives them."""
    level: int

    def position(self) -> Position:
        position = self.game.start(self.setup)
        for move in self.moves:
            position = position.play(move)
        return position


class Solution(msgspec.Struct):
    """What `pbem_solve` has proven for the player to move."""

    wins: bool | None
    loses: bool | None
    winning: list[str]
    failing: list[str]


class _Estimate(msgspec.Struct):
    move: str
    chance: float


class _Analysis(msgspec.Struct):
    moves: list[_Estimate]


class Program:
    """A GTP program, started when it is needed. It ends with its input, and so with us."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        setup: Sequence[str] = (),
        setup_seconds: float = COMPILE_SECONDS,
        quiet: bool = False,
    ) -> None:
        self._command, self._setup, self._setup_seconds = command, setup, setup_seconds
        self._quiet = quiet
        self._process: asyncio.subprocess.Process | None = None
        self._in_use = asyncio.Lock()
        self._idle: asyncio.TimerHandle | None = None

    @property
    def is_idle(self) -> bool:
        """Whether it has no process, and nobody is starting one."""
        return self._process is None and not self._in_use.locked()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Have the program to oneself. Any failure stops it, as an answer may be outstanding."""
        async with self._in_use:
            if self._idle:
                self._idle.cancel()
            try:
                if self._process is None or self._process.returncode is not None:
                    await self._start()
                yield
            except BaseException:
                await self.close()
                raise
            self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._kill)

    async def ask(self, command: str, seconds: float) -> str:
        """The answer to one command. Call it inside `running`."""
        verb = command.split()[0]
        try:
            async with asyncio.timeout(seconds):
                answer = await self._exchange(command)
        except TimeoutError:
            raise EngineFailed(f"no answer to {verb} within {seconds:g} s") from None
        except (OSError, EOFError):
            raise EngineFailed(f"the engine ended before it answered {verb}") from None
        except ValueError:
            raise EngineFailed(f"the answer to {verb} is too long") from None
        if not answer.startswith("="):
            raise EngineFailed(f"the answer to {verb} was {answer[:200]!r}")
        return answer[1:].strip()

    def send_signal(self, number: int) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.send_signal(number)

    async def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        if process := self._kill():
            # `wait` would hang on output that nobody has read.
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(), 5)

    async def _start(self) -> None:
        await self.close()
        try:
            self._process = await asyncio.create_subprocess_exec(
                *self._command,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL if self._quiet else None,
                env=_environment(os.environ),
                process_group=0,  # In a session of its own, Linux may ignore its niceness.
                limit=LONGEST_ANSWER,
            )
        except OSError as error:
            raise EngineFailed(f"cannot start {self._command[0]}: {error.strerror}") from None
        with suppress(OSError):
            os.setpriority(os.PRIO_PGRP, self._process.pid, NICENESS)
        for command in self._setup:
            await self.ask(command, self._setup_seconds)

    async def _exchange(self, command: str) -> str:
        process = self._process
        if process is None or process.stdin is None or process.stdout is None:
            raise EOFError
        process.stdin.write(f"{command}\n".encode())
        await process.stdin.drain()
        answer = b""
        while len(answer) <= LONGEST_ANSWER:
            line = await process.stdout.readline()
            if not line:
                raise EOFError
            if not line.strip() and answer.strip():
                return answer.decode(errors="replace").strip()
            answer += line
        raise ValueError

    def _kill(self) -> asyncio.subprocess.Process | None:
        process, self._process = self._process, None
        if process and process.returncode is None:
            # The whole group, since the command may be a script that starts the real program.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        return process


def _environment(ours: Mapping[str, str]) -> dict[str, str]:
    return {"OPENBLAS_NUM_THREADS": "1"} | {name: ours[name] for name in _PASSED_ON if name in ours}


def checked_move(position: Position, answer: str) -> str:
    """An engine's answer to `genmove` as we write it, if it is legal or a resignation."""
    move = answer.lower()
    if move == RESIGN:
        return move
    move = SWAP if move in ("swap-pieces", "swap-sides") else move
    try:
        return position.play(move).last_move
    except IllegalMove as error:
        raise EngineFailed(f"it chose an illegal move: {error}") from None


def load_command(turn: Turn) -> str:
    """The command that gives our own engine a whole game."""
    options = (f"{name}={value}" for name, value in turn.setup.items())
    return " ".join(["pbem_load", turn.game.name, *options, *turn.moves])


def boardsize_command(setup: Setup) -> str:
    columns, rows = dimensions(setup)
    return f"boardsize {columns}" if columns == rows else f"boardsize {columns} {rows}"


class OwnEngine:
    """`pbem engine`: one process for all games."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        command = (sys.executable, "-m", "pbem", "engine", "twixt", "--seconds", str(seconds))
        self._program = Program(command, setup=["pbem_allow swap long"])
        self._compiling: asyncio.Task[bool] | None = None
        self._part, self._is_awaited = "", False
        """What is being compiled ahead, and whether a game waits for just that."""

    async def compile_ahead(self) -> None:
        """Compile what a new installation lacks, a part at a time, while nobody needs the engine.

        A small server has no memory for two of its processes.
        """
        while True:
            while self._program.is_idle:
                self._compiling = asyncio.create_task(self._compile_part())
                await asyncio.wait([self._compiling])
                if not self._compiling.cancelled() and not self._compiling.result():
                    return
            await asyncio.sleep(QUIET_SECONDS)

    async def _compile_part(self) -> bool:
        """Whether to go on. After a failure, a game's code is compiled when it is first played."""
        self._part, self._is_awaited = "", False
        with suppress(EngineFailed):
            async with self._program.running():
                self._part = await self._program.ask("pbem_uncompiled", GRACE_SECONDS)
                if self._part:
                    log.info("compiling the engine's %s", self._part)
                    await self._program.ask("pbem_compile", COMPILE_SECONDS)
                if not self._is_awaited:
                    await self._program.close()
                return bool(self._part)
        return False

    async def choose(self, turn: Turn) -> str:
        """A move for the side to move, which may be `swap`, or `resign`."""
        position = turn.position()
        async with self._loaded(turn, turn.level) as program:
            command = f"genmove {'bw'[position.side_of(position.to_move)]}"
            return checked_move(position, await program.ask(command, self._seconds + GRACE_SECONDS))

    async def can_win(self, turn: Turn, person: int) -> bool:
        """False only when this person cannot win any more."""
        command = f"pbem_can_win {'bw'[turn.position().side_of(person)]}"
        async with self._loaded(turn, min(LEVELS)) as program:
            return await program.ask(command, GRACE_SECONDS) != "false"

    async def analyse(self, turn: Turn, seconds: float) -> dict[str, float]:
        """The best moves with their chances to win, best first."""
        analysis = await self._judge(turn, "pbem_analyse {} {:.3f}", seconds, _Analysis)
        return {each.move: each.chance for each in analysis.moves}

    async def solve(self, turn: Turn, seconds: float, *, every_move: bool = False) -> Solution:
        return await self._judge(
            turn, "pbem_solve {} {:.3f}" + " all" * every_move, seconds, Solution
        )

    async def _judge(self, turn: Turn, form: str, seconds: float, kind: type[T]) -> T:
        position = turn.position()
        command = form.format("bw"[position.side_of(position.to_move)], seconds)
        async with self._loaded(turn, max(LEVELS)) as program:
            answer = await program.ask(command, seconds + GRACE_SECONDS)
            return msgspec.json.decode(answer, type=kind)

    def hurry(self) -> None:
        """Have it answer at once. A process that is still starting ignores this signal."""
        self._program.send_signal(signal.SIGURG)

    async def close(self) -> None:
        if self._compiling:
            self._compiling.cancel()
        await self._program.close()

    @asynccontextmanager
    async def _loaded(self, turn: Turn, level: int) -> AsyncIterator[Program]:
        """Loading a game compiles what the level needs, so the level is set first."""
        self._is_awaited = level > min(LEVELS) and self._part == f"{turn.game.name}-search"
        if self._compiling and not self._is_awaited:
            self._compiling.cancel()
        async with self._program.running():
            await self._program.ask(f"pbem_level {level}", GRACE_SECONDS)
            await self._program.ask(load_command(turn), COMPILE_SECONDS)
            yield self._program


class OutsideEngine:
    """An operator's program, which is sent nothing but standard GTP and its own setup."""

    def __init__(self, settings: Engine) -> None:
        self._seconds = settings.timeout_seconds
        self._program = Program(
            settings.command, setup=settings.setup, setup_seconds=self._seconds, quiet=True
        )
        white_first = settings.first_colour.lower() in ("w", "white")
        self._colours = ("white", "black") if white_first else ("black", "white")

    async def choose(self, turn: Turn) -> str:
        position = turn.position()
        plays = (f"play {self._colours[side]} {move}" for side, move in _plays(turn, position))
        async with self._program.running():
            for command in (boardsize_command(turn.setup), "clear_board", *plays):
                await self._program.ask(command, self._seconds)
            command = f"genmove {self._colours[position.side_of(position.to_move)]}"
            return checked_move(position, await self._program.ask(command, self._seconds))

    async def can_win(self, turn: Turn, person: int) -> bool:
        """Standard GTP cannot ask this, so it never gives up hope."""
        return True

    async def close(self) -> None:
        await self._program.close()


def _plays(turn: Turn, position: Position) -> list[tuple[int, str]]:
    """Sides and moves that lead to the position with no swap."""
    moves, first_side = list(turn.moves), 0
    if moves[1:2] == [SWAP]:
        del moves[1]
        if position.side_of(0) == 0:  # nobody changed sides, so the first piece changed colour
            first_side = 1
            moves[0] = mirrored(moves[0]) if isinstance(position, TwixtPosition) else moves[0]
    return [((first_side + index) % 2, move) for index, move in enumerate(moves)]
