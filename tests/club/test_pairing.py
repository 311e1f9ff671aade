"""The pairing systems on generated tournaments, checked without the code that pairs them."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from gacrux.tiebreak import tiebreak
from gacrux.trf2json import trf2json

from pbem.club.pairing.catalog import system_of, systems
from pbem.club.pairing.league import division_sizes
from pbem.club.terms import Terms
from pbem.club.tournament import DRAW, LOSS, WIN, Tournament


def field(system, players, **settings):
    entrants = list(range(1, players + 1)) if isinstance(players, int) else players
    return Tournament(1, "hex", {}, Terms(), 1, None, system, settings, entrants=entrants)


def rounds_of(tournament, score, last_season=None):
    """Yields each round when it is paired, and then gives its matches their scores."""
    while groups := system_of(tournament).next_round(tournament, last_season):
        yield [match for group in groups for match in group.matches]
        tournament.rounds.append(groups)
        for match in tournament.current_matches():
            match.scores = match.scores or score(match)


def played(tournament, score, last_season=None):
    assert list(rounds_of(tournament, score, last_season))
    return tournament


def by_seed(match):
    return WIN if match.first < match.second else LOSS


def at_random(rng):
    return lambda match: rng.choice((WIN, WIN, LOSS, LOSS, DRAW))


@pytest.mark.parametrize("system", systems())
@pytest.mark.parametrize("players", [2, 3, 4, 5, 9, 16, 17, 65, 200])
def test_the_strongest_player_wins_under_every_system(system, players):
    tournament = played(field(system, players), by_seed)
    assert system_of(tournament).winners(tournament) == [1]
    seen = {player for match in tournament.matches() for player in match.players}
    assert seen == set(tournament.entrants)


class Referee:
    """Keeps its own account of a Swiss, and searches all pairings of a small field."""

    def __init__(self, tournament):
        self.points, self.met = Counter(), set()
        self.colours = dict.fromkeys(tournament.entrants, "")
        for match in tournament.matches():
            self.met.add(frozenset(match.players))
            for player, score, colour in zip(match.players, match.scores, "12", strict=False):
                self.points[player] += score
                self.colours[player] += colour * (len(match.players) == 2)

    def may_have(self, player, colour):
        had = self.colours[player] + colour
        return abs(had.count("1") - had.count("2")) <= 2 and not had.endswith(colour * 3)

    def faults(self, players):
        """Broken colour rules, the points of whoever has the bye, and the squared score gap."""
        if len(players) == 1:
            return 0, self.points[players[0]], 0
        a, b = players
        fits = any(self.may_have(x, "1") and self.may_have(y, "2") for x, y in ((a, b), (b, a)))
        return int(not fits), 0, (self.points[a] - self.points[b]) ** 2

    def least_faults(self, players):
        @cache
        def search(left):
            if not left:
                return 0, 0, 0
            pairs = [(left[0], other) for other in left[1:]] + [left[:1]] * (len(left) % 2)
            found = [
                total([self.faults(pair), rest])
                for pair in pairs
                if frozenset(pair) not in self.met
                and (rest := search(tuple(p for p in left if p not in pair)))
            ]
            return min(found, default=None)

        return search(tuple(players))


def total(faults):
    return tuple(map(sum, zip(*faults, strict=True)))


@pytest.mark.parametrize("players", [*range(2, 15), 31, 64, 200])
def test_swiss_rounds_satisfy_a_referee(players):
    for seed in range(8 if players < 15 else 1):
        rng = Random(seed)
        tournament = field("swiss", players, rounds=7)
        for matches in rounds_of(tournament, at_random(rng)):
            referee, active = Referee(tournament), tournament.active
            assert sorted(p for match in matches for p in match.players) == active
            assert not referee.met & {frozenset(match.players) for match in matches}
            assert sum(match.second is None for match in matches) == len(active) % 2
            faults = total(referee.faults(match.players) for match in matches)
            for match in matches:
                if match.second and not referee.faults(match.players)[0]:
                    assert referee.may_have(match.first, "1") and referee.may_have(
                        match.second, "2"
                    )
            if len(active) > 14:
                assert faults[0] == 0
            elif 2 * (len(tournament.rounds) + 2) <= len(active):  # else it also looks ahead
                assert faults == referee.least_faults(active)
            if seed % 2 == 0 and rng.random() < 0.4:
                tournament.withdrawn.append(rng.choice(active))
        if len(tournament.rounds) < min(7, players - 1 + players % 2):
            left = tournament.active
            assert len(left) < 2 or Referee(tournament).least_faults(left) is None


def test_a_swiss_begins_with_the_top_half_against_the_bottom_half():
    first_round = next(rounds_of(field("swiss", 9), by_seed))
    assert [match.players for match in first_round] == [(1, 5), (6, 2), (3, 7), (8, 4), (9,)]


@pytest.mark.parametrize("seed", range(20))
def test_a_swiss_of_six_gets_all_five_rounds(seed):
    assert len(played(field("swiss", 6, rounds=5), at_random(Random(seed))).rounds) == 5


@pytest.mark.parametrize("players", [8, 24])
def test_swiss_tie_breaks_agree_with_fides_own_checker(players):
    tournament = played(field("swiss", players, rounds=5), at_random(Random(players)))
    (table,) = system_of(tournament).tables(tournament)
    report = ["012 Test", "XXR 5"]
    for line in sorted(table.lines, key=lambda line: line.player):
        games = "".join(
            f"  {match.opponent_of(line.player):4} {'wb'[match.first != line.player]} "
            + {1: "1", 0.5: "=", 0: "0"}[match.score_of(line.player)]
            for match in line.matches
        )
        start = f"001 {line.player:4}      Player {line.player}"
        report.append(f"{start:80}{line.points:4.1f} {line.place:4}{games}")
    reader = trf2json()
    reader.parse_file("\n".join(report), 0)
    event = reader.get_tournament(1)
    wanted = {"tiebreak": ["PTS", "BH", "SB", "WIN"], "check": False, "swiss": True}
    result = tiebreak(event, -1, wanted).compute_tiebreaks(event, wanted)
    theirs = {c["cid"]: (c["rank"], *map(float, c["tiebreakScore"])) for c in result["competitors"]}
    assert theirs == {x.player: (x.place, x.points, *x.tie_breaks) for x in table.lines}


def test_a_knockout_gives_byes_to_the_top_seeds_and_keeps_them_apart():
    tournament = field("knockout", 6)
    rounds = [[set(m.players) for m in matches] for matches in rounds_of(tournament, by_seed)]
    assert rounds == [[{1}, {4, 5}, {2}, {3, 6}], [{1, 4}, {2, 3}], [{1, 2}]]
    (table,) = system_of(tournament).tables(tournament)
    assert [line.place for line in table.lines] == [1, 2, 3, 3, 5, 5]


def divisions(tournament):
    found = {}
    for group in tournament.rounds[0]:
        found.setdefault(group.division, set()).update(group.players)
    return list(found.values())


def upsets(match):
    return by_seed(match)[::-1]


def test_two_go_up_from_each_group_and_as_many_go_down():
    first = played(field("league", 24), upsets)
    assert divisions(first) == [set(range(1, 9)), set(range(9, 25))]
    second = played(field("league", 24), upsets, first)
    assert divisions(second)[0] == {5, 6, 7, 8, 21, 22, 23, 24}


def test_one_goes_up_from_a_small_group():
    first = played(field("league", 8, group=4), by_seed)
    assert divisions(played(field("league", 8, group=4), by_seed, first))[0] == {1, 2, 3, 5}


def test_a_vacancy_is_filled_from_below_and_a_newcomer_starts_at_the_bottom():
    first = played(field("league", 8, group=4), by_seed)
    second = played(field("league", [99, *range(2, 9)], group=4), by_seed, first)
    assert divisions(second) == [{2, 3, 5, 6}, {4, 7, 8, 99}]


@pytest.mark.parametrize("size", range(3, 9))
def test_a_pyramid_has_room_for_any_field_and_nobody_plays_alone(size):
    for players in range(2, 257):
        sizes = division_sizes(players, size)
        assert sum(sizes) == players and min(sizes) >= 2
    for players in range(2, 60):
        (groups,) = played(field("league", players, group=size), by_seed).rounds
        assert all(2 <= len(group.players) <= size for group in groups)
