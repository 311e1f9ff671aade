"""Random Links' options and goal."""

from random import Random

from pbem.rules.game import Options, Outcome, Setup
from pbem.rules.hex import CrossingGame
from pbem.rules.randomlinks.fairness import is_fair
from pbem.rules.randomlinks.walls import Walls, drop_walls
from pbem.rules.stones import StonesPosition
from pbem.rules.wording import BLUE, RED

_SEED_BITS = 64


class RandomLinks(CrossingGame):
    """Each game gets walls of its own, which its setup keeps under `walls`."""

    name = "randomlinks"
    title = "Random Links"
    aliases = ("random links", "random-links")
    sides = (RED, BLUE)
    swap_recolours = True
    sizes = range(5, 26)
    default_size = 15
    small_size = 9
    puzzle_size = 9
    flags = ("freestyle",)
    numbers = ("seed",)

    def allowed(self, number: str, setup: Setup) -> range:
        return range(1 << _SEED_BITS)

    def resolve(self, options: Options, rng: Random, *, fair: bool = False) -> Setup:
        setup = super().resolve(options, rng)
        seed = setup.get("seed")
        while True:
            walls = drop_walls(
                int(setup["size"]), rng.getrandbits(_SEED_BITS) if seed is None else int(seed)
            )
            if seed is not None or not fair or is_fair(walls, rng):
                return {**setup, "walls": walls.without_loose_walls().text()}

    def board(self, setup: Setup) -> Walls:
        return Walls.from_text(int(setup["size"]), str(setup["walls"]))

    def judge(self, position: StonesPosition) -> Outcome | None:
        if "freestyle" in position.flags:
            return None if position.empty else Outcome(None, "full")
        return super().judge(position)

    def may_be_rated(self, setup: Setup) -> bool:
        return not setup["freestyle"] and super().may_be_rated(setup)
