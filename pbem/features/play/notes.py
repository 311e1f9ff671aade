"""Private notes on a board."""

from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Needs, Order
from pbem.commands.grammar import board_word_forms
from pbem.store.notes import Note

CHARACTERS_ON_A_BOARD = 20_000
_NOTE_COSTS_AT_LEAST = 100


@CommandSpec(
    "note",
    board_word_forms("note"),
    help="messages",
    needs=Needs.SEAT,
    order=Order.ANSWER,  # so that it is kept though a move beside it is refused
    takes_text=True,
    everyday_word=True,
)
def note(ctx: CommandContext) -> None:
    tx, board, text = ctx.tx, ctx.board, "".join(ctx.args)
    player = tx.player_at(board, ctx.seat)
    if not text:
        raise Refusal("play.empty_note", message_goes_on=True)
    texts = [text, *(kept.text for kept in tx.store.notes.of(player.number, board.number))]
    if sum(max(len(each), _NOTE_COSTS_AT_LEAST) for each in texts) > CHARACTERS_ON_A_BOARD:
        raise Refusal("play.notes_full", limit=CHARACTERS_ON_A_BOARD)
    tx.store.notes.add(player.number, board.number, Note(tx.now, board.next_move_number, text))
    tx.footnote(player, "note_kept", text=text)


@CommandSpec(
    "notes", board_word_forms("notes"), help="messages", needs=Needs.SEAT, everyday_word=True
)
def send_notes(ctx: CommandContext) -> None:
    notes = ctx.tx.store.notes.of(ctx.board.players[ctx.seat], ctx.board.number)
    ctx.tell_with_board("notes.notes", notes=notes)


@CommandSpec(
    "clear_notes",
    ["clear notes", "[GAME] clear notes BOARD [LOGIN]"],
    help="messages",
    needs=Needs.SEAT,
)
def clear_notes(ctx: CommandContext) -> None:
    ctx.tx.store.notes.clear(ctx.board.players[ctx.seat], ctx.board.number)
    ctx.tell_with_board("notes.notes", notes=[])
