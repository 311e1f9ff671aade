"""Challenges and rematches."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.addresses import folded
from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.terms import (
    COMPUTERS,
    DEFAULT_LEVEL,
    LEVELS,
    TERM_OPTIONS,
    Terms,
    flag_option,
    number_option,
    terms_from,
)
from pbem.commands.actor import Actor
from pbem.commands.command import Command, CommandContext, CommandSpec, Needs, Typos
from pbem.commands.grammar import board_word_forms
from pbem.commands.parties import read_parties
from pbem.commands.slots import Fields, Fits, Lookups, game_spellings
from pbem.commands.typos import plain_words
from pbem.commands.wish import Wish
from pbem.features.accounts.identity import CHALLENGE_OPTIONS, enrol
from pbem.features.accounts.language import language_option, pass_language_on
from pbem.features.challenges.engines import require_computer
from pbem.features.challenges.invitations import invitee_named, spend_invitation
from pbem.features.help import send_help
from pbem.features.messages import send_to_opponent
from pbem.features.play.turns import INVITATION_LIFE, open_board
from pbem.rules.catalog import all_games, game_named
from pbem.rules.game import Game, Options, Setup
from pbem.store.store import Store
from pbem.transaction import Transaction


def game_options(game: Game, options: Options) -> dict[str, str | int | bool]:
    return {name: value for name, value in options.items() if name in game.option_names}


def set_up(tx: Transaction, game: Game, options: Options) -> Setup:
    try:
        return game.resolve(game_options(game, options), tx.rng, fair=True)
    except ValueError as reason:
        raise Refusal("challenges.bad_game_option", reason=str(reason), game=game.name) from None


def known_options(fields: Fields, *more: str) -> tuple[str, ...]:
    own = game_named(fields["game"]).option_names if "game" in fields else ()
    return (*own, *TERM_OPTIONS, "language", *more)


def _parties(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    whom, chosen = read_parties(" ".join(words), known_options(fields, *CHALLENGE_OPTIONS))
    if 1 <= len(whom) <= 2:
        yield len(words), {"args": whom, "options": chosen}


def _party(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if "@" in words[0] or words[0].lower() == "computer" or lookups.is_member(words[0].lower()):
        yield from _parties(words[:1], fields, lookups)


def _wish_for_a_friend(wish: Wish) -> Command | None:
    """Without an address, the help page tells how."""
    if wish.board:
        return None
    if friends := wish.addresses:
        return wish.command(friends[0], game=wish.game or all_games()[0].name)
    return Command.of(send_help, "challenge")


def _wish_for_the_computer(wish: Wish) -> Command | None:
    if wish.addresses or wish.running_board:
        return None
    return wish.command("computer", game=wish.game or all_games()[0].name)


def _without_a_game(line: str, lookups: Lookups) -> Refusal | None:
    words = plain_words(line)
    if "challenge" not in words[:2] or not game_spellings().keys().isdisjoint(words):
        return None
    return (
        Refusal("commands.unknown_game", near=None)
        if "@" in line or lookups.is_member(words[-1])
        else None
    )


def _is_actor(store: Store, party: str, address: str, player: int | None) -> bool:
    """Whether an id or address in a challenge is that of the player who makes it."""
    if "@" in party:
        is_alias = player is not None and store.players.speaks_for(party, player)
        return is_alias or folded(party) == folded(address)
    named = store.players.by_handle(party)
    return party == "me" or (named is not None and named.number == player)


def _first_of_two_others(store: Store, command: Command, actor: Actor) -> Player | None:
    """A challenge between two other players needs a yes from the first."""
    parties = command.args
    if len(parties) < 2 or any(_is_actor(store, p, actor.address, actor.player) for p in parties):
        return None
    first = store.players.by_handle(parties[0])
    return first if first and first.kind == "member" else None


@CommandSpec(
    "challenge",
    ["GAME challenge|chall PARTIES", "challenge GAME PARTIES", "challenge PARTY to|at GAME"],
    help="challenge",
    topics="options private unrated",
    slots={"PARTIES": _parties, "PARTY": _party},
    suggested_by={"challenge": _wish_for_a_friend, "computer": _wish_for_the_computer},
    typos=Typos(before_argument="challenge", after_game="challenge chall", detect=_without_a_game),
    carries_message=True,
    names_players=True,
    speaks_for=_first_of_two_others,
)
def challenge(ctx: CommandContext) -> None:
    """With two parties, as pbmserv has it, the challenger is one, and the first moves first."""
    tx, player, options, who = ctx.tx, enrol(ctx), ctx.command.options, ctx.args[0]
    if len(ctx.args) == 2:
        mine = [_is_actor(tx.store, each, ctx.actor.address, player.number) for each in ctx.args]
        if not any(mine):
            raise Refusal("challenges.two_parties", game=ctx.game.name)
        who = ctx.args[mine[0]]
        options = options if mine[0] else {**options, "second": True}
    first, second = flag_option(options, "first"), flag_option(options, "second")
    if first and second:
        raise Refusal("challenges.first_and_second")
    terms, setup = terms_from(options), set_up(tx, ctx.game, options)
    other = _opponent(tx, player, who, options)
    pass_language_on(tx, player, other, language_option(options))
    _open(ctx, ctx.game, setup, terms, other, seat=int(second))


@CommandSpec(
    "rematch",
    [*board_word_forms("rematch"), "rematch =new|same", "[GAME] rematch BOARD [LOGIN] =new|same"],
    help="challenge",
    needs=Needs.SEAT,
    typos=Typos(in_reply="rematch"),
)
def rematch(ctx: CommandContext) -> None:
    """Opens the same game on the same terms, with the other player moving first."""
    tx, player, board = ctx.tx, enrol(ctx), ctx.board
    if not board.is_over:
        raise Refusal("challenges.rematch_too_early")
    game, seat = board.rules, board.players.index(player.number)
    if other := open_rematch(tx.store, board):
        raise Refusal("challenges.rematch_is_open", number=other.number, game=game.name)
    is_new = "new" in ctx.args
    setup = set_up(tx, game, options_of(game.describe(board.setup))) if is_new else board.setup
    opponent = tx.player_at(board, 1 - seat)
    is_recent = board.both_moved and tx.now < board.changed_at + INVITATION_LIFE
    _open(ctx, game, setup, board.terms, opponent, seat=1 - seat, is_rematch=is_recent)
    tx.store.changes.add(board.number)  # Its page leads the opponent to the new board.


def open_rematch(store: Store, board: Board) -> Board | None:
    """A later board of the same game with the seats traded, if it has yet to get going."""
    for other in store.boards.running_without_moves(board.first):
        traded = other.game == board.game and other.players == board.players[::-1]
        if traded and other.number > board.number and store.boards.get(other.number).may_lapse:
            return other
    return None


def options_of(description: str) -> dict[str, str | int | bool]:
    """Read back what `Game.describe` wrote."""
    pairs = (word.partition("=") for word in description.split())
    return {name: value or True for name, _, value in pairs}


def terms_for_setup(terms: Terms, game: Game, setup: Setup) -> Terms:
    """A handicap makes a game unrated."""
    return replace(terms, rated=terms.rated and game.may_be_rated(setup))


def _open(
    ctx: CommandContext,
    game: Game,
    setup: Setup,
    terms: Terms,
    other: Player,
    *,
    seat: int,
    is_rematch: bool = False,
) -> None:
    tx, player = ctx.tx, enrol(ctx)
    solo = other.number == player.number
    terms = (
        replace(terms, rated=False, days=None, minutes=None)
        if solo
        else terms_for_setup(terms, game, setup)
    )
    players = (other, player) if seat else (player, other)
    if other.is_computer:
        require_computer(tx, player, other, game)
    board = open_board(tx, game, setup, terms, players, challenger=seat)
    if not (solo or other.is_computer):
        spend_invitation(
            tx, f"board {board.number}", player, other, game.name, is_rematch=is_rematch
        )
    ctx.take_message = lambda text: send_to_opponent(tx, board.number, seat, text)


def _opponent(tx: Transaction, challenger: Player, who: str, options: Options) -> Player:
    level = number_option(options, "level", LEVELS)
    if who == "computer":
        who = f"computer{level or DEFAULT_LEVEL}"
    elif level:
        raise Refusal("challenges.level_without_computer")
    if who == "me":
        return challenger
    if who not in (*COMPUTERS, *map(str.lower, tx.config.computer.engines)):
        return invitee_named(tx, who)
    player = tx.store.players.by_handle(who)
    if player is None:
        player = Player(tx.store.meta.next_number("player"), who, None, "computer", tx.now)
        tx.store.players.add(player)
    return player
