"""`pbem queue`: what waits to be sent, and why."""

import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import click

from pbem.config import Config
from pbem.pipeline import quarantine
from pbem.store.outbox import Line
from pbem.store.store import Store
from pbem.tools.data import database_of, plain_errors
from pbem.tools.options import with_config
from pbem.transport.sending.sender import RELAY_PROBLEM, retry_now


@click.command("queue")
@with_config()
@click.option("--retry", is_flag=True, help="Try every recipient again now.")
def command(config: Config, retry: bool) -> None:
    """Show the mail that waits to be sent, and messages that were kept aside."""
    folder, now = Path(config.data), time.time()
    with (
        plain_errors(),
        closing(Store.open(database_of(config).parent, read_only=not retry)) as store,
    ):
        if retry:
            with store.transaction():
                retry_now(store, now)
        with store.reading():
            lines, problem = store.outbox.lines(), store.meta.get(RELAY_PROBLEM)
            sent, withheld = store.outbox.sent_in_last_day(now), store.outbox.count_withheld()
    click.echo(f"Mails waiting: {sum(line.mails for line in lines)}")
    for line in lines:
        click.echo(describe_line(line, now))
    if problem and lines:
        click.echo(f"Last problem: {problem}")
    if config.relay.daily_quota:
        click.echo(f"Sent in the last 24 hours: {sent} of {config.relay.daily_quota}")
        click.echo(f"Withheld until the quota has room: {withheld}")
    for file in sorted(folder.glob(f"{quarantine.FOLDER}/*.eml")):
        click.echo(f"Kept aside: {file}")


def describe_line(line: Line, now: float) -> str:
    text = f"  {line.recipient}: {line.mails}, waiting for {_span(now - line.oldest)}"
    if line.problem:
        text += f"; try {line.attempts + 1} in {_span(line.due_at - now)}; {line.problem}"
    return text


def _span(seconds: float) -> timedelta:
    return timedelta(seconds=max(0, round(seconds)))
