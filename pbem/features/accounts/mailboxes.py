"""A player's addresses. One is added only on a yes to a question that names it."""

from dataclasses import replace

from pbem.addresses import folded, is_listed
from pbem.club.clock import DAY
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import Command, CommandContext, CommandSpec
from pbem.features.accounts.identity import enrol
from pbem.features.accounts.settings import tell_settings
from pbem.outbound.events import Addressee, Notice
from pbem.transaction import Transaction, addressee

_REQUESTS_PER_DAY = 5


@CommandSpec(
    "change_address", ["change address|email [LOGIN] ADDRESSES"], "settings", topics="address"
)
def change_address(ctx: CommandContext) -> None:
    player, questions = enrol(ctx), ctx.tx.store.questions
    # Whoever has a mistyped address could otherwise still say yes, and take the account.
    for question in questions.to_other_addresses(player.number, player.address or ""):
        questions.settle(question)
    for place, address in enumerate(ctx.args):
        ask_new_address(ctx.tx, player, address, main=place == 0)
    ctx.tell("account.address_asked", addresses=ctx.args)


@CommandSpec("forget", ["forget [LOGIN] ADDRESSES"], help="settings")
def forget(ctx: CommandContext) -> None:
    player, players = enrol(ctx), ctx.tx.store.players
    for address in ctx.args:
        if folded(address) == folded(player.address or ""):
            raise Refusal("accounts.main_address")
        if not players.speaks_for(address, player.number):
            raise Refusal("accounts.not_your_address")
        players.drop_address(address, player.number)
    tell_settings(ctx, "aliases")


# The next three have no forms, as only the server's own questions hold them.


@CommandSpec("take_address", [], help="settings", needs_plain_yes=True)
def take_address(ctx: CommandContext) -> None:
    move_to_address(ctx.tx, enrol(ctx), ctx.args[0])
    tell_settings(ctx, "address")


@CommandSpec("add_address", [], help="settings", needs_plain_yes=True)
def add_address(ctx: CommandContext) -> None:
    _add(ctx.tx, enrol(ctx), ctx.args[0])
    tell_settings(ctx, "aliases")


@CommandSpec(
    "allow_alias", [], help="settings", question_wording="questions.alias", needs_plain_yes=True
)
def allow_alias(ctx: CommandContext) -> None:
    add_alias(ctx.tx, enrol(ctx), ctx.args[0], proven="proven" in ctx.command.options)


def add_alias(tx: Transaction, player: Player, address: str, *, proven: bool) -> None:
    """Let the player's keys count from an address that they have written from."""
    if tx.store.players.by_address(address) is None:
        tx.store.players.add_address(address, player.number, proven=proven)
        tx.footnote(player, "alias", address=address)


def ask_new_address(tx: Transaction, player: Player, address: str, *, main: bool) -> None:
    """Nothing changes before a yes from the new address."""
    _require_usable(tx, player, address)
    if not tx.spend_allowance("address_request", player, _REQUESTS_PER_DAY, DAY):
        raise Refusal("accounts.too_many_address_requests", limit=_REQUESTS_PER_DAY)
    command = Command.of(take_address if main else add_address, address).stored()
    to, facts = Addressee(address, player.number), {"handle": player.handle, "main": main}
    number = tx.store_question("confirm", to, commands=[command]).number
    notice = Notice(to, "account.confirm_address", facts, "confirm", purpose=Purpose.CONFIRM)
    tx.send(replace(notice, question=number))


def _add(tx: Transaction, player: Player, address: str) -> None:
    _require_usable(tx, player, address)
    tx.store.players.add_address(address, player.number, proven=True)


def move_to_address(tx: Transaction, player: Player, address: str) -> None:
    """Send the player's mail there from now on. The old address no longer speaks for them."""
    old = addressee(player)
    _add(tx, player, address)
    if old.address and folded(old.address) != folded(address):
        tx.store.players.drop_address(old.address, player.number)
        # Whoever has the old mailbox has its links and questions, and may have signed in.
        tx.store.sessions.drop_for(player.number)
        tx.store.questions.drop_sent_to(player.number, old.address)
        if player.gets_mail:
            tx.tell(Addressee(old.address), "account.address_left", handle=player.handle)
    player.address, player.suspended = address, False
    tx.store.players.save(player)


def _require_usable(tx: Transaction, player: Player, address: str) -> None:
    players = tx.store.players
    owner = players.by_address(address)
    unusable = owner.number != player.number if owner else players.has_stopped(address)
    if unusable or not is_listed(address, tx.config.members):
        raise Refusal("accounts.address_unusable")
