"""Messages from one player to another."""

import re

from pbem.club.player import HANDLE, Player
from pbem.club.refusal import Refusal
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope, Needs, Typos
from pbem.commands.grammar import board_word_forms
from pbem.commands.slots import Lookups
from pbem.commands.typos import plain_words
from pbem.features.accounts.identity import enrol, member_named
from pbem.features.watching.reports import selection
from pbem.outbound.events import ChatMessage, Notice
from pbem.transaction import Transaction, addressee

_WRITER_IN_SUBJECT = re.compile(
    rf"(?:[^#@]*(?<![a-zA-Z0-9])@|A message from )({HANDLE.pattern})(?:[: ].*)?"
)
"""`@ID` in any language, or else the English words, which must stay."""


@CommandSpec("chat", board_word_forms("chat"), "messages", Needs.SEAT, takes_text=True)
def chat(ctx: CommandContext) -> None:
    """Does nothing itself, as a mail's text goes to the opponent anyway."""


def _unknown_reader(line: str, lookups: Lookups) -> Refusal | None:
    """Two words are talk in a reply about a board, and "message received" is so anywhere."""
    first, *handles = plain_words(line)
    if first != "message" or len(handles) > 2:
        return None
    unknown = [handle for handle in handles if not lookups.is_member(handle)]
    is_command = len(unknown) == 1 and (len(handles) > 1 or not lookups.board)
    is_id = is_command and HANDLE.fullmatch(unknown[0]) and not unknown[0].endswith("ed")
    return Refusal("club.unknown_player", handle=unknown[0]) if is_id else None


@CommandSpec(
    "message",
    ["message MEMBERS", "message LOGIN SELECTION"],
    help="messages",
    slots={"SELECTION": selection},
    typos=Typos(detect=_unknown_reader),
    takes_text=True,
    carries_message=True,
)
def message(ctx: CommandContext) -> None:
    _take_message(ctx)


@CommandSpec(
    "answer_message",
    [],
    help="messages",
    key_scope=KeyScope.PLAYER,
    carries_message=True,
)
def answer_message(ctx: CommandContext) -> None:
    _take_message(ctx)


def answer_to_writer(subject: str) -> list[Command]:
    """What a plain reply stands for, if this is the Subject of a player's message."""
    found = _WRITER_IN_SUBJECT.fullmatch(subject)
    return [Command.of(answer_message, found[1])] if found else []


def _take_message(ctx: CommandContext) -> None:
    tx, writer = ctx.tx, enrol(ctx)
    numbers = dict.fromkeys(member_named(tx, handle).number for handle in ctx.args)

    def send(text: str) -> bool:
        text, cut = within_limit(tx, writer, text)
        facts = {"handle": writer.handle, "text": text, "cut": cut}
        readers = [tx.store.players.get(number) for number in numbers]
        reached = [reader for reader in readers if text and reader.gets_mail]
        for reader in reached:
            if not tx.store.players.blocks(reader.number, writer.number):
                tx.send(Notice(addressee(reader), "messages.message", facts, "message"))
        missed = [reader.handle for reader in readers if not reader.gets_mail]
        ctx.tell("messages.message_sent", reached=[each.handle for each in reached], missed=missed)
        return bool(reached)

    ctx.take_message = send


@CommandSpec("broadcast", ["broadcast LOGIN"], help="messages", needs=Needs.NOTHING)
def broadcast(ctx: CommandContext) -> None:
    raise Refusal("messages.no_broadcast")


def send_to_opponent(tx: Transaction, board_number: int, seat: int, text: str) -> bool:
    """Whether the text is on its way, for all that its writer may know: a block stays secret."""
    board = tx.store.boards.get(board_number)
    writer, reader = tx.player_at(board, seat), tx.player_at(board, 1 - seat)
    has_had_invitation = reader.kind == "stranger" and not tx.has_event(board, "invited")
    if not (text and reader.gets_mail) or board.is_solo or has_had_invitation:
        return False
    text, cut = within_limit(tx, writer, text)
    blocked = tx.store.players.blocks(reader.number, writer.number)
    if tx.config.plays_on_page:
        tx.store.chat.add(board.number, writer.number, text, blocked=blocked)
        tx.store.changes.add(board.number)
    if not blocked:
        tx.news.events.append(ChatMessage(board.number, seat, text, cut))
    return True


def within_limit(tx: Transaction, writer: Player, text: str) -> tuple[str, bool]:
    """The text up to the limit, and whether it was cut."""
    limit = tx.config.limits.message_characters
    if len(text) > limit:
        tx.footnote(writer, "message_cut", limit=limit)
    return text[:limit], len(text) > limit
