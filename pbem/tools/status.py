"""`pbem status`: how the club is doing, and whether the operator must act."""

import time
from contextlib import closing
from pathlib import Path

import click
import msgspec

from pbem.config import Config
from pbem.daemon import is_served
from pbem.features.operator.status import Figures, read_figures, recent_warnings, stored_problems
from pbem.store.errors import OlderFormat
from pbem.store.folder import noted_problems
from pbem.store.store import Store
from pbem.tools.data import database_of, plain_errors
from pbem.tools.options import with_config

_SILENT_SECONDS = 120


@click.command("status")
@with_config()
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def command(config: Config, as_json: bool) -> None:
    """Show how the club is doing. Exits with 1 when you must act."""
    folder, now = Path(config.data), time.time()
    with plain_errors(), closing(_open(config, as_json)) as store:
        running = is_served(folder)
        problems = stored_problems(store, now) | _daemons_problems(store, running, now)
        figures, warnings = read_figures(store, now), recent_warnings(store, now)
    if as_json:
        report = {"ok": not problems, "running": running, "problems": problems}
        report |= {"warnings": warnings, **msgspec.structs.asdict(figures)}
        click.echo(msgspec.json.encode(report))
    else:
        lines = [f"PROBLEM  {part}: {text}" for part, text in problems.items()] or ["All is well."]
        lines += [f"Warned in the last day: {text}" for text in warnings]
        click.echo("\n".join([*lines, "", *_described(figures, config.relay.daily_quota)]))
    raise SystemExit(1 if problems else 0)


def _open(config: Config, as_json: bool) -> Store:
    try:
        return Store.open(database_of(config).parent)
    except OlderFormat as error:
        if as_json:
            report = {"ok": False, "running": is_served(Path(config.data))}
            click.echo(msgspec.json.encode(report | {"problems": {"format": str(error)}}))
        raise


def _daemons_problems(store: Store, running: bool, now: float) -> dict[str, str]:
    if not running:
        return {"daemon": "The server is not running."}
    silence = now - (store.meta.uptime().seen_at or now)
    silent = {"daemon": f"The server has stored nothing for {silence / 60:.0f} minutes."}
    return noted_problems(store.folder) | (silent if silence > _SILENT_SECONDS else {})


def _described(figures: Figures, quota: int | None) -> list[str]:
    waiting = f"Mails waiting: {figures.mails_waiting}"
    if figures.mails_waiting:
        waiting += f", for up to {figures.longest_wait_seconds // 60} minutes"
    if figures.mails_withheld:
        waiting += f"; withheld for the quota: {figures.mails_withheld}"
    sent = f"Sent in the last 24 hours: {figures.quota_used} of {quota}"
    return [
        f"Members: {figures.members}, with {figures.suspended_members} suspended for bounces",
        f"Running boards: {figures.running_boards}",
        waiting,
        *([sent] if quota else []),
        f"Database: {figures.database_bytes / 2**20:.1f} MB,"
        f" with {figures.free_disk_bytes // 2**20} MB free on its disk",
    ]
