"""The commands that set a tournament up, enter and leave it, and show it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.club.clock import DAY
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.question import Question
from pbem.club.refusal import Refusal
from pbem.club.terms import flag_option, number_option, terms_from
from pbem.club.tournament import LARGEST_FIELD, LARGEST_GROUP, TOURNAMENT_OPTIONS, Tournament
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandContext, CommandSpec, Needs, Typos
from pbem.commands.grammar import normal
from pbem.commands.parties import read_parties
from pbem.commands.slots import Fields, Fits, Lookups, plain, with_args
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.challenges import game_options, known_options, set_up, terms_for_setup
from pbem.features.challenges.invitations import invitee_named, note_answer, spend_invitation
from pbem.features.competitions.tournaments import (
    begin_tournament,
    show_tournament,
    withdraw_entrant,
)
from pbem.outbound.events import Notice
from pbem.outbound.tournament_view import TournamentView
from pbem.store.store import Store
from pbem.transaction import Transaction, addressee

MOST_OPEN_FOR_ENTRY = 3
_DAYS_FOR_ENTRY = 7
_MOST_LISTED = 50
_IN_SUBJECT = re.compile(r"(?i) tournament ([0-9]{1,6})$")


class TournamentNeedsClock(Refusal): ...


class TooManyTournaments(Refusal):
    limit: int


class UnknownTournament(Refusal):
    number: int


class WhichTournament(Refusal):
    verb: str


class TournamentClosed(Refusal): ...


class AlreadyEntered(Refusal): ...


class NotOrganiser(Refusal): ...


class TooFewEntrants(Refusal): ...


class InviteeRefused(Refusal):
    who: str
    refusal: Refusal


def _guests(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    known = known_options(fields, *TOURNAMENT_OPTIONS)
    first = plain(words[0]).rstrip(",")
    opens_list = first[:1] == "-" or first.partition("=")[0] in known or lookups.is_member(first)
    if len(words) > 1 and not (opens_list or any("@" in word for word in words)):
        return  # a sentence, as in "hex tournament starts soon"
    whom, chosen = read_parties(" ".join(words), known, many=True)
    yield len(words), {**with_args(fields, *whom), "options": chosen}


@CommandSpec(
    "tournament",
    ["GAME tournament [new] [GUESTS]"],
    help="tournament",
    slots={"GUESTS": _guests},
    typos=Typos(before_argument="tournament"),
    names_players=True,
)
def create(ctx: CommandContext) -> None:
    tx, organiser, game, options = ctx.tx, enrol(ctx), ctx.game, ctx.command.options
    terms = terms_for_setup(terms_from(options), game, set_up(tx, game, options))
    if terms.days is None and not terms.is_live:
        raise TournamentNeedsClock
    entering = [each for each in tx.store.tournaments.unfinished() if each.stage == "entering"]
    if sum(each.organiser == organiser.number for each in entering) >= MOST_OPEN_FOR_ENTRY:
        raise TooManyTournaments(limit=MOST_OPEN_FOR_ENTRY)
    wait = number_option(options, "wait", range(1, 31)) or _DAYS_FOR_ENTRY
    tournament = Tournament(
        number=tx.store.meta.next_number("tournament"),
        game=game.name,
        options=game_options(game, options),
        terms=terms,
        organiser=organiser.number,
        starts_at=tx.club_time + wait * DAY,
        wanted=number_option(options, "players", range(2, LARGEST_FIELD + 1)) or LARGEST_FIELD,
        group_size=number_option(options, "group", range(3, LARGEST_GROUP + 1)) or LARGEST_GROUP,
        double=flag_option(options, "double"),
        entrants=[organiser.number],
    )
    tx.store.tournaments.add(tournament)
    _invite_all(tx, tournament, organiser, ctx.args)
    show_tournament(tx, addressee(organiser), tournament, "created")


@CommandSpec(
    "tournaments",
    ["[GAME] tournaments"],
    help="tournament",
    needs=Needs.NOTHING,
    typos=Typos(alone="tournaments"),
)
def list_tournaments(ctx: CommandContext) -> None:
    newest = ctx.tx.store.tournaments.newest(_MOST_LISTED)
    visible = (each for each in newest if each.is_visible_to(ctx.to.player))
    views = [TournamentView(ctx.tx.store, each, ctx.tx.now) for each in visible]
    ctx.tell("tournaments.overview", tournaments=views)


@CommandSpec("tournament_show", ["[GAME] tournament [show] NUMBER"], "tournament", Needs.NOTHING)
def show(ctx: CommandContext) -> None:
    show_tournament(ctx.tx, ctx.to, _tournament(ctx), "asked")


@CommandSpec(
    "tournament_invite",
    ["[GAME] tournament invite NUMBER GUESTS"],
    help="tournament",
    topics="invite",
    slots=create.slots,
    names_players=True,
)
def invite(ctx: CommandContext) -> None:
    tournament = _own_tournament(ctx)
    _invite_all(ctx.tx, tournament, enrol(ctx), ctx.args[1:])
    show_tournament(ctx.tx, ctx.to, tournament, "invited")


def _number_from_subject(store: Store, command: Command, reply: Reply) -> Command:
    if command.args:
        return command
    if named := _IN_SUBJECT.search(normal(reply.subject)):
        return replace(command, args=(named[1],))
    raise WhichTournament(command.verb.partition("_")[2])


def _joined_in_reply(asked: Command, written: Command) -> Command | None:
    return asked if written.spec is asked.spec and written.args in ((), asked.args) else None


def _note_answer(ctx: CommandContext) -> None:
    if ctx.player:
        note_answer(ctx.tx, f"tournament {ctx.args[0]}", ctx.player)


@CommandSpec(
    "tournament_join",
    ["join", "[GAME] tournament join|enter NUMBER [LOGIN]", "join|enter tournament NUMBER [LOGIN]"],
    help="tournament",
    answers_invitation=True,
    resolve=_number_from_subject,
    on_reply=_joined_in_reply,
    on_no=_note_answer,
)
def join(ctx: CommandContext) -> None:
    tx, tournament, player = ctx.tx, _tournament(ctx), enrol(ctx)
    _require_entering(tournament)
    if player.number in tournament.entrants:
        raise AlreadyEntered
    if tx.store.players.blocks(tournament.organiser, player.number):
        raise TournamentClosed
    _note_answer(ctx)
    tournament.entrants.append(player.number)
    tx.store.tournaments.save(tournament)
    if len(tournament.entrants) >= tournament.wanted:
        begin_tournament(tx, tournament)
    else:
        show_tournament(tx, addressee(player), tournament, "joined")


@CommandSpec(
    "tournament_withdraw",
    ["withdraw", "[GAME] tournament withdraw|leave NUMBER [LOGIN]"],
    help="tournament",
    resolve=_number_from_subject,
)
def withdraw(ctx: CommandContext) -> None:
    withdraw_entrant(ctx.tx, _tournament(ctx), enrol(ctx))


@CommandSpec("tournament_start", ["[GAME] tournament start NUMBER [LOGIN]"], help="tournament")
def start(ctx: CommandContext) -> None:
    tournament = _own_tournament(ctx)
    if len(tournament.entrants) < 2:
        raise TooFewEntrants
    begin_tournament(ctx.tx, tournament)


def _tournament(ctx: CommandContext) -> Tournament:
    tournament = ctx.tx.store.tournaments.find(number := int(ctx.args[0]))
    if tournament is None or not tournament.is_visible_to(ctx.to.player):
        raise UnknownTournament(number)
    return tournament


def _own_tournament(ctx: CommandContext) -> Tournament:
    tournament = _tournament(ctx)
    _require_entering(tournament)
    if ctx.to.player != tournament.organiser:
        raise NotOrganiser
    return tournament


def _require_entering(tournament: Tournament) -> None:
    if tournament.stage != "entering":
        raise TournamentClosed


def _invite_all(
    tx: Transaction, tournament: Tournament, inviter: Player, whom: Sequence[str]
) -> None:
    for who in whom:
        invitee = invitee_named(tx, who)
        if invitee.number in (*tournament.entrants, *tournament.invited):
            continue
        try:
            spend_invitation(
                tx, f"tournament {tournament.number}", inviter, invitee, tournament.game
            )
        except Refusal as refusal:
            raise InviteeRefused(who=who, refusal=refusal) from None
        tournament.invited.append(invitee.number)
        _send_invitation(tx, tournament, inviter, invitee)
    tx.store.tournaments.save(tournament)


def _send_invitation(
    tx: Transaction, tournament: Tournament, inviter: Player, invitee: Player
) -> None:
    number = tx.store.meta.next_number("question")
    entry = Command.of(join, str(tournament.number)).stored()
    tx.store.questions.add(
        Question(number, "confirm", invitee.number, invitee.address or "", tx.now, commands=[entry])
    )
    view = TournamentView(tx.store, tournament, tx.now)
    tx.send(
        Notice(
            addressee(invitee),
            "tournaments.invite",
            {"tournament": view, "inviter": inviter, "stranger": invitee.kind == "stranger"},
            "invite",
            purpose=Purpose.CONFIRM,
            question=number,
            unsubscribe=Purpose.QUIT_ALL,
        )
    )
