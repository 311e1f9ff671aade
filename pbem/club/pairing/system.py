"""What a pairing system must do, and the tables that it makes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from pbem.club.tournament import Match, Round, Tournament


@dataclass
class Line:
    """One player's row of a table."""

    player: int
    withdrawn: bool
    matches: list[Match] = field(default_factory=list)
    points: float = 0
    tie_breaks: tuple[float, ...] = ()
    place: int = 0
    goes: Literal["up", "down", None] = None

    def against(self, opponent: int) -> list[Match]:
        return [match for match in self.matches if match.opponent_of(self.player) == opponent]

    def results(self) -> list[tuple[int | None, float]]:
        """The opponent and the score of each match that is decided."""
        decided = (match for match in self.matches if match.scores)
        return [(m.opponent_of(self.player), m.score_of(self.player) or 0) for m in decided]

    @property
    def wins(self) -> int:
        return sum(match.winner == self.player for match in self.matches)


@dataclass
class Table:
    lines: list[Line]
    kind: Literal["whole", "group", "final", "division"] = "whole"
    label: str = "1"


class System(ABC):
    name: ClassVar[str]
    """As in `-system=`. The macro of that name in mail_templates/systems.j2 describes it."""
    layout: ClassVar[Literal["cross", "rounds", "bracket"]]
    """How its tables are drawn."""
    tie_breaks: ClassVar[tuple[str, ...]] = ()
    numbers: ClassVar[Mapping[str, range]] = {}
    """Its options that take a number. They and the `flags` end up in `Tournament.settings`."""
    flags: ClassVar[tuple[str, ...]] = ()
    needs_winners: ClassVar[bool] = False
    """A match that nobody wins is replayed with the other colours."""
    eliminates: ClassVar[bool] = True
    """A round's results decide who plays on, so they stand once the next round is paired."""
    has_seasons: ClassVar[bool] = False

    @abstractmethod
    def next_round(self, tournament: Tournament, last_season: Tournament | None) -> Round:
        """Pair a round, when all earlier matches are decided. An empty one ends the tournament."""

    @abstractmethod
    def tables(self, tournament: Tournament) -> list[Table]:
        """The standings so far."""

    @abstractmethod
    def has_room(self, tournament: Tournament) -> bool:
        """Whether a latecomer could still play."""

    @abstractmethod
    def add_latecomer(self, tournament: Tournament, player: int) -> None:
        """Give a new entrant their matches in the current round, if they get any."""

    def planned_rounds(self, tournament: Tournament) -> int | None:
        return None

    def winners(self, tournament: Tournament) -> list[int]:
        return leaders(self.tables(tournament)[0].lines)


def lines_of(
    players: Iterable[int], matches: Iterable[Match], withdrawn: Collection[int]
) -> dict[int, Line]:
    lines = {player: Line(player, player in withdrawn) for player in players}
    for match in matches:
        for player in match.players:
            lines[player].matches.append(match)
            lines[player].points += match.score_of(player) or 0
    return lines


def by_points(line: Line) -> tuple[float, ...]:
    return not line.withdrawn, line.points, *line.tie_breaks


def ranked(
    lines: Iterable[Line], merit: Callable[[Line], tuple[float, ...]] = by_points
) -> list[Line]:
    """Those whom nothing tells apart share their place, and stay in the order of their seeds."""
    ordered = sorted(lines, key=merit, reverse=True)
    places: dict[tuple[float, ...], int] = {}
    for place, line in enumerate(ordered, 1):
        line.place = places.setdefault(merit(line), place)
    return ordered


def leaders(lines: Sequence[Line]) -> list[int]:
    return [line.player for line in lines if line.place == 1 and not line.withdrawn]
