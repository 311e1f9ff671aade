"""A tournament's course, from its first round to its winner."""

from pbem.club import tournament as tables
from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.tournament import Group, Tournament
from pbem.features.challenges.challenges import set_up
from pbem.features.play.turns import end_board, open_board
from pbem.features.ratings import rating_of
from pbem.outbound.events import Addressee
from pbem.outbound.tournament_view import TournamentView, table_of
from pbem.rules.catalog import game_named
from pbem.transaction import Transaction, addressee


class NotEntered(Refusal): ...


def show_tournament(tx: Transaction, to: Addressee, tournament: Tournament, occasion: str) -> None:
    view = TournamentView(tx.store, tournament, tx.now)
    tx.tell(to, "tournaments.report", tournament=view, occasion=occasion)


def withdraw_entrant(tx: Transaction, tournament: Tournament, player: Player) -> None:
    """Finished games stand, and running ones are lost."""
    entered = player.number in tournament.entrants and player.number not in tournament.withdrawn
    if not entered or tournament.stage not in ("entering", "playing"):
        raise NotEntered
    if tournament.stage == "entering":
        tournament.entrants.remove(player.number)
    else:
        tournament.withdrawn.append(player.number)
    tx.store.tournaments.save(tournament)
    for board in tx.store.boards.running_of(player.number):
        if board.tournament == tournament.number:
            seat = board.players.index(player.number)
            end_board(tx, board, "resign", 1 - seat, by=seat)
    show_tournament(tx, addressee(player), tournament, "withdrawn")


def begin_tournament(tx: Transaction, tournament: Tournament) -> None:
    players = [tx.store.players.get(number) for number in tournament.entrants]
    if len(players) < 2:
        _announce(tx, tournament, "cancelled")
        return
    players.sort(key=lambda player: -rating_of(tx, tournament.game, player).rating)
    groups = tables.split_field([player.number for player in players], tournament.group_size)
    _play_round(tx, tournament, groups)


def advance_tournament(tx: Transaction, ended: Board) -> None:
    """Go on to the final, or to the result, once the last game of a round is over."""
    tournament = tx.store.tournaments.find(ended.tournament) if ended.tournament else None
    if tournament is None or tournament.stage != "playing":
        return
    groups = [group for group in tournament.groups if group.is_final] or tournament.groups
    if not all(tx.store.boards.get(board).is_over for group in groups for board in group.boards):
        return
    results = [table_of(tx.store, tournament, group) for group in groups]
    if len(groups) > 1:
        best = tables.finalists(results, tournament.group_size)
        if len(best) > 1:
            _play_round(tx, tournament, [Group(best, is_final=True)])
            return
    else:
        best = [line.player for line in results[0] if line.place == 1 and not line.withdrawn]
    tournament.winners = best
    _announce(tx, tournament, "over")


def _play_round(tx: Transaction, tournament: Tournament, groups: list[Group]) -> None:
    tournament.groups += groups
    _announce(tx, tournament, "playing")
    game = game_named(tournament.game)
    for group in groups:
        for pair in tables.pairings(group.players):
            first, second = map(tx.store.players.get, pair)
            setup = set_up(tx, game, tournament.options)  # both games of a double share a board
            for players in ((first, second), (second, first))[: 1 + tournament.double]:
                board = open_board(
                    tx, game, setup, tournament.terms, players, tournament=tournament.number
                )
                group.boards.append(board.number)
    tx.store.tournaments.save(tournament)


def _announce(tx: Transaction, tournament: Tournament, stage: tables.Stage) -> None:
    tournament.stage = stage
    tx.store.tournaments.save(tournament)
    view = TournamentView(tx.store, tournament, tx.now)
    for number in tournament.entrants:
        if number not in tournament.withdrawn:
            player = tx.store.players.get(number)
            tx.tell(player, "tournaments.report", tournament=view, occasion="stage")
