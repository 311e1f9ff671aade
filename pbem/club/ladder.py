"""The rules of a ladder, which is a list of players with the best first."""

from collections.abc import Mapping, Sequence

REACH = 10
"""How many places above themselves a player may challenge."""
MOST_CHALLENGES = 3
"""Running games that a player may have as the challenger, and as many as the one challenged."""


def after_game(
    order: Sequence[int], winner: int, loser: int, *, climbs: bool, on_time: bool
) -> list[int]:
    """A winner who `climbs` moves to just above the loser. A loss on time takes a player off."""
    after = list(order)
    if climbs and winner in order and loser in order[: order.index(winner)]:
        after.remove(winner)
        after.insert(after.index(loser), winner)
    return [player for player in after if not (on_time and player == loser)]


def put_back(order: Sequence[int], places: Mapping[int, int]) -> list[int]:
    """`places` count from 0. The other players keep their order."""
    after = [player for player in order if player not in places]
    for player in sorted(places, key=places.__getitem__):
        after.insert(places[player], player)
    return after
