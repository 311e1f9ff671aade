"""Who a player is: finding one, becoming a member, ids and passwords."""

from itertools import count
from typing import Literal

from wcwidth import wcwidth

from pbem.club.pairing.catalog import tournament_options
from pbem.club.player import HANDLE, LONGEST_HANDLE, Player, handle_stem
from pbem.club.refusal import Refusal
from pbem.club.terms import COMPUTERS, TERM_OPTIONS
from pbem.commands.command import CommandContext
from pbem.languages.look_alikes import skeleton
from pbem.rules.catalog import all_games
from pbem.transaction import Transaction

SELECTORS = ("all", "active", "inactive", "next", "tournament", "standard")
CHALLENGE_OPTIONS = ("first", "second", "level")


def is_reserved(tx: Transaction, handle: str) -> bool:
    """Whether an id would be taken for something else in a command, or for the server."""
    return handle in _reserved_words(tx) or handle.startswith("erased-")


def _reserved_words(tx: Transaction) -> set[str]:
    words = {"computer", "me", "you", "off", "please", "vs", "and", "operator", *SELECTORS}
    words |= {"language", *CHALLENGE_OPTIONS, *TERM_OPTIONS, *tournament_options()}
    words |= COMPUTERS.keys()
    words |= {name.lower() for name in tx.config.computer.engines}
    return words | {name for game in all_games() for name in game.option_names}


def free_handle(tx: Transaction, address: str) -> str:
    stem = handle_stem(address)
    taken = tx.store.players.handles_from(stem)
    candidates = (stem if number == 1 else f"{stem}{number}" for number in count(1))
    return next(name for name in candidates if name not in taken and not is_reserved(tx, name))


def new_player(
    tx: Transaction, address: str, kind: Literal["stranger", "member"], handle: str | None = None
) -> Player:
    number = tx.store.meta.next_number("player")
    player = Player(number, handle or free_handle(tx, address), address, kind, tx.now)
    tx.store.players.add(player)
    return player


def admit(tx: Transaction, player: Player) -> None:
    """A stranger who has said yes to something is a member."""
    if player.kind == "stranger":
        player.kind = "member"
        tx.store.players.save(player)


def enrol(ctx: CommandContext) -> Player:
    """The command's player, who becomes a member by this command if they were none."""
    player = ctx.player = ctx.player or new_player(ctx.tx, ctx.actor.address, "member")
    admit(ctx.tx, player)
    if ctx.name and not player.name:
        player.name = ctx.name
        ctx.tx.store.players.save(player)
    return player


def member_named(tx: Transaction, handle: str) -> Player:
    player = tx.store.players.by_handle(handle)
    if player is None or player.kind in ("stranger", "erased"):
        raise Refusal("club.unknown_player", handle=handle)
    return player


def require_free_handle(tx: Transaction, handle: str, for_player: Player | None) -> None:
    if not (HANDLE.fullmatch(handle) and all(wcwidth(letter) > 0 for letter in handle)):
        raise Refusal("accounts.bad_id", longest=LONGEST_HANDLE)
    holder, own = tx.store.players.by_handle(handle), for_player.number if for_player else None
    if holder and holder.number == own:
        return
    taken = (*tx.store.players.handles_of_others(own), *_reserved_words(tx))
    if is_reserved(tx, handle) or skeleton(handle) in map(skeleton, taken):
        raise Refusal("accounts.id_taken", handle=handle)


def rename(tx: Transaction, player: Player, handle: str) -> None:
    require_free_handle(tx, handle, player)
    player.handle = handle
    tx.store.players.reserve_handle(player)
    tx.store.players.save(player)


def set_password(tx: Transaction, player: Player, password_hash: str | None) -> None:
    if password_hash is None:
        raise Refusal("accounts.too_many_passwords")
    player.password_hash = password_hash
    tx.store.players.save(player)
