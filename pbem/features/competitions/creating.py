"""Setting a tournament up."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

from pbem.club.clock import DAY
from pbem.club.pairing.catalog import system_options, systems
from pbem.club.pairing.system import System
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.terms import flag_option, number_option, terms_from
from pbem.club.tournament import LARGEST_FIELD, Schedule, Tournament, usual_round_days
from pbem.commands.command import CommandContext, CommandSpec, Typos
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.challenges import game_options, set_up, terms_for_setup
from pbem.features.competitions.inviting import TEXT_OPTIONS, invite, invite_all
from pbem.reading.dates import read_dates
from pbem.reading.vocabulary import vocabulary_of
from pbem.rules.game import Options
from pbem.transaction import Transaction

MOST_OPEN_FOR_ENTRY = 3
MOST_A_DAY = 10
LONGEST_NAME = 40
LATEST_START = 60
"""Days. An invitation's key lasts no longer."""


@CommandSpec(
    "tournament",
    ["GAME tournament [new] [GUESTS]"],
    help="tournament",
    topics="league swiss knockout championship",
    slots=invite.slots,
    text_options=TEXT_OPTIONS,
    typos=Typos(before_argument="tournament"),
    names_players=True,
    names_many=True,
    carries_message=True,
)
def create(ctx: CommandContext) -> None:
    tx, organiser, game, options = ctx.tx, enrol(ctx), ctx.game, ctx.command.options
    terms = terms_for_setup(terms_from(options), game, set_up(tx, game, options))
    if terms.days is None and not terms.is_live:
        raise Refusal("competitions.tournament_needs_clock")
    if tx.store.tournaments.count_not_begun(organiser.number) >= MOST_OPEN_FOR_ENTRY:
        raise Refusal("competitions.too_many_tournaments", limit=MOST_OPEN_FOR_ENTRY)
    if not tx.spend_allowance("tournament", organiser, MOST_A_DAY, DAY):
        raise Refusal("competitions.too_many_tournaments_today", limit=MOST_A_DAY)
    schedule = Schedule(
        wait_days=number_option(options, "wait", range(1, 31)) or Schedule.wait_days,
        has_date="start" in options,
        round_days=number_option(options, "rounddays", range(1, 1000)) or usual_round_days(terms),
    )
    wait = _until_start(tx, organiser, options) if schedule.has_date else schedule.wait_days * DAY
    system, number = _system(options), tx.store.meta.next_number("tournament")
    tournament = Tournament(
        number=number,
        game=game.name,
        options=game_options(game, options),
        terms=terms,
        organiser=organiser.number,
        due_at=tx.club_time + wait,
        system=system.name,
        settings=_settings(system, options),
        name=_name(options),
        wanted=number_option(options, "players", range(2, LARGEST_FIELD + 1)) or LARGEST_FIELD,
        schedule=schedule,
        entrants=[organiser.number],
        series=number if system.has_seasons else None,
    )
    tx.store.tournaments.add(tournament)
    invite_all(ctx, tournament, ctx.args, "created")


def _system(options: Options) -> System:
    system = systems().get(str(options.get("system", Tournament.system)).replace("-", ""))
    if system is None:
        raise Refusal("competitions.unknown_system", known=sorted(systems()))
    return system


def _settings(system: System, options: Options) -> dict[str, int]:
    for name in system_options():
        if name in options and name not in (*system.numbers, *system.flags):
            raise Refusal("competitions.option_of_other_system", name=name, system=system.name)
    numbers = {name: number_option(options, name, legal) for name, legal in system.numbers.items()}
    flags = {name: flag_option(options, name) for name in system.flags}
    return {name: int(value) for name, value in (numbers | flags).items() if value}


def _name(options: Options) -> str:
    """Mails put a name in quotes, so that it can never read as a command."""
    name = options.get("name", "")
    if not isinstance(name, str) or len(name) > LONGEST_NAME or not name.isprintable():
        raise Refusal("competitions.bad_tournament_name", longest=LONGEST_NAME)
    return name.replace('"', "'")


def _until_start(tx: Transaction, organiser: Player, options: Options) -> float:
    """Seconds until that day begins where the organiser lives."""
    zone = ZoneInfo(organiser.preferences.timezone)
    today = datetime.fromtimestamp(tx.now, zone).date()
    own = vocabulary_of(organiser.preferences.language.tag)
    bad_date = Refusal("competitions.bad_start_date", latest=LATEST_START)
    if str(options["start"]).isdecimal():  # In "-start=18 March" the month is another word.
        raise bad_date
    try:
        day, last, _ = read_dates(str(options["start"]), today, own)
    except Refusal as refusal:
        raise bad_date if refusal.cause == "bad_dates" else refusal from None
    start = datetime.combine(day, time(), zone).timestamp()
    if day != last or not 0 < start - tx.now <= LATEST_START * DAY:
        raise bad_date
    return start - tx.now
