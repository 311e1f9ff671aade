"""The `pbem` command. A subcommand's code is loaded only when it is called."""

import sys
from importlib import import_module
from pathlib import Path

import click

# Each is the `command` of the module of that name in pbem.tools.
_TOOLS = {
    "admin": "List, mend and end games; manage players.",
    "authorize": "Sign in at the provider, for OAuth2.",
    "backup": "Copy the data, also while the server runs.",
    "check": "Test the settings, the relay, the mailbox, DNS and the site.",
    "deliver": "Take one message on standard input.",
    "demo": "Play a short game on a temporary server.",
    "init": "Set up a club: its settings, its proxy and its DNS records.",
    "puzzles": "Make puzzles for the club, and prove them again.",
    "queue": "Show the mail that waits to be sent.",
    "restore": "Go back to a backup.",
    "send": "Mail the server on this machine and print its answers.",
    "serve": "Run the server.",
    "solve": "Prove who wins the last position of a record.",
    "status": "Show how the club is doing.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_TOOLS])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _TOOLS:
            return self.commands.get(cmd_name)
        command: click.Command = import_module(f"pbem.tools.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own = {name: command.get_short_help_str(70) for name, command in self.commands.items()}
        with formatter.section("Commands"):
            formatter.write_dl(sorted((own | _TOOLS).items()))


@click.group(cls=_LazyGroup)
@click.version_option(package_name="pbem")
def main() -> None:
    """A play-by-email server for TwixT, Random Links, Hex, Y, Havannah and Star."""


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each game.")
def replay(file: Path, as_json: bool) -> None:
    """Referee each game in a record file."""
    from pbem.tools.replay import replay

    sys.exit(replay(file, as_json))


@main.command()
@click.argument("game")
@click.option(
    "--seconds",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=3.0,
    show_default=True,
    metavar="S",
    help="Thinking time for each move.",
)
def engine(game: str, seconds: float) -> None:
    """Run the computer player, speaking GTP."""
    from pbem.engine.main import run

    sys.exit(run(game, seconds))
