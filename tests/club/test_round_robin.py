from collections import Counter

import pytest

from pbem.club.pairing.round_robin import cross_table, finalists, pairings, split_field
from pbem.club.pairing.system import Line
from pbem.club.tournament import WIN, Group, Match


@pytest.mark.parametrize("count", range(2, 13))
def test_everyone_meets_everyone_with_colours_balanced(count):
    pairs = pairings(range(count))
    assert len({frozenset(pair) for pair in pairs}) == len(pairs) == count * (count - 1) // 2
    firsts = Counter(first for first, _ in pairs)
    assert all(abs(2 * firsts[player] - (count - 1)) <= 1 for player in range(count))


@pytest.mark.parametrize("size", range(3, 9))
def test_any_field_splits_into_even_groups_whose_winners_fit_a_final(size):
    for count in range(2, 65):
        groups = split_field(range(count), size)
        assert sorted(player for group in groups for player in group) == list(range(count))
        sizes = list(map(len, groups))
        assert min(sizes) >= max(2, max(sizes) - 1) and len(groups) <= 8


def places(*wins):
    matches = [Match(*pair, scores=WIN) for pair in wins]
    group = Group(sorted({player for pair in wins for player in pair}), matches)
    return {line.player: line.place for line in cross_table(group, ())}


def test_a_tie_goes_to_whoever_beat_the_stronger_players():
    assert places("ab", "ac", "da", "bc", "bd", "cd") == {"a": 1, "b": 2, "d": 3, "c": 4}


def test_players_whom_nothing_tells_apart_share_their_place():
    assert places("ab", "bc", "ca") == {"a": 1, "b": 1, "c": 1}


def test_level_players_all_reach_the_final_unless_it_gets_too_large():
    def level(*groups):
        return [[Line(player, False, place=1) for player in group] for group in groups]

    assert finalists(level("abc", "def"), 3) == list("abcdef")
    assert finalists(level("abc", "def", "ghi"), 3) == list("adg")
