"""`pbem check`: whether mail and site work, and what to do where they do not."""

from collections.abc import Iterator
from itertools import chain

import click

from pbem.config import Config
from pbem.tools.checks.dns import check_dns
from pbem.tools.checks.local import check_local
from pbem.tools.checks.result import CheckResult, note
from pbem.tools.checks.round_trip import TOPIC, check_round_trip
from pbem.tools.checks.servers import check_mailbox, check_relay
from pbem.tools.checks.site import check_site
from pbem.tools.options import with_config

_WAIT_SECONDS = 60


@click.command("check")
@with_config(secrets=True)
@click.option(
    "--wait",
    type=click.FloatRange(0, 3600),
    default=_WAIT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long the test mail may take.",
)
def command(config: Config, wait: float) -> None:
    """Test the settings, the relay, the mailbox, DNS, the site, and a mail to ourselves.

    Exits with 1 if anything failed.
    """
    run_checks(config, wait)


def run_checks(config: Config, wait: float = _WAIT_SECONDS, *, site: bool = True) -> None:
    failures = 0
    for result in chain(_of_mail(config, wait), check_site(config) if site else ()):
        click.echo(f"{result.status:<7}{result.topic}: {result.text}")
        if result.remedy:
            click.echo(f"{'':<7}{result.remedy}")
        failures += result.status == "FAILED"
    if failures:
        raise click.ClickException(f"{failures} of the checks failed")


def _of_mail(config: Config, wait: float) -> Iterator[CheckResult]:
    yield from check_local(config)
    yield from check_dns(config)
    servers = [check_relay(config)]
    if config.mailbox:
        servers.append(check_mailbox(config, config.mailbox))
    yield from servers
    if all(result.status == "ok" for result in servers):
        yield check_round_trip(config, wait)
    else:
        yield note(TOPIC, "not tried, as it needs the above")
