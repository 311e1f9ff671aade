"""A seeded knockout, with byes for the top seeds."""

from pbem.club.pairing.system import Line, System, Table, lines_of, ranked
from pbem.club.tournament import Group, Match, Round, Tournament


class Knockout(System):
    name = "knockout"
    layout = "bracket"
    needs_winners = True

    def next_round(self, tournament: Tournament, last_season: Tournament | None) -> Round:
        if tournament.rounds:
            # Where both have withdrawn, one of them stands in, and gives a walkover.
            slots = [match.winner or match.first for match in tournament.current_matches()]
        else:
            seeds = dict(enumerate(tournament.active))
            slots = [seeds.get(seed, 0) for seed in bracket_order(len(seeds))]
        pairs = zip(slots[::2], slots[1::2], strict=False)
        matches = [_match(tournament, one, other) for one, other in pairs]
        return [Group([player for player in slots if player], matches)] if matches else []

    def tables(self, tournament: Tournament) -> list[Table]:
        """Those who went out in the same round share their place."""
        lines = lines_of(tournament.entrants, tournament.matches(), tournament.withdrawn)
        return [Table(ranked(lines.values(), _progress))]

    def winners(self, tournament: Tournament) -> list[int]:
        return [match.winner for match in tournament.current_matches() if match.winner]

    def planned_rounds(self, tournament: Tournament) -> int:
        return (len(tournament.entrants) - 1).bit_length()

    def has_room(self, tournament: Tournament) -> bool:
        return any(match.second is None for match in tournament.current_matches())

    def add_latecomer(self, tournament: Tournament, player: int) -> None:
        """They play the lowest seed who has a bye."""
        (group,) = tournament.rounds[-1]
        byes = (match for match in group.matches if match.second is None)
        bye = max(byes, key=lambda match: tournament.entrants.index(match.first))
        group.players.append(player)
        group.matches[group.matches.index(bye)] = Match(player, bye.first)


def bracket_order(players: int) -> list[int]:
    """The seeds from top to bottom, counted from 0, so that the best meet as late as can be."""
    order = [0]
    while len(order) < players:
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return order


def _match(tournament: Tournament, one: int, other: int) -> Match:
    """Whoever has moved first less often does so now, or else the one higher in the bracket."""
    if not other:
        return Match.bye(one)
    firsts = [match.first for match in tournament.matches() if match.second]
    return Match(other, one) if firsts.count(other) < firsts.count(one) else Match(one, other)


def _progress(line: Line) -> tuple[float, ...]:
    lost = any(match.scores and match.winner != line.player for match in line.matches)
    return not lost, line.points if lost else 0


SYSTEM = Knockout()
