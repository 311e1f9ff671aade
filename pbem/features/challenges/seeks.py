"""Pairing players who want any opponent."""

import re
from collections.abc import Sequence

from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.terms import terms_from
from pbem.commands.command import CommandContext, CommandSpec, Needs, Typos
from pbem.commands.parties import read_parties
from pbem.commands.slots import Fields, Fits, Lookups, plain
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.challenges import known_options, options_of, set_up, terms_for_setup
from pbem.features.challenges.invitations import is_available
from pbem.features.clocks.live import SEEK_LIFE, lapse_live_seeks
from pbem.features.play.turns import open_board
from pbem.features.ratings import rating_of
from pbem.rules.game import Game, Options
from pbem.store.seeks import Seek
from pbem.transaction import Transaction

MOST_GAMES_SOUGHT = 10
_MOST_LISTED = 50


class TooManySeeks(Refusal):
    limit: int


class BadRatingRange(Refusal): ...


class NoSuchSeek(Refusal): ...


def _rating_range(options: Options) -> tuple[int, int] | None:
    """Read `1400-1700`, `1400-` or `-1700`."""
    if "rating" not in options:
        return None
    found = re.fullmatch(r"([0-9]{0,4})[-+]([0-9]{0,4})", str(options["rating"]))
    if not found or (low := int(found[1] or 0)) > (high := int(found[2] or 9999)):
        raise BadRatingRange
    return low, high


def _options(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    known = known_options(fields, "rating")
    if words[0].startswith("-") or plain(words[0]).partition("=")[0] in known:
        whom, chosen = read_parties(" ".join(words), known)
        if not whom:
            yield len(words), {"options": chosen}


@CommandSpec(
    "seek",
    ["GAME seek [NUMBER]", "GAME seek [NUMBER] OPTIONS", "GAME seek LOGIN NUMBER [OPTIONS]"],
    help="seek",
    slots={"OPTIONS": _options},
    typos=Typos(before_argument="seek", after_game="seek"),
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
    elif (own := seeks.rows.find(int(ctx.args[0]))) and own.player == player.number:
        seeks.drop(own)
    else:
        raise NoSuchSeek
    ctx.tell("seeks.unsought")


@CommandSpec("seeks", ["[GAME] seeks"], "seek", Needs.NOTHING, typos=Typos(alone="seeks"))
def list_seeks(ctx: CommandContext) -> None:
    store = ctx.tx.store
    waiting = store.seeks.oldest(ctx.command.game, _MOST_LISTED)
    ctx.tell(
        "seeks.seeks", rows=[(store.players.get(each.player).handle, each) for each in waiting]
    )


def _seek(tx: Transaction, player: Player, game: Game, options: Options, wanted: int) -> None:
    """Pair with those who have sought the same for longest, and wait for the rest."""
    setup = set_up(tx, game, options)
    variant, terms = game.describe(setup), terms_for_setup(terms_from(options), game, setup)
    seeks, wanted = tx.store.seeks, 1 if terms.is_live else wanted
    for own in seeks.of(player.number):
        if (own.game, own.variant, own.terms) == (game.name, variant, terms):
            seeks.drop(own)
    if wanted + sum(own.wanted for own in seeks.of(player.number)) > MOST_GAMES_SOUGHT:
        raise TooManySeeks(limit=MOST_GAMES_SOUGHT)
    number, ratings = tx.store.meta.next_number("seek"), _rating_range(options)
    new = Seek(number, player.number, game.name, variant, terms, wanted, tx.now, ratings)
    for other in seeks.alike(game.name, variant):
        if new.wanted and _suit(tx, new, other) and _pair(tx, other, player, game):
            new.wanted -= 1
    if new.wanted:
        seeks.rows.add(new)
        tx.tell(player, "seeks.seeking", game=game, seek=new)
        if terms.is_live:
            lapse_live_seeks.schedule_in(tx, SEEK_LIFE, player.number)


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


def _pair(tx: Transaction, waiting: Seek, player: Player, game: Game) -> bool:
    other = tx.store.players.get(waiting.player)
    blocked = tx.store.players.blocks(player.number, other.number)
    if blocked or not is_available(tx, other, player, game.name):
        return False
    setup = set_up(tx, game, options_of(waiting.variant))
    open_board(tx, game, setup, waiting.terms, (other, player))
    waiting.wanted -= 1
    if waiting.wanted:
        tx.store.seeks.rows.save(waiting)
    else:
        tx.store.seeks.drop(waiting)
    return True
