"""Messages from one player to another."""

from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Needs
from pbem.commands.grammar import board_word_forms
from pbem.features.accounts.identity import enrol, member_named
from pbem.features.watching.reports import selection
from pbem.outbound.events import ChatMessage, Notice
from pbem.transaction import Transaction, addressee


class NoBroadcast(Refusal): ...


@CommandSpec("chat", board_word_forms("chat"), "messages", Needs.SEAT, takes_text=True)
def chat(ctx: CommandContext) -> None:
    """Does nothing itself, as a mail's text goes to the opponent anyway."""


@CommandSpec(
    "message",
    ["message LOGIN SELECTION", "message MEMBER"],
    help="messages",
    slots={"SELECTION": selection},
    takes_text=True,
    carries_message=True,
)
def message(ctx: CommandContext) -> None:
    tx, recipients = ctx.tx, {member_named(ctx.tx, handle).number for handle in ctx.args}
    writer = enrol(ctx)

    def send(text: str) -> None:
        text, cut = within_limit(tx, writer, text)
        facts = {"handle": writer.handle, "text": text, "cut": cut}
        for reader in map(tx.store.players.get, recipients if text else ()):
            if not tx.store.players.blocks(reader.number, writer.number):
                tx.send(Notice(addressee(reader), "club.message", facts, "message"))
        ctx.tell("club.message_sent", passed=bool(text))

    ctx.take_message = send


@CommandSpec("broadcast", ["broadcast LOGIN"], help="messages", needs=Needs.NOTHING)
def broadcast(ctx: CommandContext) -> None:
    raise NoBroadcast


def send_to_opponent(tx: Transaction, board_number: int, seat: int, text: str) -> bool:
    """Whether the text is on its way, for all that its writer may know: a block stays secret."""
    board = tx.store.boards.get(board_number)
    writer, reader = tx.player_at(board, seat), tx.player_at(board, 1 - seat)
    has_had_invitation = reader.kind == "stranger" and not tx.has_event(board, "invited")
    if not text or reader.is_computer or board.is_solo or has_had_invitation:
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
