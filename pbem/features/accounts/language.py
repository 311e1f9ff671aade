"""Choosing a language, and passing one on to a stranger."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.club.player import Language, Player
from pbem.club.refusal import Refusal
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope, Needs
from pbem.commands.slots import Fields, Fits, Lookups, plain, with_args
from pbem.features.accounts.identity import enrol
from pbem.languages.names import is_a_language, language_named
from pbem.outbound.board_news import invitation
from pbem.outbound.events import Notice
from pbem.rules.game import Options
from pbem.store.store import Store
from pbem.transaction import Transaction


def _language(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    """Another word makes a remark, as in "language barrier!"."""
    name = plain(" ".join(words[:2])).strip('"')
    if tag := language_named(name):
        yield len(words[:2]), with_args(fields, tag)
    elif len(words) == 1 and name.isalpha() and (is_a_language(name) or not lookups.board):
        yield 1, with_args(fields, name[:20])


def _from_answered_mail(store: Store, command: Command, reply: Reply) -> Command:
    """Someone who is no player yet has only a question's key, which proves as much as a yes."""
    is_newcomer = reply.question is not None and reply.actor.player is None and reply.actor.trusted
    return replace(command, board=reply.named_board, confirmed=command.confirmed or is_newcomer)


@CommandSpec(
    "languages",
    ["language|languages"],
    "settings",
    Needs.NOTHING,
    everyday_word=True,
    resolve=_from_answered_mail,
)
def list_languages(ctx: CommandContext) -> None:
    """The answer is about the answered board too, so that a choice brings that again."""
    board = ctx.found_board
    number = board.number if board and ctx.to.player in board.players else None
    ctx.tx.send(Notice(ctx.to, "language.listed", board=number, is_brief=True))


@CommandSpec(
    "language",
    ["[change] language LANGUAGE [LOGIN]"],
    help="settings",
    key_scope=KeyScope.PLAYER,
    slots={"LANGUAGE": _language},
    resolve=_from_answered_mail,
)
def choose_language(ctx: CommandContext) -> None:
    """The answered board comes again, as its reader could not read it. A stranger stays one."""
    tag, player, board = _spoken(ctx.args[0]), ctx.player or enrol(ctx), ctx.found_board
    player.preferences.language = Language(tag, "choice")
    ctx.tx.store.players.save(player)
    if not (board and player.number in board.players):
        ctx.tell("language.chosen")
    elif board.stage == "invited" and ctx.seat != board.challenger:
        ctx.tx.send(invitation(ctx.to, board))
    else:
        ctx.tell_with_board("language.chosen")


def learn_language(tx: Transaction, player: Player, sign: Language) -> None:
    """Take a better sign of a player's language than we had."""
    before = player.preferences.language
    if sign.outranks(before):
        player.preferences.language = sign
        tx.store.players.save(player)
        tx.news.has_new_language |= sign.tag != (before.tag or tx.config.language)


def language_option(options: Options) -> str | None:
    return _spoken(str(options["language"])) if "language" in options else None


def pass_language_on(tx: Transaction, inviter: Player, invitee: Player, asked: str | None) -> None:
    """A stranger reads the language that their latest inviter asks for, or else speaks."""
    tag = asked or inviter.preferences.language.or_better(tx.news.language).tag
    if invitee.kind == "stranger" and invitee.preferences.language.source in ("club", "inviter"):
        invitee.preferences.language = Language(tag, "inviter") if tag else Language()
        tx.store.players.save(invitee)


def _spoken(name: str) -> str:
    if tag := language_named(name):
        return tag
    raise Refusal("accounts.unknown_language")
