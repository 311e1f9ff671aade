"""What the computer thinks of one position of a finished game, or of a line tried from there."""

from pbem.club.board import Board
from pbem.club.refusal import Refusal
from pbem.club.review import Analysis, Judgement
from pbem.commands.command import CommandContext, CommandSpec, KeyScope
from pbem.features.accounts.identity import enrol
from pbem.features.play.moves import position_after
from pbem.features.puzzles.running_games import running_twin
from pbem.outbound.events import Notice
from pbem.transaction import Transaction, addressee

MOST_WAITING = 5


@CommandSpec(
    "analyse",
    ["analyse|analyze [NUMBER] [MOVES]", "GAME analyse|analyze BOARD NUMBER [MOVES]"],
    help="review",
    topics="analysis",
    key_scope=KeyScope.PLAYER,
)
def analyse(ctx: CommandContext) -> None:
    tried = list(ctx.args)
    at = int(tried.pop(0)) if tried and tried[0].isdigit() else len(ctx.board.moves)
    request_analysis(ctx.tx, enrol(ctx).number, ctx.board.number, at, tried, by_mail=True)


def request_analysis(
    tx: Transaction, player: int, number: int, at: int, tried: list[str], *, by_mail: bool
) -> int:
    """Returns the analysis's number. A page that asks again is given the one that it had."""
    board, analyses = tx.store.boards.get(number), tx.store.analyses
    if not board.is_over:
        raise Refusal("puzzles.review_of_running_game", number=number)
    tried = _as_the_rules_write(board, at, tried)
    analysis = Analysis(tx.store.meta.next_number("analysis"), player, number, at, tried, by_mail)
    if running_twin(tx.store, analysis.line(board), is_record=False):
        raise Refusal("puzzles.review_of_private_game")
    if not tx.config.computer.is_available:
        raise Refusal("puzzles.no_reviews")
    if not by_mail and (earlier := analyses.same_as(analysis)):
        return earlier.number
    if sum(each.player == player for each in analyses.waiting()) >= MOST_WAITING:
        raise Refusal("puzzles.too_many_analyses")
    analyses.add(analysis)
    return analysis.number


def _as_the_rules_write(board: Board, at: int, tried: list[str]) -> list[str]:
    if at > len(board.moves):
        raise Refusal("play.no_such_move", last=len(board.moves))
    position, moves = board.position_after(at), []
    for move in tried:
        position = position_after(position, move)
        moves.append(position.last_move)
    return moves


def finish_analysis(tx: Transaction, number: int, judgement: Judgement | None) -> None:
    """Without a judgement the engine has failed."""
    rows = tx.store.analyses
    if (analysis := rows.find(number)) is None:
        return
    analysis.judgement = judgement
    rows.save(analysis)
    if analysis.by_mail or not judgement:
        rows.delete(number)
    if not analysis.by_mail:
        return
    player, board = tx.store.players.get(analysis.player), tx.store.boards.get(analysis.board)
    if not judgement:
        tx.tell(player, "reviews.failed")
        return
    line = analysis.line(board)
    facts = {"analysis": analysis, "line": line}
    to, position = addressee(player), line.positions[-1]
    tx.send(Notice(to, "reviews.analysis", facts, "review", board.number, position))
