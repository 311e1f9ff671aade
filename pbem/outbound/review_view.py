"""A review as its reader is to see it, by mail or on the site."""

import re
from dataclasses import dataclass

from pbem.club.review import Mistake, Review
from pbem.pictures.marks import graph_scene, with_rings
from pbem.rules.game import Position
from pbem.rules.notation import CELL
from pbem.rules.scene import Scene

_TEXT_COLUMNS = 60
_TEXT_ROWS = 7


@dataclass(frozen=True)
class TurningMove:
    """A mistake in the players' own terms."""

    mistake: Mistake
    person: int
    side: str
    played: str
    better: str
    """Empty for a first move under the swap rule, where any even one would do."""
    missed_the_end: bool
    """The better move would have won at once."""
    position: Position
    """After the move that was played."""

    @property
    def better_cells(self) -> list[str]:
        return re.findall(CELL, self.better)[:1]

    def scene(self) -> Scene:
        return with_rings(self.position.scene(), self.better_cells)


class ReviewView:
    """The graph shows the chances of `person`."""

    def __init__(self, review: Review, person: int) -> None:
        self.review, self.person = review, person
        self.chances = [review.chance(index, person) for index in range(len(review.judgements))]
        self.turning_moves = [self._turning_move(each) for each in review.mistakes()]
        last = len(review.moves)
        mover, sides = review.side_name(last), review.rules.sides
        is_to_move = review.positions[last].to_move == person
        self.side = mover if is_to_move else sides[1 - sides.index(mover)]

    @property
    def proven_from(self) -> int | None:
        """The number of the move from which on all verdicts are proven, if the last move's is."""
        judgements = self.review.judgements
        open_ones = [index for index, each in enumerate(judgements) if not each.is_proven]
        first = max(open_ones, default=-1) + 1
        return self.review.move_number(first) if first < len(judgements) - 1 else None

    def graph(self) -> Scene:
        marks = {each.mistake.index + 1: str(each.mistake.number) for each in self.turning_moves}
        return graph_scene(self.chances, [each.is_proven for each in self.review.judgements], marks)

    @property
    def graph_as_text(self) -> str:
        count = len(self.chances)
        columns = min(_TEXT_COLUMNS, 3 * count)
        levels = [
            round(self.chances[round(column * (count - 1) / (columns - 1))] * (_TEXT_ROWS - 1))
            for column in range(columns)
        ]
        labels = {0: "0%", _TEXT_ROWS // 2: "50%", _TEXT_ROWS - 1: "100%"}
        rows = [
            f"{labels.get(row, ''):>5} |" + "".join(" *"[level == row] for level in levels)
            for row in reversed(range(_TEXT_ROWS))
        ]
        rows += [
            f"      +{'-' * columns}",
            "       0" + str(self.review.move_number(count - 2)).rjust(columns - 1),
        ]
        return "\n".join(row.rstrip() for row in rows)

    def _turning_move(self, mistake: Mistake) -> TurningMove:
        review, index = self.review, mistake.index
        position, best = review.positions[index], review.judgements[index].best or ""
        outcome = position.play(best).outcome if best else None
        return TurningMove(
            mistake,
            position.to_move,
            review.side_name(index),
            played=review.shown_move(index, review.moves[index]),
            better=best and review.shown_move(index, best),
            missed_the_end=outcome is not None and outcome.winner == position.to_move,
            position=review.shown(index + 1),
        )
