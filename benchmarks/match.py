"""A match between any two GTP engines, refereed by pbem.rules.

Each opening is a few random pieces away from the rim, and is played twice, so that each engine
has each colour. Nobody swaps, but `--opening even` has pbem's engine choose one first piece as if
the other side could. A game in which an engine fails or plays an illegal move is settled by the
solver, or else left out. Times are the CPU time that each engine's process really used.
"""

import asyncio
import math
import shlex
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from statistics import fmean

import click
import psutil

from pbem.engine.terms import Terms
from pbem.jobs.gtp import (
    RESIGN,
    EngineFailed,
    Program,
    Turn,
    boardsize_command,
    checked_move,
    load_command,
)
from pbem.rules.catalog import game_named
from pbem.rules.game import Game, Position, Setup
from pbem.rules.notation import PASS, cell_named
from pbem.rules.options import dimensions
from pbem.rules.turns import TurnPosition

PATIENCE = 300
EVEN_SECONDS = 2
SETTLING_SECONDS = 3
MOVES_TO_CATCH_UP = 40
FAILURE = "failure"
Z_95 = 1.96


@dataclass
class Contestant:
    program: Program
    colours: tuple[str, str]
    times: list[float] = field(default_factory=list)
    paced_by: "Contestant | None" = None
    """The engine whose use of time this one is told to match."""

    async def tell(self, command: str) -> str:
        async with self.program.running():
            return await self.program.ask(command, PATIENCE)

    async def begin(self, game: Game, setup: Setup) -> None:
        """Standard GTP can give a size, but no board of walls and no other option."""
        if "walls" in setup or any(setup.get(flag) for flag in ("pp", "maxi")):
            await self.tell(load_command(Turn(game, setup, (), level=5)))
        else:
            await self.tell(boardsize_command(setup))
            await self.tell("clear_board")

    async def generate(self, side: int) -> str:
        if self.paced_by and self.paced_by.times:
            usual = fmean(self.paced_by.times)
            saved = usual * len(self.times) - sum(self.times)
            seconds = max(usual + saved / MOVES_TO_CATCH_UP, usual / 4)
            await self.tell(f"time_left {self.colours[side]} {seconds:.4f} 1")
        started = self._cpu_time()
        answer = await self.tell(f"genmove {self.colours[side]}")
        self.times.append(self._cpu_time() - started)
        return answer

    def _cpu_time(self) -> float:
        process = self.program._process
        return sum(psutil.Process(process.pid).cpu_times()[:2]) if process else 0.0


def wilson_interval(score: float, games: int) -> tuple[float, float]:
    """The 95% confidence interval of a share of points."""
    share, spread = score / games, Z_95**2 / games
    middle = (share + spread / 2) / (1 + spread)
    radius = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(middle - radius, 0), min(middle + radius, 1)


def random_opening(game: Game, setup: Setup, plies: int, rng: Random) -> list[str]:
    position, moves = game.start(setup), []
    middle = cell_named(position.example_move())
    for _ in range(plies):
        near = [
            move
            for move in position.legal_moves()
            if move != PASS and math.dist(cell_named(move), middle) <= min(dimensions(setup)) / 3
        ]
        moves.append(rng.choice(near or position.legal_moves()))
        position = position.play(moves[-1])
    return moves


def even_opening(game: Game, setup: Setup, rng: Random) -> list[str]:
    from pbem.engine.player import Player  # only this needs Numba

    position = game.start({**setup, "noswap": False})
    if not isinstance(position, TurnPosition):
        raise ValueError(f"the computer does not play {game.title}")
    player = Player(rng, time.process_time)
    player.search(position)  # compiles it
    return [player.choose(position, Terms(EVEN_SECONDS, swap=True))]


def settled_winner(position: Position) -> int | None:
    from pbem.engine.solver import Solver  # only this needs Numba

    verdict = Solver(position).solve(seconds=SETTLING_SECONDS)
    return position.to_move if verdict.wins else 1 - position.to_move if verdict.loses else None


