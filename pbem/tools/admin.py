"""`pbem admin`: the operator's commands for boards and players."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import click
import webencodings

from pbem.club.board import Board
from pbem.club.parsed_mail import Envelope
from pbem.club.player import Player
from pbem.config import Config, require_address
from pbem.features.operator import admin as operator
from pbem.features.operator import announcing, correcting
from pbem.pipeline.intake import Intake
from pbem.pipeline.rate_limits import TooMuchMail
from pbem.store.old_copies import delete_after_erasure
from pbem.store.space import wipe_deleted
from pbem.store.store import Store
from pbem.store.upkeep import board_numbers, players_after
from pbem.tools.data import open_runner, perform
from pbem.tools.options import with_config
from pbem.tools.player_mail import revive, show_player

_BOARD = click.IntRange(0, 2**53)


@click.group("admin")
def command() -> None:
    """List, mend and end games; manage players. PLAYER is an id or an address.

    The server may be running. The players concerned are told by mail.
    """


command.add_command(show_player)
command.add_command(revive)


@command.command()
@with_config()
@click.option("--all", "over", is_flag=True, help="Finished boards too.")
@click.option("--player", metavar="PLAYER", help="Only this player's boards.")
def boards(config: Config, over: bool, player: str | None) -> None:
    """List the running boards."""
    with open_runner(config) as runner:
        store = runner.store
        only = operator.player_called(store, player) if player else None
        found = map(store.boards.get, board_numbers(store, over=over, player=only))
        head = ("board", "game", "first", "second", "moves", "changed", "state")
        _print_table(head, (_board_row(store, board) for board in found))


@command.command()
@with_config()
def players(config: Config) -> None:
    """List the players, with their addresses."""
    with open_runner(config) as runner:
        known = (player for player in players_after(runner.store) if not player.is_visitor)
        rows = (_player_row(runner.store, player) for player in known)
        _print_table(("id", "address", "boards", "state"), rows)


@command.command()
@with_config()
@click.argument("board", type=_BOARD)
@click.option("--moves", type=click.IntRange(1), default=1, show_default=True, help="How many.")
def undo(config: Config, board: int, moves: int) -> None:
    """Take back the last move of a running game."""
    gone = perform(config, lambda tx: operator.take_back_moves(tx, board, moves))
    click.echo(f"Took back {' '.join(gone)} on board {board}.")


@command.command()
@with_config()
@click.argument("board", type=_BOARD)
@click.option("--winner", metavar="PLAYER", help="Without one, the game is not rated.")
def end(config: Config, board: int, winner: str | None) -> None:
    """End a game."""
    perform(config, lambda tx: operator.end_game(tx, board, winner))
    click.echo(f"Board {board} is over.")


@command.command()
@with_config()
@click.argument("board", type=_BOARD)
@click.option("--winner", metavar="PLAYER", help="This player won.")
@click.option("--draw", is_flag=True, help="It was a draw.")
@click.option("--void", is_flag=True, help="It has no result, and is not rated.")
def result(config: Config, board: int, winner: str | None, draw: bool, void: bool) -> None:
    """Correct the result of a finished game, and the ratings."""
    if (winner is not None) + draw + void != 1:
        raise click.UsageError("give one of --winner, --draw and --void")
    with open_runner(config) as runner:
        with runner.store.reading():
            correction = correcting.plan_correction(runner.store, board, winner, drawn=draw)
        runner.perform(lambda tx: correcting.correct_result(tx, correction))
    click.echo(f"Board {board} is corrected, and {len(correction.ratings)} ratings with it.")


@command.command("add-time")
@with_config()
@click.argument("board", type=_BOARD)
@click.argument("player")
@click.argument("days", type=click.IntRange(1, 365))
def add_time(config: Config, board: int, player: str, days: int) -> None:
    """Add days to a player's clock."""
    perform(config, lambda tx: operator.add_time(tx, board, player, days))
    click.echo(f"Added the time on board {board}.")


