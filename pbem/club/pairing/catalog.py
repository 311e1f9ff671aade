"""Every pairing system, found in the modules that define them."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from pbem.club import pairing
from pbem.club.pairing.system import System
from pbem.club.tournament import Tournament

COMMON_OPTIONS = ("system", "name", "players", "wait", "start", "rounddays")


@cache
def systems() -> dict[str, System]:
    names = (module.name for module in iter_modules(pairing.__path__, f"{pairing.__name__}."))
    found = (getattr(import_module(name), "SYSTEM", None) for name in names)
    return {system.name: system for system in found if system}


def system_of(tournament: Tournament) -> System:
    return systems()[tournament.system]


def system_options() -> list[str]:
    return sorted({name for each in systems().values() for name in (*each.numbers, *each.flags)})


def tournament_options() -> list[str]:
    return [*COMMON_OPTIONS, *system_options()]
