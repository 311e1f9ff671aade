"""`pbem init`: a first settings file, and a DKIM key if wanted."""

import json
import os
import shlex
from pathlib import Path

import click
from jinja2 import Environment, PackageLoader

from pbem.config import Config, ConfigError, load_config, require_address
from pbem.tools.checks.dns import zone_line
from pbem.transport.signing import Signer, new_key_pem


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
@click.option("--data", metavar="DIR", help="The data folder.  [default: pbem-data beside FILE]")
@click.option("--address", metavar="ADDRESS", help="The address that players write to.")
@click.option("--dkim", is_flag=True, help="Also make a key to sign mail with.")
def command(file: Path, data: str | None, address: str | None, dkim: bool) -> None:
    """Write a settings file with comments. Nothing is ever overwritten."""
    key_file = file.with_name("dkim.pem") if dkim else None
    try:
        require_address(address, "--address")
        for path in filter(None, (file, key_file)):
            if os.path.lexists(path):
                raise click.ClickException(f"{path} exists already, and is left as it is")
        file.parent.mkdir(parents=True, exist_ok=True)
        if key_file:
            _write_private(key_file, new_key_pem())
        _write_private(file, _settings(address, data, key_file).encode())
    except (ConfigError, OSError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Wrote {file}. Edit it, then run: pbem check --config {shlex.quote(str(file))}")
    if key_file:
        click.echo(f"Wrote {key_file}. Publish this record in DNS:")
        click.echo(zone_line(*Signer(load_config(file)).dns_record()))


def _settings(address: str | None, data: str | None, key_file: Path | None) -> str:
    templates = Environment(
        loader=PackageLoader("pbem.tools", ""), trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
    return templates.get_template("settings.toml.j2").render(
        address=address or Config().address,
        data=str(Path(data).absolute()) if data else Config().data,
        key_file=key_file and key_file.name,
    )


def _write_private(path: Path, content: bytes) -> None:
    path.touch(mode=0o600, exist_ok=False)
    path.write_bytes(content)
