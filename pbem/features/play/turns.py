"""Opening a board, passing the turn on it, and ending it."""

from pbem.club.board import Board
from pbem.club.clock import DAY, Clock
from pbem.club.player import Player
from pbem.club.terms import Terms
from pbem.rules.game import Game, Setup
from pbem.store.engine_tasks import EngineTask
from pbem.transaction import Transaction

INVITATION_LIFE = 30 * DAY
LIVE_ANSWER_WAIT = 15 * 60
LIVE_TOURNAMENT_WAIT = 2 * DAY


def open_board(
    tx: Transaction,
    game: Game,
    setup: Setup,
    terms: Terms,
    players: tuple[Player, Player],
    *,
    challenger: int | None = None,
    tournament: int | None = None,
) -> Board:
    """Open a board. With no `challenger` seat, both players have agreed to it already."""
    number = tx.store.meta.next_number("board")
    invitee = None if challenger is None else players[1 - challenger]
    solo = players[0].number == players[1].number
    board = Board(
        number=number,
        game=game.name,
        setup=dict(setup),
        title=f"{game.title} Board {number}: {players[0].handle} vs {players[1].handle}",
        first=players[0].number,
        second=players[1].number,
        challenger=challenger or 0,
        terms=terms,
        stage="invited" if invitee and invitee.kind == "stranger" else "open",
        opened_at=tx.now,
        changed_at=tx.now,
        expires_at=tx.club_time + INVITATION_LIFE,
        accepted=invitee is None or invitee.is_computer or solo,
        clock=Clock.of(terms),
        tournament=tournament,
    )
    tx.store.boards.add(board)
    tx.record_event(board, "invited" if board.stage == "invited" else "opened", challenger)
    begin_turn(tx, board)
    return board


def change_position(tx: Transaction, board: Board) -> None:
    """Note that the moves have changed. The old turn's clock must have been stopped."""
    if board.tournament and board.clock and not board.is_timed:
        board.clock.held = tx.now - board.changed_at > LIVE_ANSWER_WAIT
    board.revision += 1
    board.changed_at = tx.now
    board.turn = board.position.to_move
    board.offer, board.unechoed = None, False


def begin_turn(tx: Transaction, board: Board) -> None:
    """A player's clock waits until the relay has their mail, unless none will be sent."""
    if board.stage == "open":
        board.expires_at = tx.club_time + _time_to_get_going(board)
        player = tx.player_at(board, board.turn)
        if player.is_computer:
            tx.store.engine_tasks.add(EngineTask(board.number, "move", board.revision), tx.now)
        elif not player.gets_mail:
            start_clock(tx, board)
    tx.store.boards.save(board)


def _time_to_get_going(board: Board) -> float:
    """Whoever has opened a live game cannot be held to their clock hours later."""
    if board.terms.is_live and board.tournament:
        return LIVE_TOURNAMENT_WAIT
    return LIVE_ANSWER_WAIT if board.terms.is_live and board.moves else INVITATION_LIFE


def start_clock(tx: Transaction, board: Board) -> None:
    if board.stage == "open" and board.clock and board.clock.since is None and board.is_timed:
        back = 0 if board.terms.is_live else tx.player_at(board, board.turn).vacation.until
        board.clock.start(board.turn, max(tx.club_time, back), board.terms)
        tx.store.boards.save(board)


def stop_clock(tx: Transaction, board: Board) -> None:
    if board.clock:
        board.clock.stop(board.turn, tx.club_time)


def end_board(
    tx: Transaction, board: Board, end: str, winner: int | None = None, *, by: int | None = None
) -> None:
    """End the game. `by` is the seat whose command did it. Nobody is told of an expiry."""
    stop_clock(tx, board)
    board.stage, board.end, board.winner = "over", end, winner
    board.offer, board.conditional_moves = None, [[], []]
    tx.store.boards.save(board)
    if end != "expired":
        tx.record_event(board, "ended", by)
