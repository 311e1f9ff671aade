"""Choosing a player's next puzzle, mailing it, and rating the result."""

from collections.abc import Iterable, Mapping
from heapq import nsmallest

from pbem.club.assignment import Assignment
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.rating import Rating, Strength, rate
from pbem.outbound.events import Notice
from pbem.puzzles.puzzle import Puzzle
from pbem.rules.catalog import game_named
from pbem.rules.scene import Scene
from pbem.store.store import Store
from pbem.transaction import Transaction, addressee

FIRST_STRENGTH = Strength(1200, 250)
"""Low, so that a newcomer's first puzzles are easy ones."""
_EASIER_BY = 100
"""A player then solves about two in three."""
_NEAREST = 8


def assign(tx: Transaction, player: Player, game: str, name: str) -> Assignment:
    """The player's one assignment of this puzzle or lesson, which may be new."""
    return tx.store.assignments.of(player.number, game, name) or tx.store.assignments.add(
        Assignment(tx.store.meta.next_number("assignment"), player.number, game, name)
    )


def fitting_puzzles(
    store: Store, player: int | None, game: str, near: int | None = None, seen: Iterable[str] = ()
) -> list[str]:
    """A few that are near this rating or the player's, and that they have never been given."""
    rating = store.solver_ratings.find(player or 0, game) or FIRST_STRENGTH
    ratings, wanted = store.puzzles.ratings(game), near or rating.rating - _EASIER_BY
    fresh = ratings.keys() - store.assignments.given_to(player or 0, game) - set(seen)
    return nsmallest(_NEAREST, fresh, key=lambda name: (abs(ratings[name] - wanted), name))


def next_puzzle(tx: Transaction, player: Player, game: str) -> tuple[Assignment, Puzzle] | None:
    names = fitting_puzzles(tx.store, player.number, game)
    puzzle = tx.store.puzzles.find(tx.rng.choice(names), game) if names else None
    return (assign(tx, player, game, puzzle.id), puzzle) if puzzle else None


def count_result(
    tx: Transaction, assignment: Assignment, puzzle: Puzzle, *, won: bool
) -> tuple[int, int] | None:
    """The player's old and new rating. None for a second try, or a win with help."""
    if assignment.result:
        return None
    puzzles, game, player = tx.store.puzzles, assignment.game, assignment.player
    assignment.result = "won" if won else "lost"
    tx.store.assignments.save(assignment)
    if won and assignment.had_help:
        return None
    rating = tx.store.solver_ratings.find(player, game) or Rating(
        game, player, *FIRST_STRENGTH, tx.now
    )
    solver, difficulty = rating.strength(tx.now), puzzles.strength(puzzle)
    rating.count_game(difficulty, float(won), tx.now)
    tx.store.solver_ratings.put(rating)
    puzzles.set_strength(puzzle, rate(difficulty, [(solver, float(not won))]))
    return round(solver.rating), round(rating.rating)


def keep_daily_puzzle(tx: Transaction, answered: Assignment) -> None:
    """Any answer shows that it is still wanted."""
    if daily := tx.store.daily_puzzles.find(answered.player, answered.game):
        daily.unanswered = 0
        tx.store.daily_puzzles.save(daily)


def notice_about(
    player: Player,
    assignment: Assignment,
    wording: str,
    scenes: Mapping[str, Scene],
    facts: Mapping[str, object],
    result: str | None = None,
) -> Notice:
    """A mail that shows these pictures by name, and whose reply is an answer to the puzzle."""
    headers = {"X-PBeM-Game": assignment.game, "X-PBeM-Puzzle": assignment.puzzle}
    return Notice(
        addressee(player),
        wording,
        {"name": assignment.puzzle, "game": game_named(assignment.game), **facts},
        "puzzle",
        purpose=Purpose.PUZZLE,
        revision=assignment.revision,
        headers=headers | ({"X-PBeM-Result": result} if result else {}),
        scenes=scenes,
    )
