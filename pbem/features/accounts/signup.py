"""Choosing and changing an id and a password."""

from collections.abc import Sequence

from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import Command, CommandContext, CommandSpec, Typos
from pbem.commands.slots import Fields, Fits, Lookups, plain, with_args
from pbem.commands.typos import misuse, nearest, plain_words
from pbem.features.accounts.identity import (
    enrol,
    new_player,
    rename,
    require_free_handle,
    set_password,
)
from pbem.features.accounts.mailboxes import ask_new_address
from pbem.features.accounts.settings import tell_settings
from pbem.store.store import Store


def _first_address(store: Store, command: Command, actor: Actor) -> str | None:
    """A signup that names addresses needs a yes from the first."""
    return command.args[1] if len(command.args) > 1 else None


def _new_id(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    yield 1, with_args(fields, plain(words[0])[:40])


def _failed_change(line: str, lookups: Lookups) -> Refusal | None:
    words = [word for word in plain_words(line) if word != "my"]
    if not (2 <= len(words) <= 6 and words[0] == "change"):
        return None
    meant = nearest(words[1], ("password", "address", "id", "timezone"))
    return misuse(meant, meant != words[1]) if meant else None


@CommandSpec(
    "signup",
    ["signup ID NEW_PASSWORD [ADDRESSES]", "add ID NEW_PASSWORD ADDRESSES"],
    help="settings",
    typos=Typos(before_password="signup"),
    speaks_for=_first_address,
)
def signup(ctx: CommandContext) -> None:
    tx, handle = ctx.tx, ctx.args[0]
    require_free_handle(tx, handle, ctx.player)
    ctx.player = ctx.player or new_player(tx, ctx.actor.address, "member", handle)
    player = enrol(ctx)
    player.welcomed = True
    rename(tx, player, handle)
    set_password(tx, player, ctx.command.new_password_hash)
    ctx.tell("account.signed_up", handle=handle)
    for address in ctx.args[2:]:
        ask_new_address(tx, player, address, main=False)


@CommandSpec(
    "change_id", ["change id [LOGIN] NEW_ID"], "settings", topics="id", slots={"NEW_ID": _new_id}
)
def change_id(ctx: CommandContext) -> None:
    rename(ctx.tx, enrol(ctx), ctx.args[0])
    tell_settings(ctx, "id")


@CommandSpec(
    "change_password",
    ["change password [LOGIN] NEW_PASSWORD"],
    help="settings",
    topics="password",
    typos=Typos(before_password="password", detect=_failed_change),
)
def change_password(ctx: CommandContext) -> None:
    set_password(ctx.tx, enrol(ctx), ctx.command.new_password_hash)
    tell_settings(ctx, "password")
