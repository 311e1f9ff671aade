"""`pbem init`: from an address and a login to a tested settings file."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import click
from jinja2 import Environment, PackageLoader

from pbem.addresses import encoded_domain
from pbem.config import Config, Endpoint, Proof, load_config
from pbem.inbound.resolver import Resolver
from pbem.tools.authorize import authorize
from pbem.tools.check import run_checks
from pbem.tools.checks.dns import zone_line
from pbem.tools.data import plain_errors
from pbem.tools.setup.discovery import Server, Servers, find_servers
from pbem.tools.setup.providers import Provider, provider_of
from pbem.transport.signing import Signer, new_key_pem


class _Login(NamedTuple):
    secret: str
    """The password, or with a `client_id` that client's secret."""
    client_id: str | None = None
    token_url: str | None = None


@click.command("init")
@click.option(
    "--config",
    "file",
    metavar="FILE",
    envvar="PBEM_CONFIG",
    default="pbem.toml",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.",
)
@click.option(
    "--data",
    metavar="DIR",
    envvar="PBEM_DATA",
    help="The data folder.  [default: PBEM_DATA, or pbem-data beside FILE]",
)
@click.option("--address", metavar="ADDRESS", help="The address that players write to.")
@click.option("--operator", metavar="ADDRESS", help="Your own address, to be told of trouble.")
@click.option("--client-id", metavar="ID", help="Sign in by OAuth2, with this application.")
@click.option("--dkim", is_flag=True, help="Also make a key to sign mail with.")
@click.option("--no-lookup", is_flag=True, help="Do not look for the provider's servers.")
@click.option("--nameserver", metavar="IP:PORT", help="Ask it for MX, SRV and TXT records.")
def command(
    file: Path,
    data: str | None,
    address: str | None,
    operator: str | None,
    client_id: str | None,
    dkim: bool,
    no_lookup: bool,
    nameserver: str | None,
) -> None:
    """Find the servers for an address, ask for its login, write a settings file and test it.

    Answers are read from the terminal, or else as lines of standard input. With none, the servers
    are written as comments. Nothing is ever overwritten.
    """
    with plain_errors():
        config = Config(
            address=address or Config().address,
            data=str(Path(data).absolute()) if data else Config().data,
            operator=operator,
            proof=Proof(nameserver=nameserver),
        )
        files = {file.with_name("dkim.pem"): new_key_pem()} if dkim else {}
        _require_absent(file, *files)
        servers = _look_up(config) if address and not no_lookup else None
        login = servers and _ask_for_login(config, servers, client_id)
        if login and login.secret:
            name = "client-secret" if login.client_id else "password"
            files[file.with_name(name)] = login.secret.encode()
        _write_all(files | {file: _settings(config, servers, login, dkim).encode()})
        config = load_config(file)
    if not login:
        click.echo(f"Edit the settings, then run: pbem check --config {shlex.quote(str(file))}")
    if dkim:
        click.echo(f"Publish this record in DNS:\n{zone_line(*Signer(config).dns_record())}")
    if login:
        _try_out(config, login, check=not dkim)  # the check would miss that record


def _look_up(config: Config) -> Servers | None:
    click.echo(f"Looking for the mail servers of {config.domain}.")
    servers = find_servers(config.address, Resolver(config.proof.nameserver))
    if servers is None:
        click.echo("None were found. The provider's help pages name them.")
        return None
    click.echo(f"Found at {servers.source}. Your login will go to:")
    for protocol, server in (("IMAP", servers.imap), ("SMTP", servers.smtp)):
        click.echo(f"  {protocol} {server.endpoint}, as {server.user}")
    return servers


def _provider(servers: Servers) -> Provider:
    return provider_of(servers.provider_id, servers.smtp.endpoint.host)


def _ask_for_login(config: Config, servers: Servers, client_id: str | None) -> _Login | None:
    if servers.imap.takes_password and not client_id:
        password = _ask("Password (big providers want an app password)", hidden=True)
        return _Login(password) if password else None
    provider = _provider(servers)
    if provider.token_url is None:
        click.echo("Its OAuth2 addresses are unknown here. docs/providers.md says what to set.")
        return None
    if not client_id:
        click.echo("It takes no password. docs/providers.md says how to register an application.")
        if not (client_id := _ask("That application's client id", hidden=False)):
            return None
    secret = _ask("The client secret", hidden=True) if provider.has_client_secret else ""
    token_url = provider.token_url.format(domain=encoded_domain(config.domain))
    return _Login(secret, client_id, token_url)


def _ask(question: str, *, hidden: bool) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    return str(click.prompt(question, default="", show_default=False, hide_input=hidden)).strip()


def _settings(config: Config, servers: Servers | None, login: _Login | None, dkim: bool) -> str:
    templates = Environment(
        loader=PackageLoader("pbem.tools", ""), trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
    servers = servers or Servers(
        Server(Endpoint("imap.example.org", 993), "implicit", config.address),
        Server(Endpoint("smtp.example.org", 587), "starttls", config.address),
        source="",
    )
    return templates.get_template("settings.toml.j2").render(
        address=config.address,
        data=config.data,
        operator=config.operator,
        nameserver=config.proof.nameserver,
        imap=servers.imap,
        smtp=servers.smtp,
        provider=_provider(servers),
        login=login,
        dkim=dkim,
    )


def _require_absent(*paths: Path) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise click.ClickException(f"{path} exists already, and is left as it is")


def _write_all(files: dict[Path, bytes]) -> None:
    _require_absent(*files)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600, exist_ok=False)
        path.write_bytes(content)
        click.echo(f"Wrote {path}")


def _try_out(config: Config, login: _Login, *, check: bool) -> None:
    try:
        if login.client_id:
            authorize(config)
        if check:
            run_checks(config)
    except click.ClickException as error:
        advice = "The files above stay. Mend them, then run pbem check."
        raise click.ClickException(f"{error.message}. {advice}") from None
    click.echo("The club is ready to start." if check else "Then run pbem check.")
