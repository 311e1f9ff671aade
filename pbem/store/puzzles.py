"""The operator's puzzles, the ratings of all puzzles, and who was given which."""

import msgspec
from sqlite_utils import Database

from pbem.club.assignment import Assignment, DailyPuzzle
from pbem.club.rating import Strength
from pbem.puzzles.puzzle import Puzzle
from pbem.puzzles.shipped import shipped_puzzles
from pbem.rules.catalog import all_games
from pbem.store.ratings import Ratings
from pbem.store.rows import Rows

FIRST_DEVIATION = 200
"""Of a puzzle, whose first rating is a guess from its difficulty for the engine."""


class Puzzles:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.solvers = Ratings(db, "solver_ratings")
        self.assignments = Rows(db, "assignments", Assignment)
        self.daily = Rows(db, "daily_puzzles", DailyPuzzle)

    def forget(self) -> None:
        for rows in (self.solvers.rows, self.assignments, self.daily):
            rows.forget()

    def find(self, name: str, game: str | None = None) -> Puzzle | None:
        for each in [game] if game else [each.name for each in all_games()]:
            if name in shipped_puzzles(each):
                return shipped_puzzles(each)[name]
        row = self._db.execute("SELECT puzzle FROM own_puzzles WHERE id = ?", (name,)).fetchone()
        return msgspec.json.decode(row[0], type=Puzzle) if row else None

    def own(self) -> list[Puzzle]:
        rows = self._db.execute("SELECT puzzle FROM own_puzzles ORDER BY rowid")
        return [msgspec.json.decode(puzzle, type=Puzzle) for (puzzle,) in rows]

    def add_own(self, puzzle: Puzzle) -> None:
        values = puzzle.id, puzzle.diagram.game, puzzle.rating, msgspec.json.encode(puzzle)
        self._db.execute("INSERT INTO own_puzzles VALUES (?, ?, ?, ?)", values)

    def ratings(self, game: str) -> dict[str, float]:
        """Of each puzzle of this game, by its id."""
        found: dict[str, float] = {name: p.rating for name, p in shipped_puzzles(game).items()}
        found.update(self._db.execute("SELECT id, rating FROM own_puzzles WHERE game = ?", (game,)))
        rated = self._db.execute("SELECT id, rating FROM puzzle_ratings WHERE game = ?", (game,))
        return found | {name: rating for name, rating in rated if name in found}

    def strength(self, puzzle: Puzzle) -> Strength:
        row = self._db.execute(
            "SELECT rating, deviation, volatility FROM puzzle_ratings WHERE id = ?", (puzzle.id,)
        ).fetchone()
        return Strength(*row) if row else Strength(puzzle.rating, FIRST_DEVIATION)

    def set_strength(self, puzzle: Puzzle, strength: Strength) -> None:
        values = puzzle.id, puzzle.diagram.game, *strength
        self._db.execute("INSERT OR REPLACE INTO puzzle_ratings VALUES (?, ?, ?, ?, ?)", values)

    def given_to(self, player: int, game: str) -> set[str]:
        rows = self._db.execute(
            "SELECT puzzle FROM assignments WHERE player = ? AND game = ?", (player, game)
        )
        return {name for (name,) in rows}

    def done_by(self, player: int, game: str) -> set[str]:
        clause = "WHERE player = ? AND game = ? AND result NOT NULL"
        return {each.puzzle for each in self.assignments.select(clause, (player, game))}

    def assignment(self, player: int, game: str, puzzle: str) -> Assignment | None:
        clause = "WHERE player = ? AND game = ? AND puzzle = ?"
        return self.assignments.first(clause, (player, game, puzzle))

    def drop_daily_for(self, player: int) -> None:
        for daily in self.daily.select("WHERE player = ?", (player,)):
            self.daily.delete(player, daily.game)
