"""A player's settings: which mail they get, and whom they refuse."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Typos
from pbem.commands.slots import LITTLE_WORDS, Fields, Fits, Lookups, plain, with_args
from pbem.features.accounts.identity import enrol, member_named
from pbem.features.play.listings import schedule_digest
from pbem.outbound.events import Notice
from pbem.rules.catalog import all_games


def tell_settings(ctx: CommandContext, changed: str | None) -> None:
    """Save the player, and mail them their settings as they now are."""
    tx, player = ctx.tx, enrol(ctx)
    tx.store.players.save(player)
    away = player.vacation.until - tx.club_time
    facts = {
        "changed": changed,
        "player": player,
        "addresses": tx.store.players.addresses_of(player.number),
        "blocked": [other.handle for other in tx.store.players.blocked_by(player.number)],
        "away_until": tx.now + away if away > 0 else None,
        "vacation_days": player.vacation.days_left(tx.config.vacation_days, tx.now),
    }
    tx.send(Notice(ctx.to, "account.settings", facts, replaces_earlier=True))


@CommandSpec(
    "settings",
    ["settings|vacation [LOGIN]"],
    "settings",
    key_scope=KeyScope.PLAYER,
    typos=Typos(alone="settings"),
)
def settings(ctx: CommandContext) -> None:
    tell_settings(ctx, None)


def _switch(verb: str, page: str, values: str = "on|off") -> CommandSpec:
    forms, typos = [f"{verb} ={values} [LOGIN]"], Typos(before_argument=verb)
    return CommandSpec(verb, forms, page, key_scope=KeyScope.PLAYER, typos=typos)


@_switch("echo", "settings", "on")
def echo(ctx: CommandContext) -> None:
    enrol(ctx).preferences.echo = "on" in ctx.args
    tell_settings(ctx, "echo")


@CommandSpec("echo_off", ["echo off [LOGIN]"], "settings")
def echo_off(ctx: CommandContext) -> None:
    """No key proves it, or whoever is forwarded a mail could hide the moves that they forge."""
    enrol(ctx).preferences.echo = False
    tell_settings(ctx, "echo")


@_switch("format", "settings", "text|html")
def mail_format(ctx: CommandContext) -> None:
    enrol(ctx).preferences.pictures = "html" in ctx.args
    tell_settings(ctx, "format")


@_switch("reminders", "clock")
def reminders(ctx: CommandContext) -> None:
    enrol(ctx).preferences.reminders = "on" in ctx.args
    tell_settings(ctx, "reminders")


@_switch("digest", "list")
def digest(ctx: CommandContext) -> None:
    if "on" in ctx.args:
        schedule_digest(ctx.tx, enrol(ctx))
    else:
        enrol(ctx).digest_at = None
    tell_settings(ctx, "digest")


def _zone(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    for length in range(1, min(len(words), 3) + 1):
        name = plain("_".join(words[:length]))
        if re.fullmatch(r"[a-z0-9_/+:-]{1,40}", name) and plain(words[0]) not in LITTLE_WORDS:
            yield length, with_args(fields, name)


@CommandSpec(
    "timezone",
    ["[change] timezone ZONE [LOGIN]", "[change] time zone ZONE [LOGIN]"],
    help="clock",
    key_scope=KeyScope.PLAYER,
    topics="zone",
    slots={"ZONE": _zone},
    typos=Typos(before_argument="timezone"),
)
def timezone(ctx: CommandContext) -> None:
    asked, zones = ctx.args[0], _zones()
    if offset := re.fullmatch(r"(?:utc|gmt)_?([+-])_?0?([0-9]{1,2})(?::00)?", asked):
        asked = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"  # POSIX turns the sign.
    if asked not in zones:
        near = get_close_matches(asked, zones, 1, 0.7)
        raise Refusal("accounts.unknown_timezone", near=zones[near[0]] if near else None)
    player = enrol(ctx)
    player.preferences.timezone = zones[asked]
    if player.digest_at:
        schedule_digest(ctx.tx, player)
    tell_settings(ctx, "timezone")


@cache
def _zones() -> dict[str, str]:
    """The time zones by their whole names and by their cities, in lower case."""
    names = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {name.rpartition("/")[2].lower(): name for name in names if "GMT" not in name}
    return cities | {name.lower(): name for name in names}


@CommandSpec("challenges_on", ["GAME accept LOGIN", "[GAME] challenges on [LOGIN]"], "challenge")
def challenges_on(ctx: CommandContext) -> None:
    own = enrol(ctx).preferences
    own.closed_games = sorted(set(own.closed_games) - _games_meant(ctx))
    own.unsubscribed_games = sorted(set(own.unsubscribed_games) - _games_meant(ctx))
    tell_settings(ctx, "challenges")


@CommandSpec("challenges_off", ["GAME reject LOGIN", "[GAME] challenges off [LOGIN]"], "challenge")
def challenges_off(ctx: CommandContext) -> None:
    own = enrol(ctx).preferences
    own.closed_games = sorted(set(own.closed_games) | _games_meant(ctx))
    tell_settings(ctx, "challenges")


def _games_meant(ctx: CommandContext) -> set[str]:
    return {ctx.command.game} if ctx.command.game else {game.name for game in all_games()}


@CommandSpec("limit", ["GAME limit [LOGIN] NUMBER"], "challenge", typos=Typos(after_game="limit"))
def limit(ctx: CommandContext) -> None:
    limits = enrol(ctx).preferences.board_limits
    limits.pop(ctx.game.name, None)
    if most := int(ctx.args[0]):
        limits[ctx.game.name] = most
    tell_settings(ctx, "limit")


def _set_blocked(ctx: CommandContext, *, blocked: bool) -> None:
    other, player = member_named(ctx.tx, ctx.args[0]), enrol(ctx)
    if other.number == player.number:
        raise Refusal("accounts.block_yourself")
    ctx.tx.store.players.set_blocked(player.number, other.number, blocked)
    tell_settings(ctx, "blocks")


@CommandSpec("block", ["block ID [LOGIN]"], "challenge", typos=Typos(before_argument="block"))
def block(ctx: CommandContext) -> None:
    _set_blocked(ctx, blocked=True)


@CommandSpec("unblock", ["unblock ID [LOGIN]"], "challenge", typos=Typos(before_argument="unblock"))
def unblock(ctx: CommandContext) -> None:
    _set_blocked(ctx, blocked=False)
