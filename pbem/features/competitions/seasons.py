"""One season after another, and the club's standing championships."""

from pbem.club.clock import DAY
from pbem.club.pairing.catalog import system_of
from pbem.club.terms import Terms
from pbem.club.tournament import (
    LARGEST_FIELD,
    THE_CLUB,
    Guests,
    Schedule,
    Tournament,
    usual_round_days,
)
from pbem.config import Config, ConfigError
from pbem.rules.catalog import game_named
from pbem.transaction import Transaction


def championship_games(config: Config) -> list[str]:
    try:
        return [game_named(name).name for name in config.championships]
    except ValueError as error:
        raise ConfigError(f"championships: {error}") from None


def last_season_of(tx: Transaction, tournament: Tournament) -> Tournament | None:
    return tx.store.tournaments.season(tournament.series, tournament.season - 1)


def next_season_of(tx: Transaction, tournament: Tournament) -> Tournament | None:
    return tx.store.tournaments.season(tournament.series, tournament.season + 1)


def set_up_next_season(tx: Transaction, ended: Tournament) -> None:
    """Everyone is entered again, unless they left or lost all their games on time."""
    is_discontinued = ended.organiser == THE_CLUB and ended.game not in championship_games(
        tx.config
    )
    if not system_of(ended).has_seasons or is_discontinued or next_season_of(tx, ended):
        return
    present = {
        player
        for match in ended.matches()
        for player in match.players
        if match.how != "time" or match.winner == player
    }
    absent = [player for player in ended.entrants if player not in present]
    staying = [player for player in ended.active if player in present]
    tx.store.tournaments.add(
        Tournament(
            number=tx.store.meta.next_number("tournament"),
            game=ended.game,
            options=ended.options,
            terms=ended.terms,
            organiser=ended.organiser,
            due_at=tx.club_time + ended.schedule.wait_days * DAY,
            system=ended.system,
            settings=ended.settings,
            name=ended.name,
            schedule=Schedule(ended.schedule.wait_days, round_days=ended.schedule.round_days),
            entrants=[*staying, *ended.newcomers][:LARGEST_FIELD],
            # They count as invited, so that they may come back to a private league.
            guests=Guests(invited=absent, declined=list(absent), removed=ended.guests.removed),
            series=ended.series,
            season=ended.season + 1,
        )
    )


def keep_championships(tx: Transaction) -> None:
    """See that each game in the setting `championships` has a season."""
    for game in championship_games(tx.config):
        if not tx.store.tournaments.has_championship(game):
            number, terms = tx.store.meta.next_number("tournament"), Terms()
            schedule = Schedule(round_days=usual_round_days(terms))
            tx.store.tournaments.add(
                Tournament(
                    number=number,
                    game=game,
                    options={},
                    terms=terms,
                    organiser=THE_CLUB,
                    due_at=tx.club_time + schedule.wait_days * DAY,
                    system="league",
                    name=f"{game_named(game).title} Championship",
                    schedule=schedule,
                    series=number,
                )
            )
