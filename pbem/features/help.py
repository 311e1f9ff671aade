"""The help pages."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from pbem.club.player import HANDLE
from pbem.club.refusal import Refusal
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandContext, CommandSpec, Needs, Typos
from pbem.commands.slots import Fields, Fits, Lookups, game_spellings, plain, with_args
from pbem.commands.wish import Wish
from pbem.features.catalog import grammar
from pbem.outbound.events import Notice
from pbem.rules.catalog import game_named
from pbem.store.store import Store

_PAGES_FOR_PLEAS = dict.fromkeys(("me", "please", "intro"), "tutorial")


def _topic(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    asked = [plain(word).rstrip("?") for word in words]
    unknown = len(asked) == 1 and HANDLE.fullmatch(asked[0])
    if unknown or (len(asked) <= 3 and asked[0] in grammar().topics | _PAGES_FOR_PLEAS):
        yield len(words), with_args(fields, asked[0])


def _about_answered_board(store: Store, command: Command, reply: Reply) -> Command:
    return replace(command, board=reply.named_board)


def _wish_for_help(wish: Wish) -> Command | None:
    """A question that is open is put again instead."""
    return None if wish.reply.question else replace(wish.command(), board=wish.reply.named_board)


def _wish_for_rules(wish: Wish) -> Command | None:
    if wish.board:
        return replace(wish.command(), board=wish.board.number)
    return wish.command(game=wish.game) if wish.game else None


@CommandSpec(
    "help",
    ["help GAME", "GAME help", "help [TOPIC]"],
    help="commands",
    topics="topics",
    needs=Needs.NOTHING,
    slots={"TOPIC": _topic},
    typos=Typos(in_reply="help", before_argument="help"),
    suggested_by={"help": _wish_for_help},
    resolve=_about_answered_board,
)
def send_help(ctx: CommandContext) -> None:
    asked, board = ctx.command.game or next(iter(ctx.args), None), ctx.found_board
    topics = grammar().topics | _PAGES_FOR_PLEAS
    if asked is None and board and ctx.to.player in board.players:
        ctx.tell_with_board("help.board_help")
    elif asked in game_spellings():
        ctx.tell("help.game_help", game=game_named(asked))
    elif page := topics.get(asked or "tutorial"):
        asks = {"X-PBeM-Asks": page} if page in grammar().specs else {}
        ctx.tx.send(Notice(ctx.to, "help.help", {"page": page}, headers=asks))
    else:
        near = get_close_matches(asked or "", [*topics, *game_spellings()], 1)
        raise Refusal("help.unknown_topic", near=near[0] if near else None)


@CommandSpec(
    "rules",
    ["rules", "rules [of|for] GAME", "GAME rules"],
    help="commands",
    needs=Needs.NOTHING,
    typos=Typos(in_reply="rules"),
    suggested_by={"rules": _wish_for_rules},
    everyday_word=True,
    resolve=_about_answered_board,
)
def send_rules(ctx: CommandContext) -> None:
    """The board comes along, so that its reader can answer with a move or an `accept`."""
    board = ctx.found_board
    if board and board.is_visible_to(ctx.to.player) and ctx.command.game in (None, board.game):
        ctx.tell_with_board("help.game_rules", game=board.rules)
    elif ctx.command.game:
        ctx.tell("help.game_rules", game=ctx.game)
    else:
        raise Refusal("help.which_game")
