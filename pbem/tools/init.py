"""`pbem init`: from a few answers to tested settings, a Caddyfile and the DNS records."""

import json
import os
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
from jinja2 import Environment, PackageLoader

from pbem.addresses import encoded_domain
from pbem.config import Config, ConfigError, Endpoint, Proof, require_address
from pbem.config_file import load_config
from pbem.inbound.resolver import Resolver
from pbem.tools.authorize import authorize
from pbem.tools.check import run_checks
from pbem.tools.data import plain_errors
from pbem.tools.setup.discovery import Server, Servers, find_servers
from pbem.tools.setup.providers import Provider, provider_of
from pbem.tools.setup.publishing import caddyfile, dns_records, site_named
from pbem.transport.signing import new_key_pem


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
@click.option("--site", metavar="NAME", help="The site's name, as in games.example.org.")
@click.option("--client-id", metavar="ID", help="Sign in by OAuth2, with this application.")
@click.option("--dkim", is_flag=True, help="Also make a key to sign mail with.")
@click.option("--no-lookup", is_flag=True, help="Do not look for the provider's servers.")
@click.option("--nameserver", metavar="IP:PORT", help="Ask it for MX, SRV and TXT records.")
def command(
    file: Path,
    data: str | None,
    address: str | None,
    operator: str | None,
    site: str | None,
    client_id: str | None,
    dkim: bool,
    no_lookup: bool,
    nameserver: str | None,
) -> None:
    """Write the settings and a Caddyfile, print the DNS records, and test the mail.

    At a terminal it asks for what the flags leave out. Otherwise it reads only the login, as lines
    of standard input. With no login, the servers are written as comments. Nothing is overwritten.
    """
    _require_absent(file)
    if sys.stdin.isatty():
        is_address = partial(require_address, setting="That")
        address = address or _prompt("The club's address, which players write to", is_address)
        operator = operator or _prompt("Your own address, to be told of trouble", is_address)
        if site is None:
            site = _prompt("The site's name, as in games.example.org (or none)", site_named, "none")
    with plain_errors():
        config = Config(
            address=address or Config().address,
            data=str(Path(data).absolute()) if data else Config().data,
            operator=operator,
            proof=Proof(nameserver=nameserver),
            web=site_named(site or "none"),
        )
        files = {file.with_name("dkim.pem"): new_key_pem()} if dkim else {}
        if config.web.url:
            files[file.with_name("Caddyfile")] = caddyfile(config.web).encode()
        _require_absent(*files)
        servers = _look_up(config) if address and not no_lookup else None
        login = servers and _ask_for_login(config, servers, client_id)
        if login and login.secret:
            name = "client-secret" if login.client_id else "password"
            files[file.with_name(name)] = login.secret.encode()
        _write_all(files | {file: _settings(config, servers, login, dkim).encode()})
        config = load_config(file)
    if not login:
        click.echo(f"Edit the settings, then run: pbem check --config {shlex.quote(str(file))}")
    if records := dns_records(config, own_mail_server=address is not None and servers is None):
        click.echo("\n".join(["Publish these records in DNS:", *records]))
    if login:
        _try_out(config, login, check=not dkim)  # the check would miss that record


def _prompt(question: str, check: Callable[[str], object], default: str | None = None) -> str:
    while True:
        answer = str(click.prompt(question, default=default, show_default=False)).strip()
        try:
            check(answer)
            return answer
        except ConfigError as error:
            click.echo(str(error))


def _look_up(config: Config) -> Servers | None:
    click.echo(f"Looking for the mail servers of {config.domain}.")
    servers = find_servers(config.address, Resolver(config.proof.nameserver))
    if servers is None:
        click.echo("None were found. The provider's help pages name them.")
        return _ask_for_servers(config.address) if sys.stdin.isatty() else None
    click.echo(f"Found at {servers.source}. Your login will go to:")
    for protocol, server in (("IMAP", servers.imap), ("SMTP", servers.smtp)):
        click.echo(f"  {protocol} {server.endpoint}, as {server.user}")
    return servers


def _ask_for_servers(user: str) -> Servers | None:
    servers = []
    for protocol, usual in (("IMAP", 993), ("SMTP", 587)):
        answer = _ask(f"Its {protocol} server, as HOST or HOST:PORT (or nothing)", hidden=False)
        if not answer:
            return None
        where = Endpoint.parse(answer if ":" in answer else f"{answer}:{usual}", "the server")
        servers.append(Server(where, "implicit" if where.port in (465, 993) else "starttls", user))
    return Servers(servers[0], servers[1], source="")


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
        click.echo("It takes no password. docs/providers.md says what it needs instead.")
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
        web=config.web,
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
            run_checks(config, site=False)  # Nothing serves it yet.
    except click.ClickException as error:
        advice = "The files above stay. Mend them, then run pbem check."
        raise click.ClickException(f"{error.message}. {advice}") from None
    click.echo("The club is ready to start." if check else "Then run pbem check.")
