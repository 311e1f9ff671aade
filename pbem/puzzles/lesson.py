"""A lesson: a small position that teaches one idea by one move."""

from typing import Literal

import msgspec

from pbem.puzzles.puzzle import Diagram
from pbem.rules.game import Position
from pbem.rules.notation import SWAP


class Lesson(msgspec.Struct):
    """Its words are in mail_templates/lessons.j2, under its id."""

    id: str
    diagram: Diagram
    goal: Literal["link", "win", "swap", "score", "force"]
    """To `force` a win is to play one of `right`. The rules judge the other goals."""
    right: list[str]
    """For `force`, every move that the solver proves to win. Otherwise one example."""
    before: str = ""
    """A move that leads from the diagram to the lesson's position."""
    arrows: list[str] = []
    """Each one as the cells that it passes, parted by spaces."""

    def position(self) -> Position:
        diagram = self.diagram
        is_empty = not (diagram.first or diagram.second)  # Only then is a swap still allowed.
        start = diagram.rules.start(diagram.setup) if is_empty else diagram.position()
        return start.play(self.before) if self.before else start

    def is_right(self, move: str) -> bool:
        """Raises IllegalMove."""
        before = self.position()
        after, side = before.play(move), before.side_of(before.to_move)
        match self.goal:
            case "link":
                return bool(set(after.links) - set(before.links))
            case "win":
                return after.outcome is not None and after.outcome.winner == before.to_move
            case "swap":
                return after.last_move == SWAP
            case "score":
                return (after.scores() or (0, 0))[side] > (before.scores() or (0, 0))[side] + 1
        return after in map(before.play, self.right)
