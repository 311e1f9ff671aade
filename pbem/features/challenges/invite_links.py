"""A link that begins a game with whoever opens it."""

from base64 import b32encode
from functools import partial

from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.terms import flag_option, terms_from
from pbem.commands.command import CommandContext, CommandSpec
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.challenges import set_up, terms_for_setup
from pbem.features.challenges.seeks import pair, read_options
from pbem.features.play.turns import INVITATION_LIFE
from pbem.store.seeks import Seek
from pbem.store.store import Store
from pbem.transaction import Transaction

MOST_OPEN_LINKS = 20


@CommandSpec(
    "invite",
    ["GAME invite [OPTIONS]"],
    help="challenge",
    slots={"OPTIONS": partial(read_options, ["first", "second"])},
)
def invite(ctx: CommandContext) -> None:
    tx, player, game, options = ctx.tx, enrol(ctx), ctx.game, ctx.command.options
    if not tx.config.plays_on_page:
        raise Refusal("accounts.no_play_on_page")
    if len(tx.store.seeks.links_of(player.number)) >= MOST_OPEN_LINKS:
        raise Refusal("challenges.too_many_links", limit=MOST_OPEN_LINKS)
    setup, number = set_up(tx, game, options), tx.store.meta.next_number("seek")
    terms = terms_for_setup(terms_from(options), game, setup)
    seek = Seek(number, player.number, game.name, game.describe(setup), terms, 1, tx.now)
    seek.token = b32encode(tx.rng.randbytes(10)).decode().lower()
    seek.seat = int(flag_option(options, "second"))
    ctx.tell("seeks.invite_link", game=game, seek=tx.store.seeks.add(seek))


def open_link(store: Store, token: str, now: float) -> Seek | None:
    seek = store.seeks.by_token(token)
    is_open = seek and seek.wanted and now < seek.posted_at + INVITATION_LIFE
    return seek if seek and is_open and store.players.get(seek.player).gets_mail else None


def board_begun_by(store: Store, token: str, player: Player) -> int | None:
    """The player's board, if this link has opened one."""
    seek = store.seeks.by_token(token)
    board = store.boards.find_without_moves(seek.board or 0) if seek else None
    return board.number if board and player.number in board.players else None


def use_link(tx: Transaction, player: Player, *, token: str) -> int:
    """Begin the game, and return its board. Doing so twice does no harm."""
    if begun := board_begun_by(tx.store, token, player):
        return begun
    seek = open_link(tx.store, token, tx.now)
    if seek and seek.player == player.number:
        raise Refusal("challenges.own_invite_link")
    if not (seek and (board := pair(tx, seek, player))):
        raise Refusal("challenges.invite_link_is_gone")
    return board.number
