"""Asking for the review of a finished game, and sending it."""

from dataclasses import replace
from itertools import islice
from typing import Literal

from pbem.club.board import Board
from pbem.club.clock import DAY
from pbem.club.parsed_mail import MOST_FILE_BYTES
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.review import Judgement, Review
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope
from pbem.commands.grammar import board_word_forms
from pbem.features.accounts.identity import enrol
from pbem.features.delivery import warn_operator
from pbem.features.puzzles.running_games import running_twin
from pbem.outbound.events import Notice
from pbem.outbound.review_view import ReviewView
from pbem.rules.game import IllegalMove
from pbem.rules.records.read import read_records
from pbem.rules.records.record import BadRecord
from pbem.store.store import Store
from pbem.transaction import Transaction, addressee

REVIEWED_MOVES = range(3, 501)


def _board_or_record(store: Store, command: Command, reply: Reply) -> Command:
    """In a reply about a board, a file that is no SGF is more likely a visiting card."""
    files = sorted(reply.files, key=lambda file: b"(;" not in file)
    if files and not command.board and (b"(;" in files[0] or not reply.named_board):
        return replace(command.as_other(review_record), file=files[0])
    if not (command.board or reply.board):
        raise Refusal("puzzles.what_to_review")
    return command


@CommandSpec(
    "review",
    [*board_word_forms("review"), "GAME review"],
    help="review",
    key_scope=KeyScope.PLAYER,
    resolve=_board_or_record,
)
def review_board(ctx: CommandContext) -> None:
    if not ctx.board.is_over:
        raise Refusal("puzzles.review_of_running_game", number=ctx.board.number)
    _request(ctx, review_of(ctx.board), ctx.board.number)


@CommandSpec(
    "review_record", [], "review", key_scope=KeyScope.PLAYER, question_wording="reviews.question"
)
def review_record(ctx: CommandContext) -> None:
    if len(ctx.command.file) > MOST_FILE_BYTES:
        raise Refusal("puzzles.not_reviewed", why="size", limit=MOST_FILE_BYTES)
    try:
        replay, *more = islice(read_records(ctx.command.file), 2)
        if isinstance(replay, BadRecord):
            raise replay
    except BadRecord as reason:
        raise Refusal("puzzles.unreadable_record", reason=str(reason)) from None
    record = replay.record
    if more or record.start:
        raise Refusal("puzzles.not_reviewed", why="several" if more else "set_up", limit=0)
    if record.end == "unfinished":
        raise Refusal("puzzles.review_of_running_game", number=None)
    positions = list(record.positions())
    # Other sites play on after TwixT's early draw.
    end = next((index for index, each in enumerate(positions) if each.outcome), None)
    is_mirrored = any(positions[-1].pieces(s) != replay.position.pieces(s) for s in (0, 1))
    _request(ctx, Review.of(record.game.name, record.setup, [*record.moves[:end]], is_mirrored))


def review_of(board: Board) -> Review:
    return Review.of(board.game, board.setup, [move.text for move in board.moves])


def review_stage(store: Store, board: Board) -> Literal["made", "queued"] | None:
    if not board.is_over:
        return None
    name = review_of(board).id
    return (
        "made" if store.reviews.made(name) else "queued" if name in store.reviews.queue() else None
    )


def _request(ctx: CommandContext, review: Review, board: int | None = None) -> None:
    tx, player, reviews = ctx.tx, enrol(ctx), ctx.tx.store.reviews
    if len(review.moves) not in REVIEWED_MOVES:
        raise Refusal("puzzles.not_reviewed", why="length", limit=REVIEWED_MOVES[-1])
    try:
        running = running_twin(tx.store, review, is_record=board is None)
    except IllegalMove as reason:  # as for a pass in Hex, which only other sites allow
        raise Refusal("puzzles.unreadable_record", reason=str(reason)) from None
    if running and not running.is_visible_to(player.number):
        raise Refusal("puzzles.review_of_private_game")
    if running:
        raise Refusal("puzzles.review_of_running_game", number=running.number)
    if made := reviews.made(review.id):
        _send_review(tx, made, player, board)
        return
    if not tx.config.computer.is_available:
        raise Refusal("puzzles.no_reviews")
    queue, limit = reviews.queue(), tx.config.limits.reviews_per_player_per_day
    if review.id not in queue and not tx.spend_allowance("review", player, limit, DAY):
        raise Refusal("puzzles.too_many_reviews", limit=limit)
    reviews.request(review, player.number, board)
    ahead = [*queue, review.id].index(review.id)
    if ahead or tx.news.page_player:  # By mail, the review itself is soon enough an answer.
        ctx.tell("reviews.queued", ahead=ahead)


def finish_review(tx: Transaction, name: str, judgements: list[Judgement]) -> None:
    """Without judgements the engine has failed, and the players may ask again."""
    reviews = tx.store.reviews
    review = reviews.find(name)
    if review is None:
        return
    if not judgements:
        warn_operator(tx, "The computer failed on a review. See the log.")
    review.judgements = judgements
    reviews.save(review)
    for number, board in reviews.take_requests(name):
        player = tx.store.players.get(number)
        if board:
            tx.store.changes.add(board)  # Its open pages lead to the review.
        if judgements:
            _send_review(tx, review, player, board)
        else:
            tx.tell(player, "reviews.failed")


def _send_review(tx: Transaction, review: Review, player: Player, board: int | None) -> None:
    seat = tx.store.boards.get(board).seat_of(player.number) if board else None
    shown = ReviewView(review, seat or 0)
    scenes = {f"move-{each.mistake.number}": each.scene() for each in shown.turning_moves}
    numbers = ",".join(str(each.mistake.number) for each in shown.turning_moves)
    tx.send(
        Notice(
            addressee(player),
            "reviews.review",
            {"shown": shown},
            "review",
            board,
            headers={"X-PBeM-Game": review.game, "X-PBeM-Mistakes": numbers},
            scenes={"graph": shown.graph(), **scenes},
        )
    )
