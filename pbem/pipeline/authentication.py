"""For whom a mail and each of its commands speak, and whether they have proven it."""

from dataclasses import replace
from functools import cached_property

from pbem.addresses import folded
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import Command, KeyScope
from pbem.pipeline.checked_mail import (
    CheckedMail,
    PasswordAttempt,
    asked_player,
    password_owners,
    question_of,
)
from pbem.store.store import Store


class Credentials:
    """What one mail can prove by its key, its From and its passwords, worked out once."""

    def __init__(self, store: Store, mail: CheckedMail) -> None:
        self._store, self._mail, key = store, mail, mail.key
        self.question = question_of(store, key)
        self.answers_confirm = bool(key and key.purpose == Purpose.CONFIRM and self.question)
        """The key is that of an open question, which it settles from any address."""
        board = store.boards.find_without_moves(key.board) if key else None
        self._stage = board.stage if board else None
        self._is_invitation = key is not None and key.purpose == Purpose.INVITE
        self._answers_invitation = self._is_invitation and self._stage == "invited"
        self.holder = self._key_holder()
        """The player to whom the key was sent."""
        self.from_holder = self.holder is not None and self._may_use_key(self.holder)
        self.lacks_signature = self.holder is not None and self._lacks_signature(self.holder)
        """The holder's mail is known to be signed and this is not, so it may be a forgery."""
        self._key_counts = self.from_holder and not self.lacks_signature
        self.shown = self._shown_revisions()
        self.actor = self._actor_of_mail()
        """Who is told of whatever concerns the mail as a whole."""

    def actor_for(self, command: Command) -> Actor:
        """Raises a Refusal for a wrong login, which `actor_for_error` is to hear of."""
        if command.confirmed:
            return replace(self.actor, proven=True)
        if command.login is not None:
            return self._by_password(command)
        actor = self._by_key(command) or self._by_sender(command.board)
        other = command.spec.speaks_for and command.spec.speaks_for(self._store, command, actor)
        if isinstance(other, Player):
            return self._for_player(other)
        return self._for_address(other) if other else actor

    def actor_for_error(self, command: Command) -> Actor:
        """A wrong password is reported to the player whom it was for, if they have one."""
        owner = next(iter(password_owners(self._store, self._mail, command)), None)
        is_other = (
            owner and owner.address and owner.password_hash and owner.number != self.actor.player
        )
        return self._for_player(owner) if owner and is_other else self.actor

    def is_from(self, actor: Actor) -> bool:
        """Whether the mail's From is one of the actor's addresses, as they are by now."""
        sender = self._mail.parsed.sender
        is_alias = actor.player is not None and self._store.players.speaks_for(sender, actor.player)
        return is_alias or folded(sender) == folded(actor.address)

    def _key_holder(self) -> Player | None:
        holder = self._store.players.find(self._mail.key.player) if self._mail.key else None
        if holder is None or holder.address is None:
            return None
        # The key that asks a new address for its yes is good for nothing else.
        return None if self.question and self.question.address != holder.address else holder

    def _may_use_key(self, holder: Player) -> bool:
        """Whoever accepts a forwarded invitation is an alias, so its key needs more than that."""
        return self._owns_sender(holder) if self._is_invitation else self._is_sender(holder)

    def _lacks_signature(self, holder: Player) -> bool:
        if self.from_holder and self._mail.is_signed is not False:
            return False
        address = self._mail.parsed.sender if self.from_holder else holder.address
        return self._store.players.signs(address or "", holder.number)

    def _shown_revisions(self) -> dict[int, int]:
        key = self._mail.key
        if key and key.purpose == Purpose.LISTING:
            return self.question.revisions if self.question else {}
        return {key.board: key.revision} if key and key.purpose != Purpose.PLAIN else {}

    def _actor_of_mail(self) -> Actor:
        if self.holder:
            proven = self._mail.sender_proven and self._owns_sender(self.holder)
            trusted = self._key_counts or self.answers_confirm or self._answers_invitation
            return Actor(self.holder.address or "", self.holder.number, proven, trusted)
        if self.question and self.answers_confirm:
            player = asked_player(self._store, self.question)
            return Actor(self.question.address, player.number if player else None, trusted=True)
        return self._sender

    def _by_key(self, command: Command) -> Actor | None:
        """The holder of the key, if the command is theirs. From another address it may not be."""
        if self.holder is None or self._mail.key is None:
            return None
        scope, on_shown_board = command.spec.key_scope, command.board in self.shown
        if self._key_counts:
            is_too_old = scope is KeyScope.NO_FINISHED_BOARD and self._stage == "over"
            in_scope = on_shown_board or not (scope is KeyScope.BOARD or is_too_old)
            return replace(self.actor, proven=in_scope or self.actor.proven)
        if scope is KeyScope.ANY_SENDER:
            proven = self._mail.key.purpose != Purpose.CONFIRM and not self.lacks_signature
            return replace(self.actor, proven=proven, trusted=False)
        if not (on_shown_board or self.from_holder):
            return None
        proven = self._answers_invitation and command.spec.answers_invitation
        return replace(self.actor, proven=proven, trusted=proven)

    def _by_password(self, command: Command) -> Actor:
        owners = password_owners(self._store, self._mail, command)
        if not owners:
            raise (
                Refusal("club.unknown_player", handle=command.login)
                if command.login
                else Refusal("pipeline.unknown_board", number=command.board)
            )
        verdicts = [self._verdict(owner, command.password or "") for owner in owners]
        if True in verdicts:
            owner = owners[verdicts.index(True)]
            return Actor(owner.address or "", owner.number, proven=True, trusted=True)
        if verdicts[0] is False:
            raise (
                Refusal("pipeline.wrong_password")
                if owners[0].password_hash
                else Refusal("pipeline.no_password")
            )
        # It went unchecked after too many wrong ones, so the command needs another proof.
        by_key = self._by_key(command)
        is_owners = by_key and by_key.player == owners[0].number
        return by_key if by_key and is_owners else self._for_player(owners[0])

    def _verdict(self, owner: Player, password: str) -> bool | None:
        if owner.password_hash is None:
            return False
        return self._mail.verdicts.get(PasswordAttempt(owner.number, owner.password_hash, password))

    def _by_sender(self, board_number: int | None) -> Actor:
        """On a board, an address may also be an alias of one of its players."""
        board = self._store.boards.find(board_number) if board_number else None
        if board and self._sender.player not in board.players:
            for player in map(self._store.players.get, board.players):
                if player.address and self._is_sender(player):
                    return self._for_player(player)
        return self._sender

    @cached_property
    def _sender(self) -> Actor:
        return self._for_address(self._mail.parsed.sender)

    def _for_address(self, address: str) -> Actor:
        if player := self._store.players.by_address(address):
            return self._for_player(player)
        proven = self._mail.sender_proven and folded(address) == folded(self._mail.parsed.sender)
        return Actor(address, None, proven, proven)

    def _for_player(self, player: Player) -> Actor:
        proven = self._mail.sender_proven and self._owns_sender(player)
        return Actor(player.address or "", player.number, proven, proven)

    def _owns_sender(self, player: Player) -> bool:
        """Not true of an unproven alias, which only lets the player's keys count."""
        owner = self._store.players.by_address(self._mail.parsed.sender)
        return owner is not None and owner.number == player.number

    def _is_sender(self, player: Player) -> bool:
        return self._store.players.speaks_for(self._mail.parsed.sender, player.number)
