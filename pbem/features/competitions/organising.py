"""What an organiser can do: start, announce, remove, rule and cancel."""

from collections.abc import Sequence

from pbem.club.clock import DAY
from pbem.club.pairing.catalog import system_of
from pbem.club.refusal import Refusal
from pbem.club.tournament import DRAW, LOSS, VOID, WIN, Match, Ruling, Tournament
from pbem.commands.command import CommandContext, CommandSpec, Typos
from pbem.commands.slots import Fields, Fits, Lookups, addresses, game_spellings, handle
from pbem.commands.typos import plain_words
from pbem.features.accounts.identity import enrol
from pbem.features.competitions.lookup import number_from_subject, own_tournament
from pbem.features.competitions.reports import in_batches, report, report_later, view_of
from pbem.features.competitions.tournaments import (
    DAYS_FOR_RULINGS,
    allow_time,
    begin_tournament,
    decide,
    is_settled,
    save_and_advance,
    save_changed_result,
    withdraw_entrant,
)
from pbem.features.messages import within_limit
from pbem.features.tasks import task
from pbem.outbound.events import Notice
from pbem.transaction import Transaction, addressee

ANNOUNCEMENTS_A_DAY = 5
_VERBS = ("add", "announce", "cancel", "export", "invite", "remind", "remove", "result", "roster")


def _failed_command(line: str, lookups: Lookups) -> Refusal | None:
    words = plain_words(line)
    match words[words[0] in game_spellings() :]:
        case ["tournament", verb, *rest] if verb in _VERBS and (not rest or rest[0].isdecimal()):
            return Refusal("competitions.organiser_misuse", verb=verb)
        case ["tournament", number, verb] if verb in _VERBS and number.isdecimal():
            return Refusal("competitions.organiser_misuse", verb=verb)
    return None


@CommandSpec(
    "tournament_start",
    ["[GAME] tournament start NUMBER [LOGIN]"],
    help="organiser",
    typos=Typos(detect=_failed_command),
)
def start(ctx: CommandContext) -> None:
    tournament = own_tournament(ctx)
    if tournament.stage != "entering":
        raise Refusal("competitions.already_begun")
    if len(tournament.entrants) < 2:
        raise Refusal("competitions.too_few_entrants")
    begin_tournament(ctx.tx, tournament, by=ctx.to.player)
    report(ctx.tx, ctx.to, view_of(ctx.tx, tournament), "stage")


@CommandSpec(
    "tournament_cancel",
    ["[GAME] tournament cancel NUMBER [LOGIN]"],
    help="organiser",
    needs_plain_yes=True,
)
def cancel(ctx: CommandContext) -> None:
    """Running games end with no result, and a league has no further season."""
    tx, tournament = ctx.tx, own_tournament(ctx)
    tournament.stage, tournament.due_at = "cancelled", None
    others = (n for n in (*tournament.active, *tournament.newcomers) if n != ctx.to.player)
    report(tx, ctx.to, view_of(tx, tournament), "cancelled")
    report_later(tx, tournament, others, "cancelled")
    save_and_advance(tx, tournament)


@CommandSpec(
    "tournament_announce",
    ["[GAME] tournament announce [NUMBER] [LOGIN]"],
    help="organiser",
    resolve=number_from_subject,
    takes_text=True,
    carries_message=True,
    message_to_entrants=True,
)
def announce(ctx: CommandContext) -> None:
    tx, tournament, writer = ctx.tx, own_tournament(ctx, may_be_over=True), enrol(ctx)
    if not tx.spend_allowance("announcement", writer, ANNOUNCEMENTS_A_DAY, DAY):
        raise Refusal("competitions.too_many_announcements", limit=ANNOUNCEMENTS_A_DAY)
    entered = map(tx.store.players.get, (*tournament.active, *tournament.newcomers))
    readers = [each.number for each in entered if each.gets_mail and each.number != writer.number]

    def send(message: str) -> bool:
        text, cut = within_limit(tx, writer, message)
        for batch in in_batches(readers if text else ()):
            send_announcement.schedule(tx, tournament.number, writer.number, batch, text, cut)
        view = view_of(tx, tournament)
        ctx.tell("tournaments.announced", tournament=view, has_text=bool(text), count=len(readers))
        return bool(readers)

    ctx.take_message = send


