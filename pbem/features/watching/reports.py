"""Standings, results and lists of boards, which anyone may ask for."""

from collections.abc import Sequence

from pbem.club.board import Board
from pbem.club.player import HANDLE
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Needs, Typos
from pbem.commands.slots import Fields, Fits, Lookups, plain, with_args
from pbem.features.accounts.identity import SELECTORS, member_named
from pbem.outbound.events import Addressee
from pbem.outbound.view import BoardView
from pbem.rules.catalog import all_games, game_named
from pbem.rules.game import Game
from pbem.transaction import Transaction

PAGE = 50


def selection(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    handles = [plain(word).rstrip(",") for word in words]
    known = [word in SELECTORS or lookups.is_member(word) for word in handles]
    # One unknown word is a mistyped id. Several are a sentence, as in "hex games are fun".
    if len(handles) <= 10 and all(map(HANDLE.fullmatch, handles)) and known.count(False) <= 1:
        yield len(words), with_args(fields, *handles)


@CommandSpec(
    "standings",
    ["GAME standings|ratings [NUMBER]", "standings|ratings|list GAMES", "standings|ratings"],
    help="standings",
    topics="rating",
    needs=Needs.NOTHING,
    typos=Typos(alone="standings"),
)
def standings(ctx: CommandContext) -> None:
    tx, to, page = ctx.tx, ctx.to, 1
    if ctx.command.game:
        games: Sequence[Game] = [ctx.game]
        page = max(int(ctx.args[0]), 1) if ctx.args else 1
    else:
        games = list(map(game_named, ctx.args)) or all_games()
    ratings, skipped = tx.store.ratings, (page - 1) * PAGE
    tables = []
    for game in games:
        best = ratings.best(game.name, PAGE + 1, skipped)
        rows = [(tx.store.players.get(rating.player).handle, rating) for rating in best[:PAGE]]
        own = ratings.find(to.player, game.name) if to.player else None
        tables.append((game, rows, own, len(best) > PAGE))
    tx.tell(to, "ratings.standings", tables=tables, skipped=skipped, next_page=page + 1)


@CommandSpec(
    "stats", ["[GAME] stats [MEMBER] [vs] [MEMBER]", "stats ID"], "standings", Needs.NOTHING
)
def stats(ctx: CommandContext) -> None:
    """One id is compared with the asker, and two with each other."""
    tx, to = ctx.tx, ctx.to
    everyone = [*(member_named(tx, handle) for handle in ctx.args), *filter(None, [ctx.player])]
    if not everyone:
        raise Refusal("watching.no_games_yet")
    player = everyone[0]
    other = next((each for each in everyone if each.number != player.number), None)
    ratings = [(game_named(each.game), each) for each in tx.store.ratings.of(player.number)]
    meetings = tx.store.boards.head_to_head(player.number, other.number) if other else []
    tx.tell(
        to,
        "ratings.stats",
        handle=player.handle,
        ratings=ratings,
        other=other.handle if other else None,
        meetings=[(game_named(game), *scores) for game, *scores in meetings],
    )


@CommandSpec(
    "games",
    [
        "GAME games [SELECTION]",
        "GAME show SELECTION",
        "GAME showas LOGIN SELECTION",
        "all show|games SELECTION",
    ],
    help="standings",
    needs=Needs.NOTHING,
    slots={"SELECTION": selection},
)
def games(ctx: CommandContext) -> None:
    _send_games(ctx.tx, ctx.to, ctx.command.game, ctx.args)


@CommandSpec("history", ["GAME history [SELECTION]"], "standings", Needs.NOTHING, slots=games.slots)
def history(ctx: CommandContext) -> None:
    _send_games(ctx.tx, ctx.to, ctx.command.game, (*ctx.args, "inactive"))


def _send_games(tx: Transaction, to: Addressee, game: str | None, selection: Sequence[str]) -> None:
    """`selection` is pbmserv's: ids, and words such as `active` or `next`."""
    players = [member_named(tx, word).number for word in selection if word not in SELECTORS]
    over = None if "all" in selection else "inactive" in selection

    def is_selected(board: Board) -> bool:
        return (
            all(player in board.players for player in players)
            and ("next" not in selection or not players or board.players[board.turn] == players[0])
            and ("tournament" not in selection or board.tournament is not None)
            and ("standard" not in selection or board.tournament is None)
        )

    player = players[0] if players else None
    found = tx.store.boards.public(limit=4 * PAGE, game=game, player=player, over=over)
    boards = list(filter(is_selected, found))
    views = [BoardView(tx.store, board, None, tx.now) for board in boards[:PAGE]]
    tx.tell(to, "lists.boards", views=views, more=len(boards) > PAGE)
