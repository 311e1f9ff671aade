"""How often a model of someone who has only done the lessons beats level 1, on the small boards.

The model knows what the lessons teach, and applies it with lapses. It is no person, and its rates
of lapses are guesses.
"""

from dataclasses import replace
from functools import partial
from random import Random
from typing import cast

import click

from benchmarks.match import wilson_interval
from pbem.engine import novice
from pbem.engine.prospects import should_pass
from pbem.engine.routes import route_lengths
from pbem.engine.terms import RESIGN
from pbem.rules.catalog import all_games, game_named
from pbem.rules.game import Game
from pbem.rules.notation import PASS
from pbem.rules.stones import StonesPosition
from pbem.rules.twixt.position import TwixtPosition

Played = StonesPosition | TwixtPosition

SEES_WIN, SEES_THREAT, SEES_RACE = 0.9, 0.7, 0.5
"""How often it takes a win in one, blocks one, and gets in the way of an opponent who is ahead."""
SEES_DOUBLE = 0.5
"""How often it finds a move that threatens to win in two places."""
WANDERS = 0.15
"""How often a move is one piece off its shortest route."""


def beginner_move(position: Played, rng: Random) -> str:
    """It plays on its shortest route, and in the middle as long as the board is nearly empty."""
    moves = [move for move in position.legal_moves() if move != PASS]
    rng.shuffle(moves)
    if rng.random() < SEES_WIN and (win := next(novice.winning_moves(position, moves), None)):
        return win
    if position.placed < 2 and position.example_move() in moves:
        return position.example_move()
    own, rival = (route_lengths(position, side) for side in (position.side, 1 - position.side))
    wanted = min(own.values()) + (rng.random() < WANDERS)
    threat = min(rival.values(), default=wanted)
    if min(own.values()) == 2 <= threat and rng.random() < SEES_DOUBLE:
        return max((each for each in moves if own[each] == 2), key=partial(_threats, position))
    if threat < wanted and rng.random() < SEES_RACE:
        moves.sort(key=lambda move: (rival.get(move) != threat, own[move]))
    else:
        moves.sort(key=lambda move: abs(own[move] - wanted))
    if threat == 1 and rng.random() < SEES_THREAT:
        return next(novice.safe_moves(position, moves), moves[0])
    return moves[0]


def _threats(position: Played, move: str) -> int:
    return list(route_lengths(position.play(move), position.side).values()).count(1)


def beginner_points(game: Game, seat: int, rng: Random) -> float:
    setup = game.resolve({"size": game.small_size}, rng, fair=False)
    position = replace(cast(Played, game.start(setup)), swap_ahead=False)
    while position.outcome is None:
        choose = beginner_move if position.to_move == seat else novice.choose
        move = PASS if should_pass(position) else choose(position, rng)
        if move == RESIGN:
            return 1
        position = position.play(move)
    return {seat: 1, None: 0.5}.get(position.outcome.winner, 0)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, metavar="[GAME]...")
@click.option("--games", default=100, show_default=True, help="Of each kind.")
def main(names: tuple[str, ...], games: int) -> None:
    for game in map(game_named, names) if names else all_games():
        score = sum(beginner_points(game, seed % 2, Random(seed)) for seed in range(games))
        low, high = wilson_interval(score, games)
        click.echo(f"{game.title} {game.small_size}: {score / games:.0%} ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    main()
