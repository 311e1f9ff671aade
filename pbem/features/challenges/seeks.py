"""Pairing players who want any opponent."""

import re
from collections.abc import Sequence
from functools import partial

from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.terms import terms_from
from pbem.commands.command import Command, CommandContext, CommandSpec, Needs, Typos
from pbem.commands.parties import read_parties
from pbem.commands.slots import Fields, Fits, Lookups, plain
from pbem.commands.wish import Wish
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.challenges import known_options, options_of, set_up, terms_for_setup
from pbem.features.challenges.invitations import is_available
from pbem.features.clocks.live import SEEK_LIFE, lapse_live_seeks
from pbem.features.play.turns import LIVE_ANSWER_WAIT, open_board
from pbem.features.ratings import rating_of
from pbem.outbound.open_seeks import MOST_NAMED, with_handles
from pbem.rules.catalog import all_games, game_named
from pbem.rules.game import Game, Options
from pbem.store.seeks import Seek
from pbem.transaction import Transaction

MOST_GAMES_SOUGHT = 10
_MOST_LISTED = 50


def _rating_range(options: Options) -> tuple[int, int] | None:
    """Read `1400-1700`, `1400-` or `-1700`."""
    if "rating" not in options:
        return None
    found = re.fullmatch(r"([0-9]{0,4})[-+]([0-9]{0,4})", str(options["rating"]))
    if not found or (low := int(found[1] or 0)) > (high := int(found[2] or 9999)):
        raise Refusal("challenges.bad_rating_range")
    return low, high


def read_options(
    more: Sequence[str], words: Sequence[str], fields: Fields, lookups: Lookups
) -> Fits:
    """The slot for a game's options, and `more`."""
    known = known_options(fields, *more)
    if words[0].startswith("-") or plain(words[0]).partition("=")[0] in known:
        whom, chosen = read_parties(" ".join(words), known)
        if not whom:
            yield len(words), {"options": chosen}


def _wish_for_an_opponent(wish: Wish) -> Command | None:
    if wish.addresses or wish.running_board:
        return None
    return wish.command(game=wish.game or all_games()[0].name)


@CommandSpec(
    "seek",
    ["GAME seek [NUMBER]", "GAME seek [NUMBER] OPTIONS", "GAME seek LOGIN NUMBER [OPTIONS]"],
    help="seek",
    slots={"OPTIONS": partial(read_options, ["rating"])},
    typos=Typos(before_argument="seek", after_game="seek"),
    suggested_by={"seek": _wish_for_an_opponent},
)
def seek(ctx: CommandContext) -> None:
    if wanted := int(ctx.args[0]) if ctx.args else 1:
        _seek(ctx.tx, enrol(ctx), ctx.game, ctx.command.options, wanted)
    else:
        withdraw_seeks(ctx.tx, enrol(ctx), ctx.command.game)
        ctx.tell("seeks.unsought")


@CommandSpec("unseek", ["[GAME] unseek [NUMBER] [LOGIN]"], help="seek")
def unseek(ctx: CommandContext) -> None:
    player, seeks = enrol(ctx), ctx.tx.store.seeks
    if not ctx.args:
        withdraw_seeks(ctx.tx, player, ctx.command.game)
    elif (own := seeks.find(int(ctx.args[0]))) and own.player == player.number:
        seeks.drop(own)
    else:
        raise Refusal("challenges.no_such_seek")
    ctx.tell("seeks.unsought")


@CommandSpec("seeks", ["[GAME] seeks"], "seek", Needs.NOTHING, typos=Typos(alone="seeks"))
def list_seeks(ctx: CommandContext) -> None:
    waiting = ctx.tx.store.seeks.oldest(ctx.command.game, _MOST_LISTED)
    ctx.tell("seeks.seeks", rows=with_handles(ctx.tx.store, waiting))


