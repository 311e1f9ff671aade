import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from pbem.cli import main


def test_help_loads_no_subcommand():
    code = (
        "import sys, pbem.cli as c; c.main(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "serve" in words
    assert [word for word in words if word.startswith("pbem.")] == ["pbem.cli"]


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_every_command_loads_and_has_help(name):
    assert main.get_command(click.Context(main), name).help
    assert CliRunner().invoke(main, [name, "--help"]).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("serve --smtp 8025", "must be HOST:PORT"),
        ("serve --relay http://example.org", "smtp://HOST:PORT"),
        ("serve --address games", "bare address"),
        ("serve --config missing.toml", "cannot read missing.toml"),
        ("send --from nobody help", "--from must be a bare address"),
        ("send --from a@example.org --reply yes", "no mail to reply to"),
        ("send --from a@example.org --replie yes", "--replie"),
        ("queue", "holds no data"),
        ("demo chess", "there is no game called"),
    ],
)
def test_a_mistake_is_named(arguments, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, arguments.split())
    assert result.exit_code in ((78,) if arguments.startswith("serve") else (1, 2))
    assert complaint in result.output
    assert not any(tmp_path.iterdir())
