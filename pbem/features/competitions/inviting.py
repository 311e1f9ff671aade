"""Inviting people to a tournament, and reminding them."""

from collections.abc import Sequence

from pbem.club.keys import Purpose
from pbem.club.pairing.catalog import tournament_options
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.tournament import LARGEST_FIELD, Tournament
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope
from pbem.commands.parties import read_parties
from pbem.commands.slots import Fields, Fits, Lookups, plain, with_args
from pbem.features.accounts.identity import enrol
from pbem.features.accounts.language import language_option, pass_language_on
from pbem.features.challenges.challenges import known_options
from pbem.features.challenges.invitations import (
    invitee_named,
    is_invitable,
    require_invitable,
    spend_invitation,
)
from pbem.features.competitions.entries import has_room_for_latecomer, join
from pbem.features.competitions.lookup import number_from_subject, own_tournament
from pbem.features.competitions.reports import in_batches, report, view_of
from pbem.features.messages import within_limit
from pbem.features.tasks import task
from pbem.outbound.events import Notice
from pbem.transaction import Transaction, addressee

TEXT_OPTIONS = ("name", "start")
_MOST_INVITED = 2 * LARGEST_FIELD


def guests(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    known = known_options(fields, *tournament_options())
    first = plain(words[0]).rstrip(",")
    opens_list = first[:1] == "-" or first.partition("=")[0] in known or lookups.is_member(first)
    if len(words) > 1 and not (opens_list or "args" in fields or any("@" in w for w in words)):
        return  # a sentence, as in "hex tournament starts soon"
    whom, chosen = read_parties(" ".join(words), known, many=True, texts=TEXT_OPTIONS)
    yield len(words), {**with_args(fields, *whom), "options": chosen}


@CommandSpec(
    "tournament_invite",
    ["[GAME] tournament invite|add NUMBER GUESTS"],
    help="organiser",
    topics="invite",
    slots={"GUESTS": guests},
    text_options=TEXT_OPTIONS,
    names_players=True,
    names_many=True,
    carries_message=True,
)
def invite(ctx: CommandContext) -> None:
    tournament = own_tournament(ctx)
    if tournament.stage == "playing" and not has_room_for_latecomer(tournament):
        raise Refusal("competitions.no_room_for_latecomer")
    invite_all(ctx, tournament, ctx.args[1:], "invited")


def invite_all(
    ctx: CommandContext, tournament: Tournament, whom: Sequence[str], occasion: str
) -> None:
    """Invite those who may be invited, with the mail's message, and report on the others."""
    tx, inviter = ctx.tx, enrol(ctx)
    guests = tournament.guests
    guests.language = language_option(ctx.command.options) or guests.language
    invited: list[int] = []
    refused: dict[str, tuple[Refusal, list[str]]] = {}
    for who in dict.fromkeys(whom):
        try:
            with tx.attempt():
                invited.append(_add_guest(tx, tournament, inviter, who))
        except Refusal as refusal:
            refused.setdefault(f"{refusal} {refusal.facts}", (refusal, []))[1].append(who)
    tx.store.tournaments.save(tournament)
    facts = {"sent": len(invited), "refused": list(refused.values())}
    report(tx, inviter, view_of(tx, tournament), occasion, **facts)
    _send_with_message(ctx, tournament, invited, again=False)


def _add_guest(tx: Transaction, tournament: Tournament, inviter: Player, who: str) -> int:
    invitee, guests = invitee_named(tx, who), tournament.guests
    number, is_late = invitee.number, tournament.stage == "playing"
    if number in tournament.entrants:
        raise Refusal("competitions.entered_before")
    if number in (guests.late if is_late else guests.invited) and number not in guests.removed:
        raise Refusal("competitions.invited_before")
    if len(guests.invited) >= _MOST_INVITED:
        raise Refusal("competitions.too_many_guests", limit=_MOST_INVITED)
    is_asked_again = is_late and number in guests.invited and number not in guests.late
    if invitee.kind == "stranger" and not is_asked_again:
        spend_invitation(tx, f"tournament {tournament.number}", inviter, invitee, tournament.game)
    else:
        require_invitable(tx, inviter, invitee, tournament.game)
    pass_language_on(tx, inviter, invitee, guests.language)
    guests.add(number, late=is_late)
    return number


@CommandSpec(
    "tournament_roster",
    ["[GAME] tournament roster [NUMBER] [LOGIN]", "roster"],
    help="organiser",
    key_scope=KeyScope.PLAYER,
    resolve=number_from_subject,
)
def roster(ctx: CommandContext) -> None:
    tournament = own_tournament(ctx, may_be_over=True)
    ctx.tell("tournaments.roster", tournament=view_of(ctx.tx, tournament), reminded=None)


@CommandSpec(
    "tournament_remind",
    ["[GAME] tournament remind [NUMBER] [LOGIN]"],
    help="organiser",
    resolve=number_from_subject,
    carries_message=True,
    message_to_entrants=True,
)
def remind(ctx: CommandContext) -> None:
    """Nobody is reminded more than once."""
    tx, tournament, inviter = ctx.tx, own_tournament(ctx), enrol(ctx).number
    silent = [
        number
        for number in tournament.unanswered
        if number not in tournament.guests.reminded and _is_awaited(tx, tournament, inviter, number)
    ]
    tournament.guests.reminded += silent
    tx.store.tournaments.save(tournament)
    ctx.tell("tournaments.roster", tournament=view_of(tx, tournament), reminded=len(silent))
    _send_with_message(ctx, tournament, silent, again=True)


def _is_awaited(tx: Transaction, tournament: Tournament, inviter: int, number: int) -> bool:
    is_open = tournament.stage == "entering" or (
        tournament.stage == "playing" and number in tournament.guests.late
    )
    player = tx.store.players.get
    return is_open and is_invitable(tx, player(inviter), player(number), tournament.game)


def _send_with_message(
    ctx: CommandContext, tournament: Tournament, invitees: list[int], *, again: bool
) -> None:
    inviter = enrol(ctx)

    def send(text: str) -> bool:
        note, cut = within_limit(ctx.tx, inviter, text)
        for batch in in_batches(invitees):
            send_invitations.schedule(
                ctx.tx, tournament.number, inviter.number, batch, note, cut, again
            )
        return bool(invitees)

    ctx.take_message = send


@task("tournament_invitations")
def send_invitations(
    tx: Transaction,
    number: int,
    inviter: int,
    invitees: list[int],
    note: str,
    cut: bool,
    again: bool,
) -> None:
    tournament, entry = tx.store.tournaments.get(number), Command.of(join, str(number)).stored()
    facts = {"tournament": view_of(tx, tournament), "note": note, "cut": cut, "again": again}
    for invitee in map(tx.store.players.get, invitees):
        if not (invitee.address and _is_awaited(tx, tournament, inviter, invitee.number)):
            continue
        asked = tx.store_question("confirm", invitee, commands=[entry]).number
        own = {"inviter": tx.store.players.get(inviter), "stranger": invitee.kind == "stranger"}
        tx.send(
            Notice(
                addressee(invitee),
                "tournaments.invite",
                facts | own,
                "invite",
                purpose=Purpose.CONFIRM,
                question=asked,
                unsubscribe=Purpose.QUIT_ALL,
            )
        )