def take_seek(tx: Transaction, player: Player, *, number: int) -> int:
    """Begin the game of one listed seek, and return its board."""
    found = tx.store.seeks.find(number)
    if found is None or found.token or found.terms.private or found.player == player.number:
        raise Refusal("challenges.seek_is_gone")
    if not found.accepts(rating_of(tx, found.game, player).rating):
        raise Refusal("challenges.outside_rating_range", seek=found)
    if (board := pair(tx, found, player)) is None:
        raise Refusal("challenges.seek_is_gone")  # Nobody learns that they are blocked.
    return board.number


def _seek(tx: Transaction, player: Player, game: Game, options: Options, wanted: int) -> None:
    """Pair with those who have sought the same for longest, and wait for the rest."""
    setup = set_up(tx, game, options)
    variant, terms = game.describe(setup), terms_for_setup(terms_from(options), game, setup)
    seeks, wanted = tx.store.seeks, 1 if terms.is_live else wanted
    for own in seeks.of(player.number):
        if (own.game, own.variant, own.terms) == (game.name, variant, terms):
            seeks.drop(own)
    if wanted + sum(own.wanted for own in seeks.of(player.number)) > MOST_GAMES_SOUGHT:
        raise Refusal("challenges.too_many_seeks", limit=MOST_GAMES_SOUGHT)
    number, ratings = tx.store.meta.next_number("seek"), _rating_range(options)
    new = Seek(number, player.number, game.name, variant, terms, wanted, tx.now, ratings)
    for other in seeks.alike(game.name, variant):
        if new.wanted and _suit(tx, new, other) and pair(tx, other, player):
            new.wanted -= 1
    if new.wanted:
        seeks.add(new)
        nearest = sorted(seeks.open_to(player.number), key=partial(_differences, new))
        others = with_handles(tx.store, nearest[:MOST_NAMED])
        tx.tell(player, "seeks.seeking", game=game, seek=new, others=others)
        if terms.is_live:
            lapse_live_seeks.schedule_in(tx, SEEK_LIFE, player.number)


def _differences(one: Seek, other: Seek) -> tuple[bool, ...]:
    """The weightiest first."""
    pace = one.terms.is_live != other.terms.is_live
    return one.game != other.game, pace, one.variant != other.variant, one.terms != other.terms


def _suit(tx: Transaction, one: Seek, other: Seek) -> bool:
    return one.terms == other.terms and all(
        seek.accepts(rating_of(tx, seek.game, tx.store.players.get(opponent.player)).rating)
        for seek, opponent in ((one, other), (other, one))
    )


def withdraw_seeks(tx: Transaction, player: Player, game: str | None = None) -> None:
    for own in tx.store.seeks.of(player.number):
        if game in (None, own.game):
            tx.store.seeks.drop(own)


def withdraw_live_seeks(tx: Transaction, board: Board) -> None:
    """Whoever is in a live game would not see a second one open."""
    has_begun = board.accepted and (board.moves or not board.tournament)
    for number in board.players if board.terms.is_live and has_begun else ():
        live = [own for own in tx.store.seeks.of(number) if own.terms.is_live]
        for own in live:
            tx.store.seeks.drop(own)
        if live:
            tx.footnote(tx.store.players.get(number), "live_seeks_withdrawn", board)


def pair(tx: Transaction, waiting: Seek, player: Player) -> Board | None:
    """None if these two may not play each other."""
    other, game = tx.store.players.get(waiting.player), game_named(waiting.game)
    blocked = tx.store.players.blocks(player.number, other.number)
    if blocked or not is_available(tx, other, player, game.name):
        return None
    setup = set_up(tx, game, options_of(waiting.variant))
    players = (player, other) if waiting.seat else (other, player)
    board = open_board(tx, game, setup, waiting.terms, players)
    if waiting.terms.is_live and not waiting.token:  # Whoever sought it has said they are here.
        board.expires_at = tx.club_time + LIVE_ANSWER_WAIT
        tx.store.boards.save(board)
    waiting.wanted, waiting.board = waiting.wanted - 1, board.number
    if waiting.wanted or waiting.token:
        tx.store.seeks.save(waiting)
    else:
        tx.store.seeks.drop(waiting)
    return board
