"""The operator's manual against the code."""

import re
import tomllib
from pathlib import Path

import msgspec
from click.testing import CliRunner
from msgspec.inspect import DictType, StructType, UnionType, type_info

from pbem.cli import main
from pbem.config import Config
from pbem.tools.admin import command as admin

DOCS = Path(__file__).parents[2] / "docs"


def settings_in(shape, prefix=""):
    for field in shape.fields:
        kind = field.type.types[0] if isinstance(field.type, UnionType) else field.type
        if isinstance(kind, DictType):
            yield from settings_in(kind.value_type, f"{prefix}{field.name}.ID.")
        elif isinstance(kind, StructType):
            yield from settings_in(kind, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, "required" if field.required else field.default


def documented_settings():
    for section in (DOCS / "settings.md").read_text("utf-8").split("\n## ")[1:]:
        tables = re.findall(r"\[([\w.]+)\]", section.partition("\n")[0])
        for name, cell in re.findall(r"(?m)^\| `(\w+)` \|([^|]*)\|", section):
            value = cell.strip()
            default = tomllib.loads(f"x = {value[1:-1]}")["x"] if "`" in value else value or None
            for prefix in [f"{table}." for table in tables] or [""]:
                yield prefix + name, default


def test_every_setting_is_documented_with_its_default():
    real = dict(settings_in(type_info(Config))) | {"mailbox.user": "required"}
    assert msgspec.json.decode(msgspec.json.encode(real)) == dict(documented_settings())


def test_every_admin_command_is_documented():
    manual = (DOCS / "operators.md").read_text("utf-8")
    assert [name for name in admin.commands if not re.search(f"[|,] `{name}[ `]", manual)] == []


def test_the_units_agree_with_the_tools_and_the_install_script():
    deploy = DOCS.with_name("deploy")
    script = (deploy / "install").read_text()
    (folders,) = re.findall("install -d .*", script)
    for unit in [*deploy.glob("*.service"), *deploy.glob("*.timer")]:
        assert unit.name in script
        for line in re.findall("ExecStart=/opt/pbem/bin/pbem (.*)", unit.read_text()):
            name, *words = line.split()
            main.get_command(None, name).make_context(name, words.copy())
            paths = [word.removesuffix("/pbem.toml") for word in words if word.startswith("/")]
            assert set(paths) <= set(folders.split())
    refused = CliRunner().invoke(main, ["serve", "--config", str(deploy / "pbem.service")])
    assert (
        f"RestartPreventExitStatus={refused.exit_code}\n" in (deploy / "pbem.service").read_text()
    )
