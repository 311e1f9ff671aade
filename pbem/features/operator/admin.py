"""What the operator can do to boards and players. Those concerned are told."""

from pbem.club.board import Board
from pbem.club.clock import DAY
from pbem.club.player import Player, Preferences, Vacation
from pbem.club.refusal import Refusal
from pbem.features.accounts.identity import new_player
from pbem.features.accounts.leaving import give_up, leave_everything
from pbem.features.accounts.mailboxes import move_to_address
from pbem.features.consequences import apply_consequences
from pbem.features.play.offers import take_back
from pbem.features.play.turns import begin_turn, change_position, end_board, stop_clock
from pbem.outbound.events import Addressee
from pbem.store.space import note_erasure
from pbem.store.store import Store
from pbem.store.upkeep import board_numbers, drop_traces
from pbem.transaction import Transaction


class CannotDo(Exception):
    """Nothing was changed, and the text tells the operator why."""


def player_called(store: Store, who: str) -> Player:
    player = store.players.by_address(who) if "@" in who else store.players.by_handle(who)
    if player is None or player.kind == "erased":
        raise CannotDo(f"there is no player {who}")
    return player


def take_back_moves(tx: Transaction, number: int, count: int) -> list[str]:
    board = _running_board(tx, number)
    if count > len(board.moves):
        raise CannotDo(f"the number of moves on board {number} is only {len(board.moves)}")
    gone = take_back(tx, board, len(board.moves) - count)
    tx.record_event(board, "taken_back", moves=gone)
    return gone


def end_game(tx: Transaction, number: int, winner: str | None) -> None:
    board = _running_board(tx, number)
    if winner is not None and board.stage == "invited":
        raise CannotDo(f"board {number} is only an invitation, which nobody can win")
    end = "declined" if board.stage == "invited" else "operator"
    end_board(tx, board, end, None if winner is None else seat_called(tx.store, board, winner))


def add_time(tx: Transaction, number: int, who: str, days: float) -> None:
    board = _running_board(tx, number)
    if board.clock is None:
        raise CannotDo(f"board {number} has no clock")
    seat, seconds = seat_called(tx.store, board, who), days * DAY
    board.clock.add(seat, seconds, [move.seat for move in board.moves])
    tx.store.boards.save(board)
    tx.record_event(board, "time_added", to=seat, seconds=seconds)


def change_address(tx: Transaction, who: str, address: str) -> None:
    """Whoever has the lost mailbox may also have its keys and the password, so those go too."""
    player, players = _person_called(tx, who), tx.store.players
    if (owner := players.by_address(address)) and owner is not player:
        raise CannotDo(f"{address} belongs to the player {owner.handle}")
    for old in players.addresses_of(player.number):
        players.drop_address(old, player.number)
    player.password_hash = None
    tx.store.sessions.drop_for(player.number)
    tx.store.outbox.drop_for(player.number)
    tx.store.questions.drop_for(player.number)
    tx.store.counters.clear("bounce", str(player.number))
    try:
        move_to_address(tx, player, address)
    except Refusal:
        raise CannotDo(f"{address} has said stop, or is not among the members") from None
    tx.tell(player, "operator.address_changed", handle=player.handle)
    for board in tx.store.boards.running_of(player.number):
        reissue_board(tx, board, "reissued")


def reissue_board(tx: Transaction, board: Board, why: str) -> None:
    """Put the board's keys out of date. Its clock stands until the new mail has left."""
    if board.stage == "open":
        stop_clock(tx, board)
        change_position(tx, board)
        begin_turn(tx, board)
        tx.record_event(board, why)


def allow_invitations(tx: Transaction, who: str, limit: int) -> None:
    player = _person_called(tx, who)
    player.preferences.invitation_limit = limit or None
    tx.store.players.save(player)


def ban(tx: Transaction, who: str) -> None:
    """An address can be banned before it has ever written."""
    if "@" in who and tx.store.players.by_address(who) is None:
        new_player(tx, who, "stranger")
    player = _person_called(tx, who)
    if player.banned:
        raise CannotDo(f"{who} is banned already")
    _send_last_mail(tx, player, "operator.banned")
    exclude(tx, player)


def exclude(tx: Transaction, player: Player) -> None:
    player.banned, player.digest_at = True, None
    tx.store.players.save(player)
    tx.store.outbox.drop_for(player.number)
    leave_everything(tx, player)


def unban(tx: Transaction, who: str) -> None:
    player = _person_called(tx, who)
    if not player.banned:
        raise CannotDo(f"{who} is not banned")
    player.banned = False
    tx.store.players.save(player)
    if player.kind == "member":
        tx.tell(player, "operator.unbanned")


def erase(tx: Transaction, who: str) -> set[str]:
    """Returns the addresses that the player has, or lately had."""
    player = _person_called(tx, who)
    addresses = {*tx.store.players.addresses_of(player.number)}
    addresses |= {e.address for e in tx.store.mail_log.of(player.number) if e.outcome == "sent"}
    note_erasure(tx.store)
    _send_last_mail(tx, player, "operator.erased")
    forget(tx, player)
    return addresses


def forget(tx: Transaction, player: Player) -> None:
    """The moves stay, as they are the opponents' games too."""
    store = tx.store
    store.outbox.drop_for(player.number)
    leave_everything(tx, player)
    for board in store.boards.running_of(player.number):  # These cannot wait for its task.
        give_up(tx, board, player.number)
    apply_consequences(tx)  # The resigned games are rated while the player still has ratings.
    drop_traces(store, player)
    player.handle, player.kind = f"erased-{player.number}", "erased"
    player.address, player.name, player.password_hash, player.digest_at = None, "", None, None
    player.preferences, player.vacation = Preferences(), Vacation()
    store.players.save(player)
    for board in map(store.boards.get, board_numbers(store, over=True, player=player)):
        name, _, ids = board.title.partition(": ")
        seats = zip(board.players, ids.split(" vs "), strict=True)
        kept = (player.handle if number == player.number else each for number, each in seats)
        board.title = f"{name}: {' vs '.join(kept)}"
        store.boards.save(board)


def _send_last_mail(tx: Transaction, player: Player, wording: str) -> None:
    if player.kind == "member" and player.gets_mail:
        tx.tell(Addressee(player.address), wording)


def _person_called(tx: Transaction, who: str) -> Player:
    player = player_called(tx.store, who)
    if player.is_computer:
        raise CannotDo(f"{who} is a computer player, and those are set in the settings")
    return player


def _running_board(tx: Transaction, number: int) -> Board:
    board = tx.store.boards.find(number)
    if board is None or board.is_over:
        raise CannotDo(f"board {number} is over" if board else f"there is no board {number}")
    return board


def seat_called(store: Store, board: Board, who: str) -> int:
    seat = board.seat_of(player_called(store, who).number)
    if seat is None:
        raise CannotDo(f"{who} does not play on board {board.number}")
    return seat
