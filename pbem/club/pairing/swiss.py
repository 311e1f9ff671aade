"""The Swiss system: each round pairs players with like scores who have not met.

A round is the cheapest complete matching of the players, which rustworkx finds.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import ClassVar, NamedTuple

from pbem.club.pairing.system import Line, System, Table, lines_of, ranked
from pbem.club.tournament import Group, Match, Round, Tournament

_Costs = dict[tuple[int, int], int]
"""For each two who may be paired, by their ranks. The rank behind the last stands for the bye."""

# Each cost outweighs any sum of those below it, in the largest field.
_COLOUR_RULE, _BYE_SCORE, _SCORE_GAP, _COLOUR_WISH = 10**20, 10**17, 10**11, 10**8


class _Entrant(NamedTuple):
    player: int
    half_points: int
    met: set[int | None]
    """None stands for a bye."""
    wish: int
    """Above 0 to move first, below to move second: 1 mildly, 2 strongly, and at 3 they must."""
    ideal_gap: int
    """How far down the ranking their opponent is, if their score group's halves meet."""


class Swiss(System):
    name = "swiss"
    layout = "rounds"
    tie_breaks = ("buchholz", "sonneborn_berger", "wins")
    numbers: ClassVar[Mapping[str, range]] = {"rounds": range(1, 16)}
    eliminates = False

    def next_round(self, tournament: Tournament, last_season: Tournament | None) -> Round:
        """The tournament ends early if those who are left cannot all get a new opponent."""
        left, field = self.planned_rounds(tournament) - len(tournament.rounds), _field(tournament)
        if left < 1 or len(field) < 2:
            return []
        places, costs = len(field) + len(field) % 2, _costs(field)
        pairs = _cheapest(costs, places)
        # While all may still meet half the field, a next round can be paired (Dirac's theorem).
        if pairs and left > 1 and 2 * (len(tournament.rounds) + 2) > places:
            pairs = _with_a_round_to_follow(pairs, costs, places)
        matches = [
            _match(field[a], field[b], board) if b < len(field) else Match.bye(field[a].player)
            for board, (a, b) in enumerate(pairs)
        ]
        return [Group([each.player for each in field], matches)] if matches else []

    def tables(self, tournament: Tournament) -> list[Table]:
        """In the tie-breaks a bye counts as a win over someone with the player's own points."""
        lines = lines_of(tournament.entrants, tournament.matches(), tournament.withdrawn)
        for player, line in lines.items():
            results = [(lines[other or player].points, score) for other, score in line.results()]
            buchholz = sum(points for points, _ in results)
            line.tie_breaks = buchholz, sum(points * score for points, score in results), line.wins
        return [Table(ranked(lines.values()))]

    def planned_rounds(self, tournament: Tournament) -> int:
        players = len(tournament.entrants)
        usual = max(3, (players - 1).bit_length())
        return min(tournament.settings.get("rounds", usual), players - 1 + players % 2)

    def has_room(self, tournament: Tournament) -> bool:
        return len(tournament.rounds) < self.planned_rounds(tournament)

    def add_latecomer(self, tournament: Tournament, player: int) -> None:
        """They are paired from the next round on, with no points."""


def _field(tournament: Tournament) -> list[_Entrant]:
    """Those who play on, ranked by points and then by seed."""
    lines = lines_of(tournament.entrants, tournament.matches(), ())
    ranking = sorted((lines[player] for player in tournament.active), key=lambda x: -x.points)
    level = Counter(line.points for line in ranking)
    return [
        _Entrant(
            line.player,
            int(2 * line.points),
            {match.opponent_of(line.player) for match in line.matches},
            _colour_wish(line),
            level[line.points] // 2,
        )
        for line in ranking
    ]


def _colour_wish(line: Line) -> int:
    """Nobody has one colour three times running, or three times more than the other."""
    colours = [1 if match.first == line.player else -1 for match in line.matches if match.second]
    lead, streak = sum(colours), sum(colours[-2:])
    for excess in (lead, streak):
        if abs(excess) > 1:
            return -3 if excess > 0 else 3
    return -2 * lead or -sum(colours[-1:])


def _costs(field: Sequence[_Entrant]) -> _Costs:
    costs = {}
    for (a, higher), (b, lower) in combinations(enumerate(field), 2):
        if lower.player not in higher.met:
            gap, clash = higher.half_points - lower.half_points, higher.wish * lower.wish
            costs[a, b] = (
                _COLOUR_RULE * (clash == 9)
                + _SCORE_GAP * gap**2
                + _COLOUR_WISH * (clash > 0)
                + (b - a - (1 if gap else higher.ideal_gap)) ** 2
            )
    for rank, entrant in enumerate(field if len(field) % 2 else ()):
        if None not in entrant.met:
            from_bottom = len(field) - rank
            costs[rank, len(field)] = _BYE_SCORE * entrant.half_points + 1000 * from_bottom
    return costs


def _cheapest(costs: _Costs, places: int) -> list[tuple[int, int]]:
    """Pairs that fill all the places, or none."""
    import rustworkx  # Here, as it costs memory in a club that never holds a Swiss.

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(a, b, cost) for (a, b), cost in costs.items()])
    found = rustworkx.max_weight_matching(graph, True, lambda cost: 2 * _COLOUR_RULE - cost)
    return sorted((min(pair), max(pair)) for pair in found) if 2 * len(found) == places else []


def _with_a_round_to_follow(
    best: list[tuple[int, int]], costs: _Costs, places: int
) -> list[tuple[int, int]]:
    """In a small field, give up one of the best pairs if they would leave no next round."""

    def without(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        return _cheapest({pair: cost for pair, cost in costs.items() if pair not in pairs}, places)

    if without(best):
        return best
    others = (without([pair]) for pair in reversed(best))
    return next((pairs for pairs in others if pairs and without(pairs)), best)


def _match(higher: _Entrant, lower: _Entrant, board: int) -> Match:
    """The stronger wish is granted, or else that of the higher player."""
    lead = higher.wish - lower.wish or higher.wish or (-1 if board % 2 else 1)
    return Match(higher.player, lower.player) if lead > 0 else Match(lower.player, higher.player)


SYSTEM = Swiss()
