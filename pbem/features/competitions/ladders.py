"""Each game's standing ladder."""

from pbem.club.board import Board
from pbem.club.ladder import MOST_CHALLENGES, REACH, after_climb, place_at_stake, put_back
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.club.terms import Terms
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Needs, Typos
from pbem.commands.slots import Lookups, game_spellings
from pbem.commands.typos import plain_words
from pbem.features.accounts.identity import enrol, member_named
from pbem.features.challenges.challenges import set_up
from pbem.features.messages import send_to_opponent
from pbem.features.play.turns import open_board
from pbem.features.tasks import task
from pbem.outbound.events import Attachment, Notice
from pbem.outbound.ladder_view import LadderView
from pbem.outbound.result_files import ladder_csv
from pbem.transaction import Transaction


def _failed_command(line: str, lookups: Lookups) -> Refusal | None:
    words = plain_words(line)
    words = words[words[0] in game_spellings() :]
    is_meant = words[0] == "ladder" and words[1:2] in (["join"], ["leave"], ["challenge"])
    return Refusal("competitions.ladder_misuse") if is_meant else None


def _view(ctx: CommandContext) -> LadderView:
    return LadderView(ctx.tx.store, ctx.game, ctx.tx.club_time)


def _report(ctx: CommandContext, occasion: str) -> None:
    ctx.tell("ladders.report", ladder=_view(ctx), reader=ctx.to.player, occasion=occasion)


@CommandSpec(
    "ladder", ["GAME ladder"], "ladder", Needs.NOTHING, typos=Typos(detect=_failed_command)
)
def show(ctx: CommandContext) -> None:
    _report(ctx, "asked")


@CommandSpec(
    "ladder_export", ["GAME ladder export|csv [LOGIN]"], "ladder", key_scope=KeyScope.PLAYER
)
def export(ctx: CommandContext) -> None:
    view = _view(ctx)
    file = Attachment(f"{ctx.game.name}-ladder.csv", ladder_csv(view))
    ctx.tx.send(Notice(ctx.to, "ladders.file", {"ladder": view}, attachments=[file]))


@CommandSpec("ladder_join", ["GAME ladder join|enter [LOGIN]"], help="ladder")
def join(ctx: CommandContext) -> None:
    ladders, player = ctx.tx.store.ladders, _taking_challenges(ctx).number
    if player in (places := ladders.places(ctx.game.name)):
        raise Refusal("competitions.on_ladder_already")
    ladders.set_places(ctx.game.name, [*places, player])
    _report(ctx, "joined")


@CommandSpec("ladder_leave", ["GAME ladder leave|withdraw [LOGIN]"], help="ladder")
def leave(ctx: CommandContext) -> None:
    """Running games go on, and a challenger who wins one still gets the place."""
    if not ctx.tx.store.ladders.remove(ctx.game.name, enrol(ctx).number):
        raise Refusal("competitions.not_on_ladder", game=ctx.game.name, handle=None)
    _report(ctx, "left")


@CommandSpec(
    "ladder_challenge", ["GAME ladder challenge ID [LOGIN]"], "ladder", carries_message=True
)
def challenge(ctx: CommandContext) -> None:
    """The board opens at once, and the challenger moves first."""
    tx, game, player, view = ctx.tx, ctx.game, _taking_challenges(ctx), _view(ctx)
    other = member_named(tx, ctx.args[0])
    _require_challenge(view, player, other)
    board = open_board(tx, game, set_up(tx, game, {}), Terms(), (player, other))
    board.on_ladder = True
    tx.store.boards.save(board)
    ctx.take_message = lambda text: send_to_opponent(tx, board.number, 0, text)


def _taking_challenges(ctx: CommandContext) -> Player:
    """Whoever joins a ladder or challenges on it can be challenged there again."""
    player = enrol(ctx)
    if ctx.game.name in player.preferences.unsubscribed_games:
        player.preferences.unsubscribed_games.remove(ctx.game.name)
        ctx.tx.store.players.save(player)
    return player


@task("leave_ladders")
def leave_ladders(tx: Transaction, player: int) -> None:
    for game in tx.store.players.get(player).preferences.unsubscribed_games:
        tx.store.ladders.remove(game, player)


def _require_challenge(view: LadderView, player: Player, other: Player) -> None:
    game = view.game.name
    if player.number not in view.order:
        raise Refusal("competitions.not_on_ladder", game=game, handle=None)
    if other.number not in view.order:
        raise Refusal("competitions.not_on_ladder", game=game, handle=other.handle)
    if other.number not in view.within_reach(player.number):
        raise Refusal("competitions.out_of_reach", game=game, reach=REACH)
    if not view.may_challenge(player.number):
        raise Refusal("competitions.challenges_out", limit=MOST_CHALLENGES)
    if (why := view.shield(other.number, player.number)) == "closed":
        raise Refusal("challenges.not_available")
    if why:
        raise Refusal(
            "competitions.cannot_be_challenged", handle=other.handle, why=why, limit=MOST_CHALLENGES
        )


def move_on_ladder(tx: Transaction, board: Board) -> None:
    if not board.on_ladder:
        return
    ladders, left = tx.store.ladders, place_at_stake(board.number)
    places = ladders.places(board.game)
    board.ladder_places = {n: places.index(n) for n in (*board.players, left) if n in places}
    tx.store.boards.save(board)
    if board.winner == 0:
        places = after_climb(places, board.first, left if left in places else board.second)
    ladders.set_places(board.game, [each for each in places if each != left])
    if board.winner is not None and board.end == "time":
        ladders.remove(board.game, board.players[1 - board.winner])
    order = ladders.order(board.game)
    for number in (each for each in board.players if each in places):
        place = order.index(number) + 1 if number in order else None
        player, title = tx.store.players.get(number), board.rules.title
        tx.footnote(player, "ladder_place", board, game=board.game, title=title, place=place)


def correct_ladder(tx: Transaction, old: Board, board: Board) -> None:
    """Take back a climb and a removal that the `old` result caused, then follow the new one."""
    if not board.on_ladder:
        return
    order, back = tx.store.ladders.places(board.game), {}
    for number, place in board.ladder_places.items():
        if number == place_at_stake(board.number):
            back[number] = place
            continue
        player, seat = tx.store.players.get(number), board.seat_of(number)
        now = order.index(number) if number in order else None
        has_left = player.stopped or player.banned or player.kind == "erased"
        if old.end == "time" and seat != old.winner and not has_left:
            back[number] = place if now is None else min(place, now)
        elif seat == old.winner == 0 and now is not None:
            back[number] = max(place, now)
    tx.store.ladders.set_places(board.game, put_back(order, back))
    move_on_ladder(tx, board)