@task("tournament_announcement")
def send_announcement(
    tx: Transaction, number: int, writer: int, readers: list[int], text: str, cut: bool
) -> None:
    view = view_of(tx, tx.store.tournaments.get(number))
    facts = {"tournament": view, "handle": view.handle(writer), "text": text, "cut": cut}
    for reader in map(tx.store.players.get, readers):
        if not tx.store.players.blocks(reader.number, writer):
            tx.send(Notice(addressee(reader), "tournaments.announcement", facts, "message"))


def _who(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    yield from handle(words, fields, lookups)
    yield from addresses(words[:1], fields, lookups)


def _number_of(tx: Transaction, who: str) -> int | None:
    player = tx.store.players.by_address(who) if "@" in who else tx.store.players.by_handle(who)
    return player.number if player else None


@CommandSpec(
    "tournament_remove",
    ["[GAME] tournament remove NUMBER WHO [LOGIN]"],
    help="organiser",
    slots={"WHO": _who},
    needs_plain_yes=True,
)
def remove(ctx: CommandContext) -> None:
    """Takes out an entrant, or takes back an invitation."""
    tx, tournament = ctx.tx, own_tournament(ctx)
    number = _number_of(tx, ctx.args[1]) or 0
    has_entered, view = tournament.has_entry_of(number), view_of(tx, tournament)
    if not has_entered and number not in tournament.unanswered:
        raise Refusal("competitions.no_such_entrant")
    if number != ctx.to.player:
        tournament.guests.removed.append(number)
    if has_entered:
        withdraw_entrant(tx, tournament, tx.store.players.get(number), removed=True)
        if number != ctx.to.player:
            report(tx, tx.store.players.get(number), view, "removed", player=number)
    tx.store.tournaments.save(tournament)
    report(tx, ctx.to, view, "removed", player=number)


@CommandSpec(
    "tournament_result",
    ["[GAME] tournament result NUMBER NUMBER WHO [LOGIN]"],
    help="organiser",
    slots=remove.slots,
    needs_plain_yes=True,
    carries_message=True,
    message_to_entrants=True,
)
def rule(ctx: CommandContext) -> None:
    """A game that had ended keeps its record and its rating. Only the table changes."""
    tx, tournament, organiser = ctx.tx, own_tournament(ctx, may_be_over=True), enrol(ctx)
    match = tournament.match_on(board := int(ctx.args[1]))
    if match is None:
        raise Refusal("competitions.no_such_match", board=board)
    if organiser.number in match.players:
        raise Refusal("competitions.own_game")
    ruling = _ruling(tx, match, board, ctx.args[2])
    if not _may_still_change(tx, tournament, match, ruling):
        raise Refusal("competitions.too_late_to_rule", days=DAYS_FOR_RULINGS)
    if ruling.verdict == "replay":
        decide(tx, match, VOID, "void")
        match.replay()
        allow_time(tx, tournament, 0.5)
    else:
        decide(tx, match, {None: DRAW, match.first: WIN}.get(ruling.winner, LOSS), "ruled")
    tournament.rulings.append(ruling)
    save_changed_result(tx, tournament)

    def send(message: str) -> None:
        reason, cut = within_limit(tx, organiser, message)
        facts = {"ruling": ruling, "by": organiser.handle, "reason": reason, "cut": cut}
        view = view_of(tx, tournament)
        for reader in (organiser, *map(tx.store.players.get, match.players)):
            report(tx, reader, view, "ruled", **facts)

    ctx.take_message = send


def _ruling(tx: Transaction, match: Match, board: int, word: str) -> Ruling:
    if word == "draw":
        return Ruling(board, "draw")
    if word == "replay":
        return Ruling(board, "replay")
    winner = _number_of(tx, word)
    if winner not in match.players:
        handles = [tx.store.players.get(each).handle for each in match.players]
        raise Refusal("competitions.winner_not_in_game", handles=handles)
    return Ruling(board, "win", winner)


def _may_still_change(
    tx: Transaction, tournament: Tournament, match: Match, ruling: Ruling
) -> bool:
    if tournament.stage == "cancelled" or is_settled(tx, tournament, match):
        return False
    is_running = tournament.stage == "playing"
    if ruling.verdict == "replay" or (system_of(tournament).needs_winners and not ruling.winner):
        return is_running and match in tournament.current_matches()
    return is_running or tx.club_time < (tournament.schedule.deadline or 0)
