"""The commands that list, show, enter and leave tournaments."""

from pbem.club.pairing.catalog import system_of
from pbem.club.refusal import Refusal
from pbem.club.tournament import LARGEST_FIELD, Tournament
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope, Needs, Typos
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.invitations import note_answer
from pbem.features.competitions.lookup import latest_season, named_tournament, number_from_subject
from pbem.features.competitions.reports import report, view_of
from pbem.features.competitions.tournaments import (
    allow_time,
    begin_tournament,
    save_and_advance,
    withdraw_entrant,
)
from pbem.outbound.events import Notice
from pbem.transaction import Transaction

_MOST_LISTED = 50


@CommandSpec(
    "tournaments",
    ["[GAME] tournaments"],
    help="tournament",
    needs=Needs.NOTHING,
    typos=Typos(alone="tournaments"),
)
def list_tournaments(ctx: CommandContext) -> None:
    newest = ctx.tx.store.tournaments.newest(_MOST_LISTED)
    views = [view_of(ctx.tx, each) for each in newest if each.is_visible_to(ctx.to.player)]
    ctx.tell("tournaments.overview", tournaments=views)


@CommandSpec("tournament_show", ["[GAME] tournament [show] NUMBER"], "tournament", Needs.NOTHING)
def show(ctx: CommandContext) -> None:
    report(ctx.tx, ctx.to, view_of(ctx.tx, named_tournament(ctx)), "asked")


def _joined_in_reply(asked: Command, written: Command) -> Command | None:
    return asked if written.spec is asked.spec and written.args in ((), asked.args) else None


def decline_entry(ctx: CommandContext) -> Notice | None:
    tournament = ctx.tx.store.tournaments.find(int(ctx.args[0]))
    if not (ctx.player and tournament and ctx.player.number in tournament.unanswered):
        return None
    note_answer(ctx.tx, f"tournament {tournament.number}", ctx.player)
    tournament.guests.declined.append(ctx.player.number)
    ctx.tx.store.tournaments.save(tournament)
    return Notice(ctx.to, "tournaments.declined", {"tournament": view_of(ctx.tx, tournament)})


@CommandSpec(
    "tournament_join",
    ["join", "[GAME] tournament join|enter NUMBER [LOGIN]", "join|enter tournament NUMBER [LOGIN]"],
    help="tournament",
    key_scope=KeyScope.PLAYER,
    answers_invitation=True,
    resolve=number_from_subject,
    on_reply=_joined_in_reply,
)
def join(ctx: CommandContext) -> None:
    tx, tournament, player = ctx.tx, latest_season(ctx), enrol(ctx)
    is_unwelcome = player.number in tournament.guests.removed
    if is_unwelcome or tx.store.players.blocks(tournament.organiser, player.number):
        raise Refusal("competitions.tournament_closed")
    _enter(tx, tournament, player.number)
    note_answer(tx, f"tournament {ctx.args[0]}", player)
    is_full = len(tournament.entrants) >= tournament.wanted
    if tournament.stage == "entering" and is_full and not tournament.schedule.has_date:
        begin_tournament(tx, tournament, by=player.number)
    tx.store.tournaments.save(tournament)
    report(tx, player, view_of(tx, tournament), "joined")


def has_room_for_latecomer(tournament: Tournament) -> bool:
    return len(tournament.entrants) < LARGEST_FIELD and system_of(tournament).has_room(tournament)


def _enter(tx: Transaction, tournament: Tournament, player: int) -> None:
    system = system_of(tournament)
    is_late = player in tournament.guests.late and player not in tournament.entrants
    if tournament.stage not in ("entering", "playing"):
        raise Refusal("competitions.tournament_closed")
    if tournament.has_entry_of(player):
        raise Refusal("competitions.already_entered")
    if tournament.stage == "entering":
        if len(tournament.entrants) >= tournament.wanted:
            raise Refusal("competitions.tournament_full")
        tournament.entrants.append(player)
    elif is_late and has_room_for_latecomer(tournament):
        tournament.entrants.append(player)
        system.add_latecomer(tournament, player)
        if any(player in match.players for match in tournament.current_matches()):
            allow_time(tx, tournament, 0.5)
        save_and_advance(tx, tournament)
    elif not system.has_seasons:
        raise Refusal("competitions.tournament_closed")
    elif len(tournament.active) + len(tournament.newcomers) >= LARGEST_FIELD:
        raise Refusal("competitions.tournament_full")
    else:
        tournament.newcomers.append(player)


@CommandSpec(
    "tournament_withdraw",
    ["withdraw", "[GAME] tournament withdraw|leave NUMBER [LOGIN]"],
    help="tournament",
    resolve=number_from_subject,
    needs_plain_yes=True,
)
def withdraw(ctx: CommandContext) -> None:
    tournament, player = named_tournament(ctx), enrol(ctx)
    # A late answer to an old season's mail must not resign the games of a newer one.
    if (latest := latest_season(ctx)).stage == "entering":
        tournament = latest
    withdraw_entrant(ctx.tx, tournament, player)
    report(ctx.tx, player, view_of(ctx.tx, tournament), "withdrawn")
