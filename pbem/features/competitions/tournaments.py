"""A tournament's course, from its first round to its winner."""

from dataclasses import replace
from itertools import islice

from pbem.club.board import Board
from pbem.club.clock import DAY
from pbem.club.pairing.catalog import system_of
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.tournament import DRAW, LOSS, THE_CLUB, VOID, WIN, How, Match, Tournament
from pbem.features.challenges.challenges import set_up
from pbem.features.competitions.reports import (
    AT_A_TIME,
    organiser_of,
    report_later,
    report_to_field,
)
from pbem.features.competitions.seasons import (
    championship_games,
    last_season_of,
    next_season_of,
    set_up_next_season,
)
from pbem.features.play.turns import end_board, open_board
from pbem.features.ratings import rating_of
from pbem.features.tasks import task
from pbem.rules.catalog import game_named
from pbem.transaction import Transaction

DAYS_FOR_RULINGS = 7
_LONGEST_WARNING = 7 * DAY


def attend_to_tournament(tx: Transaction, tournament: Tournament) -> None:
    """Do what has fallen due: the start, the warning that a round's time runs out, or its end."""
    schedule = tournament.schedule
    if tournament.stage == "entering":
        begin_tournament(tx, tournament)
    elif schedule.warned:
        tournament.due_at = None
        advance.schedule(tx, tournament.number)
    else:
        schedule.warned, tournament.due_at = True, schedule.deadline
        late = [
            p for match in tournament.current_matches() if not match.scores for p in match.players
        ]
        organiser = organiser_of(tx, tournament)
        report_later(tx, tournament, [*late, *([organiser.number] if organiser else ())], "warning")
    tx.store.tournaments.save(tournament)


def begin_tournament(tx: Transaction, tournament: Tournament, by: int | None = None) -> None:
    """Seed the field and pair the first round. The caller answers the player `by` itself."""
    if len(tournament.entrants) >= 2:
        ratings = {
            number: rating_of(tx, tournament.game, tx.store.players.get(number)).rating
            for number in tournament.entrants
        }
        tournament.entrants.sort(key=lambda number: -ratings[number])
        tournament.stage = "playing"
        _next_round(tx, tournament, by)
    elif tournament.organiser == THE_CLUB and tournament.game in championship_games(tx.config):
        tournament.due_at = tx.club_time + tournament.schedule.wait_days * DAY
    else:
        tournament.stage, tournament.due_at = "cancelled", None
        report_to_field(tx, tournament)
    tx.store.tournaments.save(tournament)


def withdraw_entrant(
    tx: Transaction, tournament: Tournament, player: Player, *, removed: bool = False
) -> None:
    """Finished games stand, and the others are lost. Those of a `removed` player are not rated."""
    number = player.number
    if tournament.stage not in ("entering", "playing") or not tournament.has_entry_of(number):
        raise Refusal("competitions.not_entered")
    if number in tournament.newcomers:
        tournament.newcomers.remove(number)
    elif tournament.stage == "entering":
        tournament.entrants.remove(number)
        tournament.guests.declined.append(number)
    else:
        tournament.withdrawn.append(number)
    for match in tournament.current_matches():
        if number in match.players and not match.scores:
            _give_up(tx, match, match.players.index(number), removed)
    save_and_advance(tx, tournament)


def _give_up(tx: Transaction, match: Match, seat: int, removed: bool) -> None:
    scores, board = WIN if seat else LOSS, tx.store.boards.find(match.board or 0)
    if board is None or removed:
        decide(tx, match, scores, "walkover")
    elif not board.is_over:
        match.scores = scores
        end_board(tx, board, "resign", 1 - seat, by=seat)


def decide(tx: Transaction, match: Match, scores: tuple[float, float], how: How) -> None:
    """Give a match a result that was not played for. A game that is cut short is not rated."""
    match.scores, match.how = scores, how
    board = tx.store.boards.find(match.board or 0)
    if board and not board.is_over:
        board.terms = replace(board.terms, rated=False)
        end = "annulled" if scores == VOID else "overdue" if how == "overdue" else "ruling"
        end_board(tx, board, end, {WIN: 0, LOSS: 1}.get(scores))


def record_result(tx: Transaction, board: Board) -> None:
    tournament = tx.store.tournaments.find(board.tournament or 0)
    match = tournament.match_on(board.number) if tournament else None
    if tournament and match and not match.scores:
        _take_result(match, board)
        save_and_advance(tx, tournament)


def record_correction(tx: Transaction, board: Board) -> None:
    """Follow the operator's correction, unless the old result has decided who played on."""
    tournament = tx.store.tournaments.find(board.tournament or 0)
    match = tournament.match_on(board.number) if tournament else None
    if tournament and match and not is_settled(tx, tournament, match):
        _take_result(match, board)
        tournament.rulings = [each for each in tournament.rulings if each.board != board.number]
        save_changed_result(tx, tournament)


