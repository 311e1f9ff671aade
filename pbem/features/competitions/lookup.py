"""Which tournament a command means, and whether its sender organises it."""

import re
from dataclasses import replace

from pbem.club.refusal import Refusal
from pbem.club.tournament import Tournament
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandContext
from pbem.commands.grammar import normal
from pbem.features.competitions.reports import operator_as_player
from pbem.store.store import Store

_IN_SUBJECT = re.compile(r"(?i)(?:#| tournament (?=[0-9]+(?:$|[:,] )))([0-9]{1,6})")
"""`#NUMBER` in any language, or else the English words, which must stay."""


def number_from_subject(store: Store, command: Command, reply: Reply) -> Command:
    if command.args:
        return command
    if named := _IN_SUBJECT.search(normal(reply.subject)):
        return replace(command, args=(named[1],))
    raise Refusal("competitions.which_tournament", verb=command.verb.partition("_")[2])


def named_tournament(ctx: CommandContext) -> Tournament:
    tournament = ctx.tx.store.tournaments.find(number := int(ctx.args[0]))
    if tournament is None or not tournament.is_visible_to(ctx.to.player):
        raise Refusal("competitions.unknown_tournament", number=number)
    return tournament


def latest_season(ctx: CommandContext) -> Tournament:
    """To join or leave a season that is over is to join or leave the league."""
    tournament = named_tournament(ctx)
    latest = ctx.tx.store.tournaments.latest_season(tournament.series)
    return latest if latest and latest.is_visible_to(ctx.to.player) else tournament


def own_tournament(ctx: CommandContext, *, may_be_over: bool = False) -> Tournament:
    tournament = named_tournament(ctx)
    operator = operator_as_player(ctx.tx)  # Someone must be able to act if the organiser cannot.
    if ctx.to.player != tournament.organiser and not (operator and operator is ctx.player):
        raise Refusal("competitions.not_organiser")
    if tournament.stage in ("over", "cancelled") and not may_be_over:
        raise Refusal("competitions.tournament_ended")
    return tournament
