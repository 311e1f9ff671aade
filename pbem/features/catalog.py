"""Every command, found in the modules that define them."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from pbem import features
from pbem.commands import answers
from pbem.commands.command import CommandSpec
from pbem.commands.grammar import Grammar


@cache
def grammar() -> Grammar:
    names = [module.name for module in walk_packages(features.__path__, "pbem.features.")]
    values = (
        value for each in (answers, *map(import_module, names)) for value in vars(each).values()
    )
    return Grammar(value for value in values if isinstance(value, CommandSpec))
