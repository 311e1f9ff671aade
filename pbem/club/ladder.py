"""The rules of a ladder, which is a list of players with the best first."""

from collections.abc import Mapping, Sequence

REACH = 10
"""How many places above themselves a player may challenge."""
MOST_CHALLENGES = 3
"""Running games that a player may have as the challenger, and as many as the one challenged."""
DAYS_PLACE_IS_KEPT = 30
"""After Unsubscribe. Whoever cannot be challenged must not hold a place for ever."""


def place_at_stake(board: int) -> int:
    """Stands unseen where that game's defender stood, if they leave before it ends."""
    return -board


def after_climb(order: Sequence[int], winner: int, loser: int) -> list[int]:
    """A winning challenger moves up to just above the loser."""
    after = list(order)
    if winner in order and loser in order[: order.index(winner)]:
        after.remove(winner)
        after.insert(after.index(loser), winner)
    return after


def put_back(order: Sequence[int], places: Mapping[int, int]) -> list[int]:
    """`places` count from 0. The other players keep their order."""
    after = [player for player in order if player not in places]
    for player in sorted(places, key=places.__getitem__):
        after.insert(places[player], player)
    return after
