"""The games on offer, by name."""

from random import Random

from pbem.rules.errors import BadOption, Cause
from pbem.rules.game import Game, Position
from pbem.rules.havannah import Havannah
from pbem.rules.hex import Hex
from pbem.rules.notation import excerpt
from pbem.rules.randomlinks.game import RandomLinks
from pbem.rules.star import Star
from pbem.rules.twixt.game import Twixt
from pbem.rules.y import Y

_games: dict[str, Game] = {
    game.name: game for game in (Twixt(), RandomLinks(), Hex(), Y(), Havannah(), Star())
}


def register(game: Game) -> None:
    """Add a game to this process, for tests and for the web site's child process.

    Raises ValueError if one of its names is taken.
    """
    for other in _games.values():
        if taken := {game.name, *game.aliases} & {other.name, *other.aliases}:
            raise ValueError(f"{min(taken)} already names {other.title}")
    _games[game.name] = game


def unregister(name: str) -> None:
    del _games[game_named(name).name]


def all_games() -> tuple[Game, ...]:
    return tuple(_games.values())


def game_named(name: str) -> Game:
    """The game with this name or alias, in any letter case. Raises BadOption if there is none."""
    if not isinstance(name, str):
        raise BadOption(Cause.NAME_NOT_TEXT, kind=type(name).__name__)
    wanted = " ".join(name.lower().split())
    for game in _games.values():
        if wanted == game.name or wanted in game.aliases:
            return game
    raise BadOption(Cause.UNKNOWN_GAME, name=excerpt(name), games=tuple(_games))


def new_game(name: str, /, **options: str | int | bool) -> Position:
    """The empty board of the named game. A bad name or option raises ValueError."""
    game = game_named(name)
    return game.start(game.resolve(options, Random(), fair=True))
