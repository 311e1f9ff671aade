"""Finding puzzles in games."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from math import ceil
from random import Random
from typing import cast

from pbem.engine.player import Player
from pbem.puzzles.puzzle import Puzzle
from pbem.rules.game import Game, Options, Setup
from pbem.rules.turns import TurnPosition
from pbem.tools.mining.composer import Composer
from pbem.tools.mining.examiner import Examiner, NoPuzzle, peg_of, win_in_one

MOST_WINNING = 3
_RANDOM_SHARES = {"twixt": (0.1, 0.25), "havannah": (0.35, 0.55)}
"""Of the board, filled at random. These two games are hard to solve while it is emptier."""
_RANDOM_SHARE = (0.1, 0.3)
_GAMES_ON_A_BOARD = {"randomlinks": 3}
"""Then come new walls, and a solver with an empty table."""
_LONGEST_GAME = 14
_FIRST_TANGLE = 8
_QUICK_NODES = 60
_SURE = 0.75
"""Level 2 is seldom wrong about a move that it values so highly."""
_SHARE_OF_NODES = 10
_MISSES_TO_STOP = 4
"""Earlier positions are only harder for the solver."""


def _close_game(start: TurnPosition, examiner: Examiner, rng: Random) -> list[TurnPosition]:
    """A game in which the engine keeps the chances even, as few moves win in such a one."""
    share = rng.uniform(*_RANDOM_SHARES.get(start.game.name, _RANDOM_SHARE))
    pieces = ceil(share * len(start.legal_moves()))
    *_, position = islice(
        _random_game(start, rng, tries=3 if start.game.name == "twixt" else 1), pieces + 1
    )
    positions: list[TurnPosition] = []
    while position.outcome is None and len(positions) < _LONGEST_GAME:
        positions.append(position)
        candidates = examiner.candidates(position)
        tried = [each for each in candidates if each.visits and not each.proof]
        if candidates[0].proof or not tried:
            break
        position = position.play(min(tried, key=lambda each: abs(each.value - 0.5)).move)
    return positions


def puzzle_in(setup: Setup, positions: Sequence[TurnPosition], examiner: Examiner) -> Puzzle | None:
    """The last one of a game. Any earlier one would be much like it."""
    misses = 0
    for played in reversed(positions):
        position = played.set_up(side=played.side)
        if position.outcome or examiner.candidates(position)[0].value > _SURE:
            continue
        if examiner.solver.prove(position, position.to_move, examiner.nodes // _SHARE_OF_NODES):
            misses = 0
            with suppress(NoPuzzle):
                if examiner.fools_level_2(position):
                    return Composer(examiner).puzzle(setup, position, MOST_WINNING)
        elif (misses := misses + 1) == _MISSES_TO_STOP:
            break
    return None


def _removal_in(
    setup: Setup, positions: Sequence[TurnPosition], examiner: Examiner
) -> Puzzle | None:
    """A TwixT puzzle that only a move which takes a link away wins."""
    for position in positions:
        for move in (each for each in examiner.solver.moves(position) if "-" in each):
            long, plain = (
                partial(examiner.solver.prove, position.play(each), position.to_move, _QUICK_NODES)
                for each in (move, peg_of(move))
            )
            with suppress(NoPuzzle):
                if not long() or win_in_one(position):
                    continue
                if not plain() and examiner.fools_level_2(position):
                    puzzle = Composer(examiner).puzzle(setup, position, MOST_WINNING)
                    if all("-" in each for each in puzzle.answers.wins):
                        return puzzle
                break
    return None


def engine_puzzles(
    game: Game, options: Options, player: Player, rng: Random, nodes: int, *, removals: bool
) -> Iterator[Puzzle | None]:
    """Plays for ever, and gives each game's puzzle. Raises BadOption."""
    while True:
        setup = game.resolve(options, rng)
        start = cast(TurnPosition, game.start(setup).set_up())
        examiner = Examiner(start, player, nodes)
        for _ in range(_GAMES_ON_A_BOARD.get(game.name, 30)):
            if removals:
                positions = list(islice(_random_game(start, rng, tries=8), _FIRST_TANGLE, None))
                yield _removal_in(setup, positions, examiner)
            else:
                yield puzzle_in(setup, _close_game(start, examiner, rng), examiner)


def _random_game(position: TurnPosition, rng: Random, tries: int) -> Iterator[TurnPosition]:
    """Each move is the one of so many random ones that makes the most links."""
    while position.outcome is None:
        yield position
        tried = map(position.play, rng.choices(position.legal_moves(), k=tries))
        position = max(tried, key=lambda each: len(each.links))
