"""How long a large tournament holds up other moves, which wait for one transaction at most."""

from contextlib import closing
from statistics import median

from benchmarks.speed.bench import Bench, Figure
from pbem.club.pairing.catalog import systems
from pbem.features.play.moves import resign_board
from pbem.store.upkeep import board_numbers
from pbem.transaction import Transaction
from tests.simulations.simulated_club import SimulatedClub

_PLAYERS = 200
_ROUNDS = 3


async def measure(bench: Bench) -> list[Figure]:
    players = max(4, bench.scaled(_PLAYERS))
    runs = [
        {system: _longest(bench, system, players, run) for system in systems()}
        for run in bench.each_run()
    ]
    longest = {system: 1000 * median(run[system] for run in runs) for system in systems()}
    detail = ", ".join(f"{system} {spent:.0f} ms" for system, spent in longest.items())
    what = "The longest transaction in pairing and opening rounds of 200, in CPU"
    return [Figure(what, max(longest.values()), "ms", 250, remark=detail)]


def _longest(bench: Bench, system: str, players: int, seed: int) -> float:
    with closing(SimulatedClub(bench.new_folder(), players, seed, pictures=True)) as club:
        club.say(1, f"twixt tournament -system={system}")
        club.say(1, "twixt challenge me")
        club.longest = 0  # The templates are loaded now, as in a daemon that has run a while.
        club.say(1, "tournament invite 1 " + " ".join(f"p{n}" for n in range(2, players + 1)))
        club.settle()
        for member in range(2, players + 1):
            club.say(member, "tournament join 1")
        club.say(1, "tournament start 1")
        club.settle()
        for _ in range(_ROUNDS - 1 if systems()[system].layout != "cross" else 0):
            club.runner.perform(_resign_all)
            club.settle()
        club.say(1, "tournament 1")
        club.say(1, "tournament export 1")
        club.settle()
        return club.longest


def _resign_all(tx: Transaction) -> None:
    for number in board_numbers(tx.store, over=False):
        resign_board(tx, tx.store.boards.get(number), tx.rng.randrange(2))
