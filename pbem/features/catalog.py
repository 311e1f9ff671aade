"""Every command and task, found in the modules that define them."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from pbem import features
from pbem.commands import answers
from pbem.commands.command import CommandSpec
from pbem.commands.grammar import Grammar
from pbem.features.tasks import Task


@cache
def grammar() -> Grammar:
    return Grammar(value for value in _definitions() if isinstance(value, CommandSpec))


@cache
def tasks_by_name() -> dict[str, Task[...]]:
    return {value.name: value for value in _definitions() if isinstance(value, Task)}


def _definitions() -> Iterator[object]:
    names = [module.name for module in walk_packages(features.__path__, "pbem.features.")]
    for module in (answers, *map(import_module, names)):
        yield from vars(module).values()
