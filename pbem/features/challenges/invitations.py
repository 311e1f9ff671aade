"""Who may be invited, how often, and their answers."""

import re
from hmac import compare_digest

from pbem.addresses import counted, folded, is_listed
from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Needs, Typos
from pbem.commands.grammar import board_word_forms
from pbem.features.accounts.identity import admit, member_named, new_player
from pbem.features.play.turns import INVITATION_LIFE, begin_turn, end_board
from pbem.store.store import Store
from pbem.transaction import Transaction


@CommandSpec(
    "decline",
    board_word_forms("decline", alone=False),
    help="challenge",
    needs=Needs.POSITION,
    typos=Typos(in_reply="decline"),
    answers_invitation=True,
)
def decline(ctx: CommandContext) -> None:
    call_off(ctx.tx, ctx.board, ctx.seat)


def invitee_named(tx: Transaction, who: str) -> Player:
    """The member with this id or address, or else a stranger with this address."""
    if "@" not in who:
        return member_named(tx, who)
    if known := tx.store.players.by_address(who):
        return known
    owners_own = tx.config.mailbox and folded(who) == folded(tx.config.address)
    if counted(who) == counted(tx.config.address) and not owners_own:
        raise Refusal("challenges.own_address")
    return new_player(tx, who, "stranger")


def is_available(tx: Transaction, player: Player, to: Player, game: str) -> bool:
    """Whether `to` may bring this player into a new game."""
    players = tx.store.players
    limit = player.preferences.board_limits.get(game)
    return (
        player.gets_mail
        and not (player.kind == "stranger" and players.has_stopped(player.address or ""))
        and not players.blocks(player.number, to.number)
        and not (limit and tx.store.boards.count_running(player.number, game) >= limit)
    )


def is_invitable(
    tx: Transaction, inviter: Player, invitee: Player, game: str, *, is_rematch: bool = False
) -> bool:
    own = invitee.preferences
    is_closed = game in own.closed_games or (game in own.unsubscribed_games and not is_rematch)
    return not is_closed and is_available(tx, invitee, inviter, game)


def require_invitable(
    tx: Transaction, inviter: Player, invitee: Player, game: str, *, is_rematch: bool = False
) -> None:
    if not is_listed(invitee.address or "", tx.config.members):
        raise Refusal("challenges.not_listed_invitee")
    # One answer for every reason, so that nobody learns that they are blocked.
    if not is_invitable(tx, inviter, invitee, game, is_rematch=is_rematch):
        raise Refusal("challenges.not_available")


def spend_invitation(
    tx: Transaction,
    occasion: str,
    inviter: Player,
    invitee: Player,
    game: str,
    *,
    is_rematch: bool = False,
) -> None:
    """Count an invitation, or refuse it."""
    require_invitable(tx, inviter, invitee, game, is_rematch=is_rematch)
    sender, address = inviter.address or "", invitee.address or ""
    limits, invitations = tx.config.limits, tx.store.invitations
    stranger = invitee.kind == "stranger"
    if limits.rate_limits:
        since = tx.now - INVITATION_LIFE
        most = inviter.preferences.invitation_limit or limits.invitations_per_player
        if invitations.unanswered_from(sender, since) >= most:
            raise Refusal("challenges.too_many_invitations", limit=most)
        inviters = invitations.inviters_of_stranger(address) if stranger else None
        if inviters is not None:
            if inviters.count(counted(sender)) >= limits.invitations_per_player_to_stranger:
                raise Refusal("challenges.already_invited")
            if len(inviters) >= limits.invitations_per_stranger:
                raise Refusal(
                    "challenges.stranger_invited_enough", limit=limits.invitations_per_stranger
                )
    invitations.add(occasion, sender, address, stranger, tx.now)


def note_answer(tx: Transaction, occasion: str, invitee: Player) -> None:
    tx.store.invitations.mark_answered(occasion, invitee.address or "")


def accept_challenge(tx: Transaction, board: Board, seat: int, *, by_moving: bool = False) -> None:
    was_invitation = board.stage == "invited"
    player = tx.player_at(board, seat)
    admit(tx, player)
    note_answer(tx, f"board {board.number}", player)
    board.stage, board.accepted = "open", True
    if was_invitation:
        begin_turn(tx, board)
    tx.store.boards.save(board)
    if was_invitation or not by_moving:
        tx.record_event(board, "accepted", seat)


def call_off(tx: Transaction, board: Board, seat: int) -> None:
    """Call off a game that has not got going. Either player may."""
    if board.is_over:
        raise Refusal("club.game_over")
    if not board.may_lapse:
        raise Refusal("challenges.too_late_to_decline")
    invitee = tx.player_at(board, 1 - board.challenger)
    # A withdrawn invitation to a stranger still counts, or they could be sent without end.
    if seat != board.challenger or invitee.kind != "stranger":
        note_answer(tx, f"board {board.number}", invitee)
    end_board(tx, board, "declined", by=seat)


def invitation_for(store: Store, token: str) -> Board | None:
    """The board that this token from an invitation's button may still accept."""
    board = store.boards.find(int(token[-9:])) if re.fullmatch("[a-z2-7]+[0-9]{9}", token) else None
    if board is None or board.stage != "invited":
        return None
    address = store.players.get(board.players[1 - board.challenger]).address or ""
    genuine = store.meta.keyring().acceptance_token(board.number, address)
    return board if compare_digest(token, genuine) else None
