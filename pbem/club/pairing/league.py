"""Round-robin groups in a pyramid of divisions, with promotion from one season to the next."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise, product
from math import ceil
from string import ascii_lowercase
from typing import NamedTuple

from pbem.club.pairing.round_robin import RoundRobin, all_play_all, cross_table, dealt, group_size
from pbem.club.pairing.system import Line, Table, leaders
from pbem.club.tournament import LARGEST_FIELD, Round, Tournament

SMALL_GROUP = 5
"""From a group of at most this many only the best goes up, and from others the best two."""
_STEPS = {"up": -1, None: 0, "down": 1}


class _Finish(NamedTuple):
    """Where a player ended the last season. The lower sorts first and is the better."""

    division: int
    position: int
    points_behind: float
    earned: int
    """The division that this leads to."""


_NEWCOMER = _Finish(LARGEST_FIELD, 0, 0, LARGEST_FIELD)


class League(RoundRobin):
    name = "league"
    has_seasons = True

    def next_round(self, tournament: Tournament, last_season: Tournament | None) -> Round:
        if tournament.rounds:
            return []
        finishes = _finishes(last_season) if last_season else {}
        finish = {player: finishes.get(player, _NEWCOMER) for player in tournament.active}
        waiting, size = sorted(finish, key=finish.__getitem__), group_size(tournament)
        groups = []
        for division, room in enumerate(division_sizes(len(waiting), size), 1):
            chosen = set(sorted(waiting, key=lambda p: _claim(finish[p], division))[:room])
            seeded = [player for player in waiting if player in chosen]
            waiting = [player for player in waiting if player not in chosen]
            for players in dealt(seeded, ceil(room / size)):
                groups.append(all_play_all(tournament, players, division))
        return groups

    def tables(self, tournament: Tournament) -> list[Table]:
        return [
            Table(lines, "division", f"{number}{letters if len(division) > 1 else ''}")
            for number, division in enumerate(_divisions(tournament), 1)
            for lines, letters in zip(division, _letters(), strict=False)
        ]

    def winners(self, tournament: Tournament) -> list[int]:
        """If nearly all are level at the top, those who must go down share no title."""
        return leaders([line for line in self.tables(tournament)[0].lines if not line.goes])


def division_sizes(players: int, size: int) -> list[int]:
    """Each division has twice the groups of the one above, and the lowest takes who is left."""
    sizes: list[int] = []
    while left := players - sum(sizes):
        room = min(left, size * 2 ** len(sizes))
        sizes.append(room - 1 if left - room == 1 else room)  # Nobody plays alone.
    return sizes


def _claim(finish: _Finish, division: int) -> int:
    """Who gets a place in this division first. Vacancies go to those from below."""
    if finish.earned <= division:
        return 1 if finish.division == division else 0
    if finish is _NEWCOMER:
        return 4
    return 2 if finish.division > division else 3


def _divisions(tournament: Tournament) -> list[list[list[Line]]]:
    """Each division's tables, with those marked who go up or down once all is played."""
    groups = tournament.rounds[0] if tournament.rounds else []
    divisions = [
        [cross_table(group, tournament.withdrawn) for group in same]
        for _, same in groupby(groups, lambda group: group.division)
    ]
    if tournament.stage != "cancelled" and all(match.scores for match in tournament.matches()):
        for upper, lower in pairwise(divisions):
            _exchange(upper, lower)
    return divisions


def _exchange(upper: Sequence[list[Line]], lower: Sequence[list[Line]]) -> None:
    """As many go down as come up. Among those in the same position, fewer points go first."""
    best = [line for lines in lower for line in lines[: 1 if len(lines) <= SMALL_GROUP else 2]]
    rising = [line for line in best if not line.withdrawn]
    from_bottom = sorted(
        ((depth, line) for lines in upper for depth, line in enumerate(reversed(lines[1:]))),
        key=lambda pair: (pair[0], pair[1].points),
    )
    for line in [line for _, line in from_bottom if not line.goes][: len(rising)]:
        line.goes = "down"
    for line in rising:
        line.goes = "up"


def _finishes(season: Tournament) -> dict[int, _Finish]:
    return {
        line.player: _Finish(number, position, -line.points, number + _STEPS[line.goes])
        for number, division in enumerate(_divisions(season), 1)
        for lines in division
        for position, line in enumerate(lines)
        if not line.withdrawn
    }


def _letters() -> Iterator[str]:
    return (
        "".join(each) for length in count(1) for each in product(ascii_lowercase, repeat=length)
    )


SYSTEM = League()
