"""Everyone plays everyone. A large field plays in groups, whose best go on to a final."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from math import ceil
from typing import ClassVar

from pbem.club.pairing.system import Line, System, Table, leaders, lines_of, ranked
from pbem.club.tournament import Group, Match, Round, Tournament

LARGEST_GROUP = 8


class RoundRobin(System):
    name = "roundrobin"
    layout = "cross"
    tie_breaks = ("sonneborn_berger", "head_to_head", "wins")
    numbers: ClassVar[Mapping[str, range]] = {"group": range(3, LARGEST_GROUP + 1)}
    flags = ("double",)

    def next_round(self, tournament: Tournament, last_season: Tournament | None) -> Round:
        size = group_size(tournament)
        if not tournament.rounds:
            fields = split_field(tournament.active, size)
        elif len(tournament.rounds[-1]) == 1 or len(best := self.winners(tournament)) < 2:
            fields = []
        else:
            fields = split_field(best, LARGEST_GROUP)
        return [all_play_all(tournament, players) for players in fields]

    def tables(self, tournament: Tournament) -> list[Table]:
        tables: list[Table] = []
        for groups, later in zip(tournament.rounds, [*tournament.rounds[1:], []], strict=False):
            # To withdraw from the final costs nobody the place in their group that led there.
            withdrawn = set(tournament.withdrawn).difference(*(group.players for group in later))
            for group in groups:
                lines = cross_table(group, withdrawn)
                if len(groups) > 1:
                    tables.append(Table(lines, "group", str(len(tables) + 1)))
                else:
                    tables.append(Table(lines, "final", "final") if tables else Table(lines))
        return tables

    def winners(self, tournament: Tournament) -> list[int]:
        """Of the latest round: those who go on, or who have won if it was the last."""
        tables = [cross_table(group, tournament.withdrawn) for group in tournament.rounds[-1]]
        if len(tables) == 1:
            return leaders(tables[0])
        return finalists(tables, group_size(tournament))

    def has_room(self, tournament: Tournament) -> bool:
        return len(tournament.rounds) == 1

    def add_latecomer(self, tournament: Tournament, player: int) -> None:
        """They join the smallest group of the lowest division."""
        group = min(tournament.rounds[-1], key=lambda each: (-each.division, len(each.players)))
        group.players.append(player)
        everyone = all_play_all(tournament, group.players)
        group.matches += [match for match in everyone.matches if player in match.players]


def group_size(tournament: Tournament) -> int:
    return tournament.settings.get("group", LARGEST_GROUP)


def dealt(seeded: Sequence[int], count: int) -> list[list[int]]:
    """Even groups, dealt back and forth so that they are equally strong."""
    groups: list[list[int]] = [[] for _ in range(count)]
    for index, player in enumerate(seeded):
        lap, place = divmod(index, count)
        groups[count - 1 - place if lap % 2 else place].append(player)
    return groups


def split_field(seeded: Sequence[int], size: int) -> list[list[int]]:
    """Groups grow past `size`, up to the largest, so that their winners fit into one final."""
    count = min(ceil(len(seeded) / size), len(seeded) // 2, LARGEST_GROUP)
    return dealt(seeded, max(count, ceil(len(seeded) / LARGEST_GROUP)))


def pairings(players: Sequence[int]) -> list[tuple[int, int]]:
    """Everyone once against everyone, each moving first in half their games, give or take one."""
    return [
        (players[a], players[b]) if (a + b) % 2 else (players[b], players[a])
        for a, b in combinations(range(len(players)), 2)
    ]


def all_play_all(tournament: Tournament, players: list[int], division: int = 1) -> Group:
    games = 2 if tournament.settings.get("double") else 1
    pairs = (each for pair in pairings(players) for each in (pair, pair[::-1])[:games])
    return Group(players, [Match(*pair) for pair in pairs], division)


def cross_table(group: Group, withdrawn: Collection[int]) -> list[Line]:
    """Ranked by points, Sonneborn-Berger, the games among those still level, and wins."""
    lines = lines_of(group.players, group.matches, withdrawn)
    sonneborn_berger = {
        player: sum(score * lines[other].points for other, score in line.results() if other)
        for player, line in lines.items()
    }
    level = {p: (line.withdrawn, line.points, sonneborn_berger[p]) for p, line in lines.items()}
    for player, line in lines.items():
        among = sum(score for other, score in line.results() if level[other or 0] == level[player])
        line.tie_breaks = sonneborn_berger[player], among, line.wins
    return ranked(lines.values())


def finalists(tables: Sequence[Sequence[Line]], size: int) -> list[int]:
    """The best two of each group where they fit into one, else the best.

    Those level with them go through too, unless the final gets too large: then seeds decide.
    """
    places = 2 if 2 * len(tables) <= size else 1
    staying = [[line for line in table if not line.withdrawn] for table in tables]
    through = [line for table in staying for line in table if line.place <= places]
    if len(through) > LARGEST_GROUP:
        through = [line for table in staying for line in table[:places]]
    return [line.player for line in sorted(through, key=lambda line: line.place)]


SYSTEM = RoundRobin()
