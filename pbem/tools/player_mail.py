"""`pbem admin player` and `revive`: the answer to "I get no mail"."""

import time

import click

from pbem.addresses import folded
from pbem.club.player import Player
from pbem.config import Config
from pbem.features import delivery
from pbem.features.operator.admin import CannotDo, player_called
from pbem.store.mail_log import LogEntry
from pbem.store.store import Store
from pbem.tools.data import open_runner, perform
from pbem.tools.options import with_config
from pbem.tools.queue import describe_line
from pbem.transaction import Transaction
from pbem.transport.sending.sender import RELAY_PROBLEM


@click.command("player")
@with_config()
@click.argument("player")
def show_player(config: Config, player: str) -> None:
    """Show a player's state, and their latest mail in and out."""
    with open_runner(config) as runner, runner.store.reading():
        store, now = runner.store, runner.clock()
        found = player_called(store, player)
        others = set(store.players.addresses_of(found.number)) - {folded(found.address or "")}
        click.echo(f"{found.handle} ({found.kind}) gets mail at {found.address or 'no address'}.")
        if others:
            click.echo(f"Also writes from: {', '.join(sorted(others))}")
        click.echo(f"Running boards: {store.boards.count_running(found.number)}")
        click.echo(f"State: {_state(store, found, now)}")
        waiting = [
            line
            for line in store.outbox.lines()
            if line.recipient.partition(" ")[0] == (found.address or "").lower()
        ]
        click.echo(f"Mails waiting: {sum(line.mails for line in waiting)}")
        for line in waiting:
            click.echo(describe_line(line, now))
        if waiting and (problem := store.meta.get(RELAY_PROBLEM)):
            click.echo(f"Last problem: {problem}")
        entries = store.mail_log.of(found.number)
        click.echo("Latest mail, in UTC:" if entries else "No mail is on record.")
        for entry in entries:
            click.echo(_describe(entry))


@click.command()
@with_config()
@click.argument("player")
def revive(config: Config, player: str) -> None:
    """Write to a suspended address again.

    Its bounces are forgotten, and the boards that wait for the player are sent again.
    """
    perform(config, lambda tx: _revive(tx, player))
    click.echo(f"Mail to {player} flows again, and the boards that wait for them are on their way.")


def _revive(tx: Transaction, who: str) -> None:
    player = player_called(tx.store, who)
    if player.address is None or player.stopped or player.banned:
        raise CannotDo(f"{who} gets no mail, but not for bounces: see pbem admin player")
    delivery.revive(tx, player)


def _state(store: Store, player: Player, now: float) -> str:
    if player.banned:
        return 'banned, until "pbem admin unban"'
    if player.stopped:
        return 'has said "stop", and gets no mail until they write "start"'
    if player.suspended:
        return 'suspended, as mail kept failing, until they write or "pbem admin revive"'
    failures = delivery.failures_of(store, player, now)
    return f"active, with {failures} of the {delivery.FAILURES_TO_SUSPEND} failures that suspend"


def _describe(entry: LogEntry) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(entry.at))
    board = f"board {entry.board}" if entry.board else ""
    cells = when, entry.outcome.ljust(8), entry.address, board, entry.detail
    return "  " + "  ".join(filter(None, cells))