async def play_game(
    game: Game, setup: Setup, opening: list[str], seats: list[Contestant]
) -> tuple[int | None, str, list[str]]:
    """The seat that won, how, and the moves."""
    position, moves = game.start(setup), list[str]()
    acting = 0
    for contestant in seats:
        await contestant.begin(game, setup)
    try:
        while position.outcome is None:
            acting = side = position.to_move
            if len(moves) < len(opening):
                move, listeners = opening[len(moves)], [0, 1]
            else:
                move, listeners = (
                    checked_move(position, await seats[side].generate(side)),
                    [1 - side],
                )
            if move == RESIGN:
                return 1 - side, "resignation", moves
            position = position.play(move)
            moves.append(move)
            for acting in listeners if position.outcome is None else ():
                await seats[acting].tell(f"play {seats[acting].colours[side]} {move}")
    except EngineFailed as failure:
        return settled_winner(position), f"{FAILURE} of {game.sides[acting]} ({failure})", moves
    return position.outcome.winner, position.outcome.how, moves


async def play_match(
    game: Game, options: dict[str, str], pair: list[Contestant], games: int, plies: str, seed: int
) -> Counter[str]:
    """How many games the first of the pair has `won`, `drawn` and `lost`, and the `failures`."""
    results = Counter[str]()
    try:
        for number in range(games):
            rng, seat = Random(f"{seed} {number // 2}"), number % 2
            if seat == 0:
                setup = game.resolve({**options, "noswap": True}, rng, fair=True)
                if plies == "even":
                    opening = even_opening(game, setup, rng)
                else:
                    opening = random_opening(game, setup, int(plies), rng)
            winner, how, moves = await play_game(game, setup, opening, pair[::-1] if seat else pair)
            result = "drawn" if winner is None else "won" if winner == seat else "lost"
            if how.startswith(FAILURE):
                results["failures"] += 1
                result = "left out" if winner is None else result
            results[result] += 1
            click.echo(f"{number + 1}: A {result} as {game.sides[seat]}, {how}: {' '.join(moves)}")
    finally:
        for contestant in pair:
            with suppress(EngineFailed):
                await contestant.tell("quit")
            await contestant.program.close()
    return results


@click.command(help=__doc__)
@click.argument("game")
@click.argument("commands", nargs=2, metavar="'ENGINE A' 'ENGINE B'")
@click.option("--option", "-o", "options", multiple=True, metavar="NAME=VALUE", help="Of the game.")
@click.option("--games", type=click.IntRange(1), default=40, show_default=True)
@click.option("--opening", type=click.Choice([*"0123456", "even"]), default="2", show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--setup-a", multiple=True, help="A GTP command to send A at its start.")
@click.option("--setup-b", multiple=True, help="The same for B.")
@click.option(
    "--white-first", type=click.Choice("ab"), multiple=True, help="Who says white starts."
)
@click.option("--equal-time", is_flag=True, help="Keep A to the CPU time that B uses.")
def main(
    game: str,
    commands: tuple[str, str],
    options: tuple[str, ...],
    games: int,
    opening: str,
    seed: int,
    setup_a: tuple[str, ...],
    setup_b: tuple[str, ...],
    white_first: tuple[str, ...],
    equal_time: bool,
) -> None:
    pair = [
        Contestant(
            Program(shlex.split(command), setup=setup, quiet=True),
            ("white", "black") if letter in white_first else ("black", "white"),
        )
        for letter, command, setup in zip("ab", commands, (setup_a, setup_b), strict=True)
    ]
    pair[0].paced_by = pair[1] if equal_time else None
    named = {name: value or "true" for name, _, value in (each.partition("=") for each in options)}
    try:
        results = asyncio.run(play_match(game_named(game), named, pair, games, opening, seed))
    except (ValueError, EngineFailed) as error:
        raise click.ClickException(str(error)) from None
    score = results["won"] + results["drawn"] / 2
    games -= results["left out"]
    if not games:
        raise click.ClickException("an engine failed in every game")
    low, high = wilson_interval(score, games)
    click.echo(
        f"A won {results['won']}, drew {results['drawn']} and lost {results['lost']}: "
        f"{score / games:.0%} (95% interval {low:.0%} to {high:.0%})"
    )
    if results["failures"]:
        click.echo(
            f"An engine failed in {results['failures']} games; left out: {results['left out']}"
        )
    for letter, contestant in zip("AB", pair, strict=True):
        if times := contestant.times:
            mean = sum(times) / len(times)
            click.echo(f"{letter} took {mean:.3f} s of CPU a move, and at most {max(times):.3f} s")


if __name__ == "__main__":
    main()
