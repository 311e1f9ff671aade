"""The searches and provers of each game. Each is a part that is compiled by itself when first used.

They are imported late, as Numba takes 100 MB and level 1 does without it.
"""

from functools import cache
from random import Random
from typing import TYPE_CHECKING, Any, cast

from pbem.engine.cache import CACHE, compiling
from pbem.engine.claims import Claim
from pbem.engine.plain import PlainSearch
from pbem.engine.search import Search
from pbem.rules.catalog import new_game
from pbem.rules.game import Position
from pbem.rules.havannah import Havannah
from pbem.rules.hex import CrossingGame, Hex
from pbem.rules.randomlinks.walls import Walls
from pbem.rules.stones import StonesPosition
from pbem.rules.turns import TurnPosition
from pbem.rules.twixt.position import TwixtPosition
from pbem.rules.y import Y

if TYPE_CHECKING:
    from pbem.engine.prover import Prover

SEARCHES = {
    "twixt": "twixt",
    "randomlinks": "hex",
    "hex": "hex",
    "y": "y",
    "havannah": "havannah",
    "star": "star",
}
PROVERS = {"twixt": "twixt", "randomlinks": "hex", "hex": "hex", "y": "y", "havannah": "y"}
"""By game: the one whose code it shares."""
PARTS = (
    *(f"{game}-search" for game in dict.fromkeys(SEARCHES.values())),
    *(f"{game}-prover" for game in dict.fromkeys(PROVERS.values())),
)


def can_solve(position: Position) -> bool:
    """Whether the solver knows this game. For any other, its verdict is that it does not know."""
    if not isinstance(position, StonesPosition):
        return isinstance(position, TwixtPosition)
    if isinstance(position.board, Walls):
        return "freestyle" not in position.flags and not _has_four_walls_meeting(position.board)
    return type(position.game) in (Hex, Y, Havannah)


def _has_four_walls_meeting(walls: Walls) -> bool:
    """No board that we make has. Such a one could end in a draw."""
    _, bottom, _, right = walls.grid.borders
    gaps = walls.open_right | walls.open_right >> walls.grid.stride
    gaps |= walls.open_down | walls.open_down >> 1
    return bool(walls.cells & ~bottom & ~right & ~gaps)


def new_search(position: Position, playouts: float, rng: Random) -> Search:
    """With room for so many playouts, or else as much as any search has."""
    if not isinstance(position, TurnPosition) or position.game.name not in SEARCHES:
        return PlainSearch(position, rng)
    load(f"{SEARCHES[position.game.name]}-search")
    return _search(position, playouts, rng)


def new_prover(position: TurnPosition) -> "Prover[Any]":
    load(f"{PROVERS[position.game.name]}-prover")
    return _prover(position)


def uncompiled() -> str | None:
    """A part that the cache lacks."""
    return next((each for each in PARTS if CACHE and not (CACHE / each).exists()), None)


def compile_next() -> str | None:
    """Compile such a part, if there is one, and name it."""
    if part := uncompiled():
        load(part)
    return part


@cache
def load(part: str) -> None:
    """Load a part's code, or compile it, by using all of it once."""
    game, _, kind = part.partition("-")
    position = new_game(game, size=6, noswap=True)
    with compiling(part):
        from pbem.engine.compiled import forget_sources

        if kind == "search":
            _search(position, 1, Random(0)).simulate(1)
        else:
            prover = _prover(position)
            prover.attempt(position, Claim(0, draw_suffices=False), 0)
            prover.moves(position)
        forget_sources()


def _search(position: Position, playouts: float, rng: Random) -> Search:
    if isinstance(position, TwixtPosition):
        from pbem.engine.twixt.search import TwixtSearch

        return TwixtSearch(position, playouts)
    position = cast(StonesPosition, position)
    if isinstance(position.game, CrossingGame):
        from pbem.engine.cells.crossing_search import CrossingSearch

        return CrossingSearch(position, playouts)
    from pbem.engine.cells.playout_search import PlayoutSearch

    return PlayoutSearch(position, playouts, rng)


def _prover(position: Position) -> "Prover[Any]":
    if isinstance(position, TwixtPosition):
        from pbem.engine.twixt.prover import TwixtProver

        return TwixtProver(position)
    from pbem.engine.cells.prover import CellProver

    return CellProver(cast(StonesPosition, position))
