"""Which computer players can be challenged, and to what."""

from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.terms import COMPUTERS
from pbem.rules.game import Game
from pbem.transaction import Transaction

MOST_COMPUTER_BOARDS = 20


def computer_level(player: Player) -> int | None:
    """The level of our own engine, or None for one that the operator added."""
    return COMPUTERS.get(player.handle)


def require_own_engine(tx: Transaction) -> None:
    if not tx.config.computer.enabled:
        raise Refusal("challenges.computer_off")
    if not tx.config.computer.is_available:
        raise Refusal("challenges.computer_not_installed")


def require_computer(tx: Transaction, player: Player, computer: Player, game: Game) -> None:
    engines = {name.lower(): engine for name, engine in tx.config.computer.engines.items()}
    if computer_level(computer):
        require_own_engine(tx)
    elif computer.handle not in engines or game.name not in engines[computer.handle].games:
        raise Refusal("challenges.engine_lacks_game", handle=computer.handle, game=game.title)
    is_limited = tx.config.limits.rate_limits
    running = tx.store.boards.running_without_moves(player.number) if is_limited else []
    against = [b for b in running if any(tx.player_at(b, s).is_computer for s in (0, 1))]
    if len(against) >= MOST_COMPUTER_BOARDS:
        raise Refusal("challenges.too_many_computer_boards", limit=MOST_COMPUTER_BOARDS)
