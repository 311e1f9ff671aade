"""How often a review finds a losing move that was planted in a game on a small board.

python -m tests.simulations.planted hex 6 --games 20
"""

import asyncio
from random import Random

import click

from pbem.club.review import Review
from pbem.jobs.gtp import RESIGN, OwnEngine, Turn
from pbem.jobs.reviews import SECONDS_FOR_A_GAME, judge_game
from pbem.rules.catalog import game_named
from pbem.rules.game import Game

_LEVEL = 3
"""It makes mistakes of its own, among which the planted one must stand out."""


async def _planted_game(
    engine: OwnEngine, game: Game, size: str, rng: Random
) -> tuple[Review, int]:
    """Two random moves, and soon one that the solver proves to throw a win away."""
    while True:
        setup = game.resolve({"size": size, "noswap": True}, rng)
        moves, planted, earliest = list[str](), 0, rng.randrange(2, 9)
        while not (turn := Turn(game, setup, tuple(moves), _LEVEL)).position().outcome:
            is_due = not planted and len(moves) >= earliest
            solution = await engine.solve(turn, 0.5, every_move=True) if is_due else None
            if solution and solution.wins and solution.failing:
                move, planted = rng.choice(solution.failing), len(moves) + 1
            elif len(moves) < 2:
                move = rng.choice(turn.position().legal_moves())
            elif (move := await engine.choose(turn)) == RESIGN:
                break
            moves.append(move)
        if planted:
            return Review.of(game.name, setup, moves), planted


async def _found(game: Game, size: str, games: int, seconds: float) -> int:
    engine, rng, found = OwnEngine(seconds=1), Random(0), 0
    try:
        for _ in range(games):
            review, planted = await _planted_game(engine, game, size, rng)
            async for judgements in judge_game(engine, review, seconds):
                review.judgements = judgements or []
            numbers = [each.number for each in review.mistakes()]
            if planted not in numbers:
                click.echo(f"missed move {planted}, found {numbers}: {' '.join(review.moves)}")
            found += planted in numbers
    finally:
        await engine.close()
    return found


@click.command(help=__doc__)
@click.argument("game")
@click.argument("size")
@click.option("--games", default=20, show_default=True)
@click.option("--seconds", default=SECONDS_FOR_A_GAME, show_default=True, help="For each review.")
def main(game: str, size: str, games: int, seconds: float) -> None:
    found = asyncio.run(_found(game_named(game), size, games, seconds))
    click.echo(f"{game} {size}: the planted move was a turning move in {found} of {games} games")


if __name__ == "__main__":
    main()
