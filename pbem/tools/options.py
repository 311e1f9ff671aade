"""The options that every command with settings shares."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from pbem.config import Config, ConfigError
from pbem.config_file import load_config
from pbem.store.folder import last_served

Callback = Callable[..., Any]


def with_config(
    *,
    secrets: bool = False,
    as_served: bool = True,
    failure: type[click.ClickException] = click.ClickException,
) -> Callable[[Callback], Callback]:
    """Add `--config`, `--data` and `--address`, and pass the command a `config` instead.

    Only a command that logs in somewhere should ask for `secrets`. With no settings file,
    `as_served` takes the addresses from the daemon's last start on that data. Bad settings are
    raised as `failure`.
    """

    def decorate(callback: Callback) -> Callback:
        @click.option(
            "--config",
            "config_file",
            metavar="FILE",
            envvar="PBEM_CONFIG",
            type=click.Path(path_type=Path),
            help="The settings file. Also taken from PBEM_CONFIG.",
        )
        @click.option("--data", metavar="DIR", help="The data folder.  [default: ./pbem-data]")
        @click.option("--address", metavar="ADDRESS", help="The address that players write to.")
        @functools.wraps(callback)
        def configured(
            *args: Any,
            config_file: Path | None,
            data: str | None,
            address: str | None,
            **options: Any,
        ) -> Any:
            try:
                config = Config()
                if config_file:
                    config = load_config(config_file, secrets=secrets)
                elif as_served:
                    config = last_served(Path(data or config.data))
                config = replace(
                    config, data=data or config.data, address=address or config.address
                )
                return callback(*args, config=config, **options)
            except ConfigError as error:
                raise failure(str(error)) from None

        return configured

    return decorate