@command.command()
@with_config()
@click.argument("player")
@click.argument("limit", type=click.IntRange(0, 10_000))
def invitations(config: Config, player: str, limit: int) -> None:
    """Set how many unanswered invitations a player may have. 0 restores the club's limit."""
    perform(config, lambda tx: operator.allow_invitations(tx, player, limit))
    most = limit or config.limits.invitations_per_player
    click.echo(f"{player} may have {most} unanswered invitations.")


@command.command("change-address")
@with_config()
@click.argument("player")
@click.argument("new_address")
def change_address(config: Config, player: str, new_address: str) -> None:
    """Move a player who has lost their mailbox.

    Their other addresses and their password are dropped, and their boards are mailed afresh.
    """
    require_address(new_address, "NEW_ADDRESS")
    perform(config, lambda tx: operator.change_address(tx, player, new_address))
    click.echo(f"Mail for {player} now goes to {new_address}.")


@command.command()
@with_config()
@click.argument("player")
def ban(config: Config, player: str) -> None:
    """Resign a player's games and ignore their mail."""
    if "@" in player:
        require_address(player, "PLAYER")
    perform(config, lambda tx: operator.ban(tx, player))
    click.echo(f"{player} is banned.")


@command.command()
@with_config()
@click.argument("player")
def unban(config: Config, player: str) -> None:
    """Let a banned player play again."""
    perform(config, lambda tx: operator.unban(tx, player))
    click.echo(f"{player} may play again.")


@command.command()
@with_config()
@click.argument("player")
@click.confirmation_option(
    prompt="This cannot be undone, and deletes the backups from before upgrades. Erase the player?"
)
def erase(config: Config, player: str) -> None:
    """Delete a player's addresses, name and ratings.

    Their running games are resigned. The moves stay, under an id such as erased-12.
    Backups from before upgrades, replaced databases and their kept-aside mail are deleted.
    """
    with open_runner(config) as runner:
        addresses = runner.perform(lambda tx: operator.erase(tx, player))
        click.echo(f"{player} is erased.")
        for path in delete_after_erasure(runner.store.folder, addresses):
            click.echo(f"Deleted {path}")
        wipe_deleted(runner.store)


@command.command()
@with_config()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def retry(config: Config, file: Path) -> None:
    """Try again a message that was kept aside. `pbem queue` lists them."""
    # Treat it as SMTP mail, so that its Authentication-Results are not trusted.
    with open_runner(config) as runner, closing(Intake(runner)) as intake:
        try:
            _, account = asyncio.run(intake.take_or_raise(file.read_bytes(), Envelope("smtp")))
        except TooMuchMail:
            raise click.ClickException("its sender is past their rate; try again later") from None
        file.unlink()
    click.echo(f"Taken ({account}), and the file is deleted.")


@command.command()
@with_config()
@click.argument("file", type=click.File("rb"))
def announce(config: Config, file: BinaryIO) -> None:
    """Mail FILE to all members. Its first line is the subject; - is standard input."""
    try:
        text, _ = webencodings.decode(file.read(), webencodings.UTF8, "strict")
    except UnicodeDecodeError:
        raise click.ClickException("save the file as UTF-8") from None
    perform(config, lambda tx: announcing.announce(tx, text))
    click.echo("The server will mail it to all members, when no other mail is waiting.")


def _board_row(store: Store, board: Board) -> Sequence[object]:
    handles = [store.players.get(number).handle for number in board.players]
    if board.is_over:
        winner = "" if board.winner is None else f", {handles[board.winner]} won"
        state = f"over ({board.end}){winner}"
    else:
        state = "invited" if board.stage == "invited" else f"{handles[board.turn]} to move"
    changed = time.strftime("%Y-%m-%d", time.gmtime(board.changed_at))
    return board.number, board.game, *handles, len(board.moves), changed, state


def _player_row(store: Store, player: Player) -> Sequence[object]:
    marks = {"stopped": player.stopped, "suspended": player.suspended, "banned": player.banned}
    state = ", ".join([player.kind, *filter(marks.get, marks)])
    return player.handle, player.address or "-", store.boards.count_running(player.number), state


def _print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = [head, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