def save_changed_result(tx: Transaction, tournament: Tournament) -> None:
    """After the end, all get the new table, which may have another winner."""
    if tournament.stage == "over":
        tournament.winners = system_of(tournament).winners(tournament)
        report_to_field(tx, tournament)
    save_and_advance(tx, tournament)


def is_settled(tx: Transaction, tournament: Tournament, match: Match) -> bool:
    """Whether the field of a later round or season rests on this match's result."""
    following = next_season_of(tx, tournament)
    is_past = match not in tournament.current_matches()
    return bool(following and following.rounds) or (is_past and system_of(tournament).eliminates)


def _take_result(match: Match, board: Board) -> None:
    match.scores = {"won": WIN, "lost": LOSS, "draw": DRAW, "none": VOID}[board.result_for(0)]
    match.how = "void" if match.scores == VOID else "time" if board.end == "time" else "played"


def save_and_advance(tx: Transaction, tournament: Tournament) -> None:
    tx.store.tournaments.save(tournament)
    advance.schedule(tx, tournament.number)


@task("tournament_advance")
def advance(tx: Transaction, number: int) -> None:
    """Open or close a few of the round's boards. Once all are decided, go on to the next round."""
    tournament = tx.store.tournaments.get(number)
    deadline = tournament.schedule.deadline
    is_overdue = deadline is not None and deadline <= tx.club_time
    if tournament.stage == "playing" and system_of(tournament).needs_winners:
        _replay_draws(tx, tournament, is_overdue)
    undecided = [match for match in tournament.current_matches() if not match.scores]
    must_end = is_overdue or tournament.stage == "cancelled"
    batch = list(islice((match for match in undecided if must_end or not match.board), AT_A_TIME))
    for match in batch:
        if must_end:
            _cut_short(tx, tournament, match)
        else:
            _open(tx, tournament, match)
    if batch:
        advance.schedule(tx, number)
    elif tournament.stage == "playing" and not undecided:
        _next_round(tx, tournament)
    tx.store.tournaments.save(tournament)


def _replay_draws(tx: Transaction, tournament: Tournament, is_overdue: bool) -> None:
    for match in tournament.current_matches():
        if match.scores and not match.winner and match.board:
            if is_overdue:
                _cut_short(tx, tournament, match)
            else:
                match.replay(other_colours=True)


def _open(tx: Transaction, tournament: Tournament, match: Match) -> None:
    first, second = (tx.store.players.get(number) for number in match.players)
    first_plays, second_plays = (each not in tournament.withdrawn for each in match.players)
    if not (first_plays and second_plays):
        decide(tx, match, (float(first_plays), float(second_plays)), "walkover")
        return
    game = game_named(tournament.game)
    # Two players keep their board for a second game, which matters where boards are random.
    met = (m for m in tournament.current_matches() if {*m.players} == {*match.players})
    earlier = next((n for m in met for n in (*m.replayed, m.board) if n), None)
    setup = tx.store.boards.get(earlier).setup if earlier else set_up(tx, game, tournament.options)
    match.board = open_board(
        tx, game, setup, tournament.terms, (first, second), tournament=tournament.number
    ).number


def _cut_short(tx: Transaction, tournament: Tournament, match: Match) -> None:
    """Past the deadline a game is drawn. Where a winner is needed, the quicker player wins."""
    if tournament.stage == "cancelled":
        decide(tx, match, VOID, "void")
    elif not system_of(tournament).needs_winners:
        decide(tx, match, DRAW, "overdue")
    else:
        taken = dict.fromkeys(match.players, 0.0)
        for board in map(tx.store.boards.get, filter(None, (*match.replayed, match.board))):
            for seat, player in enumerate(board.players):
                taken[player] += board.time_taken(seat, tx.now)
        decide(tx, match, WIN if taken[match.first] == min(taken.values()) else LOSS, "overdue")


def _next_round(tx: Transaction, tournament: Tournament, by: int | None = None) -> None:
    system = system_of(tournament)
    if groups := system.next_round(tournament, last_season_of(tx, tournament)):
        tournament.rounds.append(groups)
        tournament.schedule.deadline = None
        allow_time(tx, tournament, 1)
    else:
        tournament.stage, tournament.winners = "over", system.winners(tournament)
        tournament.due_at = None
        tournament.schedule.deadline = tx.club_time + DAYS_FOR_RULINGS * DAY
        set_up_next_season(tx, tournament)
    report_to_field(tx, tournament, but=by)
    if groups:
        advance.schedule(tx, tournament.number)


def allow_time(tx: Transaction, tournament: Tournament, share: float) -> None:
    """See that the round has at least this share of its longest duration left."""
    schedule = tournament.schedule
    seconds = share * (schedule.round_days or 0) * DAY
    if not seconds:
        tournament.due_at = None
    elif tx.club_time + seconds > (schedule.deadline or 0):
        schedule.deadline, schedule.warned = tx.club_time + seconds, False
        tournament.due_at = schedule.deadline - min(_LONGEST_WARNING, seconds / 3)
