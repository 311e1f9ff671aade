"""Positions to test the engine on. Importing this skips a test file if Numba is missing."""

from itertools import count
from random import Random

import pytest

from pbem.rules.catalog import game_named

pytest.importorskip("numba", reason="the computer player needs the extra pbem[engine]")

from pbem.engine.player import Player

SMALL_BOARDS = [
    ("twixt", {"size": 6}),
    ("twixt", {"size": 8, "pp": True}),
    ("twixt", {"size": 9, "handicap": 2}),
    ("twixt", {"size": 9, "handicap": -3}),
    ("hex", {"size": 2}),
    ("hex", {"size": 5}),
    ("hex", {"size": "3x6"}),
    ("y", {"size": 2}),
    ("y", {"size": 7}),
    ("havannah", {"size": 2}),
    ("havannah", {"size": 4}),
    ("randomlinks", {"size": 7}),
]


def start(name, options, seed=0):
    game = game_named(name)
    return game.start(game.resolve(options, Random(seed)))


def after(name, moves, **options):
    position = start(name, options)
    for move in moves.split():
        position = position.play(move)
    return position


def new_player(seed=0):
    """Its clock gains a millisecond whenever it is read, so a search is the same on any machine."""
    ticks = count()
    return Player(Random(seed), lambda: next(ticks) / 1000)


def placements(position):
    return [move for move in position.legal_moves() if move not in ("swap", "pass")]


def random_game(name, options, seed):
    """Every unfinished position of a random game. TwixT's have long moves among them."""
    rng, position = Random(seed), start(name, options, seed)
    while position.outcome is None and (moves := placements(position)):
        yield position
        move = "swap" if position.can_swap and seed % 2 else rng.choice(moves)
        position, before = position.play(move), position
        if name == "twixt" and (repair := position.link_repair()) and rng.random() < 0.5:
            position = before.play(repair.instead)


def winning_moves(position):
    outcomes = {move: position.play(move).outcome for move in placements(position)}
    return {move for move, end in outcomes.items() if end and end.winner == position.to_move}
