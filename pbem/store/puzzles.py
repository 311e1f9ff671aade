"""The operator's puzzles, the ratings of all puzzles, and who was given which."""

import msgspec

from pbem.club.assignment import Assignment, DailyPuzzle
from pbem.club.rating import Strength
from pbem.puzzles.puzzle import Puzzle
from pbem.puzzles.shipped import shipped_puzzles
from pbem.rules.catalog import all_games
from pbem.store.rows import Queries, Rows

FIRST_DEVIATION = 200
"""Of a puzzle, whose first rating is a guess from its difficulty for the engine."""


class Assignments(Rows[Assignment]):
    table, kind = "assignments", Assignment

    def of(self, player: int, game: str, puzzle: str) -> Assignment | None:
        return self.first("WHERE player = ? AND game = ? AND puzzle = ?", [player, game, puzzle])

    def given_to(self, player: int, game: str, *, done: bool = False) -> set[str]:
        query = "SELECT puzzle FROM assignments WHERE player = ? AND game = ?"
        return set(self._column(query + " AND result NOT NULL" * done, [player, game]))


class DailyPuzzles(Rows[DailyPuzzle]):
    table, kind = "daily_puzzles", DailyPuzzle

    def drop_for(self, player: int) -> None:
        for daily in self.select("WHERE player = ?", [player]):
            self.delete(player, daily.game)


class Puzzles(Queries):
    def find(self, name: str, game: str | None = None) -> Puzzle | None:
        for each in [game] if game else [each.name for each in all_games()]:
            if name in shipped_puzzles(each):
                return shipped_puzzles(each)[name]
        row = self._run("SELECT puzzle FROM own_puzzles WHERE id = ?", [name]).fetchone()
        return msgspec.json.decode(row[0], type=Puzzle) if row else None

    def own(self) -> list[Puzzle]:
        rows = self._run("SELECT puzzle FROM own_puzzles ORDER BY rowid")
        return [msgspec.json.decode(puzzle, type=Puzzle) for (puzzle,) in rows]

    def add_own(self, puzzle: Puzzle) -> None:
        values = puzzle.id, puzzle.diagram.game, puzzle.rating, msgspec.json.encode(puzzle)
        self._run("INSERT INTO own_puzzles VALUES (?, ?, ?, ?)", values)

    def ratings(self, game: str) -> dict[str, float]:
        """Of each puzzle of this game, by its id."""
        found: dict[str, float] = {name: p.rating for name, p in shipped_puzzles(game).items()}
        found.update(self._run("SELECT id, rating FROM own_puzzles WHERE game = ?", [game]))
        rated = self._run("SELECT id, rating FROM puzzle_ratings WHERE game = ?", [game])
        return found | {name: rating for name, rating in rated if name in found}

    def strength(self, puzzle: Puzzle) -> Strength:
        row = self._run(
            "SELECT rating, deviation, volatility FROM puzzle_ratings WHERE id = ?", [puzzle.id]
        ).fetchone()
        return Strength(*row) if row else Strength(puzzle.rating, FIRST_DEVIATION)

    def set_strength(self, puzzle: Puzzle, strength: Strength) -> None:
        values = puzzle.id, puzzle.diagram.game, *strength
        self._run("INSERT OR REPLACE INTO puzzle_ratings VALUES (?, ?, ?, ?, ?)", values)
